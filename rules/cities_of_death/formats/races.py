"""The two campaigns in which income is the score."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from rules.books import Books
from rules.cities_of_death import wagers
from rules.cities_of_death.content import rules_of
from rules.cities_of_death.formats import rounds
from rules.cities_of_death.formats.base import COLUMNS, CitiesFormat, CitiesStandings
from rules.cities_of_death.formats.draws import CitiesDraws
from rules.cities_of_death.formats.rounds import Table
from rules.cities_of_death.members import DISSOLVED
from rules.contest import Honour, Links, Match, leaders
from rules.formats.calendar import Calendar
from rules.reports import Report
from rules.state import GangState, tally

GAMES, MOST_REPEATS, LARGEST_TABLE = 10, 2, 6


class OpenStandings(CitiesStandings):
    def is_decided(self, books: Books) -> bool:
        """Whether a gang has won, so that no more games are drawn."""
        return False


class OpenDraws(CitiesDraws):
    """Whoever is playing meets, so a latecomer needs only a new draw."""

    standings: OpenStandings

    def tables(self, books: Books) -> Sequence[Table]:
        """Beyond six gangs, those close in the standings share a table."""
        gangs = [
            gang.key
            for gang in sorted(rounds.playing(books), key=self.standings.sort_key, reverse=True)
        ]
        if len(gangs) < 2 or self.standings.is_decided(books):
            return []
        count = -(-len(gangs) // LARGEST_TABLE)
        return [
            gangs[n * len(gangs) // count : (n + 1) * len(gangs) // count] for n in range(count)
        ]

    def matches(
        self, books: Books, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        drawn = [match for match in super().matches(books, past, links, random) if match.other]
        seated = {gang for match in drawn for gang in match.gangs}
        if seated == {gang.key for gang in rounds.playing(books)}:
            return drawn
        scenario = rounds.scenarios(books).get(books.cycle, "")
        tables = [[gang for gang in table if gang] for table in self.tables(books)]
        return [Match(one, other, scenario, others=tuple(rest)) for one, other, *rest in tables]


class RaceStandings(OpenStandings):
    def is_decided(self, books: Books) -> bool:
        """Not while one table of a game has reported and another has not."""
        target, gangs = rules_of(books).figures.winning_points, rounds.playing(books)
        seated = (gang for gang in gangs if gang[tally("seat", books.cycle)])
        is_level = len({bool(gang[tally("fought", books.cycle)]) for gang in seated}) < 2
        return is_level and any(gang["points"] >= target for gang in gangs)

    def sort_key(self, gang: GangState) -> tuple[int, ...]:
        return not gang[DISSOLVED], gang["points"]

    def honours(self, books: Books) -> list[Honour]:
        best = leaders(rounds.playing(books), self.sort_key)
        if not (best and (best[0]["points"] or self.is_decided(books))):
            return [Honour("Winner", (), "No results yet")]
        return [
            Honour("Winner", tuple(g.key for g in best), f"{best[0]['points']:,} Campaign Points")
        ]


class TenGames(Calendar):
    def schedule(self, cycles: int) -> list[str]:
        return super().schedule(GAMES)


class ToTwoThousand(CitiesFormat):
    layers = ("to-2000",)
    scores_income = True
    labels = replace(CitiesFormat.labels, cycle="Game")
    standings: RaceStandings = RaceStandings(("points",), COLUMNS)
    calendar = TenGames(usual_cycles=GAMES, length="fixed", is_timed=False)

    def phase_is_over(self, books: Books) -> bool:
        return self.standings.is_decided(books)


class TugOfWarStandings(RaceStandings):
    def is_decided(self, books: Books) -> bool:
        """Retiring dissolves a gang by choice."""
        entered = [gang for gang in books.world.gangs.values() if rounds.by_cycle(gang, "seat")]
        is_alone = len(rounds.playing(books)) < 2 <= len(entered)
        return is_alone or super().is_decided(books)


class TugOfWarDraws(OpenDraws):
    pot_per_table = 1

    def fix_scenarios(self, books: Books) -> None:
        for cycle in range(books.cycle, GAMES):
            used = rounds.scenarios(books).values()
            among = rounds.drawable(books, ["pitched" if cycle % 2 else "asymmetric"])
            rounds.fix(books, cycle, [each for each in among if each.slug not in used] or among)
        finales = [each for each in rules_of(books).scenarios if each.is_finale and not each.hidden]
        rounds.fix(books, GAMES, finales)

    def picks_roles(self, books: Books, gangs: Sequence[str]) -> str:
        ahead = leaders((books[gang] for gang in gangs), lambda gang: gang["points"])
        return ahead[0].key if len(ahead) == 1 else ""

    def at_stake(self, names: str) -> str:
        return f"Each gang names a property of the other's. The third is {names}."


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

    def settle_properties(self, books: Books, report: Report) -> None:
        wagers.wager(books, report, winner_destroys=True)


class RaceDraws(OpenDraws):
    def fix_scenarios(self, books: Books) -> None:
        among = rounds.drawable(
            books, ["multiplayer" if len(rounds.playing(books)) > 2 else "pitched"]
        )
        for cycle in range(books.cycle, GAMES + 1):
            known = rounds.scenarios(books)
            used = list(known.values())
            fresh = [
                s
                for s in among
                if s.slug != known.get(cycle - 1) and used.count(s.slug) < MOST_REPEATS
            ]
            rounds.fix(books, cycle, fresh or among)

    def put_up(self, books: Books, gangs: Sequence[str]) -> None:
        for gang in gangs:
            wagers.put_up(books, gang, 1)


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

    def settle_properties(self, books: Books, report: Report) -> None:
        wagers.share_by_place(books, report)

    def tidy(self, books: Books, gang: str) -> None:
        super().tidy(books, gang)
        if books[gang][DISSOLVED]:
            books.adjust(
                gang, "points", -books[gang]["points"], "dissolved: retire it, and found another"
            )
