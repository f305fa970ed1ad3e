"""Territories that join named places, and the routes that they make."""

from collections.abc import Collection, Sequence

Road = tuple[str, ...]
MOST_STEPS = 50_000
"""The longest chain takes exponential time, so the search of a dense network stops here."""


def connects(roads: Collection[Road], places: Sequence[str]) -> bool:
    reached = {places[0]}
    while more := {end for road in roads if reached & set(road) for end in road} - reached:
        reached |= more
    return reached >= set(places)


def longest_chain(roads: Sequence[Road]) -> int:
    """The most roads that can be travelled end to end, none of them twice."""
    leaving: dict[str, list[tuple[int, str]]] = {}
    for number, (one, other) in enumerate(roads):
        leaving.setdefault(one, []).append((1 << number, other))
        leaving.setdefault(other, []).append((1 << number, one))
    waiting = [(place, 0) for place in leaving]
    seen = set(waiting)
    while waiting and len(seen) < MOST_STEPS:
        place, used = waiting.pop()
        onward = {(end, used | road) for road, end in leaving[place] if not used & road} - seen
        seen |= onward
        waiting += sorted(onward)
    return max((used.bit_count() for _, used in seen), default=0)
