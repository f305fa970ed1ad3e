"""Changing an order: a new one takes its place, or it stays as it was."""

from collections.abc import Callable
from dataclasses import replace

from rules.books import Books
from rules.city_blocks import building, commands, courts, orders, plans
from rules.city_blocks.figures import MERCENARY
from rules.errands import Carrier, Errand
from rules.questions import NOBODY
from rules.reports import Order
from rules.rosters import Chore
from rules.state import HoldingState

INSTEAD = "instead"
CHANGEABLE = {*commands.ACTIONS, building.BUILD, courts.DEFEND, MERCENARY}
CHANGEABLE |= {"deposit", "repay", "pay", "tip-off", "bribe", "customise"}
"""The others have no choices, and are only cancelled."""
_FIELDS = {"gang": "whom", "kind": "type", "retain": "retained", "stake": "cost", "amount": "cost"}
"""Where an order keeps an answer, if not under the question's own key."""


def _replacing(run: Callable[[Errand], None]) -> Callable[[Errand], None]:
    def replaced(errand: Errand) -> None:
        if (key := errand.order.answers.get(INSTEAD, NOBODY)) != NOBODY:
            found = [plan for plan in plans.of(errand.books, errand.gang) if plan.key == key]
            old = found[0].name if found else "An order that has gone"
            options = {str(key): old, NOBODY: "Nothing: it is a new order"}
            errand.ask.choice(INSTEAD, "This replaces", options, NOBODY)
            errand.need(found, "The order that this changes is no longer there.")
            plans.withdraw(errand.books, found)
        run(errand)

    return replaced


VERBS = {
    slug: replace(verb, run=_replacing(verb.run)) if slug in CHANGEABLE else verb
    for slug, verb in orders.VERBS.items()
}


def again(books: Books, plan: HoldingState, carry: Carrier) -> Chore | None:
    """The order that would give this one afresh."""
    if plan.slug not in CHANGEABLE:
        return None
    subject = plan.text("loan") or plan.text("accused") or plan.text("block")
    known = {key: plan.fields[name] for key, name in _FIELDS.items() if name in plan.fields}
    known |= {**plan.fields, "appeal": int(not plan.count("meek")), INSTEAD: plan.key}
    trial = Order("trial", plan.gang or "", plan.slug, subject, known, books.cycle, ())
    own = Books(books.rules, books.world.around([trial.gang]), trial.key)
    answers = {each.question.key: str(each.answer) for each in carry(own, trial).asked}
    return Chore(plan.slug, "Change", subject, answers=answers)
