"""A tournament of teams, whose games win and lose ground on a map."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from random import Random

from rules.engine.contest import Honour, Links, Match, TeamRow, TeamTable, Terms, WalkOver
from rules.engine.resolution import Resolution
from rules.engine.state import GangState, HoldingState
from rules.formats import teams
from rules.formats.map import Map
from rules.games.necromunda.formats.base import TerritoryStakes
from rules.games.necromunda.formats.tournament import (
    SwissDraws,
    Tournament,
    TournamentStandings,
    misfit,
)
from rules.games.necromunda.territory import team_map
from rules.games.necromunda.territory.team_map import TeamMap
from rules.pairing import pairings

LARGEST = "Largest territory"


class TeamStandings(TournamentStandings):
    how_teams_are_set = "The teams hold ground, and are arranged on the Players page."
    team_of = staticmethod(team_map.team_of)

    def ranked_teams(self, resolution: Resolution) -> list[teams.Team]:
        held = TeamMap(resolution).held

        def score(gangs: Sequence[GangState]) -> teams.Score:
            return len(held[self.team_of(gangs[0])]), sum(gang["points"] for gang in gangs)

        return teams.ranked(resolution.world.contenders, self.team_of, score)

    def team_table(self, resolution: Resolution) -> TeamTable:
        rows = []
        for team in self.ranked_teams(resolution):
            first, figures = team.gangs[0], tuple(map(int, team.score))
            name = "" if first.zone else first.name
            rows.append(TeamRow(team.rank, team.members, figures, name, first.zone))
        return TeamTable("Teams", ("Places", "Points"), rows)

    def honours(self, resolution: Resolution) -> list[Honour]:
        best = [
            Honour(
                LARGEST + ": {zone}" if row.zone else LARGEST,
                row.gangs,
                f"Places {row.figures[0]}, points {row.figures[1]}",
                row.zone,
            )
            for row in self.team_table(resolution).rows
            if row.rank == 1 and self.has_begun(resolution)
        ]
        nobody = Honour(LARGEST, (), "No results yet")
        return [*(best or [nobody]), self.best_gang(resolution, "Best gang")]


class TeamStakes(TerritoryStakes):
    def is_expected(self, resolution: Resolution, scenario: str) -> bool:
        return True

    def objection(self, resolution: Resolution, terms: Terms, links: Links | None) -> str:
        sides = {team_map.team_of(resolution[gang]) for gang in terms.gangs}
        return TeamMap(resolution, links).objection(terms.stake or "", sides)


class MapDraws(SwissDraws):
    standings: TeamStandings

    def matches(
        self, resolution: Resolution, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        ground, table = TeamMap(resolution, links), self.standings.ranked_teams(resolution)
        team = {gang: each.key for each in table for gang in each.members}
        rank = {each.key: each.rank for each in table}
        stakes = cache(ground.stakes)

        @cache
        def between(one: str, other: str) -> pairings.Cost:
            gap = (rank[one] - rank[other]) ** 2 if past else 0
            return not stakes(one, other), gap, not ground.share_a_border(one, other)

        def cost(one: str, other: str) -> pairings.Cost:
            return *between(team[one], team[other]), *misfit(resolution, past, one, other)

        def wishes(match: Match) -> list[str]:
            """No-man's-land comes first, since either side can gain it."""
            legal = stakes(team[match.one], team[match.other]) if match.other else []
            return sorted(random.sample(legal, len(legal)), key=lambda p: bool(ground.holders[p]))

        standings = {
            g: (-rank[team[g]], *self.standings.sort_key(resolution[g])) if past else ()
            for g in team
        }
        matches = self.pair(resolution, standings, past, random, cost)
        granted = pairings.one_each([wishes(match) for match in matches])
        return [replace(match, stake=stake) for match, stake in zip(matches, granted, strict=True)]


class MapEvent(Tournament):
    slug = "map-event"
    name = "Map event"
    layers = ("skirmish", "map-event")
    labels = replace(
        Tournament.labels,
        summary=(
            "Teams share out a map, and each game of a Swiss round is fought for a piece of it."
        ),
        victory="The team that holds the most places wins. Points break a tie.",
        territories="Places",
    )
    standings = TeamStandings(Tournament.standings.ranked_by, Tournament.standings.columns, "Team")
    stakes = TeamStakes()
    draws = MapDraws(standings)
    map = Map(links_decide=True, held_by_gangs=False)
    deal = staticmethod(team_map.deal)

    def reconcile(self, resolution: Resolution) -> None:
        """A gang that joins a team brings its places with it."""
        for place in resolution.world.places:
            if place.gang and resolution[place.gang].zone:
                team_map.give(resolution, place, resolution[place.gang], "brought to the team")

    def seize(self, resolution: Resolution, place: HoldingState, gang: str, why: str) -> None:
        if team_map.holder(resolution, place) == team_map.team_of(resolution[gang]):
            resolution.note(gang, f"{place.name} was at stake, and stays with the team.")
        else:
            team_map.give(
                resolution, place, resolution[gang], f"{why}, won by {resolution[gang].name}"
            )

    def walk_over(self, resolution: Resolution, terms: Terms, how: WalkOver) -> None:
        super().walk_over(resolution, terms, how)
        if (
            how == "forfeited"
            and terms.stake
            and not self.stakes.objection(resolution, terms, None)
        ):
            self.seize(
                resolution, resolution.world.holdings[terms.stake], terms.gangs[0], "a forfeit"
            )
