"""A sheet's rows, read by field once its columns have meanings."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from gangs.readers import limits, values
from gangs.readers.fields import Field
from gangs.readers.limits import refusal
from gangs.readers.sheets import Row, Sheet

T = TypeVar("T")

_MONEY = ("cost", "rating", "wealth", "credits")


class LeftOut(Exception):
    """Why a whole row cannot be used."""


@dataclass(frozen=True)
class Entry:
    line: int
    cells: Sequence[tuple[str, str, str]]
    """The field, heading and text of each chosen cell that is not blank."""
    shown: str
    warnings: list[str]
    dashed: Collection[str] = ()
    """The fields whose cell says that there is nothing, as `-` or `none` does."""
    in_use: Collection[str] = ()
    """The fields that some row of the table fills in."""

    def warn(self, message: str) -> None:
        self.warnings.append(f"Line {self.line} ({self.shown}): {message}.")

    @contextmanager
    def accounted(self) -> Iterator[None]:
        try:
            yield
        except LeftOut as reason:
            self.warnings.append(f"Line {self.line} ({self.shown}) is left out: {reason}.")

    @property
    def fields(self) -> set[str]:
        return {field for field, _, _ in self.cells}

    def text(self, field: str) -> str:
        return "\n".join(text for key, _, text in self.cells if key == field)

    def each(self, field: str, read: Callable[[str], T]) -> Iterator[tuple[str, T]]:
        """By heading. An unreadable value is warned of, and the rest of its row stands."""
        for key, heading, text in self.cells:
            try:
                if key == field:
                    yield heading, read(text)
            except values.Unreadable as fault:
                self.warn(f"{heading} {fault}, so that value is left out")

    def get(self, field: str, read: Callable[[str], T]) -> T | None:
        return next((value for _, value in self.each(field, read)), None)

    def things(self, field: str) -> list[str]:
        found = [thing for _, things in self.each(field, values.things) for thing in things]
        limits.ENTRIES.check(len(found), f"A list on line {self.line}")
        return found

    def number(self, field: str) -> int | None:
        """A dash is 0. An empty cell states nothing."""
        return 0 if field in self.dashed else self.get(field, values.number)

    def stated_things(self, field: str) -> list[str] | None:
        """None if the list is unreadable, or its whole column is empty."""
        if found := self.things(field):
            return found
        is_empty = field not in self.fields and (field in self.dashed or field in self.in_use)
        return [] if is_empty else None

    def need(self, field: str, read: Callable[[str], T]) -> T:
        for key, heading, text in self.cells:
            try:
                if key == field:
                    return read(text)
            except values.Unreadable as fault:
                raise LeftOut(f"{heading} {fault}") from None
        raise LeftOut(f"it has no {field}")


def row_name(text: str) -> str:
    if "\n" in text and re.search("[,;|]", text.partition("\n")[0]):
        raise values.Unreadable(
            text, "runs on into the next lines: look for a stray quotation mark"
        )
    return values.name(text)


def entries(
    sheet: Sheet, known: Mapping[str, Field], mapping: Sequence[str], warnings: list[str]
) -> list[Entry]:
    _check(sheet, known, mapping)
    rows = sheet.rows
    for column, field in enumerate(mapping):
        if field and known[field].read in (values.number, values.balance, values.price):
            rows = _without_decimals(rows, column, sheet.header[column], field in _MONEY)
    warnings += _unread(sheet, mapping)
    headings = [values.excerpt(heading) for heading in sheet.header]
    in_use = {field for row in rows for field, text in zip(mapping, row.cells, strict=True) if text}
    found = []
    for row in rows:
        chosen = [
            (field, heading, text)
            for field, heading, text in zip(mapping, headings, row.cells, strict=True)
            if field and text
        ]
        cells = [cell for cell in chosen if not _is_nothing(cell[0], cell[2])]
        dashed = {field for field, _, text in chosen if _is_nothing(field, text)}
        name = row.cells[mapping.index("name")] if "name" in mapping else ""
        shown = name or (next(iter(row.filled), "") if "name" in mapping else ", ".join(row.filled))
        found.append(Entry(row.line, cells, values.excerpt(shown), warnings, dashed, in_use))
    return found


def _is_nothing(field: str, text: str) -> bool:
    # A gang may well be called None, and a note may say just that.
    return values.is_blank(text) and (field not in ("name", "gang", "notes") or len(text) < 2)


def _unread(sheet: Sheet, mapping: Sequence[str]) -> Iterator[str]:
    """A warning for the columns that hold something and have no meaning, but for row numbers."""
    unread = []
    for column, heading in enumerate(sheet.header):
        if mapping[column] or heading == "#" or not any(row.cells[column] for row in sheet.rows):
            continue
        if (first := sheet.header.index(heading)) < column and mapping[first]:
            yield f"Two columns are headed {values.quoted(heading)}. Only the first is read."
        else:
            unread.append(values.quoted(heading))
    if len(unread) == 1:
        yield f"The column {unread[0]} is not read."
    elif unread:
        yield f"The columns {values.listed(unread, limits.COLUMNS.most)} are not read."


def _check(sheet: Sheet, known: Mapping[str, Field], mapping: Sequence[str]) -> None:
    if len(mapping) != len(sheet.header):
        raise refusal(f"The table has {len(sheet.header)} columns, but {len(mapping)} were chosen.")
    for key in mapping:
        if key and key not in known:
            raise refusal(f"{values.quoted(key)} is not a column of this kind of table.")
    for key, field in known.items():
        chosen = [values.quoted(h) for h, k in zip(sheet.header, mapping, strict=True) if k == key]
        if field.required and not chosen:
            found = values.listed(map(values.quoted, sheet.header))
            raise refusal(f"Choose the column that holds {field.label}. The table has {found}.")
        if len(chosen) > 1 and not field.many:
            raise refusal(f"Only one column can be {field.label}, not {values.listed(chosen)}.")


def _without_decimals(rows: list[Row], column: int, heading: str, money: bool) -> list[Row]:
    """Settle a column in which every number ends in .000, and so may have three decimals."""
    numbers = [row for row in rows if values.is_number(row.cells[column])]
    found = [re.fullmatch(r"\D*(\d[\d., ]*)[.,]000\D*", row.cells[column]) for row in numbers]
    wholes = [match[1] for match in found if match]
    if not wholes or len(wholes) < len(numbers):
        return rows
    # No thousands mark follows a 0 or four digits.
    if any(whole == "0" or len(whole) > 3 for whole in wholes):
        return [
            replace(row, cells=[*row.cells[:column], bare, *row.cells[column + 1 :]])
            for row in rows
            for bare in [re.sub(r"[.,]000(?=\D*$)", "", row.cells[column])]
        ]
    if money and all(len(whole) == 1 for whole in wholes):
        return rows
    raise refusal(
        f"Line {numbers[0].line}: {heading} {values.quoted(numbers[0].cells[column])} could be "
        f"{wholes[0]} or {wholes[0]}000. Write that column without decimals or thousands marks."
    )
