"""A table with one row for each territory."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from battles.moving_in.names import GangNames
from campaigns.models.map import LONGEST_NAME, LONGEST_NOTE
from gangs.readers import values
from gangs.readers.cells import Entry
from gangs.readers.fields import Field
from rules.errors import Invalid
from rules.imports.name_matching import Index, bare

FIELDS = {
    "name": Field(
        "Place",
        values.name,
        "place, place name, territory name, name, location, territory, territories, racket, road",
        required=True,
    ),
    "kind": Field(
        "Kind of territory",
        values.name,
        "territory type, type, kind, place type, location type, counts as, territory card, "
        "territory",
    ),
    "holder": Field(
        "Held by",
        values.name,
        "held by, holder, controlled by, controller, owned by, owner, current owner, "
        "current holder, claimed by, controlling gang, gang, gang name, control, player",
    ),
    "note": Field("Note", str, "notes, description, comments, comment, lore, flavour", many=True),
}
NOBODY = {"unclaimed", "nobody", "no one", "neutral", "free", "available", "open", "pool"}
NOBODY |= {"unowned", "uncontrolled", "unheld", "vacant", "unassigned"}


@dataclass(frozen=True)
class StatedPlace:
    kind: str
    """The rules' name for it, if they have one."""
    holder: str = ""
    name: str = ""
    """The club's own name for it."""
    note: str = ""


def read(rows: Sequence[Entry], gangs: GangNames, kinds: Sequence[str]) -> list[StatedPlace]:
    known, found, named = Index((kind, kind) for kind in kinds), list[StatedPlace](), set[str]()
    for row in rows:
        with row.accounted():
            stated = row.get("kind", values.name) or ""
            name = row.get("name", values.name) or stated or row.need("name", values.name)
            kind, own = _kind_and_name(known, name, stated)
            own = _cut(row, own, LONGEST_NAME, "name")
            if own and own.casefold() in named:
                row.warn("an earlier place has that name, so this one goes by its kind")
                own = ""
            named.add(own.casefold())
            note = _cut(row, values.line(row.text("note")), LONGEST_NOTE, "note")
            found.append(StatedPlace(kind, _holder(row, gangs), own, note))
    return found


def _kind_and_name(known: Index[str], name: str, stated: str) -> tuple[str, str]:
    """From `Settlement 2`, from `Sump Bridge (Settlement)`, or from a name and a kind."""
    plain = known.exactly(name) or known.exactly(name.rstrip("0123456789 #"))
    if kind := known.find(stated):
        return kind, "" if plain == kind else name
    if plain:
        return plain, ""
    outer = bare(name)
    inner = re.sub(r"^[\s(\[–-]+|[)\]]$", "", name.removeprefix(outer))
    for kind_part, own in ((inner, outer), (outer, inner)):
        if kind := known.exactly(kind_part):
            return kind, own
    return (stated, name) if stated and stated != name else (name, "")


def _cut(row: Entry, text: str, most: int, what: str) -> str:
    if len(text) > most:
        row.warn(f"its {what} is cut to {most:,} characters")
    return text[:most].strip()


def _holder(row: Entry, gangs: GangNames) -> str:
    """A holder that cannot be found stops everything, since it would cost a gang its territory."""
    text = row.text("holder")
    try:
        if not text or (values.words(text) in NOBODY and not gangs.find(text)):
            return ""
        return gangs.one(text)
    except values.Unreadable as fault:
        message = f"Line {row.line} ({row.shown}): the holder {fault}. Mend it, or leave it empty."
        raise Invalid(message, "territories") from None
