"""What Elimination and the League share: only the drawn games make a gang's record."""

from collections.abc import Iterable

from rules.engine.contest import Honour, leaders
from rules.engine.reports import Report, Result
from rules.engine.resolution import Resolution
from rules.engine.state import GangState
from rules.games.cities_of_death.content import rules_of
from rules.games.cities_of_death.formats import rounds
from rules.games.cities_of_death.formats.base import CitiesFormat, CitiesStandings

LETTERS_SHOWN = 8


class RankedStandings(CitiesStandings):
    breaks_ties = False
    """A drawn game still sends one gang through."""

    def label(self, gang: GangState) -> str:
        cycles = sorted(cycle for each in rounds.LETTERS for cycle in rounds.by_cycle(gang, each))
        record = [rounds.letter(gang, cycle, self.breaks_ties) for cycle in cycles]
        return super().label(gang) or " ".join(record[-LETTERS_SHOWN:])

    def winner(self, title: str, gangs: Iterable[GangState], zone: str = "") -> Honour:
        played = [g for g in gangs if any(rounds.by_cycle(g, each) for each in rounds.LETTERS)]
        if not (best := leaders(played, self.sort_key)):
            return Honour(title, (), "No results yet", zone)
        record = "won {}, drew {}, lost {}".format(
            *(len(rounds.by_cycle(best[0], r)) for r in rounds.LETTERS)
        )
        detail = f"Points {best[0]['points']}" + (f": {record}" if len(best) == 1 else "")
        return Honour(title, tuple(gang.key for gang in best), detail, zone)


class Ranked(CitiesFormat):
    def counts(self, resolution: Resolution, report: Report) -> bool:
        is_first = not any(
            rounds.result(resolution[side.gang], report.cycle) for side in report.sides
        )
        if not (report.is_drawn and is_first):
            resolution.flags.append(
                "This battle is not in the draw, so it moves no points or properties."
            )
        return report.is_drawn and is_first

    def score(
        self, resolution: Resolution, gang: str, result: Result, cycle: int, why: str
    ) -> None:
        figures = rules_of(resolution).figures
        points = {"win": figures.for_a_win, "draw": figures.for_a_draw, "loss": figures.for_a_loss}
        if not rounds.result(resolution[gang], cycle):
            resolution.adjust(gang, "points", points[result], why)
        super().score(resolution, gang, result, cycle, why)
