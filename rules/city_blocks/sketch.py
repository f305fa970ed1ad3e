"""The city as a viewer knows it."""

from collections import defaultdict
from dataclasses import dataclass, field

from rules.books import Books
from rules.city_blocks import (
    city,
    clerk,
    knowledge,
    meetings,
    plans,
    premises,
)
from rules.city_blocks.content import STREET, rules_of
from rules.city_blocks.meetings import ROBBED
from rules.state import HoldingState
from rules.turns import Board, Site, Square, Unit


def _site(books: Books, business: HoldingState) -> Site:
    kind, left = premises.kind(books, business), business.count("building")
    room = premises.strongroom(books, business.gang or "")
    told = [f"Opens in turn {books.cycle + left}" if left else "Open"]
    told += [kind.income] * (kind.income != "0")
    told += ["needs repairs"] * business.count("repairs") + ["with a garage"] * business.count(
        "garage"
    )
    told += ["holds the cash"] * bool(room and room.key == business.key)
    return Site(business.name, business.gang, ", ".join(told))


@dataclass
class Sketch:
    """What is known of each block, by its key."""

    books: Books
    units: dict[str, list[Unit]] = field(default_factory=lambda: defaultdict(list))
    sites: dict[str, list[Site]] = field(default_factory=lambda: defaultdict(list))
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    holders: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    known_malls: set[str] = field(default_factory=set)

    def _site(self, block: str, slug: str, site: Site) -> None:
        self.sites[block].append(site)
        if rules_of(self.books).business[slug].role == "mall":
            self.known_malls.add(block)

    def add_own(self, gang: str) -> None:
        books = self.books
        for party in plans.parties(books, gang):
            doing = party.plan.name.partition(":")[0] if party.plan else "No orders: on patrol"
            names = [each.name for each in party.figures]
            self.units[party.block].append(Unit(gang, names, doing, bool(party.plan)))
        for each in premises.owned(books, gang):
            self._site(each.text("block"), each.slug, _site(books, each))
        for block in premises.controlled(books, gang):
            self.holders[block].append(gang)
        self.notes[city.home(books, gang)].append(f"Home of {books[gang].name}.")
        for clash in books.world.held(gang, meetings.CLASH):
            if not clash.text("result"):
                self.notes[clash.text("block")].append("A battle is due.")

    def add_hearsay(self, gang: str) -> None:
        for mark in clerk.marks(self.books, gang, knowledge.FOUND):
            kind = rules_of(self.books).business[mark.text("business")]
            site = Site(kind.name, mark.text("whom"), f"Found in turn {mark.count('turn')}")
            self._site(mark.text("block"), kind.slug, site)
        for slug in (knowledge.SEEN, knowledge.RUMOUR):
            for mark in clerk.marks(self.books, gang, slug):
                self.notes[mark.text("block")].append(f"Turn {mark.count('turn')}: {mark.name}.")

    def _square(self, block: HoldingState) -> Square:
        books, key = self.books, block.key
        known, robbed = books.rules.territory[block.slug], clerk.marks(books, None, ROBBED, key)
        is_strange = clerk.marks(books, None, knowledge.MALL, key) and key not in self.known_malls
        mall = [Site("Shopping mall", None, "Its owner is unknown")] if is_strange else []
        notes = self.notes[key] + [f"Robberies so far: {len(robbed)}."] * bool(robbed)
        return Square(
            key=key,
            name=city.label(key),
            row=block.count("row"),
            column=block.count("column"),
            plots=block.count("plots"),
            landmark=block.text("title") or ("" if block.slug == STREET else known.name),
            text=known.text,
            holders=self.holders[key],
            units=self.units[key],
            sites=self.sites[key] + mall,
            notes=list(dict.fromkeys(notes)),
        )

    def board(self) -> Board:
        squares = [self._square(block) for block in city.blocks(self.books)]
        return Board(*((squares[-1].row, squares[-1].column) if squares else (0, 0)), squares)
