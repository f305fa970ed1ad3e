"""The map: where places lie, what they are called and which of them touch."""

from campaigns.models import Campaign
from rules.contest import Links
from rules.state import TERRITORY


def links(campaign: Campaign) -> Links:
    return {}


def place_names(campaign: Campaign) -> dict[str, str]:
    """What to call each territory, by its key."""
    return dict(campaign.holdings.filter(kind=TERRITORY).values_list("key", "name"))
