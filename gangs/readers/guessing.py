"""Guessing what a table is, and what its columns hold. The user has the last word."""

from collections.abc import Mapping

from gangs.readers import values
from gangs.readers.fields import Field, Kind, fields, heading_key
from gangs.readers.sheets import Sheet
from rules.errors import Invalid
from rules.imports.name_matching import loosely
from rules.imports.statement import Vocabulary

_SAMPLE = 20
_LONG_ROSTER = 40
_DISTINCTIVE: dict[Kind, set[str]] = {
    "roster": {"fighter", "fightername", "fightertype", "ganger", "xp", "skills"},
    "gangs": {"player", "rating", "gangrating", "wealth", "reputation", "wins"},
    "prices": {"item", "itemname", "price", "rarity", "availability", "category", "section"},
}
"""Headings that point to one kind of table, though another could read them."""
_ABOUT_PLACES = {"income", "boon", "boons", "heldby", "controlledby", "holder", "controller"}
_PLACE = {"territory", "territoryname", "location"}


def guess(sheet: Sheet, known: Mapping[str, Field]) -> list[str]:
    """A field, or "", for each column."""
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


def guess_kind(sheet: Sheet, terms: Vocabulary) -> Kind:
    """Refuses a table that is of some other kind, which the user can overrule."""
    keys = {heading_key(heading) for heading in sheet.header}

    def likelihood(kind: Kind) -> int:
        known = fields(kind, terms)
        found = set(guess(sheet, known)) - {"", "notes"}
        lacking = any(field.required and name not in found for name, field in known.items())
        too_long = kind == "roster" and len(sheet.rows) > _LONG_ROSTER
        penalty = (1 if too_long else 0) + (3 if lacking else 0)
        return len(found) + len(keys & _DISTINCTIVE[kind]) - penalty

    kind = max(_DISTINCTIVE, key=likelihood)
    if _lists_territories(sheet, kind, terms):
        raise Invalid(
            "This looks like a table of territories. Before the start, an arbitrator can bring "
            "it in with a campaign that is under way. Otherwise list each gang's in the "
            "Territories column of a list of gangs. If it is another kind of table, choose which.",
            "kind",
        )
    if keys & {"scenario", "winner"}:
        raise Invalid(
            "This looks like a table of battles. Before the start, an arbitrator can bring it in "
            "with a campaign that is under way. Otherwise give each gang's Wins, Draws and Losses "
            "in a list of gangs. If it is another kind of table, choose which.",
            "kind",
        )
    return kind


def _lists_territories(sheet: Sheet, kind: Kind, terms: Vocabulary) -> bool:
    keys, mapping = (
        [heading_key(heading) for heading in sheet.header],
        guess(sheet, fields(kind, terms)),
    )
    column = mapping.index("name") if "name" in mapping else None
    names = [] if column is None else [loosely(row.cells[column][:200]) for row in sheet.rows]
    if (_DISTINCTIVE[kind] - {"player", "category"}) & {*keys}:
        return False
    known = set(map(loosely, terms.territories))
    if _ABOUT_PLACES & {*keys} or sum(name in known for name in names) * 2 > len(sheet.rows):
        return True
    place = next((at for at, key in enumerate(keys) if key in _PLACE), None)
    # In a list of gangs, the gang comes first and has one row.
    return place is not None and (column is None or place < column or len({*names}) < len(names))
