"""A tournament in which every gang fights for its House."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from rules import teams
from rules.books import Books
from rules.contest import Honour, TeamRow, TeamTable
from rules.necromunda.formats.tournament import SwissDraws, Tournament, TournamentStandings
from rules.state import GangState

BEST_HOUSE = "Best House"


def _shown(average: int | Fraction) -> float:
    return round(float(average), 2)


class HouseStandings(TournamentStandings):
    has_teams = True

    def team_of(self, gang: GangState) -> str:
        return gang.house

    def _houses(self, books: Books) -> list[teams.Team]:
        def averages(gangs: Sequence[GangState]) -> teams.Score:
            """So that a House gains nothing by its numbers."""
            return tuple(Fraction(sum(g[c] for g in gangs), len(gangs)) for c in self.ranked_by)

        return teams.ranked(books.world.contenders, self.team_of, averages)

    def team_table(self, books: Books) -> TeamTable:
        rows = [
            TeamRow(
                house.rank,
                house.members,
                tuple(map(_shown, house.score)),
                books.rules.house[house.key].name,
            )
            for house in self._houses(books)
        ]
        columns = tuple(f"Average {books.rules.counter[c].name}" for c in self.ranked_by)
        return TeamTable("Houses", columns, rows)

    def honours(self, books: Books) -> list[Honour]:
        best = [
            Honour(f"{BEST_HOUSE}: {row.name}", row.gangs, f"Average points {row.figures[0]:g}")
            for row in self.team_table(books).rows
            if row.rank == 1 and self.has_begun(books)
        ]
        nobody = Honour(BEST_HOUSE, (), "No results yet")
        return [*(best or [nobody]), self.best_gang(books, "Best gang")]


class HouseWar(Tournament):
    slug = "house-war"
    name = "House War"
    labels = replace(
        Tournament.labels,
        summary="A tournament in which each House is a team, and its gangs are kept apart.",
        victory="The House whose gangs have the most points on average wins.",
    )
    standings = HouseStandings(Tournament.standings.ranked_by, Tournament.standings.columns)
    draws = SwissDraws(standings)
