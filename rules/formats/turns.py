"""A refereed game on a grid: secret orders until a deadline, then stages that resolve them.

A line of the ledger that is filed under a gang is that gang's secret. One under no gang is public.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rules.data.schema import Ruleset
from rules.engine.order_handling import AvailableOrder
from rules.engine.resolution import Resolution
from rules.formats.rosters import OrdersBySection


@dataclass(frozen=True)
class Stage:
    slug: str
    name: str
    text: str
    sets_battles: bool = False
    """The format's draw follows it, and the next stage waits for those reports."""


@dataclass(frozen=True)
class Unit:
    """Fighters who stand together and have the same orders."""

    gang: str
    names: Sequence[str]
    doing: str
    has_orders: bool


@dataclass(frozen=True)
class Site:
    """Something built on a square."""

    name: str
    gang: str | None
    """None while the viewer does not know whose it is."""
    detail: str = ""
    plots: int = 1
    is_open: bool = True


@dataclass(frozen=True)
class Square:
    key: str
    name: str
    """Short enough for a cell, such as "C3"."""
    row: int
    column: int
    """Both count from 1."""
    plots: int
    landmark: str = ""
    text: str = ""
    holders: Sequence[str] = ()
    """The gangs that the viewer knows to control it."""
    units: Sequence[Unit] = ()
    sites: Sequence[Site] = ()
    notes: Sequence[str] = ()
    picture: str = ""
    """A landmark's, by its name in Lucide. Nothing is built on a square that has one."""
    is_home: bool = False
    sighted: Mapping[str, int] = field(default_factory=dict)
    """How many of each other gang were seen there lately."""


@dataclass(frozen=True)
class Board:
    rows: int
    columns: int
    squares: Sequence[Square]
    """In reading order. There are none until the board is laid out."""


@dataclass(frozen=True)
class Planned:
    """A secret order that waits for the deadline."""

    key: str
    text: str
    cost: int
    square: str
    """Where it happens, if anywhere."""
    origin: str
    """Where its unit starts, if it has one."""
    cancel: AvailableOrder
    change: AvailableOrder | None = None
    """Its answers are this order's. Given with others, it takes this one's place."""
    warning: str = ""
    """Why it will come to nothing, as the other orders stand."""


class Turns(ABC):
    board_name: str
    tab_name: str
    square_name: str
    currency: str
    """The sign that goes before a sum."""
    without_orders: str
    """What units do that are given none."""
    stages: tuple[Stage, ...]
    authority: str = ""
    """The House of a gang that the arbitrator runs, which is founded when first needed."""

    def waits_for_arbitrator(self, rules: Ruleset) -> bool:
        """Whether a stage that is due waits until an arbitrator enters it."""
        return False

    @abstractmethod
    def board(self, resolution: Resolution, gang: str | None) -> Board:
        """What that gang knows. With none, what everybody does."""

    @abstractmethod
    def whole_board(self, resolution: Resolution) -> Board:
        """For an arbitrator."""

    @abstractmethod
    def orders(self, resolution: Resolution, gang: str, square: str = "") -> OrdersBySection:
        """What the gang could order done on a square. With none, what needs no square."""

    @abstractmethod
    def planned(self, resolution: Resolution, gang: str) -> list[Planned]:
        """Its orders for this turn."""

    @abstractmethod
    def dossier(self, resolution: Resolution, gang: str) -> list[tuple[str, str]]:
        """Its private state of affairs, as headings and a line for each."""

    @abstractmethod
    def run(self, resolution: Resolution, stage: str, rulings: Mapping[str, object]) -> None:
        """Resolve a stage. Its questions are the arbitrator's ways to overrule it."""

    @abstractmethod
    def lay_out(self, resolution: Resolution, answers: Mapping[str, object]) -> None:
        """Make the board afresh. Only before the first stage."""

    @abstractmethod
    def edit(self, resolution: Resolution, square: str, answers: Mapping[str, object]) -> None:
        """Change one square. Each question's default is the present value."""
