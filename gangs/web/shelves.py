"""A shop's wares in the order that a buyer wants them, and folded to fit a phone."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from rules.engine.order_handling import AvailableOrder
from rules.formats.rosters import OrdersBySection

UNFOLDED_ROWS = 12


@dataclass
class Shelf:
    name: str
    wares: list[tuple[AvailableOrder, bool]]
    """Each with whether it matches the search. The others are hidden, for a script to show."""
    starts_open: bool = False

    @property
    def matches(self) -> int:
        return sum(is_match for _ware, is_match in self.wares)


@dataclass
class Aisle:
    key: str
    title: str
    shelves: list[Shelf]

    @property
    def matches(self) -> int:
        return sum(shelf.matches for shelf in self.shelves)


def _folded(text: str) -> str:
    """So that "armor" finds armour."""
    return text.lower().replace("armou", "armo")


def arrange(sections: OrdersBySection, search: str) -> list[Aisle]:
    """What is on sale only for now, then the rest that can be had, then what cannot."""
    words = _folded(search).split()

    def aisle(key: str, title: str, belongs: Callable[[AvailableOrder], object]) -> Aisle:
        shelves = []
        for name, wares in sections.items():
            texts = ((w, _folded(f"{name} {w.label} {w.detail}")) for w in wares if belongs(w))
            if held := [(ware, all(word in text for word in words)) for ware, text in texts]:
                shelves.append(Shelf(name, held))
        return Aisle(key, title, shelves)

    aisles = [
        aisle("finds", _("Rare finds"), lambda w: w.is_find and not w.blocked_reason),
        aisle("wares", _("Available now"), lambda w: not (w.is_find or w.blocked_reason)),
        aisle("blocked", _("Out of reach for now"), lambda w: w.blocked_reason),
    ]
    aisles = [each for each in aisles if each.shelves]
    rows = 0
    for shelf in (shelf for each in aisles if each.key != "blocked" for shelf in each.shelves):
        shelf.starts_open = not rows or rows + len(shelf.wares) <= UNFOLDED_ROWS
        rows += len(shelf.wares)
    return aisles
