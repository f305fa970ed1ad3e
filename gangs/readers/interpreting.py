"""Turning a table into what it states. Every row ends in the result or in a warning."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gangs.readers import gang_lists, price_lists, rosters, titles
from gangs.readers.cells import entries
from gangs.readers.fields import Kind, fields
from gangs.readers.limits import refusal
from gangs.readers.sheets import Sheet
from rules.imports.statement import Statement, Vocabulary


def interpret(sheet: Sheet, kind: Kind, mapping: Sequence[str], terms: Vocabulary) -> Statement:
    """The statement's warnings include the sheet's own."""
    warnings = list(sheet.warnings)
    rows = entries(sheet, fields(kind, terms), mapping, warnings)
    if kind != "roster":
        warnings += [titles.above_header(row) for row in sheet.title if len(row.cells) > 1]
    if kind == "roster":
        statement = Statement("Roster table", rosters.gangs(sheet, rows, mapping, terms, warnings))
    elif kind == "gangs":
        statement = Statement("Table of gangs", gang_lists.gangs(rows))
    else:
        prices = price_lists.prices(sheet, rows, "section" in mapping, warnings)
        statement = Statement("Price list", prices=prices)
    if not (statement.gangs or statement.prices):
        reasons = [warning for warning in warnings if "left out:" in warning] or warnings
        raise refusal(" ".join(["No row could be read. Check the columns.", *reasons[:2]]))
    return replace(statement, warnings=sorted(warnings, key=_line_of))


def _line_of(warning: str) -> int:
    found = re.match(r"Line (\d+)", warning)
    return int(found[1]) if found else 0
