"""The arbitrator's rulings on the queue, and what follows any change to it."""

from collections.abc import Collection, Mapping

from django.utils.translation import gettext as _

from battles.models import Battle
from battles.queries import queue
from battles.queries.battles import reread
from battles.queries.fog import keeping_their_dice
from battles.queries.queue import Pending
from battles.services import fixtures, turning
from battles.services.errands import enter_order, rehome_orders, roll_order
from battles.services.history import move_to, require_waiting
from campaigns.models import Campaign
from campaigns.permissions import Seat
from campaigns.services.bookkeeping import enter
from campaigns.services.locking import KeepingDice, writes
from campaigns.services.members import has_arbitrator
from gangs import text
from gangs.models import Batch
from gangs.services import dice
from rules.books import Books
from rules.errors import Conflict, Forbidden, Refusal
from rules.reports import Report
from rules.rolls import Tray
from rules.state import World

Stage = Battle.Stage


def roll_for(
    seat: Seat,
    battle: Battle,
    before: World,
    report: Report,
    typed: Mapping[str, str],
    held: Collection[str] = (),
) -> Books:
    """Resolve a report, storing the typed dice and rolling the rest, except the `held` gangs'."""

    def resolve(tray: Tray) -> tuple[Books, None]:
        tray.held = held
        return queue.resolve(seat.campaign, battle.rules, before, report, tray), None

    return dice.roll_missing(seat.campaign.pk, battle.key, resolve, typed, seat.user)[0]


def _rolled_queue(seat: Seat) -> queue.Queue:
    """The queue, after rolling any dice that a change to an earlier report now calls for."""
    tried: set[str] = set()
    while True:
        folded = queue.fold(seat.campaign)
        steps = [(p, step) for p in folded.reports.values() for step in (None, *p.orders)]
        for pending, step in steps:
            books = (step or pending).books
            held = set() if step else keeping_their_dice(seat.campaign, pending.battle)
            if books.key not in tried and any(roll.gang not in held for roll in books.needed):
                tried.add(books.key)
                if step:
                    roll_order(seat, step.order, step.before, {})
                else:
                    battle = pending.battle
                    roll_for(seat, battle, pending.before, queue.report_of(battle), {}, held)
                break
        else:
            return folded


@writes
def settle(seat: Seat) -> None:
    """Bring the queue up to date: dice, approvals that need no arbitrator, and closed Cycles."""
    campaign = seat.campaign
    job = Seat(campaign, is_job=True, locked=True)
    folded = _rolled_queue(job)
    if campaign.approval == Campaign.Approval.PLAYERS or not has_arbitrator(campaign):
        while ready := [
            pending
            for pending in folded.reports.values()
            if pending.battle.status == "confirmed" and not pending.obstacle
        ]:
            _enter(job, ready[0], "Approved, as all sides agree")
            folded = _rolled_queue(job)
    if turning.keep_up(job, {p.battle.cycle.number for p in folded.reports.values()}):
        _rolled_queue(job)
    fixtures.lapse_the_impossible(campaign)
    if campaign.unsettled:
        campaign.unsettled = False
        campaign.save(update_fields=["unsettled"])


def _enter(seat: Seat, pending: Pending, action: str) -> None:
    battle, books = pending.battle, pending.books
    batch = Batch(
        source=f"battle:{battle.key}",
        group=battle.key,
        kind=Batch.Kind.BATTLE,
        title=f"{battle.setting.name}: {battle}",
        cycle=battle.cycle.number,
    )
    battle.batch = enter(seat, books, batch)
    for side in battle.sides.all():
        own = [asked for asked in books.asked if asked.question.gang == side.gang.key]
        side.left_open = [a.question.key for a in own if a.question.can_wait and not a.is_given]
        side.save(update_fields=["left_open"])
    for each in pending.orders:
        enter_order(seat, each.order, each.books)
    move_to(seat, battle, Stage.APPROVED, action)


def _approve(seat: Seat, battle_id: int, digest: str | None) -> Refusal | None:
    pending = _rolled_queue(seat).reports[battle_id]
    battle = pending.battle
    if not seat.may_approve(battle.gangs, battle.unconfirmed):
        return Forbidden(_("You fought in this battle, so your opponent must confirm it first."))
    if pending.obstacle:
        return Conflict(pending.obstacle)
    if fixtures.reveal_stake(seat, battle):
        return _approve(seat, battle_id, digest)
    if digest is not None and digest != pending.digest:
        return Conflict(_("What this report does has changed. Check it again."), "digest")
    if any(roll.gang in keeping_their_dice(seat.campaign, battle) for roll in pending.books.needed):
        # The preview showed these as still to be rolled.
        roll_for(seat, battle, pending.before, queue.report_of(battle), {})
        pending = _rolled_queue(seat).reports[battle_id]
        if pending.obstacle:
            return Conflict(pending.obstacle)
    _enter(seat, pending, "Approved")
    return None


@writes
def approve_report(seat: Seat, battle: Battle, digest: str | None = None) -> None:
    """With a digest, approve only what that preview showed."""
    seat.require_arbitrator()
    battle.refresh_from_db(fields=["stage"])
    if battle.stage == Stage.APPROVED:
        return
    require_waiting(battle)
    if refusal := _approve(seat, battle.pk, digest):
        raise KeepingDice(refusal)
    settle(seat)


@writes
def approve_confirmed(seat: Seat, digests: Mapping[int, str] | None = None) -> list[int]:
    """Approve, in order, each confirmed report that can be. Digests limit it to those shown."""
    seat.require_arbitrator()
    approved = []
    for pk, pending in queue.fold(seat.campaign).reports.items():
        shown = digests is None or pk in digests
        ready = shown and pending.battle.status == "confirmed"
        if ready and _approve(seat, pk, digests[pk] if digests else None) is None:
            approved.append(pk)
    settle(seat)
    return approved


def _turn_down(seat: Seat, battle: Battle, stage: str, action: str, reason: str) -> None:
    seat.require_arbitrator()
    battle, reason = reread(battle, seat.campaign), text.reason(reason)
    if battle.stage != stage:
        require_waiting(battle)
        set_aside(seat, battle, stage, action, reason)


def set_aside(seat: Seat, battle: Battle, stage: str, action: str, reason: str = "") -> None:
    """If that takes the report out of the queue, those that rested on it are flagged."""
    reports = queue.fold(seat.campaign, battle.gangs).reports
    move_to(seat, battle, stage, action, reason)
    if not battle.is_waiting:
        later = [pk for pk, pending in reports.items() if battle in pending.behind]
        why = f"Worked out again, with the same dice, as an earlier report was {stage}: {battle}."
        Battle.objects.filter(pk__in=later).update(reworked=why)
        rehome_orders(seat, battle)
        fixtures.reopen(
            seat.campaign, seat.campaign.challenges.filter(battle=battle).first(), False
        )
    settle(seat)


@writes
def reject_report(seat: Seat, battle: Battle, reason: str) -> None:
    _turn_down(seat, battle, Stage.REJECTED, "Rejected", reason)


@writes
def send_back(seat: Seat, battle: Battle, reason: str) -> None:
    """It keeps its place in the queue while its players correct it."""
    _turn_down(seat, battle, Stage.RETURNED, "Sent back", reason)
