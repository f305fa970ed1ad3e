"""Dealing territories, and moving them between gangs."""

from collections import Counter
from itertools import count

from rules.data.tables import look_up
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, HoldingState, tally
from rules.formats.battle_plan import DEALT
from rules.games.data_driven.clauses import Territory
from rules.games.data_driven.content import rules_of

DEALT_IN = tally("dealt", "territories")
"""The gang has had its starting territories, and has added its share to the pool."""


def unclaimed(resolution: Resolution) -> list[HoldingState]:
    return resolution.world.held(None, TERRITORY)


def bring_into_play(resolution: Resolution, gang: str | None, card: Territory, why: str) -> None:
    taken = {place.name for place in resolution.world.places}
    names = (f"{card.name} {n}" if n > 1 else card.name for n in count(1))
    resolution.add(gang, TERRITORY, card.slug, next(n for n in names if n not in taken), why)


def give_home(resolution: Resolution, gang: str) -> None:
    rules = rules_of(resolution)
    has_one = any(place.count("home") for place in resolution.world.held(gang, TERRITORY))
    if (home := rules.deal.home) and not has_one:
        resolution.add(gang, TERRITORY, home, rules.place[home].name, "the gang's home", home=1)


def draw(resolution: Resolution, gang: str | None) -> Territory | None:
    """None while a roll is missing, or if there is nothing to draw."""
    rules = rules_of(resolution)
    if not rules.deck:
        return None
    if rules.deal.method == "rolled":
        while roll := resolution.roll(gang, "territory", "D66", f"Which {rules.words.territory}"):
            if not (card := look_up(rules.territories, roll)).hidden:
                return card
        return None
    drawn = Counter(place.slug for place in resolution.world.contested)
    playing = {each.house for each in resolution.world.contenders}
    owed = playing - {rules.place[slug].house for slug in drawn}
    cards = [card for card in rules.deck if card.house in owed] or rules.deck
    # A new deck is opened when one runs out.
    fewest = min(drawn[card.slug] for card in cards)
    left = [card for card in cards if drawn[card.slug] == fewest]
    return resolution.pick(gang, f"{DEALT}territory", left, rules.words.territory)


def deal(resolution: Resolution) -> None:
    rules = rules_of(resolution)
    newcomers = [gang.key for gang in resolution.world.contenders if not gang[DEALT_IN]]
    for gang in newcomers:
        give_home(resolution, gang)
    holders: list[str | None] = [gang for gang in newcomers for _ in range(rules.deal.each_holds)]
    for holder in holders + [None] * (rules.deal.pool_per_gang * len(newcomers)):
        if card := draw(resolution, holder):
            bring_into_play(resolution, holder, card, "dealt")
    if rules.deal.whole_deck and newcomers:
        in_play = {place.slug for place in resolution.world.places}
        for card in (card for card in rules.deck if card.slug not in in_play):
            bring_into_play(resolution, None, card, "dealt")
    for gang in newcomers:
        resolution.adjust(gang, DEALT_IN, 1, "")


def give_up_those_of_the_retired(resolution: Resolution) -> None:
    for place in resolution.world.contested:
        if place.gang and resolution[place.gang].retired:
            resolution.move(place, None, "given up on retiring")
