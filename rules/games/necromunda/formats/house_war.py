"""A tournament in which every gang fights for its House."""

from dataclasses import replace
from functools import partial

from rules.engine.contest import Honour, TeamRow, TeamTable
from rules.engine.resolution import Resolution
from rules.engine.state import GangState
from rules.formats import teams
from rules.games.necromunda.formats.tournament import SwissDraws, Tournament, TournamentStandings

BEST_HOUSE = "Best House"


class HouseStandings(TournamentStandings):
    how_teams_are_set = "Each House is a team."

    def team_of(self, gang: GangState) -> str:
        return gang.house

    def team_table(self, resolution: Resolution) -> TeamTable:
        averages = partial(teams.averages, counters=self.ranked_by)
        rows = [
            TeamRow(
                house.rank,
                house.members,
                tuple(round(float(average), 2) for average in house.score),
                resolution.rules.house[house.key].name,
            )
            for house in teams.ranked(resolution.world.contenders, self.team_of, averages)
        ]
        columns = tuple(f"Average {resolution.rules.counter[c].name}" for c in self.ranked_by)
        return TeamTable("Houses", columns, rows)

    def honours(self, resolution: Resolution) -> list[Honour]:
        best = [
            Honour(f"{BEST_HOUSE}: {row.name}", row.gangs, f"Average points {row.figures[0]:g}")
            for row in self.team_table(resolution).rows
            if row.rank == 1 and self.has_begun(resolution)
        ]
        nobody = Honour(BEST_HOUSE, (), "No results yet")
        return [*(best or [nobody]), self.best_gang(resolution, "Best gang")]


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
