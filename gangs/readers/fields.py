"""The columns that each kind of table may have, and the headings that people give them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from gangs.readers import values
from rules.imports.statement import Vocabulary

Kind = Literal["roster", "gangs", "prices"]


@dataclass(frozen=True)
class Field:
    label: str
    read: Callable[[str], object]
    headings: str
    """Other names for it, the likeliest first."""
    examples: tuple[str, str] | None = None
    """Fields with none are not in the template."""
    required: bool = False
    many: bool = False
    """Several columns may hold it."""

    @property
    def spellings(self) -> list[str]:
        names = [*filter(None, self.headings.split(", ")), self.label]
        return [heading_key(name) for name in names]


def _figure(label: str, headings: str, first: str, second: str) -> Field:
    return Field(label, values.balance, headings, (first, second))


def _list(label: str, headings: str, first: str, second: str) -> Field:
    return Field(label, values.things, headings, (first, second), many=True)


_HOUSE = "house, faction, gang type, gang house, clan, house gang type, army"
_NOTES = Field("Notes", str, "notes, note, comments, comment, remarks", ("", ""), many=True)

_FIGHTER = {
    "name": Field(
        "Name",
        values.name,
        "fighter name, name, fighter, ganger name, ganger, model name, model, character, member",
        ("Marla Vex", "Tick"),
        required=True,
    ),
    "type": Field(
        "Type",
        values.name,
        "fighter type, type, ganger type, role, rank, class, position, category",
        ("Leader", "Juve"),
    ),
    "cost": Field(
        "Cost",
        values.number,
        "total cost, total value, total, cost, fighter cost, value, credits, creds, points, pts, "
        "price, rating",
        ("185", "35"),
        required=True,
    ),
}
_CAREER = {
    "xp": Field(
        "XP", values.number, "xp, exp, experience, current xp, experience points", ("4", "0")
    ),
    "takedowns": Field("Takedowns", values.number, "takedowns, kills, kill count", ("2", "0")),
    "advancements": Field(
        "Advancements", values.number, "advances, adv, advance count", ("1", "0")
    ),
    "battles": Field("Battles", values.number, "battles fought, games, games played", ("3", "1")),
    "gear": _list(
        "Gear",
        "equipment, weapons, weapon, wargear, armour, armor, items, kit, loadout, "
        "weapons equipment, weapons wargear, weapons gear",
        "Boltgun, Mesh armour",
        "2x Stub gun",
    ),
    "skills": _list("Skills", "skill", "Iron Will", ""),
    "injuries": _list("Injuries", "injury, lasting injuries", "", "Eye Injury"),
    "status": Field("Status", values.status, "state, condition", ("Active", "Recovery")),
    "notes": _NOTES,
    "gang": Field("Gang", values.name, "gang name"),
    "house": Field("House", values.name, _HOUSE),
}
_GANG = {
    "name": Field(
        "Gang",
        values.name,
        "gang name, gang, name, warband, team",
        ("Sump Dogs", "Glass Widows"),
        required=True,
    ),
    "house": Field("House", values.name, f"{_HOUSE}, type", ("Orlock", "Escher")),
    "player": Field("Player", values.name, "player name, owner, username, name", ("Ada", "Ben")),
    "rating": _figure("Rating", "gang rating, gr", "1150", "985"),
    "wealth": _figure("Wealth", "gang wealth", "1210", "1000"),
    "credits": _figure("Credits", "creds, cash, stash credits, money, cr, stash", "60", "15"),
    "reputation": _figure("Reputation", "rep", "4", "1"),
    "turf": _figure("Turf", "turf size", "2", "1"),
    "wins": _figure("Wins", "won, win, w, victories", "2", "0"),
    "draws": _figure("Draws", "drawn, draw, d, ties, tied", "0", "1"),
    "losses": _figure("Losses", "lost, loss, l, defeats", "1", "2"),
    "territories": _list("Territories", "territory, territories held", "Old Ruins, Slag", ""),
    "stash": _list("Stash", "stash items", "", ""),
    "colour": Field("Colour", values.colour, "color, gang colour, gang color", ("#b7410e", "")),
    "notes": _NOTES,
    "figure": Field(
        "Another figure, named by its heading", values.balance, "meat, favours, favors", many=True
    ),
}
_PRICE = {
    "name": Field(
        "Item",
        values.name,
        "item name, name, item, equipment, weapon, wargear, gear, description",
        ("Lasgun", "Plasma pistol"),
        required=True,
    ),
    "cost": Field(
        "Cost", values.price, "cost, price, credits, creds, value, points", ("15", "50"), True
    ),
    "rarity": Field(
        "Rarity",
        values.rarity,
        "rarity, rarity rating, availability, avail, rare, al",
        ("Common", "Rare (9)"),
    ),
    "section": Field(
        "Section",
        values.name,
        "section, category, type, item type, group, class",
        ("Basic weapons", "Pistols"),
    ),
}


def heading_key(heading: str) -> str:
    """`Cost (credits)` is `cost`, `Weapon 2` is `weapon`, and `GangName` is `gangname`."""
    bare = re.sub(r"[(\[].*|\bin credits\b|&|\band\b", "", heading[:80].casefold(), flags=re.S)
    return values.words(bare).replace(" ", "").rstrip("0123456789")


def fields(kind: Kind, terms: Vocabulary) -> dict[str, Field]:
    if kind == "prices":
        return _PRICE
    if kind == "gangs":
        return _GANG | {"figure": _other_figures(terms)}
    profile = {
        stat: Field(name, values.number, f"{terms.short_names.get(stat, stat)}, {stat}", ("4", "3"))
        for stat, name in terms.characteristics.items()
        if stat not in _FIGHTER | _CAREER
    }
    return _FIGHTER | profile | _CAREER


def _other_figures(terms: Vocabulary) -> Field:
    """The campaign's counters, apart from those that have a field of their own."""
    figure = _GANG["figure"]
    taken = {s for field in _GANG.values() if field.read is values.balance for s in field.spellings}
    others = [key for key in map(heading_key, terms.counters) if key not in taken]
    return replace(figure, headings=", ".join([figure.headings, *others]))


_HEADINGS = {
    name
    for table in (_FIGHTER, _CAREER, _GANG, _PRICE)
    for field in table.values()
    for name in field.spellings
}


def is_heading(cell: str) -> bool:
    return heading_key(cell) in _HEADINGS


def template(kind: Kind, terms: Vocabulary) -> list[list[str]]:
    """A header and two example rows."""
    shown = [(f.label, *f.examples) for f in fields(kind, terms).values() if f.examples]
    return [list(row) for row in zip(*shown, strict=True)]
