"""Excel workbooks, and the other zip files that get mistaken for them."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, is_zipfile

from openpyxl import load_workbook
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape

from gangs.readers import limits, records, sheets, values
from gangs.readers.fields import fields, heading_key
from gangs.readers.limits import refusal
from gangs.readers.sheets import Row, Sheet
from rules.errors import Invalid
from rules.imports.statement import Vocabulary

INSTEAD = "Save the table as .xlsx or CSV, or copy it and paste it here."
ROSTER = (
    "This is a BattleScribe or New Recruit roster, which cannot be read. Type the gang's rating "
    "and credits as a summary, or paste a table of its fighters with their names and costs."
)


# Formatting a whole worksheet writes tens of thousands of these, which are slow to parse. One
# can go only if the next states its own place.
_EMPTY_CELL = re.compile(rb'<c r="[^<>/]*+/>(?=<c r=|</row>)')
_EMPTY_ROW = re.compile(rb'<row r="[^<>/]*+(?:/>|></row>)(?=<row r=|</sheetData>)')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_UNCALCULATED = re.compile(rb"<(?:/(?:\w++:)?f|(?:\w++:)?f [^<>]*/)>(?!\s*+<(?:\w++:)?v>[^<])")
_AFTER_CELLS = re.compile(rb"</(\w++:|)sheetData>.*", re.S)
_SIZE = rb'\g<0><\1dimension ref="A1"/>'

Parts = dict[str, bytes]


def is_zip(data: bytes) -> bool:
    try:
        return is_zipfile(BytesIO(data))
    except BadZipFile:  # One part of an archive that was split.
        return True


def read(data: bytes, tab: str = "") -> Sheet:
    try:
        # openpyxl warns of each feature that it would drop on saving, and nothing is saved.
        with warnings.catch_warnings(action="ignore"):
            return _sheet(_unpacked(data), tab)
    except (Invalid, MemoryError):
        raise
    except Exception as fault:  # Damage surfaces from zipfile and openpyxl as almost any type.
        raise refusal(f"The workbook is damaged or cut short. {INSTEAD}") from fault


def _unpacked(data: bytes) -> Parts:
    """The workbook's XML. What is too big, or is no workbook, is refused before any is parsed."""
    limits.PARTS.check(data.count(b"PK\x01\x02"))
    parts: Parts = {}
    with ZipFile(BytesIO(data)) as archive:
        _check_kind([name.lower() for name in archive.namelist()])
        limits.UNPACKED_BYTES.check(sum(part.file_size for part in archive.infolist()))
        for part in archive.infolist():
            if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise refusal(f"The workbook is packed in a way that Excel never uses. {INSTEAD}")
            if part.filename.endswith((".xml", ".rels")):
                with archive.open(part) as packed:
                    # Asking for the stated size stops at it, however much more there is.
                    xml = packed.read(part.file_size)
                parts[part.filename] = _EMPTY_ROW.sub(b"", _EMPTY_CELL.sub(b"", xml))
    every = b"".join(parts.values())
    limits.ELEMENTS.check(records.count_elements(every))
    limits.STYLES.check(records.count_elements(parts.get("xl/styles.xml", b"")))
    limits.WORKSHEETS.check(every.count(b"sheetId="))
    return parts


def _check_kind(names: list[str]) -> None:
    if any(name.endswith(".ros") for name in names):
        raise refusal(ROSTER)
    if "content.xml" in names:
        raise refusal(f"This is an OpenDocument file, such as .ods. {INSTEAD}")
    if not any(re.fullmatch(r"xl/workbook\d*\.xml", name) for name in names):
        raise refusal(
            f"This is a zip file or a document, not an .xlsx workbook. {INSTEAD} "
            "If the file is inside a zip, unpack it first."
        )


def _open(parts: Parts, results: bool) -> Any:
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, xml in parts.items():
            # openpyxl parses a whole worksheet for its size unless that comes first.
            sized = re.sub(rb"<(\w+:|)worksheet\b[^<>]*(?<!/)>", _SIZE, xml, count=1)
            # Filters, validations and print settings follow the cells, and can only go wrong.
            archive.writestr(name, _AFTER_CELLS.sub(rb"</\1sheetData></\1worksheet>", sized))
    return load_workbook(packed, read_only=True, data_only=results, keep_links=False)


def _sheet(parts: Parts, tab: str) -> Sheet:
    book = _open(parts, results=True)
    visible = [page for page in book.worksheets if page.sheet_state == "visible"]
    tops = {page: list(islice(_rows(page, longest=80), sheets.TOP)) for page in visible}
    filled = [page for page in visible if tops[page]]
    if not filled:
        raise refusal("The workbook is empty.")
    named = [page for page in filled if tab and re.search(tab, page.title, re.I)]
    page = max(named or filled, key=lambda page: _score(tops[page]))
    rows = sheets.tidied(_rows(page))
    xml = parts[page._worksheet_path]
    if _UNCALCULATED.search(xml):
        rows = _with_formulas(rows, _open(parts, results=False)[page.title], page)
    notes = []
    others = [values.quoted(other.title) for other in filled if other is not page]
    if others and len(named) != 1:
        notes.append(
            f"Only the worksheet {values.quoted(page.title)} is read, and not "
            f"{values.listed(others)}. To import another, copy its table and paste it."
        )
    return sheets.sheet_of(_unmerged(rows, xml), notes)


def _score(top: list[Row]) -> tuple[bool, int, int]:
    known = max(map(sheets.headings, top))
    return len(top) > 1, known, 0 if known > 1 else sum(len(row.filled) for row in top)


def _cells(page: Any) -> Iterator[tuple[int, list[Any]]]:
    page.reset_dimensions()  # Some programs state them wrongly, which would hide rows.
    area = 0
    for line, cells in enumerate(page.iter_rows(), 1):
        limits.LINES.check(line, "A worksheet")
        area += len(cells)
        if area > limits.ROWS.most * limits.COLUMNS.most * 2:
            raise (limits.COLUMNS if len(cells) > limits.COLUMNS.most else limits.ROWS).passed()
        if cells:
            yield line, [cell for cell in cells if cell is not EMPTY_CELL]


def _rows(page: Any, longest: int = limits.CELL.most + 1) -> Iterator[Row]:
    for line, cells in _cells(page):
        if texts := {c.column: _text(c, longest) for c in cells if c.value is not None}:
            yield Row(line, [texts.get(column + 1, "") for column in range(max(texts))])


def _text(cell: Any, longest: int) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float) and not isinstance(value, bool):
        percent = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format[:255])
        # Excel shows fifteen digits, which hides the error that binary fractions leave.
        number = values.spelled(Decimal(f"{value * 100 if percent else value:.15g}"))
        return f"{number}%" if percent else number
    text = str(value)[:longest]
    return text if len(text) == longest else str(unescape(text))


def _with_formulas(rows: list[Row], formulas: Any, results: Any) -> list[Row]:
    """A formula that was never calculated shows as itself, so it is not taken for a blank."""
    grid = {row.line: list(row.cells) for row in rows}
    for (line, written), (_, worked) in zip(_cells(formulas), _cells(results), strict=True):
        for cell, result in zip(written, worked, strict=True):
            if cell.data_type == "f" and result.value is None and result.data_type != "str":
                texts = grid.setdefault(line, [])
                texts += [""] * (cell.column - len(texts))
                texts[cell.column - 1] = str(getattr(cell.value, "text", cell.value))
    return sheets.tidied(Row(line, cells) for line, cells in sorted(grid.items()))


def _unmerged(rows: list[Row], xml: bytes) -> list[Row]:
    """A cell merged down the table belongs to each of its rows, unless they share a name too."""
    at = sheets.find_header(rows)
    if at is None:
        return rows
    lasts = {
        (column_index_from_string(letters.decode()) - 1, int(first)): int(last)
        for letters, first, last in _MERGED.findall(xml)
    }
    spellings = fields("roster", Vocabulary())["name"].spellings
    names = {n for n, heading in enumerate(rows[at].cells) if heading_key(heading) in spellings}
    running: dict[int, tuple[str, int]] = {}
    filled = rows[: at + 1]
    for row in rows[at + 1 :]:
        running = {column: merge for column, merge in running.items() if merge[1] >= row.line}
        cells = row.cells + [""] * (max(running, default=0) + 1 - len(row.cells))
        if names.isdisjoint(running):
            for column, (text, _) in running.items():
                cells[column] = cells[column] or text
        filled.append(Row(row.line, cells))
        for column, text in enumerate(row.cells):
            if last := lasts.get((column, row.line)):
                running[column] = text, last
    return sheets.tidied(filled) if lasts else rows
