"""Brackets in which nobody is knocked out: gangs meet those with the same record."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rules.engine.contest import Honour
from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.state import GangState, tally
from rules.formats.calendar import Calendar
from rules.formats.programmes import Entrant, Fixture, Programme, Round
from rules.games.cities_of_death import wagers
from rules.games.cities_of_death.formats import rounds
from rules.games.cities_of_death.formats.base import COLUMNS
from rules.games.cities_of_death.formats.draws import CitiesDraws
from rules.games.cities_of_death.formats.ranked import Ranked, RankedStandings
from rules.games.cities_of_death.formats.rounds import THROUGH, Table
from rules.pairing import brackets

Pair = tuple[str | None, str | None]


def _brackets(gangs: Iterable[GangState]) -> dict[int, int]:
    """Each bracket's number of rounds, by the round in which it began."""
    starts = [cycle for gang in gangs for cycle in rounds.by_cycle(gang, "seed")]
    return {start: brackets.depth(starts.count(start)) for start in sorted(set(starts))}


def _seated(resolution: Resolution, cycle: int, depth: int) -> list[Pair]:
    tables = rounds.seating(resolution, cycle)
    return [(tables.get(n, {}).get(1), tables.get(n, {}).get(2)) for n in range(2 ** (depth - 1))]


def _outcome(resolution: Resolution, pair: Pair, cycle: int) -> Pair:
    """The pair, winner first. With no result, a gang still playing wins, or else the first."""
    playing = {gang.key for gang in rounds.playing(resolution)}

    def claim(gang: str | None) -> tuple[int, ...]:
        if gang is None:
            return (-1,)
        return (
            resolution[gang][tally("win", cycle)],
            resolution[gang][tally(THROUGH, cycle)],
            gang in playing,
        )

    return pair if claim(pair[0]) >= claim(pair[1]) else (pair[1], pair[0])


class BracketStandings(RankedStandings):
    breaks_ties = True

    def sort_key(self, gang: GangState) -> tuple[int, ...]:
        return gang["points"], sum(2**cycle for cycle in rounds.by_cycle(gang, "win"))

    def honours(self, resolution: Resolution) -> list[Honour]:
        return [self.winner("Winner", resolution.world.contenders)]


class BracketCalendar(Calendar):
    def refit(self, schedule: list[str], played: int, gangs: Sequence[GangState]) -> list[str]:
        if not played:
            depth = brackets.depth(sum(gang.contends for gang in gangs))
            return self.schedule(max(1, len(schedule) // depth) * depth)
        ends = [start + depth - 1 for start, depth in _brackets(gangs).items()]
        return self.schedule(max([len(schedule), *ends]))


class BracketDraws(CitiesDraws):
    pot_per_table = 2

    def tables(self, resolution: Resolution) -> Sequence[Table]:
        for start, depth in _brackets(resolution.world.gangs.values()).items():
            if start < resolution.cycle < start + depth:
                last = resolution.cycle - 1
                outcomes = [
                    _outcome(resolution, pair, last) for pair in _seated(resolution, last, depth)
                ]
                return brackets.in_pairs(brackets.advance(outcomes, last - start))
        ranked = [
            g.key
            for g in sorted(rounds.playing(resolution), key=self.standings.sort_key, reverse=True)
        ]
        if len(ranked) < 2:
            return []
        for rank, gang in enumerate(ranked, 1):
            resolution.adjust(gang, tally("seed", resolution.cycle), rank, "")
        return brackets.in_pairs(brackets.seed(ranked))

    def fix_scenarios(self, resolution: Resolution) -> None:
        is_first = len(_brackets(resolution.world.gangs.values())) == 1
        rounds.draw_scenario(
            resolution,
            resolution.cycle,
            rounds.drawable(resolution, ["pitched"] if is_first else ["pitched", "asymmetric"]),
        )

    def role_picker(self, resolution: Resolution, gangs: Sequence[str]) -> str:
        return max(
            gangs, key=lambda g: max(rounds.by_cycle(resolution[g], "seed").items(), default=(0, 0))
        )

    def programmes(self, resolution: Resolution) -> list[Programme]:
        known = _brackets(resolution.world.gangs.values())
        return [
            Programme(f"Bracket {n}", _bracket_rounds(resolution, start, depth), is_bracket=True)
            for n, (start, depth) in enumerate(known.items(), 1)
        ][::-1]


class Elimination(Ranked):
    slug = "cod-elimination"
    name = "Elimination"
    labels = replace(
        Ranked.labels,
        summary=(
            "Four or more gangs play seeded Brackets, and nobody sits out after a loss. Rounds "
            "are fitted to whole Brackets: 2 each for four gangs, 3 for eight, 4 for 16."
        ),
        victory="A win scores 1 and a loss takes 1 away. The more recent wins break ties.",
    )
    standings = BracketStandings(("points",), COLUMNS)
    calendar = BracketCalendar(usual_cycles=12, is_timed=False)
    draws = BracketDraws(standings)

    def settle_properties(self, resolution: Resolution, report: Report) -> None:
        wagers.share_two(resolution, report)
        drew = sorted(side.gang for side in report.sides if side.result == "draw")
        if drew and (lucky := resolution.pick(None, THROUGH, drew, "Who is paired as the winner")):
            resolution.adjust(lucky, tally(THROUGH, report.cycle), 1, "")
            resolution.note(lucky, "Paired as the winner of this draw.")


def _entrant(resolution: Resolution, gang: str | None, cycle: int, start: int) -> Entrant:
    if gang is None:
        return Entrant(text="Bye")
    letter = rounds.letter(resolution[gang], cycle, breaks_ties=True)
    return Entrant(
        gang, f"seed {resolution[gang][tally('seed', start)]}", letter, letter in ("W", "D(W)")
    )


def _bracket_rounds(resolution: Resolution, start: int, depth: int) -> list[Round]:
    """Rounds still to come name the matches that will fill them."""
    listed, scenarios, count = [], rounds.scenarios(resolution), 2 ** (depth - 1)
    slots: list[Entrant] = []
    for played in range(depth):
        cycle, records = start + played, brackets.records(played)
        if rounds.seating(resolution, cycle):
            slots = [
                _entrant(resolution, g, cycle, start)
                for pair in _seated(resolution, cycle, depth)
                for g in pair
            ]
        numbers = range(played * count + 1, (played + 1) * count + 1)
        bouts = []
        for n, (number, pair) in enumerate(zip(numbers, brackets.in_pairs(slots), strict=True)):
            record = " ".join("W" if won else "L" for won in records[n * len(records) // count])
            bouts.append(Fixture(pair, f"Match {number}" + (f" · {record}" if record else "")))
        listed.append(Round(cycle, scenarios.get(cycle, ""), bouts))
        outcomes = [
            (Entrant(text=f"Winner of {n}"), Entrant(text=f"Loser of {n}")) for n in numbers
        ]
        slots = brackets.advance(outcomes, played)
    return listed
