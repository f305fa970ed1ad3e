"""Everybody meets everybody once."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def length(entrants: int) -> int:
    return max(1, entrants - 1 + entrants % 2)


def fixtures(entrants: Sequence[T]) -> list[list[tuple[T | None, T | None]]]:
    """Each round's pairs: the first stays put while the rest turn in a circle. None is a bye."""
    slots: list[T | None] = [*entrants, None] if len(entrants) % 2 else [*entrants]
    fixed, *circle = slots
    rounds = []
    for _ in circle:
        across = [(circle[n], circle[-n]) for n in range(1, len(circle) // 2 + 1)]
        rounds.append([(fixed, circle[0]), *across])
        circle = [circle[-1], *circle[:-1]]
    return rounds
