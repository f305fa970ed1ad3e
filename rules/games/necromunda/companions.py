"""What comes with a new gang type, and where an item is sold."""

from collections import Counter
from typing import Any, Self

from rules.data.layers import Data
from rules.data.tables import Slug, Whole, on_offer
from rules.editing.companions import Companion
from rules.games.necromunda.content import Necromunda, Offer


class HouseTemplate(Companion):
    house: Slug

    @classmethod
    def of(cls, rules: Necromunda, slug: str, is_new: bool) -> Self | None:
        return cls(house=slug or on_offer(rules.houses)[0].slug) if is_new else None

    def layer(self, rules: Necromunda, record: Data) -> Data:
        """Copy the old House's list and fighter types, except beasts and named characters."""
        old, new = self.house, record["slug"]
        if new in rules.gang_list or old not in rules.gang_list:
            return {}
        own = [k for k in rules.fighter_types if k.house == old and k.rank != "beast"]
        slugs: dict[str, str] = {}
        for kind in own:
            slug = f"{new}-{kind.slug.removeprefix(f'{old}-')}"[:70].rstrip("-")
            while slug in rules.fighter_type or slug in slugs.values():
                slug += "-2"
            slugs[kind.slug] = slug

        def renamed(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: renamed(held) for name, held in value.items()}
            if isinstance(value, list):
                return [renamed(held) for held in value]
            return slugs.get(value, value)

        source = rules.gang_list[old].model_dump(mode="json")
        copy = renamed(source) | {"house": new, "equipment": source["equipment"]}
        copy["counts_as"] = [new if house == old else house for house in source["counts_as"]]
        kinds = [k.model_dump(mode="json") | {"slug": slugs[k.slug], "house": new} for k in own]
        shared = [k for k in on_offer(rules.fighter_types) if old in k.houses and not k.named]
        kinds += [{"slug": kind.slug, "houses": [*kind.houses, new]} for kind in shared]
        return {"gang_lists": [copy], "fighter_types": kinds}


def _offer(offers: tuple[Offer, ...], slug: str) -> Offer | None:
    return next((offer for offer in on_offer(offers) if offer.item == slug), None)


class Stockists(Companion):
    price: Whole | None = None
    rarity: Whole | None = None
    lists: dict[Slug, Whole] = {}

    @classmethod
    def of(cls, rules: Necromunda, slug: str, is_new: bool) -> Self:
        listed = {gang.house: _offer(gang.equipment, slug) for gang in rules.gang_lists}
        lists = {house: offer.cost for house, offer in listed.items() if offer}
        posted = _offer(rules.trading_post, slug)
        return cls(price=posted and posted.cost, rarity=posted and posted.rarity, lists=lists)

    def layer(self, rules: Necromunda, record: Data) -> Data:
        slug = record["slug"]

        def placed(offers: tuple[Offer, ...], cost: int | None, **more: Any) -> list[Data]:
            is_there = any(offer.item == slug for offer in offers)
            if cost is None:
                return [{"item": slug, "hidden": True}] if is_there else []
            if not is_there:
                more["section"] = _usual_section(
                    rules, (*offers, *rules.trading_post), record["category"]
                )
            return [{"item": slug, "cost": cost, "hidden": False, **more}]

        lists = [
            {"house": gang.house, "equipment": placed(gang.equipment, self.lists.get(gang.house))}
            for gang in rules.gang_lists
        ]
        posted = placed(rules.trading_post, self.price, rarity=self.rarity)
        return {"trading_post": posted, "gang_lists": [each for each in lists if each["equipment"]]}


def _usual_section(rules: Necromunda, offers: tuple[Offer, ...], category: str) -> str:
    """The section that holds the most items of this category."""
    sections = Counter(o.section for o in offers if rules.item[o.item].category == category)
    return sections.most_common(1)[0][0] if sections else "Other"
