"""A Turf War in a newly opened dome, where every find is cashed in and left behind."""

from dataclasses import replace

from rules.books import Books
from rules.facts import Facts
from rules.formats.map import Map
from rules.necromunda import turf
from rules.necromunda.formats.base import TerritoryStakes
from rules.necromunda.formats.war import ARBITRATED, SHOWDOWN, War
from rules.reports import SideReport
from rules.state import TERRITORY, HoldingState

FIND = "D6x50"
AREA = "area"
"""Marks the territory that everyone is exploring, with the Cycle that opened it."""


def _area(books: Books) -> HoldingState | None:
    return next((place for place in books.world.places if place.count(AREA)), None)


class DomeRushStakes(TerritoryStakes):
    def is_stakeable(self, place: HoldingState) -> bool:
        return not place.count(AREA) and super().is_stakeable(place)


class DomeRush(War):
    slug = "dome-rush"
    name = "Dome Rush"
    layers = ("turf-war", "no-new-territories", "dome-rush")
    labels = replace(
        War.labels,
        family=ARBITRATED,
        summary=(
            "Turf won is cashed in at once, and all gangs share one Special Territory a Cycle."
        ),
    )
    standings = replace(
        War.standings,
        ranked_by=("reputation", "rating", "wins"),
        columns=("reputation", "rating", "credits"),
    )
    stakes = DomeRushStakes()
    map = Map()

    def deal(self, books: Books) -> None:
        """Each gang holds a share within the area, so that it pays as any territory does."""
        if _area(books) is None:
            turf.discover(books, None, "the area being explored", area=max(1, books.cycle))
        if (area := _area(books)) is None:
            return
        for gang in turf.newcomers(books, area.key):
            if turf.may_hold(books, gang, area.slug):
                books.add(gang, TERRITORY, area.slug, area.name, "open to all", within=area.key)
            else:
                books.note(gang, f"The {area.name} is of no use to this gang.")

    def open_cycle(self, books: Books, new_phase: bool) -> None:
        area = _area(books)
        if books.phase != SHOWDOWN and (area is None or area.count(AREA) < books.cycle):
            spent = [h for h in books.world.holdings.values() if h.text("within") or h == area]
            for place in sorted(spent, key=lambda place: place.key):
                books.remove(place, "picked clean")
            self.deal(books)
        super().open_cycle(books, new_phase)

    def change_turf(
        self, books: Books, facts: Facts, side: SideReport, amount: int, why: str
    ) -> None:
        self.shift_turf(books, side.gang, *turf.with_bonus(books, side.gang, amount, why))

    def shift_turf(self, books: Books, gang: str, amount: int, why: str) -> None:
        if amount < 0:
            turf.change_turf(books, gang, amount, why)
        finds = [books.roll(gang, "find", FIND, f"A find, {why}") for _ in range(amount)]
        books.adjust(gang, "credits", sum(find or 0 for find in finds), f"Turf cashed in ({why})")
