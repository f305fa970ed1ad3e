"""The building blocks of rule data: frozen records, and tables that a roll is looked up in."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints

from rules import dice, formulas
from rules.errors import Invalid


def _notation(text: str) -> str:
    try:
        dice.parse(text)
    except Invalid as refusal:
        raise ValueError(refusal.message) from None
    return text


def _formula(text: str) -> str:
    try:
        formulas.names(text)
    except Invalid as refusal:
        raise ValueError(refusal.message) from None
    return text


Notation = Annotated[str, AfterValidator(_notation)]
Formula = Annotated[str, AfterValidator(_formula)]
Span = Annotated[str, StringConstraints(pattern=r"^\d+(-\d+|\+)?$")]
Slug = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")]


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Named(Data):
    slug: Slug
    name: str
    hidden: bool = False
    """It is on offer nowhere. Whoever has it already keeps it."""


class Row(Data):
    roll: Span
    """One result ("11"), a range ("21-23") or an open end ("13+")."""
    name: str
    tags: tuple[Slug, ...] = ()

    def covers(self, result: int) -> bool:
        ends = [int(end) for end in re.findall(r"\d+", self.roll)]
        return ends[0] <= result and (self.roll.endswith("+") or result <= ends[-1])


RowT = TypeVar("RowT", bound=Row)
NamedT = TypeVar("NamedT", bound=Named)


def look_up(rows: Sequence[RowT], result: int) -> RowT:
    return next(row for row in rows if row.covers(result))


def check_table(title: str, notation: str, rows: Sequence[Row]) -> None:
    """Every result of the dice must land on exactly one row."""
    for result in dice.parse(notation).results():
        names = [row.name for row in rows if row.covers(result)]
        if not names:
            raise ValueError(f"{title} has no row for a roll of {result}.")
        if len(names) > 1:
            raise ValueError(f"{title}: {' and '.join(names)} both cover a roll of {result}.")


def by_slug(title: str, records: Iterable[NamedT]) -> dict[str, NamedT]:
    index: dict[str, NamedT] = {}
    for record in records:
        if index.setdefault(record.slug, record) is not record:
            raise ValueError(f"{title} lists “{record.slug}” twice.")
    return index
