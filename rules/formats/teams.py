"""Gangs that stand or fall together.

A team that an arbitrator makes is a tally on each of its gangs, under the team's name. So it
travels with the ledger, and whoever has a gang's state knows its team.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from rules.engine.effects import Adjust
from rules.engine.resolution import Resolution
from rules.engine.state import GangState, tally

Score = tuple[int | Fraction, ...]
TEAM = tally("team", "")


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
    """The best first. A gang with no team is left out."""
    members = defaultdict(list)
    for gang in gangs:
        if team := team_of(gang):
            members[team].append(gang)
    scores = {key: score(team) for key, team in members.items()}
    teams = (
        Team(key, members[key], own, 1 + sum(other > own for other in scores.values()))
        for key, own in scores.items()
    )
    return sorted(teams, key=lambda team: team.rank)


def averages(gangs: Sequence[GangState], counters: Iterable[str]) -> Score:
    """So that a team gains nothing by its numbers."""
    return tuple(Fraction(sum(gang[each] for gang in gangs), len(gangs)) for each in counters)


def joined(gang: GangState) -> str:
    """The name of the team that an arbitrator has put it in, if any."""
    own = (name for name, n in gang.counters.items() if n > 0 and name.startswith(TEAM))
    return next(own, "").removeprefix(TEAM)


def move(resolution: Resolution, gang: str, team: str) -> None:
    """An empty name is no team. Its tally runs from 0 to -1, where the others run from 1 to 0.

    Those floors stop an undo out of order from leaving the gang in two teams.
    """
    if (old := joined(resolution[gang])) == team:
        return
    for name, amount in ((old, -1), (team, 1)):
        resolution.write(Adjust(gang, TEAM + name, amount, "", 0 if name else -1))
    left, joins = old and f"Leaves the team {old}.", team and f"Joins the team {team}."
    resolution.note(gang, f"{left} {joins}".strip())
