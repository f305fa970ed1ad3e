"""A club's price list, as a layer over the Trading Post."""

from collections.abc import Sequence

from rules.data.layers import Data
from rules.formats.importer import Additions
from rules.games.necromunda.content import Necromunda
from rules.games.necromunda.importer.custom_entries import category_of, traits_of
from rules.games.necromunda.importer.names import Names
from rules.games.necromunda.references import WEAPONS
from rules.imports.name_matching import loosely, new_slug
from rules.imports.statement import StatedPrice

LONGEST_NAME, LONGEST_SECTION = 70, 25
MOST_NAMED = 12


def layer(rules: Necromunda, prices: Sequence[StatedPrice]) -> Additions:
    index, found = Names(rules).items, Additions()
    items: dict[str, Data] = {}
    offers: dict[str, Data] = {}
    rows: dict[str, StatedPrice] = {}
    unrated: list[str] = []
    unmoved: list[str] = []
    posted = {offer.item: offer for offer in rules.trading_post}
    for price in prices:
        name = price.name.rstrip("* ")[:LONGEST_NAME] or price.name[:LONGEST_NAME]
        # Under a heading such as "Grenades", a row may be only "Smoke".
        sectioned = f"{name} ({price.section[:LONGEST_SECTION]})"
        slug = index.exactly(sectioned) or index.exactly(name)
        if category_of(price.section) == "ammunition" and slug in rules.item:
            # A launcher's grenades share their names with those that are thrown.
            if not rules.item[slug].fits:
                slug = index.exactly(f"{name} (launcher)")
                name = name if slug else sectioned
        elif slug in rows and loosely(rows[slug].section) != loosely(price.section):
            name, slug = sectioned, None
        if slug in rows:
            found.warnings.append(
                f"Row {price.line}: {name} is left out, as row {rows[slug].line} prices it."
            )
            continue
        if slug is None:
            slug = new_slug(name, {*rules.item, *items})
            items[slug] = _item(slug, name, price)
            index.add(name, slug)
            found.unmatched.append(f"Equipment: {name}")
        elif price.percent and not rules.item[slug].fits:
            found.warnings.append(
                f"Row {price.line}: {name} is left out. It fits no weapon, so its cost cannot be "
                "a share of one's."
            )
            continue
        elif rules.item[slug].hidden:
            items[slug] = {"slug": slug, "hidden": False}
        rows[slug], old = price, posted.get(slug)
        offers[slug] = {"item": slug, "cost": price.cost, "percent": price.percent}
        if price.rarity or (price.rarity == 0 and old and old.rarity is not None):
            offers[slug]["rarity"] = price.rarity or None
        if len(price.name) > LONGEST_NAME:
            found.warnings.append(f"Row {price.line}: the name is cut to “{name}”.")
        if not old and price.rarity is None:
            unrated.append(name)
        if old and price.section and loosely(price.section) != loosely(old.section):
            unmoved.append(name)
        if not old:
            offers[slug]["section"] = price.section[:LONGEST_NAME] or "Other"
    if unrated:
        found.warnings.append(
            f"New to the Trading Post with no rarity, and so Common: {_some(unrated)}."
        )
    if unmoved:
        found.warnings.append(f"These stay in their present sections: {_some(unmoved)}.")
    changed = {"items": [*items.values()], "trading_post": [*offers.values()]}
    found.layer = {name: records for name, records in changed.items() if records}
    return found


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def _item(slug: str, name: str, price: StatedPrice) -> Data:
    category = "accessory" if price.percent else category_of(price.section or name)
    fits = {"fits": list(WEAPONS)} if category in ("accessory", "ammunition") else {}
    return {"slug": slug, "name": name} | traits_of(category) | fits
