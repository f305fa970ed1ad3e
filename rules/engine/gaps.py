"""Tables that a rulebook refers to and does not print.

While one is empty, whoever needs it states the result. Once a club fills it in, it is rolled.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self

from pydantic import model_validator

from rules.data.schema import Ruleset
from rules.data.tables import (
    Named,
    Notation,
    Row,
    Slug,
    SlugIndex,
    check_table,
    look_up_nearest,
)
from rules.engine.asking import Asker
from rules.engine.questions import NOBODY
from rules.engine.resolution import Problem

LARGEST_SUM, LARGEST_CHANGE = 10_000, 10


class Result(Row):
    outcome: Slug | None = None
    gain: Notation = "0"
    loss: Notation = "0"
    changes: dict[Slug, int] = {}
    items: tuple[Slug, ...] = ()


class Gap(Named):
    group: str = ""
    dice: Notation
    instead: str = ""
    asks: tuple[Literal["name", "amount", "change"], ...] = ()
    unit: str = "Amount"
    outcomes: dict[Slug, str] = {}
    """The first is the default."""
    rows: tuple[Result, ...] = ()

    @model_validator(mode="after")
    def _is_empty_or_whole(self) -> Self:
        if self.rows:
            check_table(self.name, self.dice, self.rows)
        for row in self.rows:
            if row.outcome and row.outcome not in self.outcomes:
                known = "; ".join(self.outcomes.values()) or "nothing"
                raise ValueError(f"{self.name}, {row.name}: what follows is one of: {known}.")
        return self


class Omission(Named):
    """Something lost that is no table."""

    instead: str


class RulesetWithGaps(Ruleset):
    """A ruleset whose source has lost some of its tables."""

    gaps: tuple[Gap, ...] = ()
    omissions: tuple[Omission, ...] = ()

    gap: ClassVar[SlugIndex[Gap]] = SlugIndex("Missing tables", "gaps")


def missing(rules: Ruleset) -> list[Gap]:
    gaps = rules.gaps if isinstance(rules, RulesetWithGaps) else ()
    return [gap for gap in gaps if not (gap.rows or gap.hidden)]


def overview(rules: Ruleset) -> list[tuple[str, str]]:
    """All that is missing, by heading: the tables' names, or what is done instead."""
    tables: dict[str, list[str]] = {}
    for gap in missing(rules):
        tables.setdefault(gap.group or "Tables", []).append(gap.name)
    omissions = rules.omissions if isinstance(rules, RulesetWithGaps) else ()
    listed = [(group, f"{'; '.join(names)}.") for group, names in tables.items()]
    return listed + [(each.name, each.instead) for each in omissions if not each.hidden]


@dataclass(frozen=True)
class TableResult:
    """A result, rolled or stated. The game turns it into effects."""

    name: str = ""
    outcome: str = ""
    amount: int = 0
    changes: Mapping[str, int] = field(default_factory=dict)
    tags: tuple[str, ...] = ()
    is_stated: bool = False


def consult(
    ask: Asker,
    gap: Gap,
    key: str,
    label: str,
    shift: int = 0,
    characteristics: Mapping[str, str] | None = None,
    can_lose: bool = True,
    **more: Any,
) -> TableResult | None:
    """Roll on the table, or ask what it gave. None while a roll is missing.

    `key` names the roll and begins each question's key. `more` goes to the questions. A stated
    amount may be negative only with `can_lose`.
    """
    if gap.rows:
        return _rolled(ask, gap, key, label, shift)
    hint = f"This table is missing. {gap.instead}".strip()
    if shift:
        hint += f" The roll is at {shift:+}."
    hints = iter([hint])

    def worded(part: str, words: str) -> dict[str, Any]:
        return {"key": f"{key}.{part}", "label": f"{label}: {words}", "hint": next(hints, "")}

    outcome, name, amount, changes = "", "", 0, {}
    if gap.outcomes:
        outcome = ask.choice(**worded("outcome", "what follows?"), options=gap.outcomes, **more)
    if "name" in gap.asks:
        name = ask.text(**worded("name", "what is it called?"), **more)
    if "amount" in gap.asks:
        words = worded("amount", f"{gap.unit} gained or lost" if can_lose else gap.unit)
        least = -LARGEST_SUM if can_lose else 0
        amount = ask.number(**words, least=least, most=LARGEST_SUM, **more)
    if "change" in gap.asks and characteristics:
        options = {NOBODY: "None", **characteristics}
        words = worded("changed", "which characteristic changes?")
        if changed := ask.choice(**words, options=options, **more):
            words = worded("by", "by how much?")
            changes[changed] = ask.number(
                **words, default=None, least=-LARGEST_CHANGE, most=LARGEST_CHANGE, **more
            )
            if not (changes[changed] or ask.resolution.asked[-1].error):
                message = f"Say by how much {characteristics[changed]} changes, such as 1 or -1."
                ask.resolution.problems.append(Problem(message, words["key"], ask.whose))
    if amount > 0:
        ask.resolution.flags.append(f"Entered by hand. {label}: {gap.unit} {amount:+,}")
    return TableResult(name, outcome, amount, changes, is_stated=True)


def _rolled(ask: Asker, gap: Gap, key: str, label: str, shift: int) -> TableResult | None:
    resolution = ask.resolution
    if (roll := resolution.roll(ask.whose, key, gap.dice, label)) is None:
        return None
    row = look_up_nearest(gap.rows, gap.dice, roll + shift)
    gain = resolution.roll(ask.whose, f"{key}.gain", row.gain, f"{label}: {row.name}")
    loss = resolution.roll(ask.whose, f"{key}.loss", row.loss, f"{label}: {row.name}")
    if gain is None or loss is None:
        return None
    return TableResult(row.name, row.outcome or "", gain - loss, row.changes, row.tags)
