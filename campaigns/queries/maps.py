"""The map: where places lie, what they are called and which of them touch."""

from collections.abc import Iterable

from django.utils.translation import gettext

from campaigns.models import Campaign, Landmark
from campaigns.queries.memo import remembered
from gangs.models import Gang
from rules.contest import Links
from rules.maps import Chart
from rules.state import TERRITORY

TURF = "turf"


def shows_turf(campaign: Campaign) -> bool:
    """Whether each gang's own turf has a spot."""
    return TURF in campaign.play.columns and not campaign.play.links_decide


def chart_of(landmarks: Iterable[Landmark]) -> Chart:
    chart = Chart()
    for landmark in landmarks:
        chart.cells[landmark.key] = landmark.cell
        chart.links[landmark.key] = set(landmark.links)
    return chart


def links(campaign: Campaign) -> Links:
    """Between the territories in play. A gang's own turf is no territory, and is left out."""
    held = campaign.holdings.filter(kind=TERRITORY, in_play=True).exclude(fields__has_key="within")
    found = dict(campaign.landmarks.filter(key__in=held.values("key")).values_list("key", "links"))
    return {key: [other for other in linked if other in found] for key, linked in found.items()}


def full_name(given: str, name: str) -> str:
    return f"{given} ({name})" if given else name


def turf_name(gang: Gang) -> str:
    return gettext("Turf of %(gang)s") % {"gang": gang}


@remembered
def place_names(campaign: Campaign) -> dict[str, str]:
    """What to call each territory, by its key."""
    given = dict(campaign.landmarks.exclude(name="").values_list("key", "name"))
    names = campaign.holdings.filter(kind=TERRITORY).values_list("key", "name")
    return {key: full_name(given.get(key, ""), name) for key, name in names}
