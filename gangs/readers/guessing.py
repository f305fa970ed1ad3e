"""Guessing what a table is, and what its columns hold. The user has the last word."""

from collections.abc import Mapping

from gangs.readers import values
from gangs.readers.fields import Field, Kind, fields, heading_key
from gangs.readers.sheets import Sheet

_SAMPLE = 20
_LONG_ROSTER = 40
_TELLING: dict[Kind, set[str]] = {
    "roster": {"fighter", "fightername", "fightertype", "ganger", "xp", "skills"},
    "gangs": {"player", "rating", "gangrating", "wealth", "reputation", "wins"},
    "prices": {"item", "itemname", "price", "rarity", "availability", "category", "section"},
}
"""Headings that point to one kind of table, though another could read them."""


def guess(sheet: Sheet, kind: Kind, characteristics: Mapping[str, str]) -> list[str]:
    """A field, or "", for each column."""
    known = fields(kind, characteristics)
    keys = [heading_key(heading) for heading in sheet.header]
    # Of two columns with likely headings, the one whose cells can be read wins.
    claims = sorted(
        (-_fit(sheet, column, field), field.spellings.index(key), column, order, name)
        for order, (name, field) in enumerate(known.items())
        for column, key in enumerate(keys)
        if key and key in field.spellings
    )
    mapping = [""] * len(keys)
    for _, _, column, _, name in claims:
        if not mapping[column] and (known[name].many or name not in mapping):
            mapping[column] = name
    return mapping


def _fit(sheet: Sheet, column: int, field: Field) -> int:
    """2 if most of the column reads as this field, 1 if it is empty, and otherwise 0."""
    cells = [row.cells[column][:300] for row in sheet.rows[:_SAMPLE]]
    cells = [cell for cell in cells if not values.is_blank(cell)]
    read = sum(_reads(field, cell) for cell in cells)
    return 1 if not cells else 2 if read > len(cells) * 0.7 else 0


def _reads(field: Field, cell: str) -> bool:
    try:
        field.read(cell)
    except values.Unreadable:
        return False
    return field.read is not values.name or not values.is_number(cell)


def guess_kind(sheet: Sheet, characteristics: Mapping[str, str]) -> Kind:
    keys = {heading_key(heading) for heading in sheet.header}

    def likelihood(kind: Kind) -> int:
        known = fields(kind, characteristics)
        found = set(guess(sheet, kind, characteristics)) - {"", "notes"}
        lacking = any(field.required and name not in found for name, field in known.items())
        too_long = kind == "roster" and len(sheet.rows) > _LONG_ROSTER
        return len(found) + len(keys & _TELLING[kind]) - too_long - lacking * 3

    return max(_TELLING, key=likelihood)
