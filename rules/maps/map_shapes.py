"""The shapes of a map, as SVG paths. Each is seeded by its cell, so a plan never shifts."""

import cmath
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from rules.maps.layout import Cell, around, point

PITCH = 132
"""Between the centres of neighbouring cells, in the drawing's units."""
WANDER = 9
LEAST_RADIUS, RADIUS, LARGEST_RADIUS = 33, 43, 72
"""A territory's dome lies between the first two, and a home ground between the last two."""
OUTSKIRTS = 56
"""How far a district can reach past its dome. A home ground reaches farther."""
LONGEST_TUNNEL = 1.9 * PITCH
"""A longer link would pass under other places, so it is drawn as an overhead line."""


def _dice(purpose: str, *cells: Cell) -> Random:
    return Random(f"{purpose} {cells}")


def _xy(at: complex) -> str:
    return f"{round(at.real)} {round(at.imag)}"


def line(points: Iterable[complex]) -> str:
    return "M" + " ".join(map(_xy, points))


def outline(points: Iterable[complex]) -> str:
    return line(points) + "Z"


def _circle(at: complex, radius: float) -> str:
    r = round(radius)
    return f"M{_xy(at - r)}a{r} {r} 0 1 1 {2 * r} 0a{r} {r} 0 1 1 {-2 * r} 0Z"


@lru_cache(maxsize=2048)
def centre(cell: Cell) -> complex:
    return point(cell) * PITCH + cmath.rect(WANDER, _dice("centre", cell).uniform(0, math.tau))


def radius_at(cell: Cell) -> int:
    return _dice("radius", cell).randint(LEAST_RADIUS, RADIUS)


def home_ground_radius(size: int) -> int:
    """Grows quickly at first, and never reaches the next dome."""
    return round(RADIUS + 1 + (LARGEST_RADIUS - RADIUS - 1) * size / (size + 5))


def districts(radii: Mapping[Cell, int]) -> dict[Cell, list[complex]]:
    """The ground round each dome. Neighbours share a border, nearer the smaller of the two."""
    centres, found = {cell: centre(cell) for cell in radii}, {}
    for cell, radius in radii.items():
        dice, here = _dice("district", cell), centres[cell]
        turn, reach = (
            dice.uniform(0, math.tau),
            radius + OUTSKIRTS * (1 if radius <= RADIUS else 1.65),
        )
        corners = [
            here + cmath.rect(reach * dice.uniform(0.92, 1.12), turn + math.tau * n / 9)
            for n in range(9)
        ]
        for other in sorted(around([cell], 2) & radii.keys() - {cell}):
            span = centres[other] - here
            border = (abs(span) + radius - radii[other]) / 2
            corners = _cut(corners, here, span / abs(span), border)
        found[cell] = corners
    return found


def _cut(corners: list[complex], origin: complex, towards: complex, limit: float) -> list[complex]:
    """The part of a polygon that lies no farther than the limit in that direction."""
    past = [((corner - origin) / towards).real - limit for corner in corners]
    kept = []
    for n, corner in enumerate(corners):
        if (past[n - 1] > 0) != (past[n] > 0):
            kept.append(corner + (corners[n - 1] - corner) * past[n] / (past[n] - past[n - 1]))
        if past[n] <= 0:
            kept.append(corner)
    return kept


@dataclass(frozen=True)
class Dome:
    """Drawn about (0, 0)."""

    wall: str
    ribs: str
    annexes: str


def dome(cell: Cell, radius: int, is_round: bool = False) -> Dome:
    """A ribbed dome, a many-sided vault or a hall, with tanks and sheds against its wall."""
    dice = _dice("dome", cell)
    turn, sides = dice.uniform(0, math.tau), dice.choice((0, 0, 4, 4, 6, 7, 8))
    if is_round or not sides:
        corners = [cmath.rect(radius, turn + math.tau * n / 12) for n in range(12)]
        wall, inner = _circle(0j, radius), _circle(0j, radius * 0.68)
    else:
        corners = _hall(dice, radius) if sides == 4 else _vault(dice, radius, sides)
        corners = [corner * cmath.rect(1, turn) for corner in corners]
        wall, inner = outline(corners), outline(corner * 0.68 for corner in corners)
    annexes = []
    for _ in range(dice.randint(2, 4)):
        way, size = cmath.rect(1, dice.uniform(0, math.tau)), dice.uniform(7, 11)
        shed = [way * (radius + size * c) for c in (-1 - 1j, 0.9 - 1j, 0.9 + 1j, -1 + 1j)]
        annexes.append(outline(shed) if dice.random() < 0.5 else _circle(way * radius, size))
    ribs = inner + "".join(line([corner * 0.68, corner]) for corner in corners)
    return Dome(wall, ribs, "".join(annexes))


def _vault(dice: Random, radius: int, sides: int) -> list[complex]:
    return [
        cmath.rect(
            radius * dice.uniform(1, 1.14), math.tau * (n + dice.uniform(-0.15, 0.15)) / sides
        )
        for n in range(sides)
    ]


def _hall(dice: Random, radius: int) -> list[complex]:
    x, y, bevel = (radius * dice.uniform(*span) for span in ((0.95, 1.05), (0.8, 0.9), (0.2, 0.4)))
    half = [complex(x, bevel - y), complex(x, y - bevel), complex(x - bevel, y)]
    half.append(complex(bevel - x, y))
    return [*half, *(-corner for corner in half)]


def is_far(one: Cell, other: Cell) -> bool:
    return abs(point(one) - point(other)) * PITCH > LONGEST_TUNNEL


def tunnel(one: Cell, other: Cell) -> str:
    """A passage with a dog-leg in it."""
    one, other = sorted((one, other))
    start, span = centre(one), centre(other) - centre(one)
    aside = span / abs(span) * 1j * _dice("tunnel", one, other).choice((-9, -5, 0, 5, 9))
    bends = [start + span * 0.44 + aside, start + span * 0.56 - aside]
    return line([start + aside, *bends, start + span - aside])


def overhead(one: Cell, other: Cell, radii: Mapping[Cell, int]) -> str:
    """A curve from the wall of one dome to the wall of the other."""
    one, other = sorted((one, other))
    start, end = centre(one), centre(other)
    crest = (start + end) / 2 + (end - start) * 0.22j
    start += (crest - start) / abs(crest - start) * radii[one]
    end += (crest - end) / abs(crest - end) * radii[other]
    return f"M{_xy(start)}Q{_xy(crest)} {_xy(end)}{_circle(start, 3)}{_circle(end, 3)}"


@dataclass(frozen=True)
class Frame:
    x: int
    y: int
    width: int
    height: int


def frame(points: Sequence[complex], margin: int, least: int) -> Frame:
    xs, ys = [p.real for p in points], [p.imag for p in points]
    width, height = (round(max(least, max(v) - min(v) + 2 * margin)) for v in (xs, ys))
    x, y = (max(xs) + min(xs) - width) / 2, (max(ys) + min(ys) - height) / 2
    return Frame(round(x), round(y), width, height)


def sump_river(within: Frame) -> str:
    """It winds beneath the level, and runs well past the frame at both ends."""
    reach = within.width // PITCH + 8

    def bend(n: int) -> complex:
        return complex(n * 150, _dice("river", (n, 0)).uniform(-95, 95)) * cmath.rect(1, -0.5)

    curves = (
        f"Q{_xy(bend(n))} {_xy((bend(n) + bend(n + 1)) / 2)}" for n in range(1 - reach, reach)
    )
    return f"M{_xy(bend(-reach))}{''.join(curves)}"
