"""A toll that any gang may pay for Priority.

An order sees neutral holdings but not a stranger's, so each toll is posted as a neutral mark.
"""

from collections.abc import Collection

from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import MARK, HoldingState, tally
from rules.games.necromunda.battle import debts
from rules.games.necromunda.territories import Special
from rules.games.necromunda.territory import boons

PASS = tally("toll", "")


def post(resolution: Resolution, gang: str) -> None:
    tolls = {
        p.key: (p, boon.toll) for p, boon in boons.held(resolution, gang, Special) if boon.toll
    }
    for notice in (
        mark for mark in resolution.world.marks(None, "toll") if mark.text("keeper") == gang
    ):
        if not tolls.pop(notice.text("place"), None):
            resolution.remove(notice, "")
    for place, toll in tolls.values():
        name = f"{place.name} of {resolution[gang].name}"
        resolution.add(None, MARK, "toll", name, "", keeper=gang, place=place.key, credits=toll)


def pass_for(resolution: Resolution, gang: str, sides: Collection[str] = ()) -> str:
    """The counter of a toll paid, and good in a battle of these gangs: not against its keeper."""
    held = sorted(name for name in resolution[gang].counters if name.startswith(PASS))
    return next((name for name in held if name.removeprefix(PASS) not in sides), "")


def use(resolution: Resolution, gang: str, sides: Collection[str]) -> None:
    if paid := pass_for(resolution, gang, sides):
        resolution.adjust(gang, paid, -1, "")


def open_to(resolution: Resolution, gang: str) -> list[HoldingState]:
    posted = resolution.world.marks(None, "toll")
    needless = pass_for(resolution, gang) or any(mark.text("keeper") == gang for mark in posted)
    return [] if needless else posted


def pay(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    toll = context.subject_among(open_to(resolution, gang), "There is no such toll to pay.")
    context.pay(toll.count("credits"), toll.name)
    debts.set_aside(resolution, gang, toll.count("credits"), "A toll", toll.text("keeper"))
    resolution.adjust(gang, PASS + toll.text("keeper"), 1, "")
