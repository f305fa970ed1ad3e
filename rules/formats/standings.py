"""How a format ranks its gangs, and who wins."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

from rules.engine.contest import Honour, TeamRow, TeamTable
from rules.engine.resolution import Resolution
from rules.engine.state import RECORD, GangState
from rules.formats import teams

BRIEF = 3


@dataclass(frozen=True)
class Standings(ABC):
    ranked_by: tuple[str, ...]
    """The counters that order the gangs, the most important first."""
    columns: tuple[str, ...]
    """The counters shown wherever a gang's figures are."""
    grouping: Literal["Zone", "League", "Team", ""] = ""
    """What the gangs are divided between."""

    record: ClassVar[tuple[str, ...]] = tuple(RECORD.values())

    @property
    def how_teams_are_set(self) -> str:
        """In a sentence, if the rules set them. Otherwise an arbitrator may make some."""
        return ""

    @property
    def is_divided(self) -> bool:
        """Each Zone or League has a table of its own."""
        return self.grouping in ("Zone", "League")

    @property
    def columns_in_brief(self) -> list[str]:
        """Where there is room for only three, they are those that explain the ranks."""
        kept = [
            each for each in dict.fromkeys(self.ranked_by + self.columns) if each in self.columns
        ]
        return [each for each in self.columns if each in kept[:BRIEF]]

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

    def team_of(self, gang: GangState) -> str:
        """The same for gangs that are allied, and empty for one that stands alone."""
        return teams.joined(gang)

    def team_name(self, team: str) -> str:
        return team

    def team_table(self, resolution: Resolution) -> TeamTable | None:
        """Teams are ranked as gangs are: by totals, or by averages if their sizes differ."""
        found = teams.ranked(
            resolution.world.contenders,
            self.team_of,
            lambda gangs: teams.averages(gangs, self.ranked_by),
        )
        is_even = len({len(team.gangs) for team in found}) == 1

        def figures(team: teams.Team) -> tuple[int | float, ...]:
            if is_even:
                return tuple(int(each * len(team.gangs)) for each in team.score)
            return tuple(round(float(each), 2) for each in team.score)

        rows = [TeamRow(t.rank, t.members, figures(t), self.team_name(t.key)) for t in found]
        names = tuple(resolution.rules.counter[each].name for each in self.ranked_by)
        title = "Teams" if is_even else "Teams, on average for each gang"
        return TeamTable(title, names, rows) if rows else None
