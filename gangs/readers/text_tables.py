"""Tables in text: with a separator, in Markdown, or lined up with spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from gangs.readers import limits, markdown, sheets, values
from gangs.readers.fields import is_heading
from gangs.readers.limits import refusal
from gangs.readers.sheets import Row, Sheet

ALIGNED = "  "
_SEPARATORS = ("\t", ";", ",", "|", ":", "~", "^")
_RULE = re.compile(r"[-=+|:_ \t\u2500-\u257f]+")
_CHUNK = re.compile(r"\S+(?: \S+)*")

Span = tuple[int, int]


def read(text: str) -> Sheet:
    limits.LINES.check(max(text.count("\n"), text.count("\r")))
    drawn = re.split(r"\r{0,2}\n|\r", text)
    lines = [_undrawn(line) for line in drawn]
    if declared := re.fullmatch(r'"?sep=([^"\w])"?\W*', lines[0], re.I):
        lines[0], separator = "", declared[1]
    else:
        top = [line[:2000] for line in islice(filter(str.strip, lines), sheets.TOP)]
        separator = _separator(top)
    if separator == ALIGNED:
        return sheets.sheet_of(sheets.tidied(_aligned(lines)))
    is_markdown = separator == "|" and (
        sum(line.lstrip().startswith("|") for line in lines) > 1
        or any(_RULE.fullmatch(line) and "|" in line and "--" in line for line in drawn)
    )
    rows = markdown.rows(lines) if is_markdown else sheets.tidied(_separated(lines, separator))
    at = sheets.find_header(rows)
    if at is None:
        return sheets.sheet_of(rows)
    table = rows[at:]
    if separator != "\t":
        rows[at + 1 :] = [_checked(row, len(rows[at].cells), separator) for row in table[1:]]
    elif len({len(row.filled) for row in table}) == 1 < len({len(row.cells) for row in table}):
        # Typed by hand, with as many tabs as it took to line the columns up.
        rows[at:] = [Row(row.line, row.filled) for row in table]
    return sheets.sheet_of(rows)


def _undrawn(line: str) -> str:
    """Without the rules that draw a table."""
    if _RULE.fullmatch(line) and re.search("[-=_─━═]{2}|:-|-:|^\\| ?-", line):
        return ""
    return re.sub("[│┃║]", "|", line)


def _separator(lines: Sequence[str]) -> str:
    """The one that reveals known headings, and then makes the most rows equally wide."""
    scores = {separator: _score(lines, separator) for separator in (*_SEPARATORS, ALIGNED, " ")}
    best = max(_SEPARATORS, key=lambda mark: (bool(scores[mark][0]), *scores[mark][::-1]))
    known, even = scores[best]
    # Spaces are found inside the cells of any table, so they must do better than a mark.
    if not known and scores[" "][0] and scores[" "][1] == len(lines) > scores[ALIGNED][1]:
        return " "
    if scores[ALIGNED][0] > known or (not known and scores[ALIGNED][1] > even):
        return ALIGNED
    return best


def _score(lines: Sequence[str], separator: str) -> tuple[int, int]:
    """The most known headings in a row, if several, and how many rows share a width."""
    if separator == ALIGNED:
        split = [[line[a:b] for a, b in _heading_spans(line)] for line in lines]
    else:
        split = [_split_loosely(line, separator) for line in lines]
    rows = [Row(0, [cell.strip() for cell in cells]) for cells in split]
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    known = max(map(sheets.headings, rows), default=0)
    return known if known > 1 else 0, max(widths.values(), default=0)


def _separated(lines: Sequence[str], separator: str) -> Iterator[Row]:
    feed = (line + "\n" for line in lines)
    reader = csv.reader(feed, delimiter=separator, skipinitialspace=True, strict=True)
    while (start := reader.line_num) < len(lines):
        try:
            cells = next(reader)
        except csv.Error as fault:
            if "field limit" in str(fault) and reader.line_num == start + 1:
                raise limits.CELL.passed(f"A cell on line {start + 1}") from None
            if reader.line_num > start + 1 or "end of data" in str(fault):
                raise refusal(
                    f"Line {start + 1} opens a quotation mark that is not closed: "
                    f"{values.quoted(lines[start])}. Close it or remove it."
                ) from None
            limits.COLUMNS.check(lines[start].count(separator) // 10, f"Line {start + 1}")
            cells = _split_loosely(lines[start], separator)
        yield Row(start + 1, cells)


def _split_loosely(line: str, separator: str) -> list[str]:
    """One line, where quotation marks count only around a whole cell: `"Mad" Meg` keeps hers."""
    mark = re.escape(separator)
    cell = rf' *+"((?:[^"]|"")*+)" *{mark}|([^{mark}]*){mark}'
    found = re.finditer(cell, line + separator)
    return [m[2] if m[1] is None else m[1].replace('""', '"') for m in found]


def _checked(row: Row, width: int, separator: str) -> Row:
    """A separator inside a value pushes the later cells into the wrong columns."""
    if len(row.cells) <= width:
        return row
    split = re.search(r"(?:^|\t)(\d)\t(\d{3})(?:\t|$)", "\t".join(row.cells))
    if separator == "," and split:
        fault = f"“{split[1]},{split[2]}” could be one number or two. Write it without the comma"
    elif any(row.cells[width:]):
        fault = (
            f"{values.quoted(row.filled[0])} has {len(row.cells)} cells under {width} headings. "
            f"Put quotation marks around any value that has “{separator}” in it"
        )
    else:
        return row
    return replace(row, fault=fault)


def _heading_spans(line: str) -> list[Span]:
    """Two spaces divide headings. So does one, in a run of short ones such as `M WS BS`."""
    spans: list[Span] = []
    for chunk in _CHUNK.finditer(line):
        parts = list(re.finditer(r"\S+", chunk[0])) if len(chunk[0]) < 200 else []
        longer = [p[0] for p in parts if len(p[0]) > 3 or not p[0].isalpha()]
        run = len(parts) > (2 if longer else 1) and all(map(is_heading, longer))
        if run and not is_heading(chunk[0]):
            spans += [(chunk.start() + p.start(), chunk.start() + p.end()) for p in parts]
        else:
            spans.append(chunk.span())
    return spans


def _aligned(lines: Sequence[str]) -> Iterator[Row]:
    lines = [line.replace("\xa0", " ").expandtabs() for line in lines]
    rows = sheets.tidied(Row(at, _CHUNK.findall(line)) for at, line in enumerate(lines, 1))
    top = [
        Row(row.line, [lines[row.line - 1][a:b] for a, b in _heading_spans(lines[row.line - 1])])
        for row in rows[: sheets.TOP]
    ]
    at = sheets.find_header(top)
    if at is None:
        width = max((len(row.cells) for row in rows), default=0)
        fault = "it has an empty cell, and no header shows which"
        yield from (replace(row, fault=fault if len(row.cells) < width else "") for row in rows)
        return
    spans = _heading_spans(lines[rows[at].line - 1])
    limits.COLUMNS.check(len(spans), f"Line {rows[at].line}")
    yield from [*rows[:at], top[at]]
    for row in rows[at + 1 :]:
        if len(row.cells) == len(spans):
            yield row
        elif cells := _placed(lines[row.line - 1], spans):
            yield Row(row.line, cells)
        else:
            fault = f"the cells of {values.quoted(row.cells[0])} do not line up with the headings"
            yield replace(row, fault=fault)


def _placed(line: str, spans: Sequence[Span]) -> list[str] | None:
    """Each word under its heading, for a row with gaps. None if something is under no heading."""
    edges = {("start", a): at for at, (a, _) in enumerate(spans)}
    edges |= {("end", b): at for at, (_, b) in enumerate(spans)}
    cells = [""] * len(spans)
    for chunk in _CHUNK.finditer(line):
        column = edges.get(("start", chunk.start()))
        waiting = ""
        for word in re.finditer(r"\S+", chunk[0]):
            start, end = chunk.start() + word.start(), chunk.start() + word.end()
            column = edges.get(("start", start), edges.get(("end", end), column))
            waiting += f" {word[0]}"
            if column is not None:
                cells[column] += waiting
                waiting = ""
        if waiting:
            return None
    return cells
