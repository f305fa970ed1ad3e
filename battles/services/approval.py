"""The arbitrator's rulings on the queue, and what follows any change to it."""

from collections.abc import Collection, Mapping

from django.utils.translation import gettext as _

from battles.models import Battle
from battles.queries import queue
from battles.queries.battles import reread
from battles.queries.fog import gangs_rolling_own_dice
from battles.queries.queue import PendingReport
from battles.services import cycle_steps, fixtures
from battles.services.history import move_to, require_waiting
from battles.services.order_entry import enter_order, reassign_orders, roll_order
from campaigns.locking import RefusalKeepingDice, writes
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.services.bookkeeping import enter, resolve_with_dice
from campaigns.services.members import has_arbitrator
from gangs import text
from gangs.models import Batch
from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from rules.engine.state import World
from rules.errors import Conflict, Forbidden, Refusal

Stage = Battle.Stage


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
        return queue.resolve(viewer.campaign, battle.rules, before, report, dice_source)

    return resolve_with_dice(viewer, battle.key, resolve, typed)


def _rolled_queue(viewer: Viewer) -> queue.Queue:
    """The queue, after rolling any dice that a change to an earlier report now calls for."""
    tried: set[str] = set()
    while True:
        resolved = queue.resolve_queue(viewer.campaign)
        steps = [(p, step) for p in resolved.reports.values() for step in (None, *p.orders)]
        for pending, step in steps:
            resolution = (step or pending).resolution
            held = set() if step else gangs_rolling_own_dice(viewer.campaign, pending.battle)
            if resolution.key not in tried and any(
                roll.gang not in held for roll in resolution.needed
            ):
                tried.add(resolution.key)
                if step:
                    roll_order(viewer, step.order, step.before, {})
                else:
                    battle = pending.battle
                    roll_for(viewer, battle, pending.before, queue.report_of(battle), {}, held)
                break
        else:
            return resolved


@writes
def settle(viewer: Viewer) -> None:
    """Bring the queue up to date: dice, approvals that need no arbitrator, and closed Cycles."""
    campaign = viewer.campaign
    job = Viewer(campaign, is_job=True, locked=True)
    resolved = _rolled_queue(job)
    if campaign.approval == Campaign.Approval.PLAYERS or not has_arbitrator(campaign):
        while ready := [
            pending
            for pending in resolved.reports.values()
            if pending.battle.status == "confirmed" and not pending.obstacle
        ]:
            _enter(job, ready[0], "Approved, as all sides agree")
            resolved = _rolled_queue(job)
    if cycle_steps.run_due_steps(job, {p.battle.cycle.number for p in resolved.reports.values()}):
        _rolled_queue(job)
    fixtures.lapse_impossible_challenges(campaign)
    if campaign.unsettled:
        campaign.unsettled = False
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
        side.left_open = [a.question.key for a in own if a.question.can_wait and not a.is_given]
        side.save(update_fields=["left_open"])
    for each in pending.orders:
        enter_order(viewer, each.order, each.resolution)
    move_to(viewer, battle, Stage.APPROVED, action)


def _approve(viewer: Viewer, battle_id: int, digest: str | None) -> Refusal | None:
    pending = _rolled_queue(viewer).reports[battle_id]
    battle = pending.battle
    if not viewer.may_approve(battle.gangs, battle.unconfirmed):
        return Forbidden(_("You fought in this battle, so your opponent must confirm it first."))
    if pending.obstacle:
        return Conflict(pending.obstacle)
    if fixtures.reveal_stake(viewer, battle):
        return _approve(viewer, battle_id, digest)
    if digest is not None and digest != pending.digest:
        return Conflict(_("What this report does has changed. Check it again."), "digest")
    if any(
        roll.gang in gangs_rolling_own_dice(viewer.campaign, battle)
        for roll in pending.resolution.needed
    ):
        # The preview showed these as still to be rolled.
        roll_for(viewer, battle, pending.before, queue.report_of(battle), {})
        pending = _rolled_queue(viewer).reports[battle_id]
        if pending.obstacle:
            return Conflict(pending.obstacle)
    _enter(viewer, pending, "Approved")
    return None


@writes
def approve_report(viewer: Viewer, battle: Battle, digest: str | None = None) -> None:
    """With a digest, approve only what that preview showed."""
    viewer.require_arbitrator()
    battle.refresh_from_db(fields=["stage"])
    if battle.stage == Stage.APPROVED:
        return
    require_waiting(battle)
    if refusal := _approve(viewer, battle.pk, digest):
        raise RefusalKeepingDice(refusal)
    settle(viewer)


@writes
def approve_confirmed(viewer: Viewer, digests: Mapping[int, str] | None = None) -> list[int]:
    """Approve, in order, each confirmed report that can be. Digests limit it to those shown."""
    viewer.require_arbitrator()
    approved = []
    for pk, pending in queue.resolve_queue(viewer.campaign).reports.items():
        shown = digests is None or pk in digests
        ready = shown and pending.battle.status == "confirmed"
        if ready and _approve(viewer, pk, digests[pk] if digests else None) is None:
            approved.append(pk)
    settle(viewer)
    return approved


def _turn_down(viewer: Viewer, battle: Battle, stage: str, action: str, reason: str) -> None:
    viewer.require_arbitrator()
    battle, reason = reread(battle, viewer.campaign), text.reason(reason)
    if battle.stage != stage:
        require_waiting(battle)
        set_aside(viewer, battle, stage, action, reason)


def set_aside(viewer: Viewer, battle: Battle, stage: str, action: str, reason: str = "") -> None:
    """If that takes the report out of the queue, those that rested on it are flagged."""
    reports = queue.resolve_queue(viewer.campaign, battle.gangs).reports
    move_to(viewer, battle, stage, action, reason)
    if not battle.is_waiting:
        later = [pk for pk, pending in reports.items() if battle in pending.behind]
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
