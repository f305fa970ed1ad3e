"""The limits on a roster that a correction or an undo breaks, and the choices that led there."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from rules.engine import effects
from rules.engine.merging import Clash, Later
from rules.engine.resolution import Resolution
from rules.engine.state import World
from rules.formats.rosters import Rosters

RIVALRY = "That would leave a gang with two Leaders."


@dataclass(frozen=True)
class Breach:
    what: str
    entry: int | None
    """The newest choice without which the gang would keep the rule, as a dead fighter's relief."""


def breaches(
    rosters: Rosters | None, before: World, after: Resolution, later: Sequence[Later] = ()
) -> Iterator[Breach]:
    """Those that the gangs did not have before. `later` is newest first."""
    for key, gang in sorted(after.world.gangs.items()):
        if rosters is None or not (gang.has_roster and before.gangs[key].has_roster):
            continue
        was = rosters.limits(replace(after, world=before), key)
        for place, (is_kept, rule) in enumerate(rosters.limits(after, key)):
            if was[place][0] and not is_kept:
                cause = _cause(rosters, after, key, place, later)
                yield Breach(f"{gang.name} are left outside a rule. {rule}.", cause)


def _cause(
    rosters: Rosters, after: Resolution, gang: str, place: int, later: Sequence[Later]
) -> int | None:
    world = after.world
    for entry in later:
        if own := [e for e in entry.effects if entry.is_choice and e.gang == gang]:
            world = _without(world, own)
            if rosters.limits(replace(after, world=world), gang)[place][0]:
                return entry.number
    return None


def _without(world: World, done: Sequence[effects.Effect]) -> World:
    """Only to be counted: a recruit goes, whatever has happened to them since."""
    for effect in reversed(done):
        if isinstance(effect, effects.Add):
            held = {key: h for key, h in world.holdings.items() if key != effect.holding.key}
            world = World(world.gangs, held)
        else:
            with suppress(effects.Blocked):
                world = effects.apply(world, effects.invert([effect]))[0]
    return world


def rivals(rosters: Rosters, before: World, after: Resolution, gang: str) -> list[str]:
    """The gang's Leaders, if a change has left it with too many."""
    leaders = rosters.leaders(after, gang)
    sitting = rosters.leaders(Resolution(after.rules, before, ""), gang)
    return leaders if len(leaders) > max(1, len(sitting)) else []


def demote_returning(
    rosters: Rosters | None, before: World, after: Resolution, gang: str, later: list[Later]
) -> Iterator[Clash]:
    """A Leader whom a correction brings back finds the place taken."""
    if rosters is None:
        return
    sitting = rosters.leaders(Resolution(after.rules, before, ""), gang)
    leaders = rosters.leaders(after, gang)
    if not set(sitting) & set(leaders):
        return
    for key in (key for key in leaders if key not in sitting):
        rosters.step_down(after, key)
        what = f"{after[gang].name} have since taken another Leader."
        if_kept = f"{after.world.holdings[key].name} serves under them."
        for entry in later:
            if any(rosters.appoints(effect, sitting) for effect in entry.effects):
                yield Clash(entry.number, what, if_kept)
                break
