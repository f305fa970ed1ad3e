"""Putting events in force, and entering their choices and prizes."""

from collections.abc import Collection
from functools import partial

from campaigns.models import Campaign, Cycle, CycleEvent
from campaigns.models.cycle import IN_FORCE
from campaigns.permissions import Seat
from campaigns.queries import events as queries
from campaigns.services.bookkeeping import enter, entered, work_out
from campaigns.services.locking import writes
from gangs.models import Batch, Gang
from gangs.queries import gains, standing
from gangs.services.ledger import redoable
from rules.books import Books
from rules.errors import Conflict, Invalid


def _open_cycle(seat: Seat) -> Cycle:
    seat.require_arbitrator()
    if not seat.campaign.is_under_way:
        raise Conflict("No Cycle is open, so there is none for an event to fall in.")
    return seat.campaign.cycle_set.get(number=seat.campaign.cycle)


def _gangs(campaign: Campaign) -> list[Gang]:
    return list(campaign.gangs.filter(retired=False))


@writes
def roll_event(seat: Seat) -> None:
    """Make the Cycle's one roll. It is stored, so asking again gives the same event."""
    cycle = _open_cycle(seat)
    draw = partial(seat.campaign.play.draw_events, count=1)
    books, slugs = work_out(seat, f"c{cycle.number}", [], draw)
    for slug in slugs:
        _begin(seat, cycle, slug, books)


@writes
def choose_event(seat: Seat, roll: int) -> None:
    cycle = _open_cycle(seat)
    event = next((event for event in seat.campaign.rules.events if event.covers(roll)), None)
    if event is None:
        raise Invalid("Give a D66 result: two digits from 1 to 6, such as 14.", "roll")
    _begin(seat, cycle, event.slug)


def _begin(seat: Seat, cycle: Cycle, slug: str, drawn: Books | None = None) -> None:
    campaign = seat.campaign
    event, scope = campaign.rules.event[slug], f"c{cycle.number}-{slug}"
    source = redoable(campaign.pk, scope)
    if entered(seat, source):
        return
    begin = partial(campaign.play.begin_event, slug=slug)
    books, state = work_out(seat, scope, _gangs(campaign), begin)
    if drawn:
        books.tray.rolls[:0] = drawn.tray.rolls
    batch = Batch(
        source=source,
        group=scope,
        kind=Batch.Kind.EVENT,
        title=f"Event {'rolled' if drawn else 'chosen'}: {event.name}",
        reason=state.detail,
    )
    cycle.events.create(
        batch=enter(seat, books, batch),
        details=IN_FORCE.dump_python(state, mode="json"),
        prize_due=bool(event.prize),
    )
    if event.draws:
        in_force = [row.state for row in queries.in_force(campaign, cycle.number)]
        draw = partial(campaign.play.draw_events, count=event.draws)
        books, slugs = work_out(seat, scope, [], draw, in_force)
        for further in slugs:
            _begin(seat, cycle, further, books)


@writes
def answer_event(seat: Seat, gang: Gang, slug: str, accept: bool) -> None:
    """A gang answers once. A second answer, whatever it says, changes nothing."""
    gang.refresh_from_db()
    seat.require_acting_for(gang)
    campaign = seat.campaign
    offers = [row for row in queries.in_force(campaign, campaign.cycle) if row.state.slug == slug]
    if not (offers and campaign.is_under_way and campaign.rules.event[slug].choice):
        raise Conflict("That event is not asking anything now.", "event")
    _answer(seat, offers[0], gang, accept)


def _answer(seat: Seat, row: CycleEvent, gang: Gang, accept: bool, reason: str = "") -> None:
    campaign, group = seat.campaign, row.batch.group
    source = redoable(campaign.pk, f"{group}:{gang.key}")
    if entered(seat, source):
        return
    choose = partial(campaign.play.choose, event=row.state, gang=gang.key, accept=accept)
    books, _ = work_out(seat, group, [gang], choose)
    title = f"{campaign.rules.event[row.state.slug].name}: the answer of {gang}"
    kind = Batch.Kind.CHOICE
    enter(seat, books, Batch(source=source, group=group, kind=kind, title=title, reason=reason))


def close_choices(seat: Seat, cycle: Cycle) -> None:
    for row in queries.in_force(seat.campaign, cycle.number):
        if seat.campaign.rules.event[row.state.slug].choice:
            for gang in _gangs(seat.campaign):
                _answer(seat, row, gang, False, "No answer came before the Cycle closed.")


def award_prizes(seat: Seat, undecided: Collection[int]) -> None:
    """Award the prizes of closed Cycles, except those whose reports are still undecided."""
    campaign = seat.campaign
    due = CycleEvent.objects.filter(
        cycle__campaign=campaign,
        cycle__closed_at__isnull=False,
        prize_due=True,
        batch__undone_by=None,
    )
    for row in due.exclude(cycle__number__in=undecided).select_related("batch", "cycle"):
        number, group = row.cycle.number, row.batch.group
        gained = gains(standing(campaign.pk).filter(cycle=number))
        award = partial(campaign.play.award, event=row.state, gained=gained)
        books, _ = work_out(seat, group, _gangs(campaign), award)
        title = f"{campaign.rules.event[row.state.slug].name}: the prize of Cycle {number}"
        source, kind = f"{row.batch.source}:prize", Batch.Kind.PRIZE
        enter(seat, books, Batch(source=source, group=group, kind=kind, title=title, cycle=number))
        row.prize_due = False
        row.save()
