"""The arbitrator's rulings on the queue, and what follows any change to it."""

from collections.abc import Collection, Iterator, Mapping

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from battles.models import Battle, Side
from battles.queries import holdups, queue
from battles.queries.battles import reread
from battles.queries.fog import gangs_rolling_own_dice
from battles.queries.queue import PendingReport
from battles.queries.resolving import report_of, resolve_following
from battles.queries.review import flagged_among
from battles.queries.stored_queue import store
from battles.queries.stored_queue.outcomes import ResolvedReport
from battles.services import cycle_steps, fixtures
from battles.services.history import move_to, require_waiting
from battles.services.order_entry import enter_order, reassign_orders, roll_order
from campaigns.locking import RefusalKeepingDice, in_turns, writes
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.services.bookkeeping import enter, resolve_with_dice
from campaigns.services.members import has_arbitrator
from gangs import text
from gangs.compiled import compiled
from gangs.models import Batch
from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from rules.engine.state import World
from rules.errors import Conflict, Forbidden, Refusal

Stage = Battle.Stage

MOST_AT_ONCE = 5
"""Reports that one write approves because all sides agree. The sweep does the rest."""


def roll_for(
    viewer: Viewer,
    battle: Battle,
    before: World,
    report: Report,
    typed: Mapping[str, str],
    held: Collection[str] = (),
) -> Resolution:
    """Resolve a report, storing the typed dice and rolling the rest, except the `held` gangs'."""

    def resolve(dice_source: DiceSource) -> Resolution:
        dice_source.held = held
        return resolve_following(viewer.campaign, battle.rules, before, report, dice_source)

    return resolve_with_dice(viewer, battle.key, resolve, typed)


def roller(viewer: Viewer) -> store.Roller:
    """Rolls any dice that a change to the books, or to an earlier report, now calls for."""
    tried: set[str] = set()

    def roll(worked: ResolvedReport) -> bool:
        battle, needed = worked.battle, worked.resolution.needed
        held = gangs_rolling_own_dice(viewer.campaign, battle)
        if battle.key not in tried and any(each.gang not in held for each in needed):
            tried.add(battle.key)
            roll_for(viewer, battle, worked.before, report_of(battle), {}, held)
            return True
        for each in worked.orders:
            if each.order.key not in tried and each.resolution.needed:
                tried.add(each.order.key)
                roll_order(viewer, each.order, each.before, {})
                return True
        return False

    return roll


def _rolled_queue(viewer: Viewer) -> queue.Queue:
    return queue.Queue(viewer.campaign, store.refresh(viewer.campaign, roller(viewer)))


def confirmed_reports(campaign: Campaign) -> list[int]:
    """In the queue's order."""
    unagreed = Side.objects.filter(battle=OuterRef("pk")).exclude(word__in=Side.AGREED)
    pending = campaign.battles.filter(~Exists(unagreed), stage=Stage.PENDING)
    return list(pending.order_by("order").values_list("pk", flat=True))


def _next_agreed(job: Viewer, resolved: queue.Queue, with_flags: bool) -> PendingReport | None:
    """The first report that all sides agree on, and that nothing holds up."""
    campaign, touched = resolved.campaign, set[str]()
    confirmed = set(confirmed_reports(campaign))
    flagged = set() if with_flags else flagged_among(job, resolved, confirmed)
    for pk, outcome in resolved.outcomes.items():
        summary = outcome.summary
        is_clear = pk in confirmed and not (summary.brief.problems or summary.touches & touched)
        if is_clear and pk not in flagged:
            pending = resolved.afresh(pk)
            if not (pending.obstacle or holdups.awaiting_draw(campaign, pending.battle)):
                return pending
        touched |= summary.touches
    return None


def _why_it_stands(battle: Battle, with_flags: bool) -> str:
    if not with_flags:
        return "Approved automatically, as it is confirmed and has no flag"
    if any(side.word == Side.Word.SILENT for side in battle.sides.all()):
        return "Approved, as no side objects"
    return "Approved, as all sides agree"


@compiled
def _cycles_waiting(campaign: int) -> QuerySet[Battle, tuple[int]]:
    waiting = Battle.objects.filter(campaign=campaign, stage__in=Battle.WAITING)
    return waiting.values_list("cycle__number")


@writes
def settle(viewer: Viewer) -> None:
    """Bring the queue up to date: dice, approvals that need no arbitrator, and closed Cycles."""
    campaign = viewer.campaign
    job = Viewer(campaign, is_job=True, locked=True)
    resolved, approved = _rolled_queue(job), 0
    with_flags = bool(resolved.outcomes) and (
        campaign.approval == Campaign.Approval.PLAYERS or not has_arbitrator(campaign)
    )
    if with_flags or (resolved.outcomes and campaign.approval == Campaign.Approval.UNFLAGGED):
        while approved < MOST_AT_ONCE and (pending := _next_agreed(job, resolved, with_flags)):
            _enter(job, pending, _why_it_stands(pending.battle, with_flags))
            resolved, approved = _rolled_queue(job), approved + 1
    undecided = {number for (number,) in _cycles_waiting(campaign)} if resolved.outcomes else ()
    steps = cycle_steps.run_due_steps(job, undecided)
    if steps.has_entered:
        _rolled_queue(job)
    fixtures.lapse_impossible_challenges(campaign)
    # A draw may have released a report that all sides agree on.
    has_more = steps.has_more or bool(
        steps.has_entered and undecided and confirmed_reports(campaign)
    )
    if campaign.unsettled != (is_cut_short := approved == MOST_AT_ONCE or has_more):
        campaign.unsettled = is_cut_short
        campaign.save(update_fields=["unsettled"])


def _enter(viewer: Viewer, pending: PendingReport, action: str) -> None:
    battle, resolution = pending.battle, pending.resolution
    batch = Batch(
        source=f"battle:{battle.key}",
        group=battle.key,
        kind=Batch.Kind.BATTLE,
        title=f"{battle.scenario_rules.name}: {battle}",
        cycle=battle.cycle.number,
    )
    battle.batch = enter(viewer, resolution, batch)
    for side in battle.sides.all():
        own = [asked for asked in resolution.asked if asked.question.gang == side.gang.key]
        left_open = [a.question.key for a in own if a.question.can_wait and not a.is_given]
        if left_open != side.left_open:
            side.left_open = left_open
            side.save(update_fields=["left_open"])
    for each in pending.orders:
        enter_order(viewer, each.order, each.resolution)
    move_to(viewer, battle, Stage.APPROVED, action)
    store.refresh(viewer.campaign, only_gangs=pending.before.gangs)


def _afresh(viewer: Viewer, battle_id: int) -> PendingReport:
    """What is entered always comes from the rules, and never from a stored outcome."""
    resolved = queue.resolve_queue(viewer.campaign)
    if any(outcome.summary.needs_dice for outcome in resolved.outcomes.values()):
        resolved = _rolled_queue(viewer)
    pending = resolved.afresh(battle_id)
    if pending.digest != resolved.outcomes[battle_id].summary.digest:
        store.forget(viewer.campaign)
        pending = _rolled_queue(viewer).afresh(battle_id)
    return pending


def try_to_approve(viewer: Viewer, battle_id: int, digest: str | None) -> Refusal | None:
    """The caller holds the lock, and settles the queue afterwards."""
    pending = _afresh(viewer, battle_id)
    battle = pending.battle
    if not viewer.may_approve(battle.gangs, battle.unconfirmed):
        return Forbidden(_("You fought in this battle, so your opponent must confirm it first."))
    if obstacle := pending.obstacle or holdups.awaiting_draw(viewer.campaign, battle):
        return Conflict(obstacle)
    if fixtures.reveal_stake(viewer, battle):
        return try_to_approve(viewer, battle_id, digest)
    if digest is not None and digest != pending.digest:
        return Conflict(_("What this report does has changed. Check it again."), "digest")
    if any(
        roll.gang in gangs_rolling_own_dice(viewer.campaign, battle)
        for roll in pending.resolution.needed
    ):
        # The preview showed these as still to be rolled.
        roll_for(viewer, battle, pending.before, report_of(battle), {})
        pending = _afresh(viewer, battle_id)
        if pending.obstacle:
            return Conflict(pending.obstacle)
    _enter(viewer, pending, "Approved")
    return None


@compiled
def _stage_of(battle: int) -> QuerySet[Battle, tuple[str]]:
    return Battle.objects.filter(pk=battle).values_list("stage")


@writes
def approve_report(viewer: Viewer, battle: Battle, digest: str | None = None) -> None:
    """With a digest, approve only what that preview showed."""
    viewer.require_arbitrator()
    [(battle.stage,)] = _stage_of(battle.pk)
    if battle.stage == Stage.APPROVED:
        return
    require_waiting(battle)
    if refusal := try_to_approve(viewer, battle.pk, digest):
        raise RefusalKeepingDice(refusal)
    settle(viewer)


@writes
def turn_stake_over(viewer: Viewer, battle: Battle) -> None:
    """The first half of approving a report whose stake is still face down."""
    viewer.require_arbitrator()
    battle.refresh_from_db()
    require_waiting(battle)
    if not viewer.may_approve(battle.gangs, battle.unconfirmed):
        raise Forbidden(_("You fought in this battle, so your opponent must confirm it first."))
    fixtures.reveal_stake(viewer, battle)
    settle(viewer)


@writes
def _approve_if_confirmed(viewer: Viewer, battle_id: int, digest: str | None) -> bool:
    viewer.require_arbitrator()
    if battle_id not in confirmed_reports(viewer.campaign) or try_to_approve(
        viewer, battle_id, digest
    ):
        return False
    settle(viewer)
    return True


def approve_in_turn(viewer: Viewer, digests: Mapping[int, str] | None = None) -> Iterator[int]:
    """Approve, in order, each confirmed report that can be. Digests limit it to those shown.

    Each has a transaction of its own, so stopping at any point keeps what was done.
    """
    viewer.require_arbitrator()
    shown = [pk for pk in confirmed_reports(viewer.campaign) if digests is None or pk in digests]
    for pk in in_turns(shown):
        if _approve_if_confirmed(viewer, pk, digests[pk] if digests else None):
            yield pk


def _turn_down(viewer: Viewer, battle: Battle, stage: str, action: str, reason: str) -> None:
    viewer.require_arbitrator()
    battle, reason = reread(battle, viewer.campaign), text.reason(reason)
    if battle.stage != stage:
        require_waiting(battle)
        set_aside(viewer, battle, stage, action, reason)


def set_aside(viewer: Viewer, battle: Battle, stage: str, action: str, reason: str = "") -> None:
    """If that takes the report out of the queue, those that rested on it are flagged."""
    later = queue.resolve_queue(viewer.campaign).resting_on(battle.pk)
    move_to(viewer, battle, stage, action, reason)
    if not battle.is_waiting:
        why = f"Worked out again, with the same dice, as an earlier report was {stage}: {battle}."
        Battle.objects.filter(pk__in=later).update(reworked=why)
        reassign_orders(viewer, battle)
        fixtures.reopen(
            viewer.campaign, viewer.campaign.challenges.filter(battle=battle).first(), False
        )
    settle(viewer)


@writes
def reject_report(viewer: Viewer, battle: Battle, reason: str) -> None:
    _turn_down(viewer, battle, Stage.REJECTED, "Rejected", reason)


@writes
def send_back(viewer: Viewer, battle: Battle, reason: str) -> None:
    """It keeps its place in the queue while its players correct it."""
    _turn_down(viewer, battle, Stage.RETURNED, "Sent back", reason)
