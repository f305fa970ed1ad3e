"""Where places lie on a lattice of hexagons, and which are linked. Nothing here is random."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

Cell = tuple[int, int]
"""Axial coordinates: the first runs east, the second south-east."""

STEPS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
ORIGIN = (0, 0)
CELL_AREA = math.sqrt(3) / 2
STRETCH = 1.35
"""A map grows this much wider than it is tall, as most screens are."""


def point(cell: Cell) -> complex:
    """A cell's centre, with neighbours one apart."""
    return complex(cell[0] + cell[1] / 2, cell[1] * math.sqrt(3) / 2)


def beside(cell: Cell) -> list[Cell]:
    return [(cell[0] + q, cell[1] + r) for q, r in STEPS]


def around(cells: Iterable[Cell], reach: int = 1) -> set[Cell]:
    """These cells, and all within that many steps of them."""
    found = set(cells)
    for _ in range(reach):
        found |= {near for cell in found for near in beside(cell)}
    return found


def _gap(cell: Cell, to: complex) -> float:
    """Rounded, so that a tie is a tie on every machine."""
    return round(abs(point(cell) - to), 6)


def _middle(cells: Collection[Cell]) -> complex:
    return sum(map(point, cells)) / len(cells) if cells else 0j


@dataclass(frozen=True)
class Site:
    """What charting needs to know of a place."""

    key: str
    holder: str = ""
    """A gang or a team. Empty for a neutral place."""
    zone: str = ""
    is_home: bool = False
    is_home_ground: bool = False
    in_play: bool = True

    @property
    def faces_inwards(self) -> bool:
        """Homes and teams' ground lie round the neutral places, so that all can reach them."""
        return self.is_home or self.holder == self.zone != ""


@dataclass
class Layout:
    cells: dict[str, Cell] = field(default_factory=dict)
    links: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def link(self, one: str, other: str) -> None:
        self.links[one].add(other)
        self.links[other].add(one)

    def unlink(self, one: str, other: str) -> None:
        self.links[one].discard(other)
        self.links[other].discard(one)

    def at(self, cell: Cell) -> str | None:
        return next((key for key, taken in self.cells.items() if taken == cell), None)

    def room(self, reach: int = 1) -> list[Cell]:
        """The free cells within that many steps of a place, in reading order."""
        free = around(self.cells.values(), reach) - set(self.cells.values())
        return sorted(free, key=lambda cell: cell[::-1])

    def nearest(self, key: str, among: Iterable[str]) -> list[str]:
        here = point(self.cells[key])
        return sorted(set(among) - {key}, key=lambda other: (_gap(self.cells[other], here), other))

    def link_neighbours(self, key: str) -> None:
        near = set(beside(self.cells[key]))
        for other, cell in self.cells.items():
            if cell in near:
                self.link(key, other)

    def islands(self, among: Collection[str]) -> list[set[str]]:
        """The groups that links join without leaving these places, the largest first."""
        left, found = set(among), []
        while left:
            island, edge = set(), {min(left)}
            while edge:
                island |= edge
                left -= edge
                edge = {other for key in edge for other in self.links[key]} & left
            found.append(island)
        return sorted(found, key=len, reverse=True)

    def move(self, key: str, cell: Cell) -> str | None:
        """Links follow their places. Return the place that had the cell, and takes the old one."""
        if other := self.at(cell):
            self.cells[other] = self.cells[key]
        self.cells[key] = cell
        return other

    def move_and_relink(self, key: str, cell: Cell, in_play: Collection[str]) -> None:
        """Whatever moves is linked to its new neighbours instead, and nothing is cut off."""
        apart = len(self.islands(in_play))
        moved = [each for each in (key, self.move(key, cell)) if each]
        for each in moved:
            for other in list(self.links[each]):
                self.unlink(each, other)
        for each in moved:
            self.link_neighbours(each)
        while len(islands := self.islands(in_play)) > apart:
            rest = set(in_play) - islands[-1]
            pairs = [(one, self.nearest(one, rest)[0]) for one in sorted(islands[-1])]
            self.link(*min(pairs, key=lambda p: _gap(self.cells[p[0]], point(self.cells[p[1]]))))


def extend(layout: Layout, sites: Sequence[Site]) -> None:
    """Give a cell and links to each site that has none. Those already charted stay as they are.

    Neutral places come first, and so take the middle. Then come the holders, Zone by Zone.
    """
    arrivals: dict[tuple[bool, bool, str, str], list[Site]] = defaultdict(list)
    for site in sorted(
        sites, key=lambda s: (not s.is_home_ground, not s.is_home, len(s.key), s.key)
    ):
        if site.key not in layout.cells:
            arrivals[not site.in_play, bool(site.holder), site.zone, site.holder].append(site)
    groups = [arrivals[key] for key in sorted(arrivals, key=lambda k: (*k[:3], len(k[3]), k[3]))]
    builder = _LayoutBuilder(layout, sites)
    builder.plan_homes([group[0] for group in groups if group[0].faces_inwards])
    for group in groups:
        for done, site in enumerate(group):
            builder.settle(site, len(group) - done)


class _LayoutBuilder:
    def __init__(self, layout: Layout, sites: Sequence[Site]) -> None:
        self.layout, self.sites = layout, sites
        self.charted = [site for site in sites if site.key in layout.cells]
        self.taken = set(layout.cells.values())
        self.rim = around(self.taken) - self.taken or {ORIGIN}
        self.centre = _middle(self.taken)
        self.homes: dict[str, complex] = {}

    def plan_homes(self, homes: Sequence[Site]) -> None:
        """Share the edge of the neutral ground between them. A latecomer takes the widest gap."""
        if not (neutral := sum(not site.holder for site in self.sites)):
            return
        inside = max(neutral, len(self.charted))
        radius = math.sqrt(inside * CELL_AREA / math.pi / STRETCH) + 0.5
        offsets = [point(self.layout.cells[s.key]) - self.centre for s in self.charted if s.is_home]
        bearings = [math.atan2(at.imag * STRETCH, at.real) % math.tau for at in offsets]
        for number, home in enumerate(homes):
            bearing = math.tau * number / len(homes)
            if offsets:
                gaps = pairwise([*sorted(bearings), min(bearings) + math.tau])
                bearing = sum(max(gaps, key=lambda gap: round(gap[1] - gap[0], 6))) / 2 % math.tau
                bearings.append(bearing)
            way = complex(math.cos(bearing) * STRETCH, math.sin(bearing))
            self.homes[home.key] = self.centre + radius * way

    def settle(self, site: Site, to_come: int) -> None:
        layout = self.layout
        live = [other for other in self.charted if other.in_play]
        own = [other.key for other in live if other.holder == site.holder]
        if own and site.holder and not site.is_home_ground:
            cell = self._next_to([layout.cells[key] for key in own], to_come)
        else:
            cell = self._fresh_ground(site, to_come)
        layout.cells[site.key] = cell
        self.charted.append(site)
        self.taken.add(cell)
        self.rim = (self.rim | set(beside(cell))) - self.taken
        layout.link_neighbours(site.key)
        if site.is_home_ground:
            near = around([cell], 2)
            home_grounds = (s.key for s in live if s.is_home_ground and layout.cells[s.key] in near)
            for other in layout.nearest(site.key, home_grounds)[:2]:
                layout.link(site.key, other)
        zone = [other.key for other in live if site.zone and other.zone == site.zone]
        for kin in (own if site.holder else [], zone, [other.key for other in live]):
            if kin and layout.links[site.key].isdisjoint(kin):
                layout.link(site.key, layout.nearest(site.key, kin)[0])

    def _fresh_ground(self, site: Site, to_come: int) -> Cell:
        free = self.rim
        if site.is_home_ground:
            # One cell in three, which leaves each gang ground for the territories it will find.
            free = {(q, r) for q, r in around(free) - self.taken if (q - r) % 3 == 0}
        zone = [self.layout.cells[s.key] for s in self.charted if site.zone and s.zone == site.zone]
        if zone and site.key not in self.homes:
            near = around(zone, 2 if site.is_home_ground else 1)
            free = {cell for cell in free & near if self._has_room(cell, to_come)} or free
        aim = self.homes.get(site.key, _middle(zone) if zone else None)
        pull = {cell: 0 if aim is None else 2 * _gap(cell, aim) for cell in free}
        ranked = sorted(free, key=lambda cell: (pull[cell] + self._remoteness(cell), cell))
        return next(cell for cell in ranked if self._has_room(cell, to_come))

    def _next_to(self, own: Sequence[Cell], to_come: int) -> Cell:
        """Beside the holder's places if possible, and crowding other gangs' home ground least."""
        home_grounds = {self.layout.cells[site.key] for site in self.charted if site.is_home_ground}
        touching, aim = around(own) & self.rim, _middle(own)

        def cost(cell: Cell) -> tuple[float, Cell]:
            crowds = len(home_grounds.intersection(beside(cell)).difference(own))
            return 2 * _gap(cell, aim) + self._remoteness(cell) + crowds, cell

        ranked = sorted(touching or self.rim, key=cost)
        return next((cell for cell in ranked if self._has_room(cell, to_come)), ranked[0])

    def _remoteness(self, cell: Cell) -> float:
        offset = point(cell) - self.centre
        return round(math.hypot(offset.real, offset.imag * STRETCH), 6)

    def _has_room(self, cell: Cell, wanted: int) -> bool:
        found = edge = {cell}
        while edge and len(found) < wanted:
            edge = around(edge) - found - self.taken
            found = found | edge
        return len(found) >= wanted
