"""The figures that follow from a gang's holdings, and the two ways to win."""

from rules.engine.contest import Honour, leaders
from rules.engine.named_fighters import serving
from rules.engine.resolution import Resolution
from rules.engine.state import GangState, tally
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import premises
from rules.games.city_blocks.content import rules_of
from rules.games.city_blocks.orders.dealings import LOAN

WON = tally("campaign", "won")


def savings(resolution: Resolution, gang: GangState) -> int:
    debts = gang["debt"] if rules_of(resolution).goal.less_debts else 0
    return max(0, gang["credits"] + gang["deposited"] - debts)


def categories(resolution: Resolution, gang: GangState) -> dict[str, int]:
    goal = rules_of(resolution).goal
    earned = {
        "reputation": gang["reputation"],
        "money": savings(resolution, gang) // goal.dollars,
        "territory": gang["blocks"] * goal.block + gang["businesses"] * goal.business,
    }
    return {name: min(points, goal.most) for name, points in earned.items()}


def recount(resolution: Resolution) -> None:
    for gang in entries.players(resolution):
        for counter, figure in {
            "reputation": sum(each.count("rep") for each in serving(resolution.world, gang)),
            "debt": sum(loan.count("owed") for loan in entries.marks(resolution, gang, LOAN)),
            "blocks": len(premises.controlled(resolution, gang)),
            "businesses": sum(each.count("running") for each in premises.opened(resolution, gang)),
        }.items():
            resolution.set_counter(gang, counter, figure, "counted")
        points = sum(categories(resolution, resolution[gang]).values())
        resolution.set_counter(gang, "points", points, "counted")


def _measure(resolution: Resolution, gang: GangState) -> int:
    return (
        savings(resolution, gang)
        if rules_of(resolution).options.victory == "money"
        else gang["points"]
    )


def has_reached_goal(resolution: Resolution, gang: GangState) -> bool:
    goal = rules_of(resolution).goal
    if rules_of(resolution).options.victory == "money":
        return savings(resolution, gang) >= goal.money
    return (
        gang["points"] >= goal.points and min(categories(resolution, gang).values()) >= goal.least
    )


def declare_winners(resolution: Resolution) -> None:
    """Of several who get there in one turn, whoever is furthest wins."""
    recount(resolution)
    there = [gang for gang in resolution.world.contenders if has_reached_goal(resolution, gang)]
    for gang in leaders(there, lambda gang: _measure(resolution, gang)):
        resolution.adjust(gang.key, WON, 1, "won the city")
        resolution.note(None, f"{gang.name} have won the city.")


def honours(resolution: Resolution) -> list[Honour]:
    best = leaders(
        resolution.world.contenders, lambda gang: (gang[WON], _measure(resolution, gang))
    )
    if not best:
        return []
    figure = _measure(resolution, best[0])
    detail = (
        f"${figure:,}" if rules_of(resolution).options.victory == "money" else f"{figure} points"
    )
    title = "Masters of the city" if best[0][WON] else "Top gang"
    return [Honour(title, tuple(gang.key for gang in best), detail)]
