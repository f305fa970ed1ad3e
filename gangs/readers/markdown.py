"""A Markdown table's cells, as the text that a reader of the page would see."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from markdown_it import MarkdownIt

from gangs.readers import limits, sheets
from gangs.readers.sheets import Row

_PARSER = MarkdownIt("commonmark").enable("strikethrough")
_MARKUP = re.compile(r"[\\*_`~\[<&]")
_HEADING = re.compile(r"^#{1,6}\s+")
_STYLE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|small|sup|sub|code|img)\b|<!--", re.I)


def rows(lines: Sequence[str]) -> list[Row]:
    """Split here, since a Markdown parser drops the cells of a row that is too wide."""
    found = sheets.tidied(Row(number, _cells(line)) for number, line in enumerate(lines, 1))
    marks = [len(_MARKUP.findall(cell)) for row in found for cell in row.cells]
    limits.MARKUP.check(sum(marks), "The table")
    limits.CELL_MARKUP.check(max(marks, default=0), "A cell")
    return sheets.tidied(replace(row, cells=[*map(_plain, row.cells)]) for row in found)


def _cells(line: str) -> list[str]:
    inner = _HEADING.sub("", line.strip()).removeprefix("|").removesuffix("|")
    return [cell.replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]


def _plain(cell: str) -> str:
    return "".join(_text(cell)) if _MARKUP.search(cell) else cell


def _text(cell: str) -> Iterator[str]:
    """What is struck out is left out, as with an old price beside its new one."""
    is_struck = False
    for token in _PARSER.parseInline(cell)[0].children or ():
        if token.tag == "s":
            is_struck = token.type == "s_open"
        elif is_struck or token.type == "image":
            continue
        elif token.type != "html_inline":
            yield token.content
        elif re.fullmatch(r"<br\s*/?>", token.content, re.I):
            yield "\n"
        elif not _STYLE_TAG.match(token.content):
            yield token.content
