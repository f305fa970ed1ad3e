"""What the ledger keeps of each round: its scenario, who sat where, and how they did."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from rules.data.tables import on_offer
from rules.engine.resolution import Resolution
from rules.engine.state import MARK, GangState, tally
from rules.formats.programmes import Entrant, Fixture
from rules.games.cities_of_death.content import Battle, rules_of
from rules.games.cities_of_death.members import DISSOLVED

Table = Sequence[str | None]
FIXTURE, SEATS = "fixture", 100
LETTERS = {"win": "W", "draw": "D", "loss": "L"}
THROUGH = "through"
"""Who goes on as the winner of a drawn game."""


def playing(resolution: Resolution) -> list[GangState]:
    return [gang for gang in resolution.world.contenders if not gang[DISSOLVED]]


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


def drawable(resolution: Resolution, tables: Collection[str]) -> list[Battle]:
    offered = on_offer(rules_of(resolution).scenarios)
    return [each for each in offered if each.table in tables and not each.is_finale]


def scenarios(resolution: Resolution) -> dict[int, str]:
    marks = resolution.world.marks(None, FIXTURE)
    return {mark.count("cycle"): mark.text("scenario") for mark in marks}


def draw_scenario(resolution: Resolution, cycle: int, among: Sequence[Battle]) -> None:
    """Draw a round's scenario. Picking among the allowed ones equals rerolling the rest."""
    if among and (
        picked := resolution.pick(None, "scenario", among, f"The scenario of game {cycle}")
    ):
        resolution.add(
            None, MARK, FIXTURE, picked.name, f"game {cycle}", cycle=cycle, scenario=picked.slug
        )


def seat_gangs(resolution: Resolution, tables: Sequence[Table]) -> None:
    for number, table in enumerate(tables):
        for place, gang in enumerate(table, 1):
            if gang:
                resolution.adjust(gang, tally("seat", resolution.cycle), number * SEATS + place, "")


def seating(resolution: Resolution, cycle: int) -> dict[int, dict[int, str]]:
    """By table, from 0, and then by place at it, from 1."""
    tables: dict[int, dict[int, str]] = defaultdict(dict)
    for place, gang in sorted(
        (g[tally("seat", cycle)], g.key) for g in resolution.world.gangs.values()
    ):
        if place:
            tables[place // SEATS][place % SEATS] = gang
    return dict(tables)


def fixture(resolution: Resolution, table: Table, cycle: int) -> Fixture:
    return Fixture(
        [
            Entrant(
                gang, "", letter(resolution[gang], cycle), result(resolution[gang], cycle) == "win"
            )
            if gang
            else Entrant(text="Bye")
            for gang in sorted(table, key=lambda gang: gang is None)
        ]
    )
