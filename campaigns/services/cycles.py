"""The campaign's clock: starting, turning, extending and pausing Cycles."""

from datetime import datetime, time, timedelta
from itertools import dropwhile

from django.utils.translation import gettext

from campaigns.locking import Unfinished, writes
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import calendar
from campaigns.queries.newsletter import next_press
from campaigns.queries.seals import ENDED, REOPENED, WAITING
from campaigns.services import events, phases, sealing, zones
from campaigns.services.bookkeeping import log_notice, mark_unsettled
from campaigns.services.offers import scheduled_events
from gangs import clock
from gangs.models import Batch
from gangs.queries import batches_in_force
from rules.errors import Conflict, Invalid

Status = Campaign.Status

LONGEST_EXTENSION = timedelta(days=366)
JOB_RETRY = timedelta(minutes=1)
TURNS_AT_ONCE = 4


def set_turn(campaign: Campaign, moment: datetime | None) -> None:
    campaign.turns_at = moment
    campaign.turn_time = moment.astimezone(campaign.tzinfo).time() if moment else time.min


@writes
def catch_up(viewer: Viewer) -> None:
    """Turn every Cycle that is due. Each is logged at the time it was due, with no actor.

    A long run of them takes several transactions, so a service calls this before it writes.
    """
    campaign = viewer.campaign
    job, last = Viewer(campaign, is_job=True, locked=True), campaign.cycle + TURNS_AT_ONCE
    while campaign.status in (Status.SETUP, Status.RUNNING):
        if campaign.turns_at is None or campaign.turns_at > clock.now():
            return
        if campaign.cycle == last:
            raise Unfinished
        if _awaits_its_draw(campaign):
            give_full_length(job, "Its draw waits for an earlier report.")
            return
        with clock.at(campaign.turns_at):
            if campaign.game_format.turns and campaign.cycle:
                close_orders(job)
            else:
                turn(job)


def _awaits_its_draw(campaign: Campaign) -> bool:
    return (
        calendar.is_drawn(campaign, campaign.cycle)
        and campaign.cycle_set.filter(number=campaign.cycle, set_going=False).exists()
        and campaign.battles.filter(stage__in=WAITING, cycle__number__lt=campaign.cycle).exists()
    )


def give_full_length(viewer: Viewer, reason: str) -> None:
    """Time that a Cycle spends waiting for its draw is not lost."""
    campaign = viewer.campaign
    closes = campaign.days_after(campaign.paused_at or clock.now(), campaign.cycle_days)
    if campaign.turns_at and closes > campaign.turns_at:
        campaign.turns_at = closes
        campaign.save()
        name, local = campaign.cycle_name(campaign.cycle), closes.astimezone(campaign.tzinfo)
        log_notice(viewer, f"{name} now closes on {local:%d %B at %H:%M}", reason=reason)


def close_orders(viewer: Viewer) -> None:
    """The turn's stages follow, and the last of them turns the Cycle."""
    if viewer.campaign.turns_at:
        viewer.campaign.turns_at = None
        viewer.campaign.save()
        mark_unsettled(viewer)


def rewind(viewer: Viewer, cycle: int) -> None:
    """Go back to a Cycle whose end has been undone. A refereed turn's orders stay closed."""
    campaign = viewer.campaign
    campaign.cycle_set.filter(number__gt=cycle).delete()
    campaign.cycle, campaign.paused_at = cycle, None
    reopen(viewer)


def turn(viewer: Viewer, is_last: bool = False, skipped: int = 0) -> None:
    """Close any open Cycle, and open the next or end the campaign. The caller holds the lock."""
    campaign, now = viewer.campaign, clock.now()
    if campaign.cycle:
        closing = campaign.cycle_set.get(number=campaign.cycle)
        closing.closed_at = now = max(now, closing.opened_at)
        closing.save()
        mark_unsettled(viewer)
    else:
        campaign.newsletter_at = next_press(campaign, now)
        if campaign.zoning == Campaign.Zoning.DRAW:
            zones.draw_zones(viewer)
    campaign.paused_at = None
    gangs = [gang.state for gang in campaign.gangs.all()]
    campaign.schedule = campaign.game_format.calendar.refit(
        campaign.schedule, campaign.cycle, gangs
    )
    if skipped:
        _skip(campaign, skipped)
    if is_last or campaign.cycle == len(campaign.schedule):
        campaign.status, campaign.turns_at = Status.FINISHED, None
        campaign.save()
        log_notice(viewer, "The campaign ended", source=ENDED)
        return
    campaign.status, campaign.cycle = Status.RUNNING, campaign.cycle + 1
    is_timed = campaign.game_format.calendar.is_timed
    campaign.turns_at = campaign.days_after(now, campaign.cycle_days) if is_timed else None
    campaign.save()
    number, phase = campaign.cycle, campaign.phase
    assert phase is not None
    cycle = campaign.cycle_set.create(
        number=number, name=campaign.cycle_name(number), opened_at=now
    )
    is_news = phase.numbered and number > 1 and phase != campaign.phase_of(number - 1)
    log_notice(viewer, f"{cycle} opened: {phase.name}" if is_news else f"{cycle} opened")
    mark_unsettled(viewer)
    if number == skipped + 1:
        phases.deal(viewer)
    is_chosen = scheduled_events.begin_due(viewer, after=0 if skipped else number - 1)
    if campaign.events == Campaign.Events.ROLL and phase.numbered and not is_chosen:
        events.roll_event(viewer)


def _skip(campaign: Campaign, cycles: int) -> None:
    """They were played elsewhere, so they stand as closed, with nothing left to pay."""
    if cycles >= len(campaign.schedule):
        message = gettext("With these gangs, the campaign has only %(cycles)s Cycles.")
        raise Invalid(message % {"cycles": len(campaign.schedule)}, "cycle")
    for number in range(1, cycles + 1):
        opened_at = campaign.days_after(clock.now(), (number - cycles - 1) * campaign.cycle_days)
        campaign.cycle_set.create(
            number=number,
            name=campaign.cycle_name(number),
            opened_at=opened_at,
            closed_at=campaign.days_after(opened_at, campaign.cycle_days),
            set_going=True,
            wound_up=True,
        )
    campaign.cycle = cycles


def turn_now(viewer: Viewer, skipped: int = 0) -> None:
    """Later Cycles turn at this hour. Only a campaign that has not started can skip any."""
    set_turn(viewer.campaign, clock.now())
    turn(viewer, skipped=skipped)


def end_phase(viewer: Viewer) -> None:
    """Close this Cycle now, and drop what is left of its phase."""
    campaign = viewer.campaign
    played, left = campaign.schedule[: campaign.cycle], campaign.schedule[campaign.cycle :]
    campaign.schedule = [*played, *dropwhile(lambda phase: phase == played[-1], left)]
    dropped = len(played) + len(left) - len(campaign.schedule)
    title = f"{campaign.rules.phase[played[-1]].name} was settled"
    # One moment for both, by which `calendar.early_end` ties the entry to this close.
    with clock.at(max(clock.now(), campaign.cycle_set.get(number=campaign.cycle).opened_at)):
        log_notice(viewer, title, source=f"early-end:{campaign.cycle}:{dropped}")
        turn(viewer)


def reopen(viewer: Viewer) -> None:
    """The last Cycle runs again for its usual length, and any that an early end dropped follow."""
    campaign = viewer.campaign
    source = REOPENED if campaign.status == Status.FINISHED else "notice"
    sealing.unseal(viewer)
    if end := calendar.early_end(campaign, campaign.cycle):
        phase = campaign.schedule[campaign.cycle - 1]
        campaign.schedule[campaign.cycle : campaign.cycle] = [phase] * end.dropped
    campaign.cycle_set.filter(number=campaign.cycle).update(closed_at=None, wound_up=False)
    campaign.status = Status.RUNNING
    if campaign.game_format.turns:
        campaign.turns_at = None
    elif campaign.game_format.calendar.is_timed:
        campaign.turns_at = campaign.days_after(clock.now(), campaign.cycle_days)
    campaign.newsletter_at = campaign.newsletter_at or next_press(campaign, clock.now())
    campaign.save()
    log_notice(viewer, f"{campaign.cycle_name(campaign.cycle)} was reopened", source=source)


@writes
def start(viewer: Viewer) -> None:
    viewer.require_arbitrator()
    catch_up(viewer)
    if viewer.campaign.status == Status.SETUP:
        turn_now(viewer)


@writes
def next_cycle(viewer: Viewer, closing: int | None = None) -> None:
    """Close this Cycle now. Naming the Cycle to close makes a repeat harmless."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    closing = campaign.cycle if closing is None else closing
    if not 0 < closing <= campaign.cycle:
        raise Conflict(
            gettext("Cycle %(number)s has not opened yet.") % {"number": max(closing, 1)}, "cycle"
        )
    catch_up(viewer)
    if campaign.is_under_way and closing == campaign.cycle:
        if campaign.game_format.turns:
            close_orders(viewer)
        else:
            turn_now(viewer)


def _require_under_way(viewer: Viewer) -> Campaign:
    viewer.require_arbitrator()
    catch_up(viewer)
    if not viewer.campaign.is_under_way:
        raise Conflict(gettext("No Cycle is open."))
    return viewer.campaign


@writes
def extend(viewer: Viewer, closes_at: datetime) -> None:
    """Move this Cycle's close. Later Cycles follow on from it."""
    campaign = _require_under_way(viewer)
    if not campaign.game_format.calendar.is_timed:
        raise Conflict(
            gettext("A %(cycle)s has no closing time: you close it yourself.")
            % {"cycle": campaign.game_format.labels.cycle}
        )
    if batches_in_force(campaign.pk).filter(kind=Batch.Kind.STAGE, cycle=campaign.cycle).exists():
        raise Conflict(gettext("These orders have been carried out. Undo the turn's stages first."))
    if not clock.now() < closes_at <= clock.now() + LONGEST_EXTENSION:
        raise Invalid(gettext("Choose a time in the future, within a year."), "closes_at")
    if closes_at != campaign.turns_at:
        set_turn(campaign, closes_at)
        if campaign.paused_at:
            campaign.paused_at = clock.now()
        campaign.save()
        local = closes_at.astimezone(campaign.tzinfo)
        log_notice(
            viewer, f"{campaign.cycle_name(campaign.cycle)} now closes on {local:%d %B at %H:%M}"
        )


@writes
def pause(viewer: Viewer) -> None:
    campaign = _require_under_way(viewer)
    if campaign.status == Status.RUNNING:
        campaign.status, campaign.paused_at = Status.PAUSED, clock.now()
        campaign.save()
        log_notice(viewer, "The campaign was paused")


@writes
def resume(viewer: Viewer) -> None:
    """The Cycle gets back the days it lost, and still closes at its usual hour."""
    campaign, now = _require_under_way(viewer), clock.now()
    if campaign.paused_at is None:
        return
    lost = (campaign.day_of(now) - campaign.day_of(campaign.paused_at)).days

    def put_back(moment: datetime | None) -> datetime | None:
        if moment is None:
            return None
        later = campaign.days_after(moment, lost)
        return later if later > now else campaign.days_after(now, 1)

    campaign.turns_at = put_back(campaign.turns_at)
    if later := put_back(campaign.newsletter_at):
        campaign.newsletter_at = next_press(campaign, later)
    campaign.status, campaign.paused_at = Status.RUNNING, None
    campaign.save()
    if not campaign.takes_orders:
        mark_unsettled(viewer)  # The pause has held up a turn's stages, or its end.
    log_notice(viewer, "The campaign resumed")


@writes
def hold_clock(viewer: Viewer, held: bool) -> None:
    """Keep the sweep away from a campaign that is being played in its own time."""
    viewer.campaign.on_clock = not held
    viewer.campaign.save()


@writes
def record_job_result(viewer: Viewer, error: str) -> None:
    """Record how the campaign's job ended. After a failure the sweep leaves it for a while."""
    viewer.campaign.job_error = error[:500]
    viewer.campaign.job_retry_at = clock.now() + JOB_RETRY if error else None
    viewer.campaign.save(update_fields=["job_error", "job_retry_at"])
