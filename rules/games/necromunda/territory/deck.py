"""The deck of Territories. What is left of it is worked out from what is in play.

So nothing is stored of a card that lies face down: it is drawn only when it is turned over.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import count

from rules.data.tables import on_offer
from rules.engine.effects import Add, Remove
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, tally
from rules.formats.battle_plan import DEALT
from rules.games.necromunda.references import FACE_DOWN
from rules.games.necromunda.roster.fighters import rules_of
from rules.games.necromunda.territories import Territory
from rules.games.necromunda.territory import boons

PER_GANG = 3
DEALT_IN = tally("dealt", "territories")


def _deck(resolution: Resolution) -> list[Territory]:
    return [card for card in on_offer(rules_of(resolution).territories) if card.slug != FACE_DOWN]


def _owed(resolution: Resolution, drawn: Collection[str]) -> list[str]:
    """The Houses that are represented, and have no card of theirs in play."""
    cards = rules_of(resolution).territory_card
    present = {boons.house_of(resolution, gang.key) for gang in resolution.world.contenders}
    lacking = {card.house for card in _deck(resolution)} - {cards[slug].house for slug in drawn}
    return sorted(house for house in present if house in lacking)


def _draw(
    resolution: Resolution, drawn: Collection[str], houses: Collection[str]
) -> Territory | None:
    """From those Houses' cards, if any are named. A new deck is opened when one runs out."""
    cards = [card for card in _deck(resolution) if not houses or card.house in houses]
    times = Counter(drawn)
    fewest = min(times[card.slug] for card in cards)
    left = [card for card in cards if times[card.slug] == fewest]
    return resolution.pick(None, f"{DEALT}territory", left, "A Territory")


def _name(resolution: Resolution, card: Territory) -> str:
    taken = {place.name for place in resolution.world.places}
    names = (f"{card.name} {n}" if n > 1 or card.slug == FACE_DOWN else card.name for n in count(1))
    return next(name for name in names if name not in taken)


def _hand(resolution: Resolution, size: int) -> list[Territory] | None:
    drawn, hand = [place.slug for place in resolution.world.contested], []
    for _ in range(size):
        if (card := _draw(resolution, drawn, _owed(resolution, drawn)[:1])) is None:
            return None
        drawn.append(card.slug)
        hand.append(card)
    return hand


def deal(resolution: Resolution, each_holds: int = 0, face_down: bool = False) -> None:
    """Each contender brings its cards into play once, and may start with some of the new ones."""
    newcomers = [gang.key for gang in resolution.world.contenders if not gang[DEALT_IN]]
    size = PER_GANG * len(newcomers)
    hand = (
        [rules_of(resolution).territory_card[FACE_DOWN]] * size
        if face_down
        else _hand(resolution, size)
    )
    if hand and each_holds:
        hand = resolution.pick_several(None, f"{DEALT}shuffle", hand, size, "A card")
    if hand is None:
        return
    holders = iter([gang for gang in newcomers for _ in range(each_holds)])
    for card in hand:
        resolution.add(next(holders, None), TERRITORY, card.slug, _name(resolution, card), "dealt")
    for gang in newcomers:
        resolution.adjust(gang, DEALT_IN, 1, "")


def is_face_down(resolution: Resolution, key: str) -> bool:
    place = resolution.world.holdings.get(key)
    return place is not None and (place.kind, place.slug) == (TERRITORY, FACE_DOWN)


def reveal(resolution: Resolution, key: str) -> None:
    """The last cards to be turned are those that the Houses are still owed."""
    if not is_face_down(resolution, key):
        return
    place = resolution.world.holdings[key]
    drawn = [each.slug for each in resolution.world.contested]
    owed = _owed(resolution, drawn)
    if card := _draw(resolution, drawn, owed if len(owed) >= drawn.count(FACE_DOWN) else ()):
        shown = replace(place, slug=card.slug, name=_name(resolution, card))
        resolution.write(Remove(place, "turned over"), Add(shown, f"was {place.name}"))
