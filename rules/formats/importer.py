"""What a game does with a file's gangs and prices, and with a gang that gives up its roster."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rules.data.layers import Data
from rules.data.schema import Ruleset
from rules.engine.resolution import Resolution
from rules.engine.state import MARK, STASHED, SWITCHES, GangState, HoldingState
from rules.errors import Invalid
from rules.imports.statement import (
    StatedFighter,
    StatedGang,
    StatedPrice,
    StatedTerritory,
    Statement,
    Vocabulary,
)

ARCHIVED = "archived"
"""The fate of a fighter whose gang has gone over to a summary."""
UNLISTED = "no longer on the roster"
"""Why a fighter left whom a file did not list."""
OLD_STASH = "archived-stash"
WHY = "as imported"
GONE = {"dead": "died, as imported", "retired": "retired, as imported"}
"""The cause for each stated status that takes a fighter off the roster."""


@dataclass
class Additions:
    """What the rules lack."""

    layer: Data = field(default_factory=dict)
    unmatched: list[str] = field(default_factory=list)
    """Each new entry, in words."""
    warnings: list[str] = field(default_factory=list)


class Importer(ABC):
    main_figures = ("rating", "credits", "reputation")
    """The counters that a preview shows, even if the file states none of them."""

    def terms(self, rules: Ruleset) -> Vocabulary:
        return Vocabulary(
            counters=[counter.name for counter in rules.counters],
            territories=[place.name for place in rules.territories],
        )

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
    def additions(
        self, rules: Ruleset, gangs: Sequence[StatedGang], unclaimed: Sequence[StatedTerritory]
    ) -> Additions:
        """Hidden entries for all that these name and the rules do not."""

    @abstractmethod
    def restate(
        self,
        resolution: Resolution,
        gangs: Mapping[str, StatedGang],
        unclaimed: Sequence[StatedTerritory],
        new: Collection[str],
    ) -> list[str]:
        """Bring each gang to what is stated, and return warnings. A repeat writes nothing.

        The rules have their additions already. `new` gangs were founded for this, on the budget.
        """

    @abstractmethod
    def prices(self, rules: Ruleset, stated: Sequence[StatedPrice]) -> Additions:
        """A price list as a layer. Each row is in it, or in a warning."""

    def take_up_roster(self, resolution: Resolution, gang: str, stated: StatedGang) -> None:
        if resolution[gang].battles and not stated.fighters:
            raise Invalid("A gang that has fought needs at least one fighter.", "fighters")
        resolution.adjust(gang, SWITCHES, 1, "")
        for counter in ("rating", STASHED):
            resolution.adjust(
                gang, counter, -resolution[gang].counters.get(counter, 0), "the old summary"
            )
        for mark in resolution.world.marks(gang, OLD_STASH):
            resolution.remove(mark, "")
        resolution.note(gang, "Turfbook keeps the whole roster from now on.")

    def flag_changes(
        self, resolution: Resolution, before: GangState, is_founding: bool, is_new: bool
    ) -> None:
        now = resolution[before.key]
        budget = max(resolution.rules.budget, before.wealth if is_new else 0)
        if is_founding and now.wealth > budget > 0 and now.wealth != before.wealth:
            resolution.flags.append(
                f"{now.name} have {now.wealth:,} in rating, stash and credits; "
                f"the budget is {budget:,}."
            )
        switched = now.has_roster != before.has_roster
        if not is_new and (switched or not is_founding):
            resolution.flags += [
                f"The {figure} of {now.name} goes from {before[figure]:,} to {now[figure]:,}."
                for figure in ("rating", "wealth")
                if now[figure] != before[figure]
                if figure == "rating" or now.wealth - now.rating != before.wealth - before.rating
            ]


class RosterImporter(Importer):
    """The importer of a game with rosters, which can also turn a roster into a summary."""

    @abstractmethod
    def fighter_types(self, rules: Ruleset, house: str) -> list[str]:
        """Their names, to suggest to someone typing a roster."""

    @abstractmethod
    def archive(self, resolution: Resolution, gang: str) -> None:
        """Turn a roster gang into a summary of the same rating and wealth."""

    @abstractmethod
    def archived(self, resolution: Resolution, gang: str) -> tuple[list[StatedFighter], list[str]]:
        """The fighters and the stash that a summary gang had when it last kept a roster."""

    def archive_roster(self, resolution: Resolution, gang: str, fighters: Sequence[str]) -> None:
        """Archive these fighters and the stash, and keep the gang's figures as they were."""
        before = resolution[gang]
        for key in fighters:
            resolution.set(key, "fate", ARCHIVED, "archived")
            resolution.set(key, "cause", "archived with the roster")
        loose = resolution.world.gear(gang)
        for item in sorted(loose, key=lambda item: not item.text("fitted")):
            resolution.remove(item, "")
        if loose:
            resolution.add(
                gang, MARK, OLD_STASH, "The stash", "", items=[item.name for item in loose]
            )
        resolution.adjust(gang, SWITCHES, 1, "")
        resolution.set_counter(gang, "rating", before.rating, "kept from the roster")
        resolution.adjust(
            gang, STASHED, before.wealth - resolution[gang].wealth, "kept from the roster"
        )
        resolution.note(gang, "Turfbook keeps only the gang's figures from now on.")

    def archived_stash(self, resolution: Resolution, gang: str) -> list[str]:
        return [
            name
            for mark in resolution.world.marks(gang, OLD_STASH)
            for name in mark.fields["items"]
        ]


def stays_gone(stated: StatedFighter, fighter: HoldingState) -> str:
    """A warning if the fighter is dead or gone here, and the file does not say otherwise."""
    cause = fighter.text("cause")
    if stated.gives("status") or fighter.text("fate") in ("", ARCHIVED) or cause == UNLISTED:
        return ""
    return f"{fighter.name} is gone ({cause}), and stays so, as the file gives no status."


def leaves(name: str) -> str:
    return f"{name} is not in the file, and leaves the roster."


def write_notes(
    resolution: Resolution, key: str, notes: str, most: int, reason: str = ""
) -> Iterator[str]:
    """The old notes stay if the new ones are empty, or differ only in spacing."""
    fighter = resolution.world.holdings[key]
    if notes and notes[:most].split() != fighter.text("notes").split():
        resolution.set(key, "notes", notes[:most], reason)
        if fighter.text("notes") and fighter.text("notes") not in notes:
            yield f"The notes on {fighter.name} are replaced."
    if len(notes) > most:
        yield f"The notes on {fighter.name} are cut to {most} characters."


def value_stash(
    resolution: Resolution, gang: str, total: int | None, old: Collection[str]
) -> Iterator[str]:
    """Share a stated total among the items that are not `old`, in proportion to their values."""
    stash = resolution.world.gear(gang)
    if total in (None, now := sum(item.count("value") for item in stash)):
        return
    assert total is not None
    values = {item.key: item.count("value") for item in stash if item.key not in old}
    weights = {key: value for key, value in values.items() if value} or dict.fromkeys(values, 1)
    # Each keeps 1 at least, since an item worth nothing is taken to be unpriced.
    spare, whole = total - now + sum(values.values()) - len(weights), sum(weights.values())
    if not weights or spare < 0:
        yield f"{resolution[gang].name}: the stash is worth {now:,} here, not {total:,}."
        return
    for key, weight in weights.items():
        share = spare * weight // whole
        resolution.set(key, "value", 1 + share)
        spare, whole = spare - share, whole - weight
