"""Who meets whom in a round, in any game."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import combinations
from random import Random

from rules.engine.contest import Match

Cost = tuple[int, ...]
"""Objections to a pair, the gravest first. None is negative."""
Misfit = Callable[[str, str], Cost]
Pair = tuple[str, str | None]


def cheapest(costs: Mapping[Pair, Cost]) -> list[Pair]:
    """As many of these pairs as can be had together, at the least cost.

    No amount of one objection outweighs a single point of a graver one. Costs that differ in
    length are padded with zeros. Among equals, the order of `costs` decides.
    """
    import networkx  # Slow to load, and only a draw needs it.

    tables = len({entrant for pair in costs for entrant in pair}) // 2
    weights = dict.fromkeys(costs, 0)
    for tier in range(max(map(len, costs.values()), default=0)):
        column = {pair: cost[tier] if tier < len(cost) else 0 for pair, cost in costs.items()}
        worst = max(column.values())
        for pair, amount in column.items():
            weights[pair] = weights[pair] * (worst * tables + 1) + worst - amount
    # Numbered, since sets of strings are ordered differently in each process.
    entrants = list(dict.fromkeys(entrant for pair in costs for entrant in pair))
    number = {entrant: n for n, entrant in enumerate(entrants)}
    graph = networkx.Graph()
    graph.add_weighted_edges_from((number[a], number[b], w + 1) for (a, b), w in weights.items())
    chosen = set(map(frozenset, networkx.max_weight_matching(graph, maxcardinality=True)))
    return [(a, b) for a, b in costs if frozenset((number[a], number[b])) in chosen]


def swiss(
    standings: Mapping[str, tuple[int, ...]],
    past: Iterable[Match],
    random: Random,
    misfit: Misfit,
    met: Collection[tuple[str, str]] = (),
    teams: Mapping[str, str] | None = None,
) -> list[Match]:
    """Pair everybody, the top table first and the bye last. A higher standing is better.

    It avoids, the gravest first: team-mates meeting, a second bye, a rematch, a bye for anyone
    but the lowest, and then the `misfit`. `met` adds pairs who have met outside the draw.
    """
    history = Counter(frozenset((match.one, match.other)) for match in past)
    history |= Counter({frozenset(pair) for pair in met})
    level = {standing: n for n, standing in enumerate(sorted(set(standings.values())))}
    entrants, team = sorted(standings), teams or {}
    random.shuffle(entrants)
    costs: dict[Pair, Cost] = {}
    for one, other in combinations(entrants, 2):
        are_mates = bool(team.get(one)) and team[one] == team.get(other)
        meetings = history[frozenset((one, other))]
        costs[one, other] = (are_mates, 0, meetings, 0, *misfit(one, other))
    for one in entrants if len(entrants) % 2 else ():
        costs[one, None] = (0, history[frozenset((one, None))], 0, level[standings[one]])

    def higher_first(one: str, other: str | None) -> Match:
        is_lower = other is not None and standings[one] < standings[other]
        return Match(other, one) if other and is_lower else Match(one, other)

    def table_rank(match: Match) -> tuple[object, ...]:
        return match.other is not None, standings[match.one], standings[match.other or match.one]

    return sorted((higher_first(*pair) for pair in cheapest(costs)), key=table_rank, reverse=True)


def one_each(wishes: Sequence[Sequence[str]]) -> list[str | None]:
    """Grant as many lists as possible one wish each, and no wish twice.

    Where some must go without, they are the last. Earlier wishes are tried first.
    """
    granted: dict[str, int] = {}

    def grant(asker: int, tried: set[str]) -> bool:
        for wish in sorted(wishes[asker], key=granted.__contains__):
            if wish not in tried:
                tried.add(wish)
                if wish not in granted or grant(granted[wish], tried):
                    granted[wish] = asker
                    return True
        return False

    for asker in range(len(wishes)):
        grant(asker, set())
    by_asker = {asker: wish for wish, asker in granted.items()}
    return [by_asker.get(asker) for asker in range(len(wishes))]
