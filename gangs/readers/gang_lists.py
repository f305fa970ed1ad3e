"""A table with one row for each gang."""

from collections.abc import Sequence

from gangs.readers import limits, values
from gangs.readers.cells import Entry, LeftOut, row_name
from rules.imports.statement import StatedGang, StatedTerritory

_FIGURES = ("rating", "wealth", "credits", "reputation", "turf", "wins", "draws", "losses")


def gangs(rows: Sequence[Entry]) -> list[StatedGang]:
    limits.GANGS.check(sum("name" in row.fields for row in rows), "The table")
    found: list[StatedGang] = []
    lines: dict[str, int] = {}
    detailed = any(row.fields - {"name"} for row in rows)
    for row in rows:
        with row.accounted():
            name = row.need("name", row_name)
            if detailed and row.fields == {"name"}:
                raise LeftOut("it has nothing but a name")
            if (first := lines.setdefault(name.casefold(), row.line)) != row.line:
                raise LeftOut(f"line {first} has the same gang")
            found.append(gang_of(row, name))
    return found


def gang_of(row: Entry, name: str) -> StatedGang:
    figures = {values.slug(heading): n for heading, n in row.each("figure", values.balance)}
    figures |= {key: n for key in _FIGURES for _, n in row.each(key, values.balance)}
    return StatedGang(
        name=name,
        house=row.get("house", values.name) or "",
        figures=figures,
        stash=row.things("stash"),
        territories=[StatedTerritory(place) for place in row.things("territories")],
        player=row.get("player", values.name) or "",
        colour=row.get("colour", values.colour) or "",
        notes=row.text("notes"),
    )
