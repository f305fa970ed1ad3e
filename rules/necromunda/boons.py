"""Reading the boons that a gang enjoys."""

from typing import TypeVar

from rules.books import Books
from rules.necromunda.fighters import gang_list, rules_of
from rules.necromunda.territories import Territory
from rules.state import TERRITORY, HoldingState, tally

B = TypeVar("B")

COUNTS_AS = "counts-as"


def house_of(books: Books, gang: str) -> str:
    """The House whose enhanced boons it takes. Empty for a gang that has yet to choose."""
    among = gang_list(books, gang).counts_as
    if len(among) == 1:
        return among[0]
    return next((house for house in among if books[gang][tally(COUNTS_AS, house)]), "")


def card(books: Books, place: HoldingState) -> Territory:
    return rules_of(books).territory_card[place.slug]


def held(books: Books, gang: str, kind: type[B]) -> list[tuple[HoldingState, B]]:
    house = house_of(books, gang)
    return [
        (place, boon)
        for place in books.world.held(gang, TERRITORY)
        for boon in card(books, place).boons_for(house)
        if isinstance(boon, kind)
    ]


def working(books: Books, gang: str, kind: type[B]) -> list[tuple[HoldingState, B]]:
    """Without those of a Territory that an event has closed."""
    return [(place, boon) for place, boon in held(books, gang, kind) if not books.closed_by(place)]
