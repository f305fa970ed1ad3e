"""How a format ranks its gangs, and who wins."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

from rules.engine.contest import Honour, TeamTable
from rules.engine.resolution import Resolution
from rules.engine.state import RECORD, GangState


@dataclass(frozen=True)
class Standings(ABC):
    ranked_by: tuple[str, ...]
    """The counters that order the gangs, the most important first."""
    columns: tuple[str, ...]
    """The counters shown wherever a gang's figures are."""
    grouping: Literal["Zone", "League", "Team", ""] = ""
    """What the gangs are divided between."""

    record: ClassVar[tuple[str, ...]] = tuple(RECORD.values())
    has_teams: ClassVar[bool] = False
    """Set it together with `team_table`, so that other formats load nothing for one."""

    @property
    def is_divided(self) -> bool:
        """Each Zone or League has a table of its own."""
        return self.grouping in ("Zone", "League")

    def sort_key(self, gang: GangState) -> tuple[int, ...]:
        """The highest comes first. Gangs with equal keys share a rank."""
        return tuple(gang[counter] for counter in self.ranked_by)

    def label(self, gang: GangState) -> str:
        """A word or two beside the gang's name, such as "Outlaw"."""
        return ""

    def keeps_zone(self, gang: GangState) -> bool:
        """Whether a draw of the Zones leaves the gang where it is."""
        return False

    @abstractmethod
    def honours(self, resolution: Resolution) -> list[Honour]:
        """Who would win what if the campaign ended now."""

    def team_table(self, resolution: Resolution) -> TeamTable | None:
        return None
