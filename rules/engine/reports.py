"""What players say happened, with everything the report pinned when it was first sent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from rules.errors import Invalid

Result = Literal["win", "loss", "draw"]

MOST_SIDES = 12


@dataclass(frozen=True)
class InForce:
    """An event as it fell in one Cycle, or that Cycle's phase."""

    slug: str
    detail: str = ""
    gangs: tuple[str, ...] = ()
    """The gangs singled out. None named means all."""
    houses: tuple[str, ...] = ()
    cost: int = 0
    tags: tuple[str, ...] = ()
    """Those of the row that its table gave."""


@dataclass(frozen=True)
class Order:
    """One thing a gang does between battles, with the Cycle and events it was done under."""

    key: str
    gang: str
    verb: str
    subject: str = ""
    answers: Mapping[str, object] = field(default_factory=dict)
    cycle: int = 0
    events: tuple[InForce, ...] = ()
    rivals_above: int = 0
    """How many gangs had a higher rating."""
    overrule: str = ""
    """An arbitrator's reason for setting aside a rule that would block it."""


@dataclass(frozen=True)
class SideReport:
    gang: str
    result: Result
    bottled: bool = False
    attacker: bool = False
    rating: int = 0
    zone: str = ""
    aftermath: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Report:
    key: str
    scenario: str
    cycle: int
    sides: tuple[SideReport, ...]
    answers: Mapping[str, object] = field(default_factory=dict)
    stake: str | None = None
    events: tuple[InForce, ...] = ()
    is_drawn: bool = False
    """It is the battle that the format set for these gangs in this Cycle."""
    keys: Mapping[str, str] | None = None
    """New holdings are keyed by their meaning, so that every version agrees, except as given here.

    None numbers them by position, as the first release did.
    """

    @property
    def across_zones(self) -> bool:
        return len({side.zone for side in self.sides}) > 1


def check_sides(sides: Sequence[SideReport], roles: bool) -> None:
    if not 2 <= len(sides) <= MOST_SIDES:
        raise Invalid(f"A battle has 2 to {MOST_SIDES} gangs.", "sides")
    if len({side.gang for side in sides}) < len(sides):
        raise Invalid("A gang cannot fight itself.", "sides")
    results = [side.result for side in sides]
    decided = set(results) == {"win", "loss"}
    drawn = "win" not in results and results.count("draw") > 1
    if not (decided or drawn):
        raise Invalid("The results do not fit: one side wins and one loses, or they draw.", "sides")
    if roles and len({side.attacker for side in sides}) < 2:
        raise Invalid("This scenario needs an attacker and a defender.", "sides")
