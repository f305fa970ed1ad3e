"""For a format that a club describes itself: the campaign in sentences, and a trial of it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rules.data.schema import Ruleset
from rules.engine.contest import Honour
from rules.engine.state import GangState


@dataclass(frozen=True)
class Sentence:
    text: str
    record: str = ""
    """The slug of the record that it describes, if there is one."""
    name: str = ""
    is_warning: bool = False


@dataclass(frozen=True)
class Topic:
    section: str
    """The section of the house rules editor that changes it."""
    sentences: Sequence[Sentence]
    otherwise: str = ""
    """What to say if there are none."""


@dataclass(frozen=True)
class Payment:
    gang: str
    cycle: int
    source: str
    counter: str
    amount: int


@dataclass
class Trial:
    """What came of a campaign that bots played."""

    gangs: list[GangState] = field(default_factory=list)
    """In the order of the standings."""
    honours: list[Honour] = field(default_factory=list)
    phases: list[str] = field(default_factory=list)
    """The name of each Cycle's phase."""
    payments: list[Payment] = field(default_factory=list)
    spent: Counter[str] = field(default_factory=Counter)
    """What each gang chose to spend on its roster. It is not among the payments."""
    notes: Counter[str] = field(default_factory=Counter)
    """What gangs were told as Cycles opened and closed, and how often."""
    battles: int = 0
    declined: int = 0
    caveats: list[str] = field(default_factory=list)


class Design(ABC):
    @abstractmethod
    def outline(self, rules: Ruleset, schedule: Sequence[str]) -> list[Topic]: ...

    @abstractmethod
    def trial(
        self, rules: Ruleset, schedule: Sequence[str], gangs: int, seed: int, events: bool
    ) -> Trial:
        """The same arguments give the same trial."""
