"""The building blocks of rule data: frozen records, and tables that a roll is looked up in."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from math import inf
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from rules import dice
from rules.data import formulas
from rules.errors import Invalid

MOST_RESULTS = 1000
NO_ROLL = "0"
"""The roll of a row that no dice give. It can still be chosen."""


def _readable_by(read: Callable[[str], object], text: str) -> str:
    try:
        read(text)
    except Invalid as refusal:
        raise ValueError(refusal.message) from None
    return text


@lru_cache(maxsize=1024)
def _ends(span: str) -> tuple[int, float]:
    ends = [int(end) for end in span.rstrip("+").split("-")]
    return ends[0], inf if span.endswith("+") else ends[-1]


def _span(text: str) -> str:
    span = "".join(text.split()).replace("–", "-")
    if not re.fullmatch(r"[0-9]{1,6}(-[0-9]{1,6}|\+)?", span) or _ends(span)[0] > _ends(span)[1]:
        raise ValueError(f"“{text[:40]}” is not a roll. Write it like 11, 21-23 or 13+.")
    return span


Notation = Annotated[str, AfterValidator(partial(_readable_by, dice.parse))]
Formula = Annotated[str, AfterValidator(partial(_readable_by, formulas.names))]
Span = Annotated[str, AfterValidator(_span)]
Slug = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=80)]
ShortSlug = Annotated[Slug, Field(max_length=50)]
Name = Annotated[str, StringConstraints(min_length=1, max_length=100)]
Whole = Annotated[int, Field(ge=0)]
Handful = Annotated[int, Field(ge=0, le=dice.MOST_DICE)]
"""A number of things that may each need a die."""


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Hideable(Data):
    hidden: bool = False
    """It is on offer nowhere. Whoever has it already keeps it."""


class Named(Hideable):
    slug: Slug
    name: Name


class Row(Data):
    roll: Span
    """One result ("11"), a range ("21-23") or an open end ("13+")."""
    name: Name
    tags: tuple[Slug, ...] = ()

    @property
    def ends(self) -> tuple[int, float]:
        return _ends(self.roll)

    def covers(self, result: int) -> bool:
        return self.ends[0] <= result <= self.ends[1]


RowT = TypeVar("RowT", bound=Row)
HideableT = TypeVar("HideableT", bound=Hideable)
NamedT = TypeVar("NamedT", bound=Named)


def on_offer(records: Iterable[HideableT]) -> list[HideableT]:
    return [record for record in records if not record.hidden]


def require_on_offer(records: Iterable[Named], slug: str, field: str) -> None:
    if slug not in (offered := [record.slug for record in on_offer(records)]):
        raise Invalid(f"Choose one of: {', '.join(offered)}.", field)


def _is_hidden(row: Row) -> bool:
    return isinstance(row, Hideable) and row.hidden


def look_up(rows: Sequence[RowT], result: int) -> RowT:
    """A hidden row is found only where no other has taken its place."""
    return min((row for row in rows if row.covers(result)), key=_is_hidden)


def look_up_nearest(rows: Sequence[RowT], notation: str, result: int) -> RowT:
    """A modified roll stops at the ends of its table."""
    return look_up(rows, min(dice.parse(notation).results(), key=lambda each: abs(each - result)))


def check_table(title: str, notation: str, rows: Sequence[Row], rerolls: bool = False) -> None:
    """Every result of the dice must land on exactly one row.

    In a table that `rerolls`, a hidden row fills its gap. In any other it counts for nothing.
    """
    thrown = dice.parse(notation)
    if thrown.count * thrown.sides > MOST_RESULTS:
        raise ValueError(f"{title}: its dice may add up to {MOST_RESULTS:,} at most.")
    results = thrown.results()
    landing: list[list[Row]] = [[] for _ in results]
    for row in rows:
        low, high = row.ends
        for n in range(bisect_left(results, low), bisect_right(results, high)):
            landing[n].append(row)
    for n, (result, found) in enumerate(zip(results, landing, strict=True)):
        names = [f"{row.name} ({row.roll})".strip() for row in found if not _is_hidden(row)]
        if len(names) > 1:
            raise ValueError(f"{title}: {' and '.join(names[:2])} both cover a roll of {result}.")
        if not (names or (rerolls and found)):
            raise ValueError(f"{title} has no row for a roll of {result}{_beside(landing, n)}.")


def _beside(landing: list[list[Row]], gap: int) -> str:
    for word, near in (
        ("where you hid", landing[gap : gap + 1]),
        ("after", landing[:gap][::-1]),
        ("before", landing[gap:]),
    ):
        if row := next((found[0] for found in near if found), None):
            return f", {word} {row.name} ({row.roll})"
    return ""


def rollable(rows: Iterable[RowT]) -> list[RowT]:
    """The rows on offer that a D66 can give."""
    results = dice.parse("D66").results()
    return [row for row in rows if not _is_hidden(row) and any(map(row.covers, results))]


def require_known(owner: str, kind: str, known: Container[str], *used: str | None) -> None:
    if unknown := [slug for slug in used if slug and slug not in known]:
        raise ValueError(f"{owner}: There is no {kind} called “{unknown[0]}”.")


def by_slug(title: str, records: Iterable[NamedT]) -> dict[str, NamedT]:
    index: dict[str, NamedT] = {}
    for record in records:
        if index.setdefault(record.slug, record) is not record:
            raise ValueError(f"{title} lists “{record.slug}” twice.")
    return index


class SlugIndex(cached_property[dict[str, NamedT]]):
    """The records in one of a model's fields, by slug. `title` names them if one is repeated."""

    def __init__(self, title: str, field: str) -> None:
        super().__init__(lambda model: by_slug(title, getattr(model, field)))
