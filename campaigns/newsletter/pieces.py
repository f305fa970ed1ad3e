"""A piece is one story or column of an issue. All are edited and rendered alike."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from gangs.models import COLOURS, Gang

Json = dict[str, Any]

NEWS, GROUND = "", "The ground"
VOICES, OBITUARIES = "Word from the gangs", "Obituaries"
RECORDS, AHEAD, LOOKING_BACK = "The books", "What lies ahead", "Looking back"

EDITORIAL = "editorial"
"""The key of the piece whose text is the issue's editorial."""

LEFTWARD = frozenset({"R", "AL", "RLE", "RLO", "RLI"})
STOPS = tuple(".!?…。！？؟")


@dataclass
class Piece:
    key: str
    """The same each time the issue is drafted, so that the desk's changes find it again."""
    section: str
    title: str
    text: str = ""
    kicker: str = ""
    quote: str = ""
    gangs: list[Json] = field(default_factory=list)
    lines: list[Json] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    rows: list[Json] = field(default_factory=list)
    photo: Json | None = None
    map: Json | None = None
    """What `map_picture` draws. The first release's pieces have no such key."""
    facts: list[int] = field(default_factory=list)
    """The ledger entries it rests on, counted from the campaign's first."""
    wording: list[str] = field(default_factory=list)
    """The templates that a story used, its headline's first."""


def badge(gang: Gang) -> Json:
    look = [gang.colour, gang.emblem]
    return {"key": gang.key, "name": gang.name, "look": look, "colour": COLOURS[gang.colour]}


def line(title: str, text: str, gangs: Iterable[Gang] = ()) -> Json:
    return {"title": title, "text": text, "gangs": [*map(badge, gangs)]}


def named(thing: object) -> str:
    """A name written right to left is isolated, or it would reorder the sentence around it."""
    name = str(thing)
    is_leftward = any(unicodedata.bidirectional(letter) in LEFTWARD for letter in name)
    return f"\u2068{name}\u2069" if is_leftward else name


def listed(things: Iterable[object]) -> str:
    return str(get_text_list([*map(named, things)], "and"))


def tallied(things: Iterable[object]) -> str:
    """Such as "Workshop ×2 and Chem-pit"."""
    counts = Counter(map(named, things))
    names = [f"{name} ×{count}" if count > 1 else name for name, count in counts.items()]
    return str(get_text_list([*names], "and"))


def sentences(*parts: str) -> str:
    """Those that say anything, each with a full stop unless it has its own."""
    return " ".join(
        part if part.rstrip("\"'”’)").endswith(STOPS) else f"{part}." for part in parts if part
    )


def signed(amount: int) -> str:
    return f"{amount:+,}".replace("-", "−")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"


def map_in(content: Json) -> Json | None:
    return next((piece["map"] for piece in content["pieces"] if piece.get("map")), None)


def laid_out(content: Json, photos: Mapping[str, str]) -> Json:
    """The lead, then the other pieces in runs that share a section. A removed photo is left out."""
    pieces = [
        piece | {"url": photos[piece["photo"]["digest"]]} if piece["photo"] else piece
        for piece in content["pieces"]
        if not piece["photo"] or piece["photo"]["digest"] in photos
    ]
    runs = groupby(pieces[1:], lambda piece: piece["section"])
    sections = [{"name": name, "pieces": list(run)} for name, run in runs]
    plan = map_in(content)
    is_map_marked = bool(plan and any(spot["changed"] for spot in plan["spots"]))
    return content | {
        "is_map_marked": is_map_marked,
        "lead": next(iter(pieces), None),
        "sections": sections,
    }
