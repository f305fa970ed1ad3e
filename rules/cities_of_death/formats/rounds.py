"""What the ledger keeps of each round: its scenario, who sat where, and how they did."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from rules.books import Books
from rules.cities_of_death.content import Battle, rules_of
from rules.cities_of_death.members import DISSOLVED
from rules.programmes import Bout, Entrant
from rules.state import MARK, GangState, tally
from rules.tables import on_offer

Table = Sequence[str | None]
FIXTURE, SEATS = "fixture", 100
LETTERS = {"win": "W", "draw": "D", "loss": "L"}
THROUGH = "through"
"""Who goes on as the winner of a drawn game."""


def playing(books: Books) -> list[GangState]:
    return [gang for gang in books.world.contenders if not gang[DISSOLVED]]


def by_cycle(gang: GangState, name: str) -> dict[int, int]:
    stem = tally(name, "")
    return {int(c.removeprefix(stem)): n for c, n in gang.counters.items() if c.startswith(stem)}


def result(gang: GangState, cycle: int) -> str:
    return next((each for each in LETTERS if gang[tally(each, cycle)]), "")


def letter(gang: GangState, cycle: int, breaks_ties: bool = False) -> str:
    found = LETTERS.get(result(gang, cycle), "")
    if found == "D" and breaks_ties:
        return "D(W)" if gang[tally(THROUGH, cycle)] else "D(L)"
    return found


def drawable(books: Books, tables: Collection[str]) -> list[Battle]:
    offered = on_offer(rules_of(books).scenarios)
    return [each for each in offered if each.table in tables and not each.is_finale]


def scenarios(books: Books) -> dict[int, str]:
    marks = (mark for mark in books.world.held(None, MARK) if mark.slug == FIXTURE)
    return {mark.count("cycle"): mark.text("scenario") for mark in marks}


def fix(books: Books, cycle: int, among: Sequence[Battle]) -> None:
    """A pick among those allowed stands for rerolling the others."""
    if among and (picked := books.pick(None, "scenario", among, f"The scenario of game {cycle}")):
        books.add(
            None, MARK, FIXTURE, picked.name, f"game {cycle}", cycle=cycle, scenario=picked.slug
        )


def seat(books: Books, tables: Sequence[Table]) -> None:
    for number, table in enumerate(tables):
        for place, gang in enumerate(table, 1):
            if gang:
                books.adjust(gang, tally("seat", books.cycle), number * SEATS + place, "")


def seating(books: Books, cycle: int) -> dict[int, dict[int, str]]:
    """By table, from 0, and then by place at it, from 1."""
    tables: dict[int, dict[int, str]] = defaultdict(dict)
    for place, gang in sorted((g[tally("seat", cycle)], g.key) for g in books.world.gangs.values()):
        if place:
            tables[place // SEATS][place % SEATS] = gang
    return dict(tables)


def bout(books: Books, table: Table, cycle: int) -> Bout:
    return Bout(
        [
            Entrant(gang, "", letter(books[gang], cycle), result(books[gang], cycle) == "win")
            if gang
            else Entrant(text="Bye")
            for gang in sorted(table, key=lambda gang: gang is None)
        ]
    )
