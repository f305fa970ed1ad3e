"""What the lines above a roster's header say about its gang."""

import re
from collections.abc import Iterator, Sequence

from gangs.readers import values
from gangs.readers.cells import Entry
from gangs.readers.fields import fields, heading_key
from gangs.readers.sheets import Row
from rules.imports.statement import Vocabulary

_LABELS = {
    spelling: key
    for key, field in reversed(fields("gangs", Vocabulary()).items())
    for spelling in field.spellings
}
_ABOUT_THE_FILE = re.compile(
    r"\b(?:export(?:ed)?|generated|printed|updated|created|report|sheet ?\d|table \d)\b", re.I
)
_CAPTION = re.compile(r"^(?:gang )?roster(?: for| of)?\b|\b(?:gang )?roster$|^fighters$", re.I)


def facts(title: Sequence[Row], warnings: list[str]) -> Iterator[Entry]:
    """Labelled facts such as `Credits: 35`, and then a plain title such as `Sump Dogs (Orlock)`."""
    plain: list[Row] = []
    above: list[str] = []
    for row, below in zip(title, [*title[1:], None], strict=False):
        cells = [part.strip() for cell in row.cells for part in cell.split(":", 1) if part.strip()]
        labels = [_LABELS.get(heading_key(cell), "") for cell in cells]
        if above:
            pairs, above = list(zip(above, row.cells, strict=True)), []
        elif all(labels) and len(cells) > 1 and below and len(below.cells) == len(cells):
            above = cells
            continue
        else:
            pairs = [
                (cells[at], cells[at + 1])
                for at in range(len(cells) - 1)
                if labels[at] and not labels[at + 1]
            ]
        if pairs:
            stated = [(_LABELS[heading_key(label)], label, text) for label, text in pairs]
            yield Entry(row.line, stated, "above the header", warnings)
        elif len(row.cells) == 1:
            plain.append(row)
        else:
            warnings.append(above_header(row))
    for row in plain[:1]:
        if not _ABOUT_THE_FILE.search(row.cells[0]):
            text = values.line(row.cells[0])[:1000].strip("#* ")
            found = re.fullmatch(r"(.+) \(([^()\d]+)\)", _CAPTION.sub("", text).strip(" -–—:"))
            name, house = found.groups() if found else (text, "")
            name = _CAPTION.sub("", name).strip(" -–—:")
            stated = [("name", "the title", name), ("house", "the title", house)]
            yield Entry(row.line, [s for s in stated if s[2]], "above the header", warnings)


def above_header(row: Row) -> str:
    shown = values.excerpt(row.cells[0])
    return f"Line {row.line} ({shown}) is left out: it is above the header."
