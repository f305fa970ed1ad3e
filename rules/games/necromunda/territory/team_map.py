"""Ground that teams hold, and which of it can be fought over.

A team's place is neutral, and names its `team`. A gang with no team holds its places itself.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import count

from rules.engine.contest import Links
from rules.engine.effects import Add, Remove
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, GangState, HoldingState, tally
from rules.maps.place_names import place_name

NOBODY = ""
LEAST_SHARE = 3
HELD_PER_UNCLAIMED = 3


def team_of(gang: GangState) -> str:
    return gang.zone or tally("alone", gang.key)


def holder(resolution: Resolution, place: HoldingState) -> str:
    return team_of(resolution[place.gang]) if place.gang else place.text("team")


def give(resolution: Resolution, place: HoldingState, gang: GangState, reason: str) -> None:
    fields = {name: value for name, value in place.fields.items() if name != "team"}
    fields |= {"team": gang.zone} if gang.zone else {}
    taken = replace(place, gang=None if gang.zone else gang.key, fields=fields)
    resolution.write(Remove(place, reason if place.gang else ""), Add(taken, reason))


def deal(resolution: Resolution) -> None:
    """Equal shares, of a place for each gang of an average team, and some no-man's-land.

    Shares are counted as they were dealt, so a latecomer makes good nobody's losses.
    """
    gangs, places = resolution.world.contenders, resolution.world.places
    if not (teams := {team_of(gang): gang for gang in gangs}):
        return
    share = max(LEAST_SHARE, -(-len(gangs) // len(teams)))
    dealt, used = Counter(p.text("dealt_to") for p in places), {p.name for p in places}
    names = (name for name in map(place_name, count()) if name not in used)
    for team, gang in teams.items():
        owner, fields = None if gang.zone else gang.key, {"team": gang.zone, "dealt_to": team}
        for _ in range(share - dealt[team]):
            resolution.add(owner, TERRITORY, "ground", next(names), "a team's share", **fields)
    for _ in range(share * len(teams) // HELD_PER_UNCLAIMED - dealt[NOBODY]):
        resolution.add(None, TERRITORY, "ground", next(names), "no-man's-land")


class TeamMap:
    """Who holds what just now. Without links, every place is within reach."""

    def __init__(self, resolution: Resolution, links: Links | None = None) -> None:
        self.links, self.names = links, {place.key: place.name for place in resolution.world.places}
        self.holders = {place.key: holder(resolution, place) for place in resolution.world.places}
        self.held: dict[str, list[str]] = defaultdict(list)
        for place, team in self.holders.items():
            self.held[team].append(place)

    def _touches(self, place: str, team: str) -> bool:
        return any(self.holders.get(near) == team for near in (self.links or {}).get(place, ()))

    def _reaches(self, team: str, place: str) -> bool:
        return self.links is None or not self.held[team] or self._touches(place, team)

    def share_a_border(self, one: str, other: str) -> bool:
        return any(self._touches(place, other) for place in self.held[one])

    def objection(self, place: str, sides: Collection[str]) -> str:
        owner = self.holders.get(place)
        if owner not in (NOBODY, *sides):
            return "The stake must be no-man's-land, or a place held by a team in this battle."
        if len(sides) < 2:
            return "Gangs of one team cannot fight over a place."
        if not any(self._reaches(team, place) for team in sides if team != owner):
            return f"{self.names[place]} borders no ground from which it could be attacked."
        return ""

    def stakes(self, one: str, other: str) -> list[str]:
        near = (*self.held[NOBODY], *self.held[one], *self.held[other])
        return [place for place in near if not self.objection(place, {one, other})]
