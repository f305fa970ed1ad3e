"""A bracket in which everybody plays every round, against somebody with the same record."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import TypeVar

T = TypeVar("T")
Record = tuple[bool, ...]
"""Who went through in each round so far."""


def depth(entrants: int) -> int:
    """The rounds that it takes."""
    return max(1, (entrants - 1).bit_length())


def seed(ranked: Sequence[T]) -> list[T | None]:
    """Fill the slots, of which neighbours meet. None is a placeholder.

    The better half go to the ends and then into the widest gaps. The rest meet them in reverse.
    """
    size = 2 ** depth(len(ranked))
    taken = [0, size - 1][: size // 2]
    while len(taken) < size // 2:
        low, high = max(pairwise(sorted(taken)), key=lambda gap: gap[1] - gap[0])
        taken.append((low + high + 1) // 2)
    order = [*taken, *(slot ^ 1 for slot in reversed(taken))]
    filled = dict(zip(order, ranked, strict=False))
    return [filled.get(slot) for slot in range(size)]


def records(played: int) -> list[Record]:
    """In the order of the tables: the most wins first."""
    return sorted(product((True, False), repeat=played), key=lambda record: -sum(record))


def advance(outcomes: Sequence[tuple[T, T]], played: int) -> list[T]:
    """The next round's slots, from each table's winner and loser after that many earlier rounds."""
    before = records(played)
    tables = len(outcomes) // len(before)
    holders: dict[Record, list[T]] = {record: [] for record in records(played + 1)}
    for n, (winner, loser) in enumerate(outcomes):
        holders[*before[n // tables], True].append(winner)
        holders[*before[n // tables], False].append(loser)
    return [entrant for alike in holders.values() for entrant in alike]


def in_pairs(slots: Sequence[T]) -> list[tuple[T, T]]:
    return list(zip(slots[::2], slots[1::2], strict=True))
