"""What the rules know of a campaign. Keys are unique within it and never reused."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

TERRITORY = "territory"


@dataclass(frozen=True)
class GangState:
    key: str
    name: str
    house: str
    counters: Mapping[str, int] = field(default_factory=dict)

    def __getitem__(self, counter: str) -> int:
        return self.counters.get(counter, 0)

    @property
    def rating(self) -> int:
        return self["rating"]

    @property
    def wealth(self) -> int:
        return self.rating + self["credits"]


@dataclass(frozen=True)
class HoldingState:
    """Something a gang can own. With no gang it is neutral."""

    key: str
    kind: str
    slug: str
    name: str
    gang: str | None
    fields: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class World:
    gangs: Mapping[str, GangState] = field(default_factory=dict)
    holdings: Mapping[str, HoldingState] = field(default_factory=dict)

    def held(self, gang: str | None, kind: str) -> list[HoldingState]:
        """In key order, so that a random pick does not depend on how the world was loaded."""
        found = (h for h in self.holdings.values() if h.gang == gang and h.kind == kind)
        return sorted(found, key=lambda holding: holding.key)


def tally(name: str, of: str | int) -> str:
    """Name a counter that only the rules read, such as battles against one opponent.

    Keeping these in the ledger lets a void or a pending report count like any other figure.
    """
    return f"{name}:{of}"


def is_tally(counter: str) -> bool:
    return ":" in counter
