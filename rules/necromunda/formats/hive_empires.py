"""Great gangs wear down each other's Zones, along the links of the map."""

from dataclasses import replace
from itertools import count
from typing import Literal

from rules.books import Books
from rules.contest import Honour, Links, Terms
from rules.formats.map import Map
from rules.necromunda import turf
from rules.necromunda.formats.base import HOUSE_RULES, TerritoryStakes
from rules.necromunda.formats.war import ARBITRATED, SHOWDOWN, War, WarStandings, honour
from rules.places import place_name
from rules.state import TERRITORY, GangState, HoldingState

ZONE = "zone"
ZONES_EACH, TERRITORIES_EACH, ZONE_TURF = 3, 3, 10
DAMAGE = "D3+1"


def _zones_of(books: Books, gang: str) -> set[str]:
    return {place.key for place in books.world.held(gang, TERRITORY) if place.slug == ZONE}


def _annex(books: Books, zone: HoldingState, gang: str) -> None:
    """What the new holder cannot use lies idle, and neutral, until the Zone falls again."""
    inside = [h for h in books.world.holdings.values() if h.text("within") == zone.key]
    books.move(zone, gang, "conquered")
    books.count(zone.key, "turf", ZONE_TURF - zone.count("turf"))
    books.adjust(gang, "turf", ZONE_TURF, f"conquered {zone.name}")
    for place in sorted(inside, key=lambda place: place.key):
        holder = gang if turf.may_hold(books, gang, place.slug) else None
        if holder != place.gang:
            books.move(place, holder, f"went with {zone.name}")


class EmpireStandings(WarStandings):
    def honours(self, books: Books) -> list[Honour]:
        def size(gang: GangState) -> tuple[int, int]:
            return len(_zones_of(books, gang.key)), gang["turf"]

        def detail(gang: GangState) -> str:
            zones, extent = size(gang)
            return f"{zones} Zone{'s' * (zones != 1)}, and Turf {extent}"

        if not (gangs := books.world.contenders):
            return []
        largest = honour("Largest Empire", gangs, size, detail, "Level on Zones and Turf")
        return [*super().honours(books), largest]


class ZoneStakes(TerritoryStakes):
    def is_stakeable(self, place: HoldingState) -> bool:
        return place.slug == ZONE

    def is_expected(self, books: Books, scenario: str) -> bool:
        return books.phase != SHOWDOWN

    def objection(self, books: Books, terms: Terms, links: Links | None) -> str:
        if (objection := super().objection(books, terms, links)) or links is None:
            return objection
        zone = books.world.holdings[terms.stake or ""]
        attackers = [gang for gang in terms.gangs if gang != zone.gang]
        if terms.challenger in attackers:
            attackers = [terms.challenger]
        empires = [_zones_of(books, gang) for gang in attackers]
        if any(not own or own.intersection(links.get(zone.key, ())) for own in empires):
            return ""
        names = " or ".join(books[gang].name for gang in attackers)
        return f"{zone.name} is not linked to a Zone of {names}."


class HiveEmpires(War):
    slug = "hive-empires"
    name = "Hive Empires"
    layers = ("turf-war", "no-new-territories", "hive-empires")
    options = ("scenario_choice", "recovery", *HOUSE_RULES)
    labels = replace(
        War.labels,
        family=ARBITRATED,
        summary=(
            "Gangs of 3,000 credits hold three Zones each, and conquer their neighbours' Zones."
        ),
        victory="The top two meet in a Showdown for Overlord. The largest empire is honoured too.",
        territories="Zones",
    )
    standings = EmpireStandings(
        War.standings.ranked_by, columns=("reputation", "territories", "turf", "rating")
    )
    stakes = ZoneStakes()
    map = Map(links_decide=True, size="turf")

    def deal(self, books: Books) -> None:
        taken = {place.name for place in books.world.places}
        names = (name for name in map(place_name, count()) if name not in taken)
        for gang in turf.newcomers(books):
            for _ in range(ZONES_EACH):
                name = next(names)
                zone = books.add(gang, TERRITORY, ZONE, name, "held at the start", turf=ZONE_TURF)
                for _ in range(TERRITORIES_EACH):
                    turf.discover(books, gang, f"in {name}", within=zone)

    def seize(self, books: Books, place: HoldingState, gang: str, why: str) -> None:
        """A successful attack. A neutral Zone has nobody to wear down, and falls at once."""
        if place.gang:
            damage = books.roll(gang, "zone-attack", DAMAGE, f"Turf lost by {place.name}")
            if damage is None:
                return
            lost = min(damage, place.count("turf"))
            left = place.count("turf") - lost
            books.count(place.key, "turf", -lost, f"attacked by {books[gang].name}, {left} left")
            books.adjust(place.gang, "turf", -lost, f"lost in {place.name}")
            if left:
                return
        _annex(books, books.world.holdings[place.key], gang)

    def walk_over(
        self, books: Books, terms: Terms, how: Literal["declined", "forfeited", "bye"]
    ) -> None:
        super().walk_over(books, terms, how)
        if how != "forfeited" or self.stakes.objection(books, terms, None):
            return
        zone, winner = books.world.holdings[terms.stake or ""], terms.gangs[0]
        if zone.gang != winner:
            self.seize(books, zone, winner, "forfeited")
            self.reconcile(books)
