"""Great gangs wear down each other's Zones, along the links of the map."""

from dataclasses import replace
from itertools import count

from rules.engine.contest import Honour, Links, Terms, WalkOver
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, GangState, HoldingState
from rules.formats.map import Map
from rules.games.necromunda.formats.base import HOUSE_RULES, TerritoryStakes
from rules.games.necromunda.formats.war import ARBITRATED, SHOWDOWN, War, WarStandings, honour
from rules.games.necromunda.territory import turf
from rules.maps.place_names import place_name

ZONE = "zone"
ZONES_EACH, TERRITORIES_EACH, ZONE_TURF = 3, 3, 10
DAMAGE = "D3+1"


def _zones_of(resolution: Resolution, gang: str) -> set[str]:
    return {place.key for place in resolution.world.held(gang, TERRITORY) if place.slug == ZONE}


def _annex(resolution: Resolution, zone: HoldingState, gang: str) -> None:
    """What the new holder cannot use lies idle, and neutral, until the Zone falls again."""
    inside = [h for h in resolution.world.holdings.values() if h.text("within") == zone.key]
    resolution.move(zone, gang, "conquered")
    resolution.count(zone.key, "turf", ZONE_TURF - zone.count("turf"))
    resolution.adjust(gang, "turf", ZONE_TURF, f"conquered {zone.name}")
    for place in sorted(inside, key=lambda place: place.key):
        holder = gang if turf.may_hold(resolution, gang, place.slug) else None
        if holder != place.gang:
            resolution.move(place, holder, f"went with {zone.name}")


class EmpireStandings(WarStandings):
    def honours(self, resolution: Resolution) -> list[Honour]:
        def size(gang: GangState) -> tuple[int, int]:
            return len(_zones_of(resolution, gang.key)), gang["turf"]

        def detail(gang: GangState) -> str:
            zones, extent = size(gang)
            return f"{zones} Zone{'' if zones == 1 else 's'}, and Turf {extent}"

        if not (gangs := resolution.world.contenders):
            return []
        largest = honour("Largest Empire", gangs, size, detail, "Level on Zones and Turf")
        return [*super().honours(resolution), largest]


class ZoneStakes(TerritoryStakes):
    def is_stakeable(self, place: HoldingState) -> bool:
        return place.slug == ZONE

    def is_expected(self, resolution: Resolution, scenario: str) -> bool:
        return resolution.phase != SHOWDOWN

    def objection(self, resolution: Resolution, terms: Terms, links: Links | None) -> str:
        if (objection := super().objection(resolution, terms, links)) or links is None:
            return objection
        zone = resolution.world.holdings[terms.stake or ""]
        attackers = [gang for gang in terms.gangs if gang != zone.gang]
        if terms.challenger in attackers:
            attackers = [terms.challenger]
        empires = [_zones_of(resolution, gang) for gang in attackers]
        if any(not own or own.intersection(links.get(zone.key, ())) for own in empires):
            return ""
        names = " or ".join(resolution[gang].name for gang in attackers)
        return f"{zone.name} is not linked to a Zone of {names}."


class HiveEmpires(War):
    slug = "hive-empires"
    joins_midway = False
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

    def deal(self, resolution: Resolution) -> None:
        taken = {place.name for place in resolution.world.places}
        names = (name for name in map(place_name, count()) if name not in taken)
        for gang in turf.newcomers(resolution):
            for _ in range(ZONES_EACH):
                name = next(names)
                zone = resolution.add(
                    gang, TERRITORY, ZONE, name, "held at the start", turf=ZONE_TURF
                )
                for _ in range(TERRITORIES_EACH):
                    turf.discover(resolution, gang, f"in {name}", within=zone)

    def seize(self, resolution: Resolution, place: HoldingState, gang: str, why: str) -> None:
        """A successful attack. A neutral Zone has nobody to wear down, and falls at once."""
        if place.gang:
            damage = resolution.roll(gang, "zone-attack", DAMAGE, f"Turf lost by {place.name}")
            if damage is None:
                return
            lost = min(damage, place.count("turf"))
            left = place.count("turf") - lost
            resolution.count(
                place.key, "turf", -lost, f"attacked by {resolution[gang].name}, {left} left"
            )
            resolution.adjust(place.gang, "turf", -lost, f"lost in {place.name}")
            if left:
                return
        _annex(resolution, resolution.world.holdings[place.key], gang)

    def walk_over(self, resolution: Resolution, terms: Terms, how: WalkOver) -> None:
        super().walk_over(resolution, terms, how)
        if how != "forfeited" or self.stakes.objection(resolution, terms, None):
            return
        zone, winner = resolution.world.holdings[terms.stake or ""], terms.gangs[0]
        if zone.gang != winner:
            self.seize(resolution, zone, winner, "forfeited")
            self.reconcile(resolution)
