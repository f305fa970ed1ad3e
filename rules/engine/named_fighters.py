"""The fighters of a gang whose roster is elsewhere: their names and deeds, and no figures."""

from collections.abc import Sequence

from rules.engine.asking import Asker
from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.state import DEAD, FIGHTER, HoldingState, World, tally

LONGEST_NAME = 60
LEFT = "left"
FELLED = "felled"
"""Tallies who took a fighter out, under how many battles their gang had fought before."""


def serving(world: World, gang: str) -> list[HoldingState]:
    return [each for each in world.held(gang, FIGHTER) if not each.text("fate")]


def fit(world: World, gang: str) -> list[HoldingState]:
    """Those whom the roster marks as neither hurt nor held."""
    return [each for each in serving(world, gang) if not each.text("status")]


def match(world: World, gang: str, listed: Sequence[tuple[str, str]]) -> list[HoldingState | None]:
    """The known fighter for each id and name. Names serve where the ids are another tool's."""
    known, ids = world.held(gang, FIGHTER), {source for source, _name in listed if source}
    by_id = {each.text("source"): each for each in known if each.text("source") in ids}
    others = [each for each in known if each.text("source") not in ids]
    others.sort(key=lambda each: bool(each.text("fate")))
    found = []
    for source, name in listed:
        fighter = by_id.pop(source, None)
        namesakes = (each for each in others if each.name == name[:LONGEST_NAME])
        if fighter is None and (fighter := next(namesakes, None)):
            others.remove(fighter)
        found.append(fighter)
    return found


def set_fate(resolution: Resolution, fighter: HoldingState, fate: str) -> None:
    if fighter.text("fate") == fate:
        return
    reason = {DEAD: "killed", LEFT: "left the gang", "": "back in the gang"}[fate]
    fought = resolution[str(fighter.gang)].battles - fighter.count("joined")
    resolution.set(fighter.key, "fate", fate, reason)
    resolution.set(fighter.key, "until", resolution.cycle if fate else None)
    resolution.set(fighter.key, "battles", max(0, fought) if fate else None)


def _could_fight(resolution: Resolution, gang: str) -> list[HoldingState]:
    """A death may be read from the roster before the battle that caused it is reported."""
    return [
        each
        for each in resolution.world.held(gang, FIGHTER)
        if not each.text("fate") or each.count("until") >= resolution.cycle
    ]


def ask_who_took_out_whom(resolution: Resolution, report: Report) -> None:
    """It is for the story alone. The rules count a gang's takedowns with their own question."""
    ask = Asker(resolution, report.answers)
    crews = {side.gang: _could_fight(resolution, side.gang) for side in report.sides}
    for gang, crew in crews.items():
        foes = [each for other in crews if other != gang for each in crews[other]]
        label = f"Who of {resolution[gang].name} took an enemy out?"
        for fighter in ask.some(f"took-out.{gang}", label, crew, minor=True, forgiving=True):
            label = f"Whom did {fighter.name} take out?"
            victims = ask.some(f"victims.{fighter.key}", label, foes, forgiving=True)
            names = " and ".join(each.name for each in victims) or "an enemy"
            resolution.count(fighter.key, "takedowns", len(victims) or 1, f"took out {names}")
            for each in victims:
                fought = resolution[str(each.gang)].battles
                resolution.count(each.key, tally(FELLED, f"{fought}:{fighter.name}"), 1)


def killer(fighter: HoldingState) -> str:
    """Who took a dead fighter out in their last battle, if its report said."""
    last = fighter.count("joined") + fighter.count("battles") - 1
    falls = (each.partition(":") for each in fighter.tallies(FELLED))
    return next((name for n, _, name in falls if n in (str(last), str(last + 1))), "")
