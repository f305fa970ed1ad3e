"""A bracket or a fixture list, as pages show it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Entrant:
    gang: str = ""
    text: str = ""
    """Stands in for a gang that is not known yet, or for nobody."""
    result: str = ""
    goes_through: bool = False


@dataclass(frozen=True)
class Fixture:
    entrants: Sequence[Entrant]
    title: str = ""


@dataclass(frozen=True)
class Round:
    cycle: int
    scenario: str = ""
    bouts: Sequence[Fixture] = ()


@dataclass(frozen=True)
class Programme:
    title: str
    rounds: Sequence[Round]
    zone: str = ""
    """Its name, if it has one, replaces the title."""
    is_bracket: bool = False
    """Each round follows from the one before, so they are drawn side by side."""
