"""The geometry of a line chart. A template draws it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from campaigns.queries.trends import Series
from gangs.models import COLOURS, Gang

LEFT, RIGHT, TOP, BOTTOM = 44, 296, 14, 204
TAG = 22
"""The side of the emblem that ends each line."""
MOST_LABELS = 8


@dataclass(frozen=True)
class Line:
    gang: Gang
    colour: str
    values: Series
    points: list[tuple[int, int]]
    tag_at: int

    @property
    def path(self) -> str:
        return " ".join(f"{x},{y}" for x, y in self.points)


@dataclass(frozen=True)
class Chart:
    name: str
    lines: list[Line]
    levels: list[tuple[int, int]]
    """Each gridline's value and height."""
    cycles: list[tuple[int, int]]
    """The labelled Cycles, and where each lies."""


def _levels(values: list[int]) -> range:
    """Three to six round numbers that take in every value."""
    low, high = min(values), max(values)
    rough = max(1, (high - low) / 4)
    power = 10 ** int(math.log10(rough))
    step = next(n * power for n in (1, 2, 5, 10) if n * power >= rough)
    first = low // step * step
    return range(first, max(first + 2 * step, math.ceil(high / step) * step) + 1, step)


def _spread(heights: list[int]) -> list[int]:
    """Move ascending heights apart, just enough that the emblems do not overlap."""
    placed: list[int] = []
    for height in heights:
        placed.append(max(height, placed[-1] + TAG if placed else TOP))
    return [min(y, BOTTOM - TAG * after) for after, y in enumerate(reversed(placed))][::-1]


def chart(name: str, series: Mapping[Gang, Series]) -> Chart:
    levels = _levels([value for values in series.values() for value in values if value is not None])
    last = max(map(len, series.values())) - 1

    def x(cycle: int) -> int:
        return LEFT + (RIGHT - LEFT) * cycle // max(1, last)

    def y(value: int) -> int:
        return BOTTOM - (BOTTOM - TOP) * (value - levels[0]) // (levels[-1] - levels[0])

    order = sorted(series, key=lambda gang: -(series[gang][-1] or 0))
    lines = [
        Line(
            gang,
            COLOURS[gang.colour],
            series[gang],
            [(x(n), y(value)) for n, value in enumerate(series[gang]) if value is not None],
            height,
        )
        for gang, height in zip(order, _spread([y(series[g][-1] or 0) for g in order]), strict=True)
    ]
    cycles = [(n, x(n)) for n in range(0, last + 1, math.ceil((last + 1) / MOST_LABELS))]
    return Chart(name, lines, [(level, y(level)) for level in levels], cycles)
