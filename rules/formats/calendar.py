"""How long a format's campaigns are, and which phase each Cycle belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rules.engine.state import GangState


@dataclass(frozen=True)
class Calendar:
    usual_cycles: int = 6
    length: Literal["cycles", "phases", "fixed"] = "cycles"
    """What the arbitrator sets: a number of Cycles, a run of phases, or neither."""
    is_timed: bool = True
    """Cycles turn by date. Otherwise the arbitrator turns them."""
    phase: str = "campaign"
    """The phase of an ordinary Cycle."""
    fixed_schedule: tuple[str, ...] = ()
    """The phase of each Cycle, if every campaign has the same ones."""

    def schedule(self, cycles: int) -> list[str]:
        """The phase of each Cycle, for a campaign of about that many."""
        return list(self.fixed_schedule) or [self.phase] * cycles

    def refit(self, schedule: list[str], played: int, gangs: Sequence[GangState]) -> list[str]:
        """The schedule as these gangs need it. Asked at the start, and as each Cycle closes."""
        return schedule
