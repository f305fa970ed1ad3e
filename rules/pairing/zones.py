"""Dividing gangs between Zones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from random import Random
from typing import TypeVar

Zone = TypeVar("Zone")


def draw(
    houses: Mapping[str, str],
    zones: Sequence[Zone],
    random: Random,
    settled: Sequence[tuple[Zone, str]] = (),
) -> dict[str, Zone]:
    """Deal the gangs out House by House: sizes, and each House's share, differ by one at most.

    Around gangs that are `settled` already, sizes come first.
    """
    by_house = defaultdict(list)
    for gang in random.sample(sorted(houses), len(houses)):
        by_house[houses[gang]].append(gang)
    dealt = [gang for gangs in by_house.values() for gang in gangs]
    zones = random.sample(zones, len(zones))
    if not settled:
        return dict(zip(dealt, cycle(zones)))
    drawn: dict[str, Zone] = {}
    for gang in dealt:
        residents = [*settled, *((zone, houses[other]) for other, zone in drawn.items())]
        drawn[gang] = place(houses[gang], zones, residents)
    return drawn


def place(house: str, zones: Sequence[Zone], settled: Iterable[tuple[Zone, str]]) -> Zone:
    """Where a newcomer goes: the smallest Zone, then the one with least of their House."""
    residents = Counter(settled)
    sizes = Counter(zone for zone, _ in residents.elements())
    return min(zones, key=lambda zone: (sizes[zone], residents[zone, house]))
