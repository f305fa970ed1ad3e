"""The two campaigns in which income is the score."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from rules.engine.contest import Honour, Links, Match, leaders
from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.state import GangState, tally
from rules.formats.calendar import Calendar
from rules.games.cities_of_death import wagers
from rules.games.cities_of_death.content import rules_of
from rules.games.cities_of_death.formats import rounds
from rules.games.cities_of_death.formats.base import COLUMNS, CitiesFormat, CitiesStandings
from rules.games.cities_of_death.formats.draws import CitiesDraws
from rules.games.cities_of_death.members import DISSOLVED

GAMES, MOST_REPEATS, LARGEST_TABLE = 10, 2, 6


class OpenStandings(CitiesStandings):
    def is_decided(self, resolution: Resolution) -> bool:
        """Whether a gang has won, so that no more games are drawn."""
        return False


class OpenDraws(CitiesDraws):
    """Whoever is playing meets, so a latecomer needs only a new draw."""

    standings: OpenStandings

    def tables(self, resolution: Resolution) -> Sequence[rounds.Table]:
        """Beyond six gangs, those close in the standings share a table."""
        gangs = [
            gang.key
            for gang in sorted(
                rounds.playing(resolution), key=self.standings.sort_key, reverse=True
            )
        ]
        if len(gangs) < 2 or self.standings.is_decided(resolution):
            return []
        count = -(-len(gangs) // LARGEST_TABLE)
        return [
            gangs[n * len(gangs) // count : (n + 1) * len(gangs) // count] for n in range(count)
        ]

    def matches(
        self, resolution: Resolution, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        drawn = [match for match in super().matches(resolution, past, links, random) if match.other]
        seated = {gang for match in drawn for gang in match.gangs}
        if seated == {gang.key for gang in rounds.playing(resolution)}:
            return drawn
        scenario = rounds.scenarios(resolution).get(resolution.cycle, "")
        tables = [[gang for gang in table if gang] for table in self.tables(resolution)]
        return [Match(one, other, scenario, others=tuple(rest)) for one, other, *rest in tables]


class RaceStandings(OpenStandings):
    def is_decided(self, resolution: Resolution) -> bool:
        """Not while one table of a game has reported and another has not."""
        target, gangs = rules_of(resolution).figures.winning_points, rounds.playing(resolution)
        seated = (gang for gang in gangs if gang[tally("seat", resolution.cycle)])
        is_level = len({bool(gang[tally("fought", resolution.cycle)]) for gang in seated}) < 2
        return is_level and any(gang["points"] >= target for gang in gangs)

    def sort_key(self, gang: GangState) -> tuple[int, ...]:
        return not gang[DISSOLVED], gang["points"]

    def honours(self, resolution: Resolution) -> list[Honour]:
        best = leaders(rounds.playing(resolution), self.sort_key)
        if not (best and (best[0]["points"] or self.is_decided(resolution))):
            return [Honour("Winner", (), "No results yet")]
        return [
            Honour("Winner", tuple(g.key for g in best), f"{best[0]['points']:,} Campaign Points")
        ]


class ToTwoThousand(CitiesFormat):
    layers = ("to-2000",)
    scores_income = True
    labels = replace(CitiesFormat.labels, cycle="Game")
    standings: RaceStandings = RaceStandings(("points",), COLUMNS)
    calendar = Calendar(
        usual_cycles=GAMES, length="fixed", is_timed=False, fixed_schedule=("campaign",) * GAMES
    )

    def phase_is_over(self, resolution: Resolution) -> bool:
        return self.standings.is_decided(resolution)


class TugOfWarStandings(RaceStandings):
    def is_decided(self, resolution: Resolution) -> bool:
        """Retiring dissolves a gang by choice."""
        entered = [
            gang for gang in resolution.world.gangs.values() if rounds.by_cycle(gang, "seat")
        ]
        is_alone = len(rounds.playing(resolution)) < 2 <= len(entered)
        return is_alone or super().is_decided(resolution)


class TugOfWarDraws(OpenDraws):
    pot_per_table = 1
    pot_text = "Each gang names a property of the other's. The third is {}."

    def fix_scenarios(self, resolution: Resolution) -> None:
        for cycle in range(resolution.cycle, GAMES):
            used = rounds.scenarios(resolution).values()
            among = rounds.drawable(resolution, ["pitched" if cycle % 2 else "asymmetric"])
            rounds.draw_scenario(
                resolution, cycle, [each for each in among if each.slug not in used] or among
            )
        finales = [
            each for each in rules_of(resolution).scenarios if each.is_finale and not each.hidden
        ]
        rounds.draw_scenario(resolution, GAMES, finales)

    def role_picker(self, resolution: Resolution, gangs: Sequence[str]) -> str:
        ahead = leaders((resolution[gang] for gang in gangs), lambda gang: gang["points"])
        return ahead[0].key if len(ahead) == 1 else ""


class TugOfWar(ToTwoThousand):
    slug = "cod-tug-of-war"
    name = "Tug-of-War"
    most_gangs = 2
    labels = replace(
        ToTwoThousand.labels,
        summary="Two gangs wager their properties over ten games, the last of them a Last Stand.",
        victory=(
            "The first to 2,000 in income wins, or the richer after ten games, or the last one "
            "left."
        ),
    )
    standings = TugOfWarStandings(("points",), COLUMNS)
    draws = TugOfWarDraws(standings)

    def settle_properties(self, resolution: Resolution, report: Report) -> None:
        wagers.wager(resolution, report, winner_destroys=True)


class RaceDraws(OpenDraws):
    def fix_scenarios(self, resolution: Resolution) -> None:
        among = rounds.drawable(
            resolution, ["multiplayer" if len(rounds.playing(resolution)) > 2 else "pitched"]
        )
        for cycle in range(resolution.cycle, GAMES + 1):
            known = rounds.scenarios(resolution)
            used = list(known.values())
            fresh = [
                s
                for s in among
                if s.slug != known.get(cycle - 1) and used.count(s.slug) < MOST_REPEATS
            ]
            rounds.draw_scenario(resolution, cycle, fresh or among)

    def fill_pot(self, resolution: Resolution, gangs: Sequence[str]) -> None:
        for gang in gangs:
            wagers.add_to_pot(resolution, gang, 1)


class Race(ToTwoThousand):
    slug = "cod-race"
    name = "Race"
    labels = replace(
        ToTwoThousand.labels,
        summary=(
            "Two or more gangs meet at one table for ten games, and pick from a pot of properties."
        ),
        victory="The first to 2,000 in income wins, or the richest after ten games.",
    )
    draws = RaceDraws(ToTwoThousand.standings)
    settle_properties = staticmethod(wagers.share_by_place)

    def after_change(self, resolution: Resolution, gang: str) -> None:
        super().after_change(resolution, gang)
        if resolution[gang][DISSOLVED]:
            resolution.set_counter(gang, "points", 0, "dissolved: retire it, and found another")
