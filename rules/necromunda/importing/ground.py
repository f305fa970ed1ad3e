"""Imported territories. One that no table gives is a card, and two gangs cannot both hold it."""

from collections.abc import Collection, Mapping, Sequence

from rules.books import Books
from rules.imports import StatedGang, StatedTerritory
from rules.necromunda import turf
from rules.necromunda.deck import DEALT_IN
from rules.necromunda.importing.names import Names
from rules.state import TERRITORY, HoldingState

WHY = "as imported"


def _slugs(names: Names, places: Sequence[StatedTerritory]) -> list[str]:
    return [slug for place in places if (slug := names.territory(place.name))]


def _is_card(books: Books, slug: str) -> bool:
    return books.rules.territory[slug].roll == "0"


def _held(books: Books, gang: str | None) -> list[HoldingState]:
    held = (place for place in books.world.places if place.gang == gang)
    return sorted(held, key=lambda place: not place.count("home"))


def restate(
    books: Books,
    names: Names,
    gangs: Mapping[str, StatedGang],
    unclaimed: Sequence[StatedTerritory],
    new: Collection[str],
) -> list[str]:
    """A file that lists no territory at all is taken not to track them."""
    if not (unclaimed or any(stated.territories for stated in gangs.values())):
        return []
    wanted = {gang: _slugs(names, stated.territories) for gang, stated in gangs.items()}
    for gang, slugs in wanted.items():
        for place in _held(books, gang):
            if place.slug in slugs:
                slugs.remove(place.slug)
            elif place.count("home"):
                continue
            elif _is_card(books, place.slug):
                books.move(place, None, WHY)
            else:
                books.remove(place, "no longer held")
    warnings = [_claim(books, gang, slug, gangs) for gang in wanted for slug in wanted[gang]]
    lying = [place.slug for place in books.world.places if place.gang not in gangs]
    for slug in _slugs(names, unclaimed):
        if slug in lying:
            lying.remove(slug)
        else:
            books.add(None, TERRITORY, slug, books.rules.territory[slug].name, "unclaimed")
    for gang in new if unclaimed else ():
        # The file has the whole deck.
        books.adjust(gang, DEALT_IN, 1, "")
    return list(filter(None, warnings))


def _claim(books: Books, gang: str, slug: str, listed: Collection[str]) -> str:
    name, who = books.rules.territory[slug].name, books[gang].name
    copies = [p for p in books.world.places if p.slug == slug and not p.count("home")]
    rivals = [books[p.gang].name for p in copies if p.gang and p.gang not in listed]
    if not turf.may_hold(books, gang, slug):
        return f"{who} cannot hold the {name}, so it is left out."
    if neutral := next((place for place in copies if place.gang is None), None):
        books.move(neutral, gang, WHY)
    elif rivals and _is_card(books, slug) and not books.rules.territory[slug].hidden:
        return f"{who} do not get the {name}: {rivals[0]} hold it."
    else:
        books.add(gang, TERRITORY, slug, name, WHY)
    books.flags.append(f"{who} gain the {name} by import.")
    return ""
