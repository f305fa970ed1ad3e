"""Checking what an arbitrator offers."""

import uuid
from collections.abc import Mapping

from django.utils.translation import gettext

from campaigns.models import Campaign
from gangs import text
from gangs.models import Gang
from rules import offers
from rules.engine.state import OFFER
from rules.errors import Conflict, Invalid

LONGEST_NAME, LONGEST_TEXT = 80, 500
LARGEST_REWARD = 1_000_000
MOST_OFFERS = 500


def begin(campaign: Campaign, token: str) -> str | None:
    """The key of a new offer, or None if that form has been sent before."""
    key = key_of(token)
    if campaign.holdings.filter(key=key).exists() or campaign.secrets.filter(key=key).exists():
        return None
    posted = campaign.holdings.filter(kind=OFFER, in_play=True)
    if posted.count() + campaign.secrets.count() >= MOST_OFFERS:
        message = gettext(
            "A campaign holds at most %(most)s bounties, missions, events and awards."
        )
        raise Conflict(message % {"most": MOST_OFFERS})
    if not campaign.has_offers:
        campaign.has_offers = True
        campaign.save(update_fields=["has_offers"])
    return key


def key_of(token: str) -> str:
    return f"offer-{uuid.uuid5(uuid.NAMESPACE_URL, token or uuid.uuid4().hex).hex[:12]}"


def gang_in(campaign: Campaign, pk: int, may_have_retired: bool = False) -> Gang:
    if (found := campaign.gangs.filter(pk=pk).first()) is None:
        raise Invalid(gettext("That gang is not in this campaign."), "gang")
    if found.retired and not may_have_retired:
        raise Invalid(gettext("%(gang)s have retired.") % {"gang": found}, "gang")
    return found


def name(typed: str) -> str:
    return text.one_line(typed, "name", LONGEST_NAME, gettext("Give it a name."))


def words(typed: str) -> str:
    return text.one_line(typed, "text", LONGEST_TEXT)


def reward(campaign: Campaign, amounts: Mapping[str, int] | None, least: int = 0) -> dict[str, int]:
    known = [each.slug for each in offers.payable(campaign.rules)]
    kept = {counter: amount for counter, amount in (amounts or {}).items() if amount}
    if not kept.keys() <= set(known):
        message = gettext("A reward is paid in: %(choices)s.") % {"choices": ", ".join(known)}
        raise Invalid(message, "reward")
    if not all(least <= amount <= LARGEST_REWARD for amount in kept.values()):
        message = gettext("Enter a whole number from %(least)s to %(most)s.")
        raise Invalid(message % {"least": f"{least:,}", "most": f"{LARGEST_REWARD:,}"}, "reward")
    return kept


def cycle(campaign: Campaign, number: int, earliest: int, field: str) -> int:
    if not earliest <= number <= len(campaign.schedule):
        message = gettext("Choose a %(cycle)s that is still to come.")
        raise Invalid(message % {"cycle": campaign.game_format.labels.cycle}, field)
    return number


def last_cycle(campaign: Campaign, until: int | None) -> int:
    return 0 if until is None else cycle(campaign, until, max(1, campaign.cycle), "until")
