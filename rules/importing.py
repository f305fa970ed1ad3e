"""What a game does with a file's gangs and prices, and with a gang that gives up its roster."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from rules.books import Books
from rules.errors import Invalid
from rules.imports import StatedFighter, StatedGang, StatedPrice, StatedTerritory, Statement
from rules.layers import Data
from rules.schema import Ruleset
from rules.state import ITEM, MARK, STASHED, SWITCHES, GangState, HoldingState

ARCHIVED = "archived"
"""The fate of a fighter whose gang has gone over to a summary."""
OLD_STASH = "archived-stash"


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

    def check(self, rules: Ruleset, statement: Statement) -> None:
        if statement.ruleset not in ("", rules.slug):
            raise Invalid(
                f"This {statement.source} is for another game: the campaign plays {rules.name}.",
                "file",
            )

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

    def take_up_roster(self, books: Books, gang: str, stated: StatedGang) -> None:
        if books[gang].battles and not stated.fighters:
            raise Invalid("A gang that has fought needs at least one fighter.", "fighters")
        books.adjust(gang, SWITCHES, 1, "")
        for counter in ("rating", STASHED):
            books.adjust(gang, counter, -books[gang].counters.get(counter, 0), "the old summary")
        for mark in _old_stashes(books, gang):
            books.remove(mark, "")
        books.note(gang, "Turfbook keeps the whole roster from now on.")

    def shelve(self, books: Books, gang: str, fighters: Sequence[str]) -> None:
        """Archive these fighters and the stash, and keep the gang's figures as they were."""
        before = books[gang]
        for key in fighters:
            books.set(key, "fate", ARCHIVED, "archived")
            books.set(key, "cause", "archived with the roster")
        loose = [item for item in books.world.held(gang, ITEM) if not item.text("bearer")]
        for item in sorted(loose, key=lambda item: not item.text("fitted")):
            books.remove(item, "")
        if loose:
            books.add(gang, MARK, OLD_STASH, "The stash", "", items=[item.name for item in loose])
        books.adjust(gang, SWITCHES, 1, "")
        books.adjust(gang, "rating", before.rating - books[gang].rating, "kept from the roster")
        books.adjust(gang, STASHED, before.wealth - books[gang].wealth, "kept from the roster")
        books.note(gang, "Turfbook keeps only the gang's figures from now on.")

    def shelved_stash(self, books: Books, gang: str) -> list[str]:
        return [name for mark in _old_stashes(books, gang) for name in mark.fields["items"]]

    def flag_changes(
        self, books: Books, before: GangState, is_founding: bool, is_new: bool
    ) -> None:
        now = books[before.key]
        budget = max(books.rules.budget, before.wealth * is_new)
        if is_founding and now.wealth > budget > 0 and now.wealth != before.wealth:
            books.flags.append(
                f"{now.name} have {now.wealth:,} in rating, stash and credits; "
                f"the budget is {budget:,}."
            )
        switched = now.has_roster != before.has_roster
        if not is_new and (switched or not is_founding):
            books.flags += [
                f"The {figure} of {now.name} goes from {before[figure]:,} to {now[figure]:,}."
                for figure in ("rating", "wealth")
                if now[figure] != before[figure]
                if figure == "rating" or now.wealth - now.rating != before.wealth - before.rating
            ]


def _old_stashes(books: Books, gang: str) -> list[HoldingState]:
    return [mark for mark in books.world.held(gang, MARK) if mark.slug == OLD_STASH]
