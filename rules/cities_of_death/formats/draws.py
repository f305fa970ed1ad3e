"""What the five formats' draws share: one game a round for each gang, and a pot at each table."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from random import Random

from rules.books import Books
from rules.cities_of_death import wagers
from rules.cities_of_death.formats import rounds
from rules.cities_of_death.formats.rounds import Table
from rules.contest import Links, Match, Terms
from rules.formats.draws import Draws
from rules.formats.standings import Standings
from rules.programmes import Programme, Round


class CitiesDraws(Draws, ABC):
    every_cycle = True
    can_swap = False
    pot_per_table = 0

    def __init__(self, standings: Standings) -> None:
        self.standings = standings

    @abstractmethod
    def tables(self, books: Books) -> Sequence[Table]:
        """Who meets whom in the round that is opening. None is a bye."""

    @abstractmethod
    def fix_scenarios(self, books: Books) -> None:
        """Draw this round's scenario, or those of all the rounds to come."""

    def open_round(self, books: Books) -> None:
        if not (tables := self.tables(books)):
            return
        rounds.seat(books, tables)
        if books.cycle not in rounds.scenarios(books):
            self.fix_scenarios(books)
        for table in tables:
            if len(gangs := self._present(books, table)) > 1:
                self.put_up(books, gangs)

    def put_up(self, books: Books, gangs: Sequence[str]) -> None:
        wagers.put_up(books, gangs[0], self.pot_per_table)

    def _present(self, books: Books, table: Collection[str | None]) -> list[str]:
        playing = {gang.key for gang in rounds.playing(books)}
        return [gang for gang in table if gang and gang in playing]

    def matches(
        self, books: Books, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        scenario = rounds.scenarios(books).get(books.cycle, "")
        tables = [
            self._present(books, t.values()) for t in rounds.seating(books, books.cycle).values()
        ]
        return [
            Match(one, next(iter(rest), None), scenario, others=tuple(rest[1:]))
            for one, *rest in sorted(filter(None, tables), key=lambda table: len(table) == 1)
        ]

    def picks_roles(self, books: Books, gangs: Sequence[str]) -> str:
        """Who says which gang attacks."""
        return ""

    def at_stake(self, names: str) -> str:
        return f"In the pot: {names}."

    def brief(self, books: Books, terms: Terms, cycle: int) -> list[str]:
        pot = wagers.pot(books, [books[gang] for gang in terms.gangs], cycle)
        told = [self.at_stake(", ".join(place.name for place in pot))] if pot else []
        scenario = books.rules.scenario.get(terms.scenario)
        if scenario and scenario.roles and (picker := self.picks_roles(books, terms.gangs)):
            told.append(f"{books[picker].name} choose who attacks.")
        return told

    def programmes(self, books: Books) -> list[Programme]:
        known, listed = rounds.scenarios(books), []
        for cycle in sorted(known):
            tables = [list(table.values()) for table in rounds.seating(books, cycle).values()]
            listed.append(
                Round(cycle, known[cycle], [rounds.bout(books, t, cycle) for t in tables])
            )
        return [Programme("The fixtures", listed)] if listed else []
