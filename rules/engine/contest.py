"""What formats tell the apps about who fights whom, over what, and who has won."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rules.engine.resolution import Resolution
from rules.engine.state import GangState, HoldingState

Links = Mapping[str, Collection[str]]
"""For each place on the map, the places that it touches."""
WalkOver = Literal["declined", "forfeited", "bye"]
"""Why a battle was won without a fight."""


@dataclass(frozen=True)
class Call:
    """A challenge that was issued and not withdrawn."""

    challenger: str
    opponent: str
    is_open: bool
    is_earlier: bool = True
    """It came before the challenge in question."""


@dataclass(frozen=True)
class Terms:
    """A battle that is yet to be fought."""

    gangs: tuple[str, ...]
    stake: str | None = None
    scenario: str = ""
    challenger: str = ""
    calls: tuple[Call, ...] = ()
    """The other challenges of its Cycle. They are given only for a walk-over."""


@dataclass(frozen=True)
class Match:
    """A battle set by the format. With no other gang, it is a bye."""

    one: str
    other: str | None
    scenario: str = ""
    stake: str | None = None
    others: tuple[str, ...] = ()
    """The rest of a table of more than two."""

    @property
    def gangs(self) -> tuple[str, ...]:
        return (self.one, self.other, *self.others) if self.other else (self.one,)


@dataclass(frozen=True)
class Final:
    """A Zone's deciding battle, whose two gangs the arbitrator may name."""

    zone: str
    gangs: tuple[str, ...]
    """All that could fight it, the best claim first."""
    named: tuple[str, ...]
    passed_over: tuple[str, ...]
    """Those with a better claim than one that is named."""
    claim: str
    """The counter that decides whose claim is better."""


@dataclass(frozen=True)
class Honour:
    title: str
    gangs: tuple[str, ...]
    """Empty when nobody earns it."""
    detail: str = ""
    zone: str = ""
    """The Zone or team that it concerns, whose name stands for {zone} in its title."""


@dataclass(frozen=True)
class TeamRow:
    rank: int
    gangs: tuple[str, ...]
    figures: tuple[int | float, ...]
    name: str = ""
    zone: str = ""
    """Names the row, if it has no name of its own."""


@dataclass(frozen=True)
class TeamTable:
    title: str
    columns: tuple[str, ...]
    rows: Sequence[TeamRow]


@dataclass(frozen=True)
class Lineage:
    """A way to found a gang from an earlier one."""

    title: str
    text: str
    inherit: Callable[[Resolution, str, "Forebear"], None]
    """Gives the new gang what it takes from the earlier one."""
    from_series: bool = True
    """The earlier gang played in a campaign that this one follows. Otherwise, in any other."""
    is_same_gang: bool = False
    keeps_house: bool = True


@dataclass(frozen=True)
class Forebear:
    resolution: Resolution
    """Holds its own campaign, as that ended."""
    gang: str
    is_champion: bool = False
    """It won an honour in the campaign just before this one."""
    kin: Sequence[HoldingState] = ()
    """What the other gangs founded from it hold."""


def leaders(gangs: Iterable[GangState], score: Callable[[GangState], Any]) -> list[GangState]:
    """The gangs that share the best score."""
    scored = [(score(gang), gang) for gang in gangs]
    return [gang for points, gang in scored if points == max(best for best, _ in scored)]
