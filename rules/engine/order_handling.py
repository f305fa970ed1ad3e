"""Carrying out one order: whole, or not at all."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NoReturn, TypeVar

from rules.dice import Dice
from rules.engine.asking import Asker, K
from rules.engine.reports import Order
from rules.engine.resolution import Problem, Resolution
from rules.engine.state import DEAD, FIGHTER, HoldingState

T = TypeVar("T")
OrderResolver = Callable[[Resolution, Order], Resolution]
LONGEST_NAME = 60


@dataclass(frozen=True)
class AvailableOrder:
    """An order that can be given now."""

    verb: str
    label: str
    subject: str = ""
    detail: str = ""
    section: str = ""
    answers: Mapping[str, str] = field(default_factory=dict)
    pressing: bool = False
    """It waits on the player, and lapses or takes its default if left."""
    blocked_reason: str = ""
    """Why it cannot be given after all."""
    can_overrule: bool = False
    """That is only a rule's objection, which the arbitrator who is looking may set aside."""
    price: int | None = None
    is_find: bool = False
    """A ware that is on sale only for now, such as a rare one that a trader has found."""


class _Stop(Exception):
    pass


@dataclass(frozen=True)
class OrderContext:
    """An order checks all it can before it rolls, so that a refusal never follows a roll."""

    resolution: Resolution
    order: Order
    ask: Asker

    @property
    def gang(self) -> str:
        return self.order.gang

    def need(self, value: T | None, otherwise: str) -> T:
        if not value:
            self.resolution.problems.append(Problem(otherwise, gang=self.gang))
            raise _Stop
        return value

    def refuse(self, question: str, message: str) -> NoReturn:
        """Stop at an answer that was read, and makes no sense."""
        self.resolution.problems.append(Problem(message, question, self.gang))
        raise _Stop

    def subject(self, kind: str, slug: str = "") -> HoldingState:
        held = self.resolution.world.held(self.gang, kind)
        fitting = [each for each in held if slug in ("", each.slug)]
        return self.subject_among(fitting, "That is no longer there.")

    def subject_among(self, among: Iterable[K], otherwise: str) -> K:
        return self.need([each for each in among if each.key == self.order.subject], otherwise)[0]

    def rule(self, objection: str) -> None:
        """Stop at a rule's objection, unless an arbitrator has set the rules aside."""
        if objection and self.order.overrule:
            self.resolution.flags.append(f"Overruled: {objection} Reason: {self.order.overrule}")
        elif objection:
            self.resolution.problems.append(Problem(objection, gang=self.gang, can_overrule=True))
            raise _Stop

    def pay(self, credits: int, reason: str) -> None:
        gang = self.resolution[self.gang]
        purse, money = gang.spendable("credits"), self.resolution.rules.money
        self.need(
            credits <= max(0, purse),
            f"{gang.name} cannot spend {credits:,} {money}: they have {purse:,}.",
        )
        self.resolution.adjust(self.gang, "credits", -credits, reason)

    def name(self, default: str, **more: Any) -> str:
        name = self.ask.text("name", "Name", default, **more)
        self.need(len(name) <= LONGEST_NAME, f"Keep the name to {LONGEST_NAME} characters.")
        return name

    def confirm(self, question: str) -> None:
        self.need(self.ask.flag("sure", question, True), "Nothing to do.")

    def give_reason(self) -> None:
        reason = self.ask.text("reason", "Reason", hint="It goes in the log.")
        self.resolution.note(self.gang, f"Reason: {self.need(reason, 'Give a reason.')}")

    def known(self, value: T | None) -> T:
        """Go no further until the roll behind this value has been made."""
        if value is None:
            raise _Stop
        return value

    def roll(self, purpose: str, dice: Dice | str, label: str) -> int:
        return self.known(self.resolution.roll(self.gang, purpose, dice, label))


@dataclass(frozen=True)
class OrderType:
    title: str
    run: Callable[[OrderContext], None]
    at_once: bool = False
    """It involves another gang, so it goes to the ledger and never joins a pending report."""
    arbitrator_only: bool = False
    any_gang: bool = False
    """Summary gangs can do it too."""
    always_on: Literal["gang", "fighter", "edit"] | None = None
    """The page that offers it whatever the available orders are."""
    rating_check: Callable[[Resolution, str, int], str] | None = None
    """Objects to the gang's rating after the order, given the rating before it."""
    works_if_offered: bool = False
    """It is offered by the very check that it makes, so nothing is learnt from a trial."""
    timed: bool = False
    """It is an order for a refereed turn, so it must beat the deadline."""
    stand_in: bool = False
    """An opponent may enter it for the gang, until the gang's player confirms their battle."""


def carry_out(
    resolution: Resolution,
    order: Order,
    order_types: Mapping[str, OrderType],
    then: Callable[[Resolution, str], None] = lambda resolution, gang: None,
) -> Resolution:
    """Work the order out on a resolution of its own. `then` tidies up after one that succeeded."""
    own = Resolution(
        resolution.rules,
        resolution.world,
        order.key,
        resolution.dice_source,
        order.events,
        order.cycle,
    )
    own.dice_prefix, own.keys = f"{order.key}.", resolution.keys
    context = OrderContext(own, order, Asker(own, order.answers, order.gang))
    try:
        order_type = context.need(
            order_types.get(order.verb), f"There is no order “{order.verb[:40]}”."
        )
        context.need(
            order_type.any_gang or resolution[order.gang].has_roster, "That needs a roster."
        )
        order_type.run(context)
        if order_type.rating_check:
            context.rule(order_type.rating_check(own, order.gang, resolution[order.gang].rating))
        then(own, order.gang)
    except _Stop:
        pass
    return own


def try_out(
    resolution: Resolution,
    gang: str,
    available: AvailableOrder,
    resolve: OrderResolver,
    overrule: str = "",
) -> Resolution:
    """Work the order out with its default answers, and with no die rolled."""
    events = tuple(resolution.events)
    order = Order(
        "trial",
        gang,
        available.verb,
        available.subject,
        available.answers,
        resolution.cycle,
        events,
        overrule=overrule,
    )
    return resolve(Resolution(resolution.rules, resolution.world, order.key), order)


def dead_end(tried: Resolution, may_overrule: bool = False) -> str:
    """The refusal that an order met before it asked or rolled anything, so no answer mends it."""
    if tried.asked or tried.dice_source.rolls:
        return ""
    return next((p.message for p in tried.problems if not (may_overrule and p.can_overrule)), "")


def with_blocked_reason(
    resolution: Resolution, gang: str, available: AvailableOrder, resolve: OrderResolver
) -> AvailableOrder:
    """Add the refusal that this order would meet, if any."""
    problems = try_out(resolution, gang, available, resolve).problems
    return replace(available, blocked_reason=problems[0].message) if problems else available


def unless_dead_ends(
    resolution: Resolution, gang: str, offers: Iterable[AvailableOrder], resolve: OrderResolver
) -> list[AvailableOrder]:
    """Block only those orders that no answer could mend."""
    return [
        replace(each, blocked_reason=dead_end(try_out(resolution, gang, each, resolve)))
        for each in offers
    ]


def give_with_defaults(
    resolution: Resolution,
    gang: str,
    available: AvailableOrder,
    number: int,
    resolve: OrderResolver,
) -> bool:
    """Give an available order with no answers, and return whether it is done with.

    One that waits for a die is still due, so whoever works through a gang's orders must stop.
    """
    key, events = f"{resolution.key}-{gang}-{number}", tuple(resolution.events)
    own = resolve(
        resolution,
        Order(key, gang, available.verb, available.subject, {}, resolution.cycle, events),
    )
    return resolution.absorb(own) and not own.unrolled


def rename(context: OrderContext) -> None:
    resolution, held = context.resolution, context.subject(FIGHTER)
    name = context.name(held.name)
    label = "Epitaph" if held.text("fate") == DEAD else "Notes"
    notes = context.ask.text("notes", label, held.text("notes"), hint="A dash alone clears it.")
    resolution.set(held.key, "name", name, f"now called {name}")
    resolution.set(held.key, "notes", "" if notes == "-" else notes, f"{label.lower()} written")
