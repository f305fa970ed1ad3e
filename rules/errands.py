"""Carrying out one order: whole, or not at all."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NoReturn, TypeVar

from rules.asking import Asker
from rules.books import Books, Problem
from rules.dice import Dice
from rules.reports import Order
from rules.rosters import DEAD, Chore
from rules.state import FIGHTER, HoldingState

T = TypeVar("T")
Carrier = Callable[[Books, Order], Books]
LONGEST_NAME = 60


class _Stop(Exception):
    pass


@dataclass(frozen=True)
class Errand:
    """A verb checks all it can before it rolls, so that a refusal never follows a roll."""

    books: Books
    order: Order
    ask: Asker

    @property
    def gang(self) -> str:
        return self.order.gang

    def need(self, value: T | None, otherwise: str) -> T:
        if not value:
            self.books.problems.append(Problem(otherwise, gang=self.gang))
            raise _Stop
        return value

    def refuse(self, question: str, message: str) -> NoReturn:
        """Stop at an answer that was read, and makes no sense."""
        self.books.problems.append(Problem(message, question, self.gang))
        raise _Stop

    def subject(self, kind: str, slug: str = "") -> HoldingState:
        held = self.books.world.held(self.gang, kind)
        found = [h for h in held if h.key == self.order.subject and slug in ("", h.slug)]
        return self.need(found, "That is no longer there.")[0]

    def rule(self, objection: str) -> None:
        """Stop at a rule's objection, unless an arbitrator has set the rules aside."""
        if objection and self.order.overrule:
            self.books.flags.append(f"Overruled: {objection} Reason: {self.order.overrule}")
        elif objection:
            self.books.problems.append(Problem(objection, gang=self.gang, can_overrule=True))
            raise _Stop

    def pay(self, credits: int, reason: str) -> None:
        gang = self.books[self.gang]
        purse, money = gang["credits"], self.books.rules.money
        self.need(
            credits <= max(0, purse),
            f"{gang.name} cannot spend {credits:,} {money}: they have {purse:,}.",
        )
        self.books.adjust(self.gang, "credits", -credits, reason)

    def name(self, likely: str, **more: Any) -> str:
        name = self.ask.text("name", "Name", likely, **more)
        self.need(len(name) <= LONGEST_NAME, f"Keep the name to {LONGEST_NAME} characters.")
        return name

    def give_reason(self) -> None:
        reason = self.ask.text("reason", "Reason", hint="It goes in the log.")
        self.books.note(self.gang, f"Reason: {self.need(reason, 'Give a reason.')}")

    def known(self, value: T | None) -> T:
        """Go no further until the roll behind this value has been made."""
        if value is None:
            raise _Stop
        return value

    def roll(self, purpose: str, dice: Dice | str, label: str) -> int:
        return self.known(self.books.roll(self.gang, purpose, dice, label))


@dataclass(frozen=True)
class Verb:
    title: str
    run: Callable[[Errand], None]
    at_once: bool = False
    """It involves another gang, so it goes to the ledger and never joins a pending report."""
    arbitrator_only: bool = False
    any_gang: bool = False
    """Summary gangs can do it too."""
    always_on: Literal["gang", "fighter", "edit"] | None = None
    """The page that offers it whatever the chores are."""
    rating_check: Callable[[Books, str, int], str] | None = None
    """Objects to the gang's rating after the order, given the rating before it."""
    timed: bool = False
    """It is an order for a refereed turn, so it must beat the deadline."""
    stand_in: bool = False
    """An opponent may enter it for the gang, until the gang's player confirms their battle."""


def carry_out(
    books: Books, order: Order, verbs: Mapping[str, Verb], then: Callable[[Books, str], None]
) -> Books:
    """Work the order out on books of its own. `then` tidies up after one that succeeded."""
    own = Books(books.rules, books.world, order.key, books.tray, order.events, order.cycle)
    own.dice_prefix = f"{order.key}."
    errand = Errand(own, order, Asker(own, order.answers, order.gang))
    try:
        verb = errand.need(verbs.get(order.verb), f"There is no order “{order.verb[:40]}”.")
        errand.need(verb.any_gang or books[order.gang].has_roster, "That needs a roster.")
        verb.run(errand)
        if verb.rating_check:
            errand.rule(verb.rating_check(own, order.gang, books[order.gang].rating))
        then(own, order.gang)
    except _Stop:
        pass
    return own


def tried(books: Books, gang: str, chore: Chore, carry: Carrier) -> Chore:
    """Bar a chore with the refusal that its order would meet. No die is rolled to find out."""
    events = tuple(books.events)
    order = Order("trial", gang, chore.verb, chore.subject, chore.answers, books.cycle, events)
    problems = carry(Books(books.rules, books.world, order.key), order).problems
    return replace(chore, bar=problems[0].message) if problems else chore


def by_default(books: Books, gang: str, chore: Chore, number: int, carry: Carrier) -> bool:
    """Give a chore's order with no answers, and return whether it worked."""
    key, events = f"{books.key}-{gang}-{number}", tuple(books.events)
    own = carry(books, Order(key, gang, chore.verb, chore.subject, {}, books.cycle, events))
    if not own.problems:
        books.write(*own.effects)
        books.unrolled += own.unrolled
        books.flags += own.flags
    return not own.problems


def rename(errand: Errand) -> None:
    books, held = errand.books, errand.subject(FIGHTER)
    name = errand.name(held.name)
    label = "Epitaph" if held.text("fate") == DEAD else "Notes"
    notes = errand.ask.text("notes", label, held.text("notes"), hint="A dash alone clears it.")
    books.set(held.key, "name", name, f"now called {name}")
    books.set(held.key, "notes", "" if notes == "-" else notes, f"{label.lower()} written")
