"""The first stage: every order that costs money is paid for, and the courts sit."""

from collections.abc import Callable

from rules.asking import Asker
from rules.books import Books
from rules.city_blocks import (
    building,
    clerk,
    courts,
    dealings,
    plans,
    shopping,
)
from rules.city_blocks.city import PLAYED
from rules.city_blocks.figures import MERCENARY
from rules.state import HoldingState


def _paid_up(books: Books, gang: str, plan: HoldingState) -> None:
    """It is paid for now and has its effect later. Unpaid, it has none."""
    if not clerk.pay(books, gang, plan.count("cost"), clerk.lower(plan.name)):
        if plans.named_in(plan):
            books.set(plan.key, "snitch", None)
            books.set(plan.key, "advertise", None)
        else:
            clerk.drop(books, plan)


PAYMENTS: dict[str, Callable[[Books, str, HoldingState], None]] = {
    "repay": dealings.repaid,
    "favour": shopping.favoured,
    courts.DEFEND: _paid_up,
    "hire": shopping.hired,
    "buy": shopping.bought,
    MERCENARY: shopping.engaged,
    "join-mob": dealings.joined_mob,
    **dict.fromkeys(("run", "search", "attack", "bribe", "tip-off", "pay"), _paid_up),
}
"""In the order in which a gang that is short of money pays. Building and deposits come last."""


def _set_aside(ask: Asker) -> None:
    books = ask.books
    for gang in clerk.players(books):
        label, hint = f"Set aside these orders of {books[gang].name}:", "Their units patrol."
        for plan in ask.some(f"aside.{gang}", label, plans.of(books, gang), minor=True, hint=hint):
            clerk.drop(books, plan, "set aside by the arbitrator")


def _drop_orders_about_the_retired(books: Books) -> None:
    playing = clerk.players(books)
    for gang in playing:
        for plan in plans.of(books, gang, "pay", "bribe", "tip-off"):
            if plan.text("whom") not in playing:
                clerk.drop(books, plan, "not done, as they have left the city")


def run(ask: Asker) -> None:
    books = ask.books
    _set_aside(ask)
    _drop_orders_about_the_retired(books)
    for gang in clerk.players(books):
        books.adjust(gang, PLAYED, 1, "a turn")
        with clerk.step():
            shopping.pay_retainers(books, gang)
        for verb, carry_out in PAYMENTS.items():
            for plan in plans.of(books, gang, verb):
                with clerk.step():
                    carry_out(books, gang, plan)
    building.build_all(books)
    for gang in clerk.players(books):
        for plan in plans.of(books, gang, "deposit"):
            dealings.deposited(books, gang, plan)
    for gang in clerk.players(books):
        for plan in plans.of(books, gang, "pay"):
            books.adjust(
                plan.text("whom"), "credits", plan.count("cost"), f"from {books[gang].name}"
            )
        courts.sit(ask, gang)
