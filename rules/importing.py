"""What a game does with a file's gangs and prices, and with a gang that gives up its roster."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from rules.books import Books
from rules.imports import StatedFighter, StatedGang, StatedPrice, StatedTerritory, Statement
from rules.layers import Data
from rules.schema import Ruleset


@dataclass
class Additions:
    """What the rules lack."""

    layer: Data = field(default_factory=dict)
    unmatched: list[str] = field(default_factory=list)
    """Each new entry, in words."""
    warnings: list[str] = field(default_factory=list)


class Importer(ABC):
    @abstractmethod
    def characteristics(self, rules: Ruleset) -> dict[str, str]:
        """Their names, by the keys of a stated profile."""

    @abstractmethod
    def check(self, rules: Ruleset, statement: Statement) -> None:
        """Refuse a file that is for another game."""

    @abstractmethod
    def house(self, rules: Ruleset, name: str) -> str | None:
        """The slug of the House that goes by this name."""

    @abstractmethod
    def fighter_types(self, rules: Ruleset, house: str) -> list[str]:
        """Their names, to suggest to someone typing a roster."""

    @abstractmethod
    def additions(
        self, rules: Ruleset, gangs: Sequence[StatedGang], unclaimed: Sequence[StatedTerritory]
    ) -> Additions:
        """Hidden entries for all that these name and the rules do not."""

    @abstractmethod
    def restate(
        self,
        books: Books,
        gangs: Mapping[str, StatedGang],
        unclaimed: Sequence[StatedTerritory],
        new: Collection[str],
    ) -> list[str]:
        """Bring each gang to what is stated, and return warnings. A repeat writes nothing.

        The rules have their additions already. `new` gangs were founded for this, on the budget.
        """

    @abstractmethod
    def archive(self, books: Books, gang: str) -> None:
        """Turn a roster gang into a summary of the same rating and wealth."""

    @abstractmethod
    def archived(self, books: Books, gang: str) -> tuple[list[StatedFighter], list[str]]:
        """The fighters and the stash that a summary gang had when it last kept a roster."""

    @abstractmethod
    def prices(self, rules: Ruleset, stated: Sequence[StatedPrice]) -> Additions:
        """A price list as a layer. Each row is in it, or in a warning."""
