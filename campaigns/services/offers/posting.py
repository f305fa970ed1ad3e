"""Posting bounties, missions and awards, and paying them by hand. Undoing an entry takes it back.

Each service returns the key of what it made.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from django.http import Http404
from django.utils.translation import gettext

from campaigns.locking import writes
from campaigns.models import Secret
from campaigns.permissions import Viewer
from campaigns.queries import offers as queries
from campaigns.queries.calendar import require_unfinished
from campaigns.services import bylines
from campaigns.services.bookkeeping import enter, resolve_and_reconcile
from campaigns.services.offers import terms
from gangs.models import Batch, Gang
from gangs.services.ledger import repeatable_source
from gangs.text import one_line
from rules import offers
from rules.engine.effects import Add
from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER
from rules.errors import Conflict, Invalid
from rules.offers import AWARD, BOUNTY, MISSION, Offer

Reward = Mapping[str, int] | None
LONGEST_FIGHTER = 60
LONGEST_HOLDING = 120


def _enter(
    viewer: Viewer, key: str, paid: Sequence[Gang], step: Callable[[Resolution], None], batch: Batch
) -> None:
    scope = f"{key}-{viewer.campaign.batches.count()}"
    resolution = resolve_and_reconcile(viewer, scope, paid, step)
    if any(viewer.plays(gang) for gang in paid if resolution[gang.key] != gang.state):
        resolution.flags.append("An arbitrator paid their own gang.")
    enter(viewer, resolution, batch)


def post(
    viewer: Viewer,
    offer: Offer,
    title: str,
    kind: str,
    paid: Sequence[Gang] = (),
    reserved: offers.Reserved | None = None,
) -> None:
    """Make it public, and pay these gangs its reward at once."""

    def step(resolution: Resolution) -> None:
        resolution.write(Add(offer.holding, ""))
        for gang in paid:
            offers.pay(resolution, offer, gang.key, reserved)

    batch = Batch(
        source=repeatable_source(viewer.campaign.pk, offer.key),
        group=offer.key,
        kind=kind,
        title=title,
        reason=offers.describe(viewer.campaign.rules, offer),
    )
    _enter(viewer, offer.key, paid, step, batch)


@writes
def post_bounty(
    viewer: Viewer,
    gang: Gang,
    reward: Reward,
    fighter: str = "",
    text: str = "",
    until: int | None = None,
    token: str = "",
) -> str:
    """`fighter` is a key, or a name where the gang keeps no roster here."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    require_unfinished(campaign)
    if (key := terms.begin(campaign, token)) is None:
        return terms.key_of(token)
    gang = terms.gang_in(campaign, gang.pk)
    if not (reward := terms.reward(campaign, reward)):
        raise Invalid(gettext("A bounty needs a reward."), "reward")
    fighter_key, called = _fighter_of(gang, fighter)
    name = (f"Bounty on {called} of {gang}" if called else f"Bounty on {gang}")[:LONGEST_HOLDING]
    offer = Offer(key, BOUNTY, name, gang.key, fighter_key, bool(called), terms.words(text), reward)
    offer = replace(offer, first=campaign.cycle, last=terms.last_cycle(campaign, until))
    post(viewer, offer, name, Batch.Kind.OFFER)
    return key


def _fighter_of(gang: Gang, typed: str) -> tuple[str, str]:
    """Their key, if they are known here, and their name."""
    if not typed.strip():
        return "", ""
    rows = gang.holdings.filter(kind=FIGHTER, in_play=True).order_by("pk")
    serving = [row for row in rows if not row.fields.get("fate")]
    found = [row for row in serving if row.key == typed]
    found = found or [row for row in serving if row.name.casefold() == typed.strip().casefold()]
    if len(found) == 1:
        return found[0].key, found[0].name
    if gang.has_roster or any(row.key == typed for row in rows):
        message = gettext("Choose one of the fighters of %(gang)s.") % {"gang": gang}
        raise Invalid(message, "fighter")
    return "", one_line(typed, "fighter", LONGEST_FIGHTER)


@writes
def set_mission(
    viewer: Viewer,
    gang: Gang,
    name: str,
    text: str = "",
    reward: Reward = None,
    secret: bool = False,
    until: int | None = None,
    token: str = "",
) -> str:
    viewer.require_arbitrator()
    campaign = viewer.campaign
    require_unfinished(campaign)
    if (key := terms.begin(campaign, token)) is None:
        return terms.key_of(token)
    mission = Secret(
        campaign=campaign,
        key=key,
        gang=terms.gang_in(campaign, gang.pk),
        name=terms.name(name),
        text=terms.words(text),
        reward=terms.reward(campaign, reward),
        first=campaign.cycle,
        last=terms.last_cycle(campaign, until),
    )
    if secret:
        mission.save()
        bylines.sign(viewer, bylines.key(bylines.SECRET, key))
    else:
        title = f"Mission for {mission.gang}: {mission.name}"
        post(viewer, queries.offer_of(mission), title, Batch.Kind.OFFER)
    return key


@writes
def reveal_mission(viewer: Viewer, key: str) -> None:
    """It becomes an open mission. To anyone else, a secret one is not there."""
    if key not in (each.offer.key for each in queries.secret_missions(viewer)):
        if any(
            each.key == key and each.kind == MISSION for each in queries.in_play(viewer.campaign)
        ):
            return
        raise Http404
    mission = viewer.campaign.secrets.get(key=key)
    title = f"{queries.REVEALED} for {mission.gang}: {mission.name}"
    post(viewer, queries.offer_of(mission), title, Batch.Kind.OFFER)
    mission.delete()


@writes
def pay_by_hand(viewer: Viewer, key: str, gang: Gang | None = None) -> None:
    """For what no report claimed. A secret mission is revealed first."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if campaign.secrets.filter(key=key).exclude(gang=None).exists():
        reveal_mission(viewer, key)
    offer = next((o for o in queries.in_play(campaign) if o.key == key and o.is_claimable), None)
    if offer is None:
        raise Conflict(gettext("That bounty or mission is no longer there."))
    if gang is None and offer.kind == MISSION:
        gang = campaign.gangs.filter(key=offer.gang).first()
    if gang is None or not offer.claimants([gang.key]):
        raise Invalid(gettext("Choose a gang that could claim it."), "gang")
    paid = terms.gang_in(campaign, gang.pk, may_have_retired=True)
    if offer.claimed_by:
        if (offer.claimed_by, offer.battle) == (paid.key, ""):
            return
        raise Conflict(gettext("It has already been claimed."))
    batch = Batch(
        source=repeatable_source(campaign.pk, f"paid-{key}"),
        kind=Batch.Kind.ADJUSTMENT,
        title=f"Paid to {paid}: {offer.name}",
    )
    _enter(viewer, key, [paid], lambda step: offers.claim(step, offer, paid.key), batch)


@writes
def give_award(
    viewer: Viewer, gang: Gang, name: str, text: str = "", reward: Reward = None, token: str = ""
) -> str:
    """At any time. After the end it stands beside the sealed result, and does not change it."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if (key := terms.begin(campaign, token)) is None:
        return terms.key_of(token)
    gang = terms.gang_in(campaign, gang.pk, may_have_retired=True)
    award = Offer(key, AWARD, terms.name(name), gang.key, text=terms.words(text))
    award = replace(award, reward=terms.reward(campaign, reward), first=campaign.cycle)
    post(viewer, award, f"Award for {gang}: {award.name}", Batch.Kind.AWARD, [gang])
    return key


@writes
def drop_secret(viewer: Viewer, key: str) -> None:
    """Nothing of it is in the ledger, so there is nothing to undo."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if campaign.holdings.filter(key=key, in_play=True).exists():
        raise Conflict(gettext("It has been revealed. Undo its entry in the log instead."))
    campaign.secrets.filter(key=key).delete()
