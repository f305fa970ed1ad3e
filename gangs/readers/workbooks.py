"""Excel workbooks, and the other zip files that get mistaken for them."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from decimal import Decimal
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from openpyxl import load_workbook
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils.escape import unescape

from gangs.readers import limits, records, sheets, values
from gangs.readers.limits import refusal
from gangs.readers.sheets import Row, Sheet
from rules.errors import Invalid

INSTEAD = "Save the table as .xlsx or CSV, or copy it and paste it here."
ROSTER = (
    "This is a BattleScribe or New Recruit roster, which cannot be read. Type the gang's rating "
    "and credits as a summary, or paste a table of its fighters with their names and costs."
)


def read(data: bytes) -> Sheet:
    try:
        # openpyxl warns of each feature that it would drop on saving, and nothing is saved.
        with warnings.catch_warnings(action="ignore"):
            return _read(data, _inspect(data))
    except Invalid:
        raise
    except Exception as fault:  # Damage surfaces from zipfile and openpyxl as almost any type.
        raise refusal(f"The workbook is damaged or cut short. {INSTEAD}") from fault


def _inspect(data: bytes) -> bool:
    """Refuse what is too big or is no workbook, before parsing. Say whether it has formulas."""
    limits.PARTS.check(data.count(b"PK\x01\x02"))
    with ZipFile(BytesIO(data)) as archive:
        parts = archive.infolist()
        names = [part.filename.lower() for part in parts]
        if any(name.endswith(".ros") for name in names):
            raise refusal(ROSTER)
        if "content.xml" in names:
            raise refusal(f"This is an OpenDocument file, such as .ods. {INSTEAD}")
        if not any(re.fullmatch(r"xl/workbook\d*\.xml", name) for name in names):
            raise refusal(
                f"This is a zip file or a document, not an .xlsx workbook. {INSTEAD} "
                "If the file is inside a zip, unpack it first."
            )
        limits.UNPACKED_BYTES.check(sum(part.file_size for part in parts))
        elements, worksheets, formulas = 0, 0, False
        for part in parts:
            if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise refusal(f"The workbook is packed in a way that Excel never uses. {INSTEAD}")
            with archive.open(part) as packed:
                # Asking for the stated size keeps a part that lies about it from being unpacked.
                content = packed.read(part.file_size)
            if content[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
                elements += records.count_elements(content)
                limits.ELEMENTS.check(elements, "The workbook")
                worksheets += len(re.findall(rb"[<:]sheet\s", content))
                formulas = formulas or re.search(rb"[<:]f[ >]", content) is not None
        limits.WORKSHEETS.check(worksheets, "The workbook")
    return formulas


def _open(data: bytes, results: bool) -> Any:
    return load_workbook(BytesIO(data), read_only=True, data_only=results, keep_links=False)


def _read(data: bytes, has_formulas: bool) -> Sheet:
    with closing(_open(data, results=True)) as book:
        visible = [page for page in book.worksheets if page.sheet_state == "visible"]
        tops = {page: list(islice(_rows(page, set()), sheets.TOP)) for page in visible}
        filled = [page for page in visible if tops[page]]
        if not filled:
            raise refusal("The workbook is empty.")
        page = max(filled, key=lambda page: _merit(tops[page]))
        gaps: set[tuple[int, int]] = set()
        rows = sheets.tidied(_rows(page, gaps))
    if has_formulas and gaps:
        rows = _with_formulas(data, page.title, rows, gaps)
    notes = []
    if others := [values.quoted(other.title) for other in filled if other is not page]:
        notes.append(
            f"Only the worksheet {values.quoted(page.title)} is read, and not "
            f"{values.listed(others)}. To import another, copy its table and paste it."
        )
    return sheets.sheet_of(rows, notes)


def _merit(top: list[Row]) -> tuple[bool, int, int]:
    known = max(map(sheets.headings, top))
    return len(top) > 1, known, 0 if known > 1 else sum(len(row.filled) for row in top)


def _cells(page: Any) -> Iterator[tuple[int, Any]]:
    page.reset_dimensions()  # Some programs state them wrongly, which would hide rows.
    return enumerate(page.iter_rows(max_col=limits.COLUMNS.most + 1), 1)


def _rows(page: Any, gaps: set[tuple[int, int]]) -> Iterator[Row]:
    """The rows that hold something. `gaps` collects cells that exist but have no value."""
    for line, cells in _cells(page):
        limits.LINES.check(line, f"The worksheet {values.quoted(page.title)}")
        present = [cell for cell in cells if cell is not EMPTY_CELL]
        gaps.update((line, c.column) for c in present if c.value is None and c.data_type != "str")
        texts = {cell.column: _text(cell) for cell in present if cell.value is not None}
        if texts:
            yield Row(line, [texts.get(column + 1, "") for column in range(max(texts))])


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float) and not isinstance(value, bool):
        # Excel shows fifteen digits, which hides the error that binary fractions leave.
        percent = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format)
        return values.spelled(Decimal(f"{value * 100 if percent else value:.15g}")) + "%" * percent
    return str(unescape(str(value)))


def _with_formulas(
    data: bytes, title: str, rows: list[Row], gaps: set[tuple[int, int]]
) -> list[Row]:
    """A formula that was never calculated shows as itself, so it is not taken for a blank."""
    grid = {row.line: list(row.cells) for row in rows}
    with closing(_open(data, results=False)) as book:
        for line, cells in _cells(book[title]):
            for cell in cells:
                if cell.data_type == "f" and (line, cell.column) in gaps:
                    texts = grid.setdefault(line, [])
                    texts += [""] * (cell.column - len(texts))
                    texts[cell.column - 1] = str(getattr(cell.value, "text", cell.value))
    return sheets.tidied(Row(line, cells) for line, cells in sorted(grid.items()))
