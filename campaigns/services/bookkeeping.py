"""Working something out with the campaign's rules, and entering it in the ledger."""

import uuid
from collections.abc import Callable, Sequence
from typing import TypeVar

from campaigns.permissions import Seat
from campaigns.services import charting
from campaigns.services.locking import locks
from gangs.models import Batch, Gang
from gangs.queries import describe_rolls, world_of
from gangs.replay import discrepancies
from gangs.services import dice, ledger
from rules.books import Books
from rules.effects import Note
from rules.errors import Conflict, Invalid, Refusal
from rules.reports import InForce
from rules.rolls import Tray

T = TypeVar("T")


def work_out(
    seat: Seat,
    scope: str,
    gangs: Sequence[Gang],
    step: Callable[[Books], T],
    events: Sequence[InForce] = (),
    cycle: int | None = None,
) -> tuple[Books, T]:
    """Resolve a step against the approved state, with its dice stored under the scope."""
    campaign = seat.campaign
    world = world_of(campaign.pk, gangs)

    def resolve(tray: Tray) -> tuple[Books, T]:
        number = campaign.cycle if cycle is None else cycle
        books = Books(campaign.rules, world, scope, tray, events, number)
        return books, step(books)

    return dice.roll_missing(campaign.pk, scope, resolve, {}, seat.user)


def refusal_in(books: Books, gang: str | None = None) -> Refusal | None:
    """The first problem, or one gang's first: bad input, or a conflict with the books."""
    unreadable = {asked.question.key for asked in books.asked if asked.error}
    unreadable |= {roll.key for roll in books.tray.rolls if roll.error}
    for problem in books.problems:
        if gang is None or problem.gang == gang:
            kind = Conflict if problem.gang and problem.question not in unreadable else Invalid
            return kind(problem.message, problem.question)
    return None


def enter(seat: Seat, books: Books, batch: Batch) -> Batch:
    if refusal := refusal_in(books):
        raise refusal
    campaign = seat.campaign
    batch.campaign, batch.actor = campaign, batch.actor or seat.user
    batch.cycle = campaign.cycle if batch.cycle is None else batch.cycle
    batch.rolls, batch.flags = describe_rolls(books.tray.rolls), books.flags
    unsettle(seat)
    batch = ledger.record(batch, books.effects)
    if batch.kind == Batch.Kind.FOUNDING or charting.adds_a_place(books.effects):
        charting.chart(campaign)
    return batch


def unsettle(seat: Seat) -> None:
    """Ask the sweep to look at the pending reports again."""
    if not seat.campaign.unsettled:
        seat.campaign.unsettled = True
        seat.campaign.save(update_fields=["unsettled"])


def once(kind: str, token: str) -> str:
    """A source made from a form's token. Without a token, every call counts."""
    return f"{kind}:{uuid.uuid5(uuid.NAMESPACE_URL, token) if token else uuid.uuid4()}"


def give_notice(seat: Seat, title: str, gang: Gang | None = None, reason: str = "") -> None:
    """Log something that changes no figure."""
    batch = Batch(
        campaign=seat.campaign,
        source=once("notice", ""),
        kind=Batch.Kind.NOTICE,
        title=title,
        reason=reason,
        actor=seat.user,
        cycle=seat.campaign.cycle,
    )
    ledger.record(batch, [Note(gang.key, title)] if gang else [])
    if not seat.campaign.cycle:
        # Gangs change Zone by notice, and until the start the map follows them.
        charting.chart(seat.campaign)


def entered(seat: Seat, source: str) -> Batch | None:
    return seat.campaign.batches.filter(source=source).first()


@locks
def verify(seat: Seat) -> list[str]:
    """Writes nothing. The lock only keeps the ledger and the rows still while they are read."""
    return list(discrepancies(seat.campaign.pk))
