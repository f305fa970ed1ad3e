"""Imported territories. One that no table gives is a card, and two gangs cannot both hold it."""

from collections.abc import Collection, Mapping, Sequence

from rules.engine.resolution import Resolution
from rules.formats.importer import WHY
from rules.games.necromunda.importer.names import Names
from rules.games.necromunda.territory import turf
from rules.games.necromunda.territory.deck import DEALT_IN
from rules.imports.statement import StatedGang, StatedTerritory


def _slugs(names: Names, places: Sequence[StatedTerritory]) -> list[str]:
    return [slug for place in places if (slug := names.territory(place.name))]


def _is_card(resolution: Resolution, slug: str) -> bool:
    return resolution.rules.territory[slug].roll == "0"


def restate(
    resolution: Resolution,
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
        held = (place for place in resolution.world.places if place.gang == gang)
        for place in sorted(held, key=lambda place: not place.count("home")):
            if place.slug in slugs:
                slugs.remove(place.slug)
            elif place.count("home"):
                continue
            elif _is_card(resolution, place.slug):
                resolution.move(place, None, WHY)
            else:
                resolution.remove(place, "no longer held")
    warnings = [_claim(resolution, gang, slug, gangs) for gang in wanted for slug in wanted[gang]]
    lying = [place.slug for place in resolution.world.places if place.gang not in gangs]
    for slug in _slugs(names, unclaimed):
        if slug in lying:
            lying.remove(slug)
        else:
            resolution.add_territory(None, slug, "unclaimed")
    for gang in new if unclaimed else ():
        # The file has the whole deck.
        resolution.adjust(gang, DEALT_IN, 1, "")
    return list(filter(None, warnings))


def _claim(resolution: Resolution, gang: str, slug: str, listed: Collection[str]) -> str:
    name, who = resolution.rules.territory[slug].name, resolution[gang].name
    copies = [place for place in resolution.world.contested if place.slug == slug]
    rivals = [resolution[p.gang].name for p in copies if p.gang and p.gang not in listed]
    if not turf.may_hold(resolution, gang, slug):
        return f"{who} cannot hold the {name}, so it is left out."
    if neutral := next((place for place in copies if place.gang is None), None):
        resolution.move(neutral, gang, WHY)
    elif rivals and _is_card(resolution, slug) and not resolution.rules.territory[slug].hidden:
        return f"{who} do not get the {name}: {rivals[0]} hold it."
    else:
        resolution.add_territory(gang, slug, WHY)
    resolution.flags.append(f"{who} gain the {name} by import.")
    return ""
