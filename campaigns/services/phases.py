"""What the format does as a Cycle begins and ends, and what it deals out to the gangs."""

from collections.abc import Collection
from functools import partial

from campaigns.models import Cycle
from campaigns.permissions import Seat
from campaigns.queries.events import conditions
from campaigns.services.bookkeeping import enter, once, work_out
from gangs.models import Batch
from gangs.queries import gains, standing
from gangs.services.ledger import redoable
from rules.books import Books


def deal(seat: Seat) -> None:
    """Bring territories into play for the gangs that lack them."""
    campaign = seat.campaign

    def step(books: Books) -> None:
        campaign.play.deal(books)
        campaign.play.reconcile(books)

    scope, gangs = f"d{campaign.batches.count()}", list(campaign.gangs.all())
    books, _ = work_out(seat, scope, gangs, step, conditions(campaign, campaign.cycle))
    if books.effects:
        title = f"{campaign.play.labels.territories} dealt"
        enter(seat, books, Batch(source=scope, kind=Batch.Kind.FOUNDING, title=title))


def reconcile(
    seat: Seat,
    keys: Collection[str | None],
    title: str = "What the undo led to",
    kind: str = Batch.Kind.NOTICE,
) -> None:
    """A retirement, or an undo out of order, may leave gangs with what is no longer theirs."""
    campaign = seat.campaign
    scope, gangs = f"k{campaign.batches.count()}", list(campaign.gangs.filter(key__in=keys))
    books, _ = work_out(seat, scope, gangs, campaign.play.reconcile)
    if books.effects:
        enter(seat, books, Batch(source=scope, kind=kind, title=title))


def reveal(seat: Seat, place: str) -> bool:
    """Once seen, a place cannot be unseen, so this is no part of any battle and is never undone."""
    campaign = seat.campaign
    step = partial(campaign.play.stakes.reveal, place=place)
    books, _ = work_out(seat, f"r{campaign.batches.count()}", list(campaign.gangs.all()), step)
    if books.effects:
        title = f"Revealed: {books.world.holdings[place].name}"
        enter(seat, books, Batch(source=once("reveal", ""), kind=Batch.Kind.NOTICE, title=title))
    return bool(books.effects)


def set_going(seat: Seat, cycle: Cycle) -> None:
    campaign, number = seat.campaign, cycle.number
    is_new = campaign.phase_of(number) != campaign.phase_of(number - 1)

    def step(books: Books) -> None:
        campaign.play.open_cycle(books, is_new)
        campaign.play.reconcile(books)

    scope, gangs = f"c{number}-open", list(campaign.gangs.all())
    books, _ = work_out(seat, scope, gangs, step, conditions(campaign, number), number)
    if books.effects:
        title, kind = f"The opening of {_the(cycle)}", Batch.Kind.OPENING
        enter(seat, books, Batch(source=scope, kind=kind, title=title, cycle=number))
    cycle.set_going = True
    cycle.save()


def wind_up(seat: Seat, cycle: Cycle) -> None:
    """Enter a closed Cycle's prizes and defaults."""
    campaign, number = seat.campaign, cycle.number
    gangs = list(campaign.gangs.filter(retired=False))
    earned, coming = (
        gains(standing(campaign.pk).filter(cycle=number)),
        campaign.phase_of(number + 1),
    )
    close = partial(
        campaign.play.close_cycle,
        gained={gang.key: earned[gang.key] for gang in gangs},
        coming=coming.slug if coming else "",
    )
    scope = f"c{number}-close"
    books, _ = work_out(seat, scope, gangs, close, conditions(campaign, number), number)
    if books.effects:
        title, kind = f"The close of {_the(cycle)}", Batch.Kind.CLOSING
        source = redoable(campaign.pk, scope)
        enter(seat, books, Batch(source=source, kind=kind, title=title, cycle=number))
    cycle.wound_up = True
    cycle.save()


def _the(cycle: Cycle) -> str:
    return cycle.name if cycle.name[-1].isdigit() else f"the {cycle}"
