"""The arbitrator's bounties, missions, awards and events, as each viewer may know them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.db.models import QuerySet
from django.utils.translation import gettext

from campaigns.models import Campaign, Secret
from campaigns.permissions import Viewer
from gangs.compiled import compiled
from gangs.models import Entry, Gang, Holding
from gangs.queries import batches_in_force
from rules import offers
from rules.engine.state import FIGHTER, OFFER
from rules.offers import BOUNTY, EVENT, MISSION, Offer

OPEN, CLAIMED, LAPSED, SECRET, GIVEN = "open", "claimed", "lapsed", "secret", "given"
REVEALED = "Secret mission revealed"
"""How the title of such an entry begins."""


@dataclass(frozen=True)
class Posted:
    """An offer, ready to be shown."""

    offer: Offer
    state: str
    gang: Gang | None
    """The one that it is on, or for."""
    reward: str
    """In words."""
    claimed_by: Gang | None = None
    """None too where the fog of war hides it."""
    is_secret: bool = False

    def __str__(self) -> str:
        return self.offer.name

    @property
    def terms(self) -> str:
        if self.offer.text or self.offer.kind != BOUNTY:
            return self.offer.text
        if self.offer.on_fighter:
            return gettext("Take this fighter out in a battle.")
        return gettext("Beat this gang in a battle.")


@compiled
def _rows(campaign: int) -> QuerySet[Holding]:
    return Holding.objects.filter(campaign=campaign, kind=OFFER, in_play=True).order_by("pk")


def in_play(campaign: Campaign) -> list[Offer]:
    """As approved, oldest first."""
    return [Offer.of(row.state(None)) for row in _rows(campaign)] if campaign.has_offers else []


def _lost_fighters(campaign: Campaign, found: Iterable[Offer]) -> set[str]:
    if not (wanted := {each.fighter for each in found if each.fighter and not each.claimed_by}):
        return set()
    rows = campaign.holdings.filter(kind=FIGHTER, key__in=wanted, in_play=True)
    return wanted - {row.key for row in rows if not row.fields.get("fate")}


def _has_run_out(campaign: Campaign, offer: Offer) -> bool:
    return campaign.status == Campaign.Status.FINISHED or 0 < offer.last < campaign.cycle


def posted(viewer: Viewer, gangs: Iterable[Gang] | None = None) -> list[Posted]:
    """All that has been made public, oldest first. Given `gangs`, it names no others."""
    campaign = viewer.campaign
    if not (found := in_play(campaign)):
        return []
    by_key = {gang.key: gang for gang in gangs or campaign.gangs.all()}
    lost = set() if viewer.in_fog else _lost_fighters(campaign, found)
    shown = []
    for offer in found:
        gang, claimant = by_key.get(offer.gang), by_key.get(offer.claimed_by)
        is_moot = gang is None or gang.retired or offer.fighter in lost
        state = LAPSED if is_moot or _has_run_out(campaign, offer) else OPEN
        state = CLAIMED if offer.claimed_by else state if offer.is_claimable else GIVEN
        if claimant and not viewer.knows(claimant):
            offer, claimant = replace(offer, claimed_by="", battle=""), None
        reward = offers.in_words(campaign.rules, offer.reward)
        shown.append(Posted(offer, state, gang, reward, claimant))
    return shown


def open_offers(campaign: Campaign) -> list[Posted]:
    """The bounties and missions that can be claimed, as anyone may know them."""
    return [each for each in posted(Viewer(campaign)) if each.state == OPEN]


def claimed_since(campaign: Campaign, batch: int) -> list[Posted]:
    """The bounties and missions claimed after that ledger entry, as anyone may know them."""
    if not (claimed := [each for each in posted(Viewer(campaign)) if each.state == CLAIMED]):
        return []
    lately = Entry.objects.filter(
        batch__in=batches_in_force(campaign.pk).filter(pk__gt=batch),
        holding__in=[each.offer.key for each in claimed],
    )
    keys = set(lately.values_list("holding", flat=True))
    return [each for each in claimed if each.offer.key in keys]


def offer_of(secret: Secret) -> Offer:
    return Offer(
        secret.key,
        MISSION if secret.gang else EVENT,
        secret.name,
        secret.gang.key if secret.gang else "",
        text=secret.text,
        reward=secret.reward,
        first=secret.first,
        last=secret.last,
    )


def _unrevealed(campaign: Campaign, rows: QuerySet[Secret]) -> list[Posted]:
    shown = []
    for row in rows.select_related("gang") if campaign.has_offers else ():
        offer = offer_of(row)
        state = LAPSED if _has_run_out(campaign, offer) else SECRET
        reward = offers.in_words(campaign.rules, row.reward)
        shown.append(Posted(offer, state, row.gang, reward, is_secret=True))
    return shown


def secret_missions(viewer: Viewer, only_own: bool = False) -> list[Posted]:
    """A player's own, or every gang's for an arbitrator."""
    campaign = viewer.campaign
    if not campaign.has_offers:
        return []
    if viewer.arbitrates and not only_own:
        return _unrevealed(campaign, campaign.secrets.exclude(gang=None))
    if viewer.member is None:
        return []
    return _unrevealed(campaign, campaign.secrets.filter(gang__player=viewer.member.user_id))


def scheduled_events(viewer: Viewer) -> list[Posted]:
    viewer.require_arbitrator()
    campaign = viewer.campaign
    return _unrevealed(campaign, campaign.secrets.filter(gang=None, first__gt=campaign.cycle))


def entries(campaign: Campaign) -> dict[str, list[int]]:
    """By an offer's key, the ledger entries about it that still count. The first posted it."""
    found: dict[str, list[int]] = {}
    about = Entry.objects.filter(
        batch__in=batches_in_force(campaign.pk),
        gang=None,
        holding__in=campaign.holdings.filter(kind=OFFER).values("key"),
    )
    for key, batch in about.order_by("batch").values_list("holding", "batch").distinct():
        found.setdefault(key, []).append(batch)
    return found
