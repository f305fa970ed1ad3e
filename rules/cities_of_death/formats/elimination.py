"""Brackets in which nobody is knocked out: gangs meet those with the same record."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rules import brackets
from rules.books import Books
from rules.cities_of_death import wagers
from rules.cities_of_death.formats import rounds
from rules.cities_of_death.formats.base import COLUMNS
from rules.cities_of_death.formats.ranked import Ranked, RankedDraws, RankedStandings
from rules.cities_of_death.formats.rounds import THROUGH, Table
from rules.contest import Honour
from rules.formats.calendar import Calendar
from rules.programmes import Bout, Entrant, Programme, Round
from rules.reports import Report
from rules.state import GangState, tally

Pair = tuple[str | None, str | None]


def _brackets(gangs: Iterable[GangState]) -> dict[int, int]:
    """The round in which each began, and its number of rounds."""
    starts = [cycle for gang in gangs for cycle in rounds.by_cycle(gang, "seed")]
    return {start: brackets.depth(starts.count(start)) for start in sorted(set(starts))}


def _seated(books: Books, cycle: int, depth: int) -> list[Pair]:
    tables = rounds.seating(books, cycle)
    return [(tables.get(n, {}).get(1), tables.get(n, {}).get(2)) for n in range(2 ** (depth - 1))]


def _outcome(books: Books, pair: Pair, cycle: int) -> Pair:
    """The winner first. Where no game was played, whoever is still there, and else the first."""
    playing = {gang.key for gang in rounds.playing(books)}

    def claim(gang: str | None) -> tuple[int, ...]:
        if gang is None:
            return (-1,)
        return books[gang][tally("win", cycle)], books[gang][tally(THROUGH, cycle)], gang in playing

    return pair if claim(pair[0]) >= claim(pair[1]) else (pair[1], pair[0])


class BracketStandings(RankedStandings):
    breaks_ties = True

    def sort_key(self, gang: GangState) -> tuple[int, ...]:
        return gang["points"], sum(2**cycle for cycle in rounds.by_cycle(gang, "win"))

    def honours(self, books: Books) -> list[Honour]:
        return [self.winner("Winner", books.world.contenders)]


class BracketCalendar(Calendar):
    def refit(self, schedule: list[str], played: int, gangs: Sequence[GangState]) -> list[str]:
        if not played:
            depth = brackets.depth(sum(gang.contends for gang in gangs))
            return self.schedule(max(1, len(schedule) // depth) * depth)
        ends = [start + depth - 1 for start, depth in _brackets(gangs).items()]
        return self.schedule(max([len(schedule), *ends]))


class BracketDraws(RankedDraws):
    pot_per_table = 2

    def tables(self, books: Books) -> Sequence[Table]:
        for start, depth in _brackets(books.world.gangs.values()).items():
            if start < books.cycle < start + depth:
                last = books.cycle - 1
                outcomes = [_outcome(books, pair, last) for pair in _seated(books, last, depth)]
                return brackets.in_pairs(brackets.advance(outcomes, last - start))
        ranked = [
            g.key for g in sorted(rounds.playing(books), key=self.standings.sort_key, reverse=True)
        ]
        if len(ranked) < 2:
            return []
        for rank, gang in enumerate(ranked, 1):
            books.adjust(gang, tally("seed", books.cycle), rank, "")
        return brackets.in_pairs(brackets.seed(ranked))

    def fix_scenarios(self, books: Books) -> None:
        is_first = len(_brackets(books.world.gangs.values())) == 1
        rounds.fix(
            books,
            books.cycle,
            rounds.drawable(books, ("pitched", "asymmetric")[: 1 if is_first else 2]),
        )

    def picks_roles(self, books: Books, gangs: Sequence[str]) -> str:
        return max(
            gangs, key=lambda g: max(rounds.by_cycle(books[g], "seed").items(), default=(0, 0))
        )

    def programmes(self, books: Books) -> list[Programme]:
        known = _brackets(books.world.gangs.values())
        return [
            Programme(f"Bracket {n}", _drawn(books, start, depth), is_bracket=True)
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

    def settle_properties(self, books: Books, report: Report) -> None:
        wagers.share_two(books, report)
        drew = sorted(side.gang for side in report.sides if side.result == "draw")
        if drew and (lucky := books.pick(None, THROUGH, drew, "Who is paired as the winner")):
            books.adjust(lucky, tally(THROUGH, report.cycle), 1, "")
            books.note(lucky, "Paired as the winner of this draw.")


def _entrant(books: Books, gang: str | None, cycle: int, start: int) -> Entrant:
    if gang is None:
        return Entrant(text="Bye")
    letter = rounds.letter(books[gang], cycle, breaks_ties=True)
    return Entrant(
        gang, f"seed {books[gang][tally('seed', start)]}", letter, letter in ("W", "D(W)")
    )


def _drawn(books: Books, start: int, depth: int) -> list[Round]:
    """Rounds still to come name the matches that will fill them."""
    listed, scenarios, count = [], rounds.scenarios(books), 2 ** (depth - 1)
    slots: list[Entrant] = []
    for played in range(depth):
        cycle, records = start + played, brackets.records(played)
        if rounds.seating(books, cycle):
            slots = [
                _entrant(books, g, cycle, start)
                for pair in _seated(books, cycle, depth)
                for g in pair
            ]
        numbers = range(played * count + 1, (played + 1) * count + 1)
        bouts = []
        for n, (number, pair) in enumerate(zip(numbers, brackets.in_pairs(slots), strict=True)):
            record = " ".join("W" if won else "L" for won in records[n * len(records) // count])
            bouts.append(Bout(pair, f"Match {number}" + f" · {record}" * bool(record)))
        listed.append(Round(cycle, scenarios.get(cycle, ""), bouts))
        outcomes = [
            (Entrant(text=f"Winner of {n}"), Entrant(text=f"Loser of {n}")) for n in numbers
        ]
        slots = brackets.advance(outcomes, played)
    return listed
