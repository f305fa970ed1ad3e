"""Changing an order: a new one takes its place, or it stays as it was."""

from collections.abc import Callable
from dataclasses import replace

from rules.engine.order_handling import AvailableOrder, OrderContext, OrderResolver
from rules.engine.questions import NOBODY
from rules.engine.reports import Order
from rules.engine.resolution import Resolution
from rules.engine.state import HoldingState
from rules.games.city_blocks.orders import building, commands, plans, types
from rules.games.city_blocks.roster.people import MERCENARY
from rules.games.city_blocks.stages import courts

INSTEAD = "instead"
CHANGEABLE = {*commands.ACTIONS, building.BUILD, courts.DEFEND, MERCENARY}
CHANGEABLE |= {"deposit", "repay", "pay", "tip-off", "bribe", "customise"}
"""The others have no choices, and are only cancelled."""
_FIELDS = {"gang": "whom", "kind": "type", "retain": "retained", "stake": "cost", "amount": "cost"}
"""Where an order keeps an answer, if not under the question's own key."""


def _replacing(run: Callable[[OrderContext], None]) -> Callable[[OrderContext], None]:
    def replaced(context: OrderContext) -> None:
        if (key := context.order.answers.get(INSTEAD, NOBODY)) != NOBODY:
            found = [plan for plan in plans.of(context.resolution, context.gang) if plan.key == key]
            old = found[0].name if found else "An order that has gone"
            options = {str(key): old, NOBODY: "Nothing: it is a new order"}
            context.ask.choice(INSTEAD, "This replaces", options, NOBODY)
            context.need(found, "The order that this changes is no longer there.")
            plans.withdraw(context.resolution, found)
        run(context)

    return replaced


ORDER_TYPES = {
    slug: replace(verb, run=_replacing(verb.run)) if slug in CHANGEABLE else verb
    for slug, verb in types.ORDER_TYPES.items()
}


def change_order(
    resolution: Resolution, plan: HoldingState, carry: OrderResolver
) -> AvailableOrder | None:
    """The order that would give this one afresh."""
    if plan.slug not in CHANGEABLE:
        return None
    subject = plan.text("loan") or plan.text("accused") or plan.text("block")
    known = {key: plan.fields[name] for key, name in _FIELDS.items() if name in plan.fields}
    known |= {**plan.fields, "appeal": int(not plan.count("meek")), INSTEAD: plan.key}
    trial = Order("trial", plan.gang or "", plan.slug, subject, known, resolution.cycle, ())
    own = Resolution(resolution.rules, resolution.world.around([trial.gang]), trial.key)
    answers = {each.question.key: str(each.answer) for each in carry(own, trial).asked}
    return AvailableOrder(plan.slug, "Change", subject, answers=answers)
