"""The deck of Territories. What is left of it is worked out from what is in play.

So nothing is stored of a card that lies face down: it is drawn only when it is turned over.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import count

from rules.books import Books
from rules.effects import Add, Remove
from rules.necromunda import boons
from rules.necromunda.fighters import rules_of
from rules.necromunda.references import FACE_DOWN
from rules.necromunda.territories import Territory
from rules.rosters import DEALT
from rules.state import TERRITORY, HoldingState, tally
from rules.tables import on_offer

PER_GANG = 3
DEALT_IN = tally("dealt", "territories")


def in_play(books: Books) -> list[HoldingState]:
    """Each gang's home is no card of the deck."""
    return [place for place in books.world.places if not place.count("home")]


def _deck(books: Books) -> list[Territory]:
    return [card for card in on_offer(rules_of(books).territories) if card.slug != FACE_DOWN]


def _owed(books: Books, drawn: Collection[str]) -> list[str]:
    """The Houses that are represented, and have no card of theirs in play."""
    cards = rules_of(books).territory_card
    present = {boons.house_of(books, gang.key) for gang in books.world.contenders}
    lacking = {card.house for card in _deck(books)} - {cards[slug].house for slug in drawn}
    return sorted(house for house in present if house in lacking)


def _draw(books: Books, drawn: Collection[str], houses: Collection[str]) -> Territory | None:
    """From those Houses' cards, if any are named. A new deck is opened when one runs out."""
    cards = [card for card in _deck(books) if not houses or card.house in houses]
    times = Counter(drawn)
    fewest = min(times[card.slug] for card in cards)
    left = [card for card in cards if times[card.slug] == fewest]
    return books.pick(None, f"{DEALT}territory", left, "A Territory")


def _name(books: Books, card: Territory) -> str:
    taken = {place.name for place in books.world.places}
    names = (f"{card.name} {n}" if n > 1 or card.slug == FACE_DOWN else card.name for n in count(1))
    return next(name for name in names if name not in taken)


def _shuffled(books: Books, cards: list[Territory]) -> list[Territory] | None:
    left, order = list(cards), []
    while left:
        if (place := books.pick(None, f"{DEALT}shuffle", range(len(left)), "A card")) is None:
            return None
        order.append(left.pop(place))
    return order


def _hand(books: Books, size: int) -> list[Territory] | None:
    drawn, hand = [place.slug for place in in_play(books)], []
    for _ in range(size):
        if (card := _draw(books, drawn, _owed(books, drawn)[:1])) is None:
            return None
        drawn.append(card.slug)
        hand.append(card)
    return hand


def deal(books: Books, each_holds: int = 0, face_down: bool = False) -> None:
    """Each contender brings its cards into play once, and may start with some of the new ones."""
    newcomers = [gang.key for gang in books.world.contenders if not gang[DEALT_IN]]
    size = PER_GANG * len(newcomers)
    hand = [rules_of(books).territory_card[FACE_DOWN]] * size if face_down else _hand(books, size)
    if hand and each_holds:
        hand = _shuffled(books, hand)
    if hand is None:
        return
    holders = iter([gang for gang in newcomers for _ in range(each_holds)])
    for card in hand:
        books.add(next(holders, None), TERRITORY, card.slug, _name(books, card), "dealt")
    for gang in newcomers:
        books.adjust(gang, DEALT_IN, 1, "")


def reveal(books: Books, key: str) -> None:
    """The last cards to be turned are those that the Houses are still owed."""
    place = books.world.holdings.get(key)
    if place is None or (place.kind, place.slug) != (TERRITORY, FACE_DOWN):
        return
    drawn = [each.slug for each in in_play(books)]
    owed = _owed(books, drawn)
    if card := _draw(books, drawn, owed if len(owed) >= drawn.count(FACE_DOWN) else ()):
        shown = replace(place, slug=card.slug, name=_name(books, card))
        books.write(Remove(place, "turned over"), Add(shown, f"was {place.name}"))
