"""A table with one row for each item and its price."""

from collections.abc import Sequence

from gangs.readers import limits, values
from gangs.readers.cells import Entry, LeftOut, row_name
from gangs.readers.sheets import Sheet
from rules.imports.statement import StatedPrice


def prices(
    sheet: Sheet, rows: Sequence[Entry], has_sections: bool, warnings: list[str]
) -> list[StatedPrice]:
    named = [row.text("section") for row in rows if row.text("section")]
    # A section that is named only once, as a merged cell is, runs down to the next.
    runs_down = len(named) == len(set(named))
    found: dict[tuple[str, str], StatedPrice] = {}
    illegal: list[str] = []
    section = "" if has_sections else _first_section(sheet, rows)
    for row in rows:
        section = row.get("section", values.name) or (section if runs_down else "")
        with row.accounted():
            if row.fields == {"name"} and not has_sections:
                section = row.need("name", row_name)
                row.warn("it has no cost, so it is taken for the heading of a section")
                continue
            name = row.need("name", row_name)
            cost, percent = row.need("cost", values.price)
            rarity = row.need("rarity", values.rarity) if "rarity" in row.fields else None
            price = StatedPrice(row.line, name, cost, percent, rarity, section)
            first = found.setdefault((name.casefold(), section.casefold()), price)
            if first is not price:
                raise LeftOut(f"line {first.line} has the same item")
            if row.text("rarity").casefold().startswith("i"):
                illegal.append(str(row.line))
    if illegal:
        warnings.append(
            f"Illegal items are read as Rare, with the same number: "
            f"{'lines' if len(illegal) > 1 else 'line'} {values.listed(illegal)}."
        )
    return list(found.values())


def _first_section(sheet: Sheet, rows: Sequence[Entry]) -> str:
    """Where headings divide the list, the first of them stands above the header."""
    is_divided = any(row.fields == {"name"} for row in rows)
    above = sheet.title[-1].cells if sheet.title else []
    return values.line(above[0])[: limits.LONGEST_NAME] if is_divided and len(above) == 1 else ""
