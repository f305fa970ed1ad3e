"""Putting events in force, and winding up the Cycles that they fell in."""

from collections.abc import Collection
from functools import partial

from campaigns.models import Campaign, Cycle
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
    )
    if event.draws:
        in_force = [row.state for row in queries.in_force(campaign, cycle.number)]
        draw = partial(campaign.play.draw_events, count=event.draws)
        books, slugs = work_out(seat, scope, [], draw, in_force)
        for further in slugs:
            _begin(seat, cycle, further, books)


def wind_up_cycles(seat: Seat, undecided: Collection[int]) -> list[Cycle]:
    """Enter the prizes and defaults of closed Cycles, once the reports up to then are settled."""
    campaign = seat.campaign
    closed = campaign.cycle_set.filter(closed_at__isnull=False, wound_up=False)
    due = [cycle for cycle in closed if all(number > cycle.number for number in undecided)]
    for cycle in due:
        gangs, earned = _gangs(campaign), gains(standing(campaign.pk).filter(cycle=cycle.number))
        close = partial(
            campaign.play.close_cycle, gained={g.key: earned[g.key] for g in gangs}, coming="war"
        )
        in_force = [row.state for row in queries.in_force(campaign, cycle.number)]
        scope = f"c{cycle.number}-close"
        books, _ = work_out(seat, scope, gangs, close, in_force, cycle.number)
        if books.effects:
            title, kind = f"The close of {cycle}", Batch.Kind.CLOSING
            enter(seat, books, Batch(source=scope, kind=kind, title=title, cycle=cycle.number))
        cycle.wound_up = True
        cycle.save()
    return due
