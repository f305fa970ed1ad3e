"""Seating whoever came to a club night."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from rules.pairing.pairings import Cost, Misfit, Pair, cheapest

Table = tuple[str, ...]


def seat(
    waiting: Sequence[str],
    misfit: Misfit,
    times_odd: Mapping[str, int],
    three_ways: bool,
    joinable: Sequence[Table] = (),
) -> list[Table]:
    """Pair those who wait, with the least `misfit`. Among equals, their order decides.

    An odd one is whoever has been odd least often. With `three_ways` they join the pair that suits
    them best: a new one if there is any, and else a `joinable` one. Otherwise they get no table.
    """
    costs: dict[Pair, Cost] = {(a, b): (0, *misfit(a, b)) for a, b in combinations(waiting, 2)}
    if len(waiting) % 2:
        costs |= {(gang, None): (times_odd.get(gang, 0),) for gang in waiting}
    chosen = cheapest(costs)
    tables: list[Table] = [(one, other) for one, other in chosen if other]
    odd = next((one for one, other in chosen if other is None), None)
    if odd is None or not three_ways or not (hosts := tables or joinable):
        return tables
    host = min(
        hosts, key=lambda pair: [*map(sum, zip(*(misfit(odd, g) for g in pair), strict=True))]
    )
    return [*(table for table in tables if table != host), (*host, odd)]
