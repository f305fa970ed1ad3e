"""What the five formats' draws share: one game a round for each gang, and a pot at each table."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from random import Random

from rules.engine.contest import Links, Match, Terms
from rules.engine.resolution import Resolution
from rules.formats.draws import Draws
from rules.formats.programmes import Programme, Round
from rules.formats.standings import Standings
from rules.games.cities_of_death import wagers
from rules.games.cities_of_death.formats import rounds


class CitiesDraws(Draws, ABC):
    every_cycle = True
    can_swap = False
    pot_per_table = 0
    pot_text = "In the pot: {}."

    def __init__(self, standings: Standings) -> None:
        self.standings = standings

    @abstractmethod
    def tables(self, resolution: Resolution) -> Sequence[rounds.Table]:
        """Who meets whom in the round that is opening. None is a bye."""

    @abstractmethod
    def fix_scenarios(self, resolution: Resolution) -> None:
        """Draw this round's scenario, or those of all the rounds to come."""

    def open_round(self, resolution: Resolution) -> None:
        if not (tables := self.tables(resolution)):
            return
        rounds.seat_gangs(resolution, tables)
        if resolution.cycle not in rounds.scenarios(resolution):
            self.fix_scenarios(resolution)
        for table in tables:
            if len(gangs := self._present(resolution, table)) > 1:
                self.fill_pot(resolution, gangs)

    def fill_pot(self, resolution: Resolution, gangs: Sequence[str]) -> None:
        wagers.add_to_pot(resolution, gangs[0], self.pot_per_table)

    def _present(self, resolution: Resolution, table: Collection[str | None]) -> list[str]:
        playing = {gang.key for gang in rounds.playing(resolution)}
        return [gang for gang in table if gang and gang in playing]

    def matches(
        self, resolution: Resolution, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        scenario = rounds.scenarios(resolution).get(resolution.cycle, "")
        tables = [
            self._present(resolution, t.values())
            for t in rounds.seating(resolution, resolution.cycle).values()
        ]
        return [
            Match(one, next(iter(rest), None), scenario, others=tuple(rest[1:]))
            for one, *rest in sorted(filter(None, tables), key=lambda table: len(table) == 1)
        ]

    def role_picker(self, resolution: Resolution, gangs: Sequence[str]) -> str:
        """Who says which gang attacks."""
        return ""

    def brief(self, resolution: Resolution, terms: Terms, cycle: int) -> list[str]:
        pot = wagers.pot(resolution, [resolution[gang] for gang in terms.gangs], cycle)
        lines = [self.pot_text.format(", ".join(place.name for place in pot))] if pot else []
        scenario = resolution.rules.scenario.get(terms.scenario)
        if scenario and scenario.roles and (picker := self.role_picker(resolution, terms.gangs)):
            lines.append(f"{resolution[picker].name} choose who attacks.")
        return lines

    def programmes(self, resolution: Resolution) -> list[Programme]:
        known, listed = rounds.scenarios(resolution), []
        for cycle in sorted(known):
            tables = [list(table.values()) for table in rounds.seating(resolution, cycle).values()]
            listed.append(
                Round(cycle, known[cycle], [rounds.fixture(resolution, t, cycle) for t in tables])
            )
        return [Programme("The fixtures", listed)] if listed else []
