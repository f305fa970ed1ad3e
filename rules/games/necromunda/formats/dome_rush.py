"""A Turf War in a newly opened dome, where every find is cashed in and left behind."""

from dataclasses import replace

from rules.engine.facts import Facts
from rules.engine.reports import SideReport
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, HoldingState
from rules.formats.map import Map
from rules.games.necromunda.formats.base import TerritoryStakes
from rules.games.necromunda.formats.war import ARBITRATED, SHOWDOWN, War
from rules.games.necromunda.territory import turf

FIND = "D6x50"
AREA = "area"
"""Marks the territory that everyone is exploring, with the Cycle that opened it."""


def _area(resolution: Resolution) -> HoldingState | None:
    return next((place for place in resolution.world.places if place.count(AREA)), None)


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

    def deal(self, resolution: Resolution) -> None:
        """Each gang holds a share within the area, so that it pays as any territory does."""
        if _area(resolution) is None:
            turf.discover(
                resolution, None, "the area being explored", area=max(1, resolution.cycle)
            )
        if (area := _area(resolution)) is None:
            return
        for gang in turf.newcomers(resolution, area.key):
            if turf.may_hold(resolution, gang, area.slug):
                resolution.add(
                    gang, TERRITORY, area.slug, area.name, "open to all", within=area.key
                )
            else:
                resolution.note(gang, f"The {area.name} is of no use to this gang.")

    def open_cycle(self, resolution: Resolution, new_phase: bool) -> None:
        area = _area(resolution)
        if resolution.phase != SHOWDOWN and (area is None or area.count(AREA) < resolution.cycle):
            spent = [h for h in resolution.world.holdings.values() if h.text("within") or h == area]
            for place in sorted(spent, key=lambda place: place.key):
                resolution.remove(place, "picked clean")
            self.deal(resolution)
        super().open_cycle(resolution, new_phase)

    def change_turf(
        self, resolution: Resolution, facts: Facts, side: SideReport, amount: int, why: str
    ) -> None:
        self.shift_turf(resolution, side.gang, *turf.with_bonus(resolution, side.gang, amount, why))

    def shift_turf(self, resolution: Resolution, gang: str, amount: int, why: str) -> None:
        if amount < 0:
            turf.change_turf(resolution, gang, amount, why)
        finds = [resolution.roll(gang, "find", FIND, f"A find, {why}") for _ in range(amount)]
        resolution.adjust(
            gang, "credits", sum(find or 0 for find in finds), f"Turf cashed in ({why})"
        )
