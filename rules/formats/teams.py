"""Gangs that stand or fall together."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from rules.engine.state import GangState

Score = tuple[int | Fraction, ...]


@dataclass(frozen=True)
class Team:
    key: str
    gangs: Sequence[GangState]
    score: Score
    rank: int
    """From 1. Teams that are level share it."""

    @property
    def members(self) -> tuple[str, ...]:
        return tuple(gang.key for gang in self.gangs)


def ranked(
    gangs: Iterable[GangState],
    team_of: Callable[[GangState], str],
    score: Callable[[Sequence[GangState]], Score],
) -> list[Team]:
    """The best first."""
    members = defaultdict(list)
    for gang in gangs:
        members[team_of(gang)].append(gang)
    scores = {key: score(team) for key, team in members.items()}
    teams = (
        Team(key, members[key], own, 1 + sum(other > own for other in scores.values()))
        for key, own in scores.items()
    )
    return sorted(teams, key=lambda team: team.rank)
