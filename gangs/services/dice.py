from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from django.contrib.auth.models import User

from gangs import clock, queries
from gangs.models import Roll
from rules.engine.effects import Note
from rules.engine.resolution import Resolution, resolve_and_roll
from rules.engine.rolls import DiceSource
from rules.engine.rolls import Roll as RollMade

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
    source = resolution.dice_source
    if fresh or (source.moved and not resolution.has_errors):
        keep(campaign_id, scope, source, by, stored)
    return resolution, outcome


def keep(
    campaign_id: int,
    scope: str,
    source: DiceSource,
    by: User | None,
    stored: Collection[str] = (),
) -> None:
    """File the dice that have followed their purpose under their new keys, and store the new."""
    rolls = {roll.key: roll for roll in source.rolls}
    for key, old in source.moved.items():
        row = Roll.objects.filter(campaign=campaign_id, scope=scope, key=old)
        row.update(key=key, label=rolls[key].label, dice=str(rolls[key].dice))
    overruled = set(stored) - set(source.moved.values())  # Such a roll stays as it fell.
    store(campaign_id, scope, [roll for roll in source.rolls if roll.key not in overruled], by)


def store(campaign_id: int, scope: str, rolls: Iterable[RollMade], by: User | None) -> None:
    Roll.objects.bulk_create(
        Roll(
            campaign_id=campaign_id,
            scope=scope,
            key=roll.key,
            label=roll.label,
            dice=str(roll.dice),
            faces=roll.thrown.faces,
            origin=roll.thrown.origin,
            by=by,
        )
        for roll in rolls
        if roll.thrown and not roll.stored
    )


def relabel(campaign_id: int, scope: str, rolls: Iterable[RollMade]) -> None:
    """Label the dice that were stored without one, before a new version may set them aside."""
    for roll in rolls:
        row = Roll.objects.filter(campaign=campaign_id, scope=scope, key=roll.key, dice="")
        row.update(label=roll.label, dice=str(roll.dice))
