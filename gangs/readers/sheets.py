"""Finding the table among a grid's titles, gaps and totals."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from openpyxl.utils import get_column_letter

from gangs.readers import limits, values
from gangs.readers.fields import heading_key, is_heading
from gangs.readers.limits import refusal

TOP = 30
"""The header is looked for in this many rows."""

_GUARD = re.compile(r"""(^|;)'(?='*[ "]*[=+\-@＝＋－＠])""")
_TOTAL = re.compile(
    r"(?:grand |sub ?|gang )?(?:totals?|sum)(?: cost| credits| value| rating| \d+ \w+)?"
    r"|(?:gang )?rating|average"
)


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    fault: str = ""
    """Why its cells cannot be trusted to be in their columns. A sheet keeps no such row."""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Sheet:
    """A table whose columns have no meaning yet. Each row is as wide as the header."""

    header: list[str]
    rows: list[Row]
    warnings: list[str] = field(default_factory=list)
    title: list[Row] = field(default_factory=list)
    """What stood above the header."""
    totals: list[Row] = field(default_factory=list)

    def columns(self, mapping: Sequence[str]) -> list[tuple[str, str, str]]:
        """Each one's heading, first few values and meaning."""
        return [
            (heading, ", ".join(row.cells[n] for row in self.rows[:3] if row.cells[n]), meaning)
            for n, (heading, meaning) in enumerate(zip(self.header, mapping, strict=False))
        ]


def tidied(rows: Iterable[Row]) -> list[Row]:
    """The rows that hold something, as clean text within the limits."""
    kept: list[Row] = []
    cells = characters = 0
    for row in rows:
        if not any(map(str.strip, row.cells)):
            continue
        limits.LINES.check(row.line)
        if any(map(str.strip, row.cells[limits.COLUMNS.most :])):
            raise limits.COLUMNS.passed(f"Line {row.line}")
        limits.CELL.check(max(map(len, row.cells)), f"A cell on line {row.line}")
        cells += sum(map(bool, row.cells))
        characters += sum(map(len, row.cells))
        limits.VALUES.check(cells, "The table")
        limits.TEXT_BYTES.check(characters, "The table")
        limits.ROWS.check(len(kept), "The table")
        kept.append(row)
    cleaned = (replace(r, cells=[_text(c) for c in r.cells[: limits.COLUMNS.most]]) for r in kept)
    return [row for row in cleaned if row.filled]


def _text(cell: str) -> str:
    """Without the guards that stop a spreadsheet from taking text for a formula or a number."""
    text = values.clean(cell) if cell else ""
    if text.startswith('="') and text.endswith('"') and text.count('"') == 2:
        return text[2:-1].strip()
    return _GUARD.sub(r"\1", text)


def headings(row: Row) -> int:
    """How many known headings it has. `Credits, 35` has one, but is a fact and not a header."""
    cells = [cell for cell in row.cells[: limits.COLUMNS.most] if cell]
    known = {cell.casefold() for cell in cells if not cell.endswith(":") and is_heading(cell)}
    if all(cell.endswith(":") for cell in cells):
        known = set(filter(is_heading, cells))
    return max(0, len(known) - sum(map(values.is_number, cells)))


def find_header(rows: Sequence[Row]) -> int | None:
    """Its index, or None when the table starts with data."""
    top = rows[:TOP]
    scores = [(headings(row), len(row.filled)) for row in top]
    if top and max(scores)[0] >= 2:
        return scores.index(max(scores))
    first = _first_wide(top)
    return None if not top or any(map(values.is_number, top[first].cells)) else first


def _first_wide(rows: Sequence[Row]) -> int:
    widest = max((len(row.filled) for row in rows), default=0)
    return next((at for at, row in enumerate(rows) if len(row.filled) * 2 > widest), 0)


def sheet_of(rows: Sequence[Row], warnings: Iterable[str] = ()) -> Sheet:
    if not rows:
        raise refusal("The file is empty.")
    at = find_header(rows)
    start = _first_wide(rows[:TOP]) if at is None else at
    header = [] if at is None else [values.line(cell) for cell in rows[at].cells]
    under = list(rows[start if at is None else at + 1 :])
    if header and under and _continues(header, under[0]):
        pairs = zip_longest(header, under.pop(0).cells, fillvalue="")
        header = [values.line(lower) or upper for upper, lower in pairs]
    notes, body, totals = list(warnings), [], []
    for row in under:
        if [values.line(cell) for cell in row.filled] == list(filter(None, header)):
            notes.append(f"Line {row.line} repeats the header, and is left out.")
        elif _reorders(header, row):
            raise refusal(
                f"Line {row.line} starts another table, with its columns in another order. "
                "Give both the same columns, or import each by itself."
            )
        elif _is_total(row):
            notes.append(f"Line {row.line} is a total, and is left out.")
            totals.append(row)
        elif row.fault:
            notes.append(f"Line {row.line} is left out: {row.fault}.")
        else:
            body.append(row)
    if not body:
        raise refusal(" ".join(["The table has no rows under its header.", *notes[:3]]))
    grid = zip_longest(header, *(row.cells for row in body), fillvalue="")
    used = [column for column, cells in enumerate(grid) if any(cells)]
    if len(used) < 2:
        raise refusal(
            "No table was found. Give each column a heading, and put tabs, commas, semicolons "
            f"or two spaces between the columns. {limits.NOT_READ}"
        )

    def narrowed(cells: list[str]) -> list[str]:
        return [cells[column] if column < len(cells) else "" for column in used]

    names = zip(used, narrowed(header), strict=True)
    return Sheet(
        header=[name or f"Column {get_column_letter(column + 1)}" for column, name in names],
        rows=[Row(row.line, narrowed(row.cells)) for row in body],
        warnings=notes,
        title=[Row(row.line, row.filled) for row in rows[:start]],
        totals=[Row(row.line, narrowed(row.cells)) for row in totals],
    )


def _continues(header: list[str], row: Row) -> bool:
    """Whether it is the header's second row, such as M, WS and BS under Profile."""
    pairs = list(zip_longest(header, row.cells, fillvalue=""))
    first = next(lower for upper, lower in pairs if upper)
    fills_gaps = any(lower and not upper for upper, lower in pairs)
    return fills_gaps and not first and not any(map(values.is_number, row.cells))


def _reorders(header: list[str], row: Row) -> bool:
    """Whether it is a header that has one of the first header's headings in another column."""
    if not all(map(is_heading, row.filled)) or headings(row) < 2:
        return False
    first = [heading_key(cell) for cell in header]
    keys = enumerate(map(heading_key, row.cells))
    return any(key and key in first and first[at : at + 1] != [key] for at, key in keys)


def _is_total(row: Row) -> bool:
    """Its only words are a label such as Total, so the gang Total Carnage is not one."""
    label, *others = [
        cell
        for cell in row.filled
        if not (values.is_number(cell) or values.is_blank(cell) or cell.startswith("="))
    ] or [""]
    return not others and _TOTAL.fullmatch(values.words(label)) is not None
