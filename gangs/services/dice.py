from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from django.contrib.auth.models import User

from gangs import clock, queries
from gangs.models import Roll
from rules.engine.effects import Note
from rules.engine.resolution import Resolution, resolve_and_roll
from rules.engine.rolls import DiceSource

T = TypeVar("T")

_unrolled: ContextVar[list[Note] | None] = ContextVar("unrolled", default=None)


@contextmanager
def withheld() -> Iterator[list[Note]]:
    """Roll nothing, as in a preview. The list gathers what the missing rolls would decide."""
    unrolled: list[Note] = []
    outer = _unrolled.set(unrolled)
    try:
        yield unrolled
    finally:
        _unrolled.reset(outer)


def are_withheld() -> bool:
    return _unrolled.get() is not None


def roll_missing(
    campaign_id: int,
    scope: str,
    resolve: Callable[[DiceSource], tuple[Resolution, T]],
    typed: Mapping[str, str],
    by: User | None,
) -> tuple[Resolution, T]:
    """Resolve with the scope's stored dice, then the typed ones, and roll and store the rest."""
    stored = queries.stored_rolls(campaign_id, [scope])[scope]
    if (unrolled := _unrolled.get()) is not None:
        resolution, outcome = resolve(DiceSource(stored, typed))
        unrolled += resolution.unrolled
        return resolution, outcome
    resolution, outcome, fresh = resolve_and_roll(resolve, stored, typed, clock.random())
    Roll.objects.bulk_create(
        Roll(campaign_id=campaign_id, scope=scope, key=key, faces=t.faces, origin=t.origin, by=by)
        for key, t in fresh.items()
        if key not in stored  # An overruled roll stays as it fell.
    )
    return resolution, outcome
