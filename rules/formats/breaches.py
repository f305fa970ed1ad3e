"""The limits on a roster that a correction breaks, and the later choices that led there."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from rules.engine import effects
from rules.engine.effects import Add, Effect
from rules.engine.merging import Later
from rules.engine.resolution import Resolution
from rules.engine.state import World
from rules.formats.rosters import Rosters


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


def _without(world: World, done: Sequence[Effect]) -> World:
    """Only to be counted: a recruit goes, whatever has happened to them since."""
    for effect in reversed(done):
        if isinstance(effect, Add):
            held = {key: h for key, h in world.holdings.items() if key != effect.holding.key}
            world = World(world.gangs, held)
        else:
            with suppress(effects.Blocked):
                world = effects.apply(world, effects.invert([effect]))[0]
    return world
