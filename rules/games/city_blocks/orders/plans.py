"""Secret orders. Each is one holding, from when it is given until the income stage."""

from dataclasses import dataclass
from typing import Any

from rules.engine.named_fighters import serving
from rules.engine.order_handling import OrderContext
from rules.engine.questions import keys_in
from rules.engine.resolution import Resolution
from rules.engine.state import HoldingState
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid
from rules.games.city_blocks.board.grid import PLAN
from rules.games.city_blocks.content import rules_of
from rules.games.city_blocks.roster import people

AGGRESSIVE, NEUTRAL, FLEE = "aggressive", "neutral", "flee"
STANCES = {
    AGGRESSIVE: "Aggressive: fight anyone",
    NEUTRAL: "Neutral: fight only if attacked",
    FLEE: "Flee: get away from anyone",
}
RUN, ATTACK, STEAL = "run", "attack", "steal-car"


def of(resolution: Resolution, gang: str, *verbs: str, block: str = "") -> list[HoldingState]:
    """This turn's orders, sorted by content so that it never matters when they were given."""
    found = [
        plan
        for plan in resolution.world.held(gang, PLAN)
        if plan.count("turn") == resolution.cycle
        and (not verbs or plan.slug in verbs)
        and block in ("", plan.text("block"))
    ]
    return sorted(found, key=lambda p: (p.slug, sorted((k, str(v)) for k, v in p.fields.items())))


def named_in(plan: HoldingState) -> list[str]:
    return keys_in(plan.text("figures"))


def unit_of(resolution: Resolution, plan: HoldingState) -> list[HoldingState]:
    return [
        each for each in serving(resolution.world, plan.gang or "") if each.key in named_in(plan)
    ]


def actors(resolution: Resolution, plan: HoldingState) -> list[HoldingState]:
    """Those of its unit who are where it sent them, and still on their feet."""
    there = people.in_action(resolution, plan.gang or "", plan.text("block"))
    return [each for each in there if each.key in named_in(plan)]


def staff(resolution: Resolution, gang: str, block: str) -> list[HoldingState]:
    """Whoever runs the gang's businesses there this turn, if they are enough."""
    found = [f for plan in of(resolution, gang, RUN, block=block) for f in actors(resolution, plan)]
    return found if len(found) >= rules_of(resolution).trade.staff else []


def idle(resolution: Resolution, gang: str, block: str = "") -> list[HoldingState]:
    busy = {key for plan in of(resolution, gang) for key in named_in(plan)}
    return [each for each in people.free(resolution, gang, block) if each.key not in busy]


def bound_for(resolution: Resolution, gang: str) -> dict[str, list[HoldingState]]:
    """Where the gang's people will be, if its orders are carried out."""
    goals = {
        key: plan.text("block")
        for plan in of(resolution, gang)
        if plan.slug != STEAL
        for key in named_in(plan)
    }
    found: dict[str, list[HoldingState]] = {}
    for each in people.free(resolution, gang):
        found.setdefault(goals.get(each.key, each.text("block")), []).append(each)
    return found


def unspent(resolution: Resolution, gang: str) -> int:
    retained = sum(each.slug == people.MERCENARY for each in serving(resolution.world, gang))
    promised = sum(plan.count("cost") for plan in of(resolution, gang))
    return resolution[gang]["credits"] - promised - retained * rules_of(resolution).crews.retainer


def require_start(context: OrderContext) -> None:
    resolution = context.resolution
    context.need(
        resolution.cycle and grid.home(resolution, context.gang), "That waits for the first turn."
    )


def give(context: OrderContext, text: str, cost: int = 0, verb: str = "", **fields: Any) -> None:
    resolution, gang = context.resolution, context.gang
    require_start(context)
    left = max(0, unspent(resolution, gang))
    context.need(cost <= left, f"That costs ${cost:,}, and your other orders leave ${left:,}.")
    name = text if len(text) <= entries.LONGEST_NAME else f"{text[: entries.LONGEST_NAME - 1]}…"
    slug = verb or context.order.verb
    resolution.add(gang, PLAN, slug, name, "ordered", turn=resolution.cycle, cost=cost, **fields)


def withdraw(resolution: Resolution, plans: list[HoldingState]) -> None:
    for plan in plans:
        entries.drop(resolution, plan, "replaced")


def cancel(context: OrderContext) -> None:
    entries.drop(context.resolution, context.subject(PLAN), "cancelled")


@dataclass(frozen=True)
class Party:
    """A unit as it stands. Those with no orders make one that patrols."""

    gang: str
    block: str
    figures: list[HoldingState]
    plan: HoldingState | None

    @property
    def stance(self) -> str:
        return self.plan.text("stance") if self.plan else AGGRESSIVE

    @property
    def verb(self) -> str:
        return self.plan.slug if self.plan else "patrol"


def parties(resolution: Resolution, gang: str) -> list[Party]:
    plans = {key: plan for plan in of(resolution, gang) for key in named_in(plan)}
    found: dict[tuple[str, str], Party] = {}
    for each in people.free(resolution, gang):
        plan, block = plans.get(each.key), each.text("block")
        party = Party(gang, block, [], plan)
        found.setdefault((block, plan.key if plan else ""), party).figures.append(each)
    return [party for party in found.values() if party.block]
