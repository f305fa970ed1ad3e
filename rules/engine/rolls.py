"""The dice of one resolution: those already stored, those just typed, and those still needed."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Literal, TypeVar

from rules.dice import Dice, Faces
from rules.errors import Invalid

T = TypeVar("T")
Origin = Literal["server", "table"]

_SUBJECT = re.compile(r"\b[a-z]+\d+(?:-\w+)+|\bg\d+\b")
"""A holding's key or a gang's, within a roll's purpose."""


def _parts(key: str) -> tuple[str, str, str]:
    """A roll's gang, what it is for whoever its subject may be, and its occurrence."""
    gang, _, rest = key.partition("/")
    purpose, _, occurrence = rest.rpartition("/")
    return gang, _SUBJECT.sub("*", purpose), occurrence


@dataclass(frozen=True)
class Thrown:
    faces: Faces
    origin: Origin


@dataclass(frozen=True)
class Roll:
    key: str
    """Subject, purpose and occurrence. It never depends on a report's version."""
    gang: str | None
    label: str
    dice: Dice
    thrown: Thrown | None = None
    stored: bool = False
    error: str = ""

    @property
    def total(self) -> int | None:
        return self.dice.total(self.thrown.faces) if self.thrown else None


@dataclass
class DiceSource:
    """Hands out each roll by its key. A stored roll always wins over a typed one."""

    stored: Mapping[str, Thrown] = field(default_factory=dict)
    typed: Mapping[str, str] = field(default_factory=dict)
    random: Random | None = None
    """Given only when the missing rolls are to be made, and never for a preview."""
    held: Collection[str] = ()
    """Gangs whose missing rolls are left for their own players to type."""
    rolls: list[Roll] = field(default_factory=list)
    spare: Mapping[str, bool] = field(default_factory=dict)
    """Stored rolls that may stand in for missing ones, each with whether for another gang's."""
    moved: dict[str, str] = field(default_factory=dict)
    """For each roll that a spare stood in for, the key under which the spare is stored."""
    _seen: Counter[str] = field(default_factory=Counter)

    def peek(self, gang: str | None, purpose: str) -> Thrown | None:
        """The stored roll that the next `take` for this purpose would use."""
        return self.stored.get(self._next_key(gang, purpose))

    def take(self, gang: str | None, purpose: str, dice: Dice, label: str) -> Roll:
        key = self._next_key(gang, purpose)
        self._seen[key.rpartition("/")[0]] += 1
        thrown, error = None if key in self.moved.values() else self.stored.get(key), ""
        thrown = thrown or self._take_spare(key, dice)
        is_stored = thrown is not None
        is_due = not is_stored and gang not in self.held
        if is_due and self.typed.get(key, "").strip():
            try:
                thrown = Thrown(dice.read(self.typed[key]), "table")
            except Invalid as refusal:
                error = refusal.message
        elif is_due and self.random:
            thrown = Thrown(dice.throw(self.random), "server")
        self.rolls.append(Roll(key, gang, label, dice, thrown, is_stored, error))
        return self.rolls[-1]

    def _take_spare(self, key: str, dice: Dice) -> Thrown | None:
        if not self.spare:
            return None
        gang, purpose, occurrence = _parts(key)
        used = {*self.moved.values(), *(roll.key for roll in self.rolls)}
        fitting: list[tuple[bool, bool, int, str]] = []
        for old, is_free in self.spare.items():
            (owner, was_for, nth), faces = _parts(old), self.stored[old].faces
            fits = len(faces) == dice.count and max(faces) <= dice.sides
            if fits and was_for == purpose and (is_free or owner == gang) and old not in used:
                fitting.append((owner != gang, nth != occurrence, len(fitting), old))
        if not fitting:
            return None
        self.moved[key] = min(fitting)[-1]
        return self.stored[self.moved[key]]

    def _next_key(self, gang: str | None, purpose: str) -> str:
        stem = f"{gang or 'all'}/{purpose}"
        return f"{stem}/{self._seen[stem] + 1}"


class Undecided(Exception):
    """A roll or an answer is missing, so what depends on it is skipped for now."""


def known(value: T | None) -> T:
    if value is None or value == "":
        raise Undecided
    return value
