"""Working out a step that is entered late, on the gangs as they stood when it was due."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from rules.engine import effects
from rules.engine.effects import Adjust, Blocked, Effect
from rules.engine.resolution import Resolution


def as_before(
    resolution: Resolution, later: Sequence[Effect], step: Callable[[Resolution], None]
) -> None:
    """Take the step as if the `later` effects had not happened yet.

    If its result can no longer be entered, it is taken on the gangs as they are now.
    """
    known = [each for each in later if each.gang is None or each.gang in resolution.world.gangs]
    undoing = [
        replace(e, floor=None) if isinstance(e, Adjust) else e for e in effects.invert(known)
    ]
    if undoing:
        with suppress(Blocked):
            world, _ = effects.apply(resolution.world, undoing)
            past = replace(resolution, world=world, lines=[], flags=[], unrolled=[], problems=[])
            step(past)
            if resolution.absorb(past):
                return
    step(resolution)
