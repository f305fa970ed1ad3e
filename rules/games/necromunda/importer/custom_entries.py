"""Hidden entries for what a file names and the rules do not."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from rules.data.layers import Data
from rules.errors import Invalid
from rules.formats.importer import Additions
from rules.games.necromunda.content import Category, FighterType, Necromunda
from rules.games.necromunda.importer.names import Names, plain_type, type_name
from rules.imports.name_matching import new_slug, stems
from rules.imports.statement import StatedFighter, StatedGang, StatedTerritory

SKILL_SET = "imported"
DERIVED = ("wealth", "territories")
"""Figures that follow from others in every format."""
MOST_CUSTOM = 1000
CORE = ("leader", "champion", "ganger", "juve")
RANK_WORDS = {
    "beast": "beast pet mastiff cyberachnid",
    "brute": "brute",
    "hanger-on": "hanger",
    "leader": "leader captain queen tyrant prime master chieftain overboss keeper nacht lord",
    "champion": "champion sergeant matriarch boss underboss augmek firebrand phantom deacon",
    "ganger": "ganger",
    "juve": "juve prospect greenhorn wrecker bonepicker subtek neotek rookie digger sister bully",
}
"""Words in the titles of later editions. The first rank that has one is taken."""
CATEGORY_WORDS: dict[Category, str] = {
    "ammunition": "round ammunition shell",
    "accessory": "accessory accessorie attachment sight scope",
    "heavy": "heavy cannon",
    "pistol": "pistol",
    "special": "special launcher",
    "grenade": "grenade charge bomb",
    "field-armour": "field",
    "armour": "armour",
    "close-combat": "close melee knife sword axe hammer maul blade claw whip fist spear staff",
    "basic": "basic gun rifle carbine shotgun",
}
SLOTS = {"basic": 1, "close-combat": 1, "pistol": 1, "special": 1, "heavy": 2}


def category_of(*names: str) -> Category:
    """A guess, from the first name that hints at one."""
    for name in names:
        for category, words in CATEGORY_WORDS.items():
            if set(stems(name)) & set(stems(words)):
                return category
    return "personal"


def traits_of(category: Category) -> Data:
    return {"category": category, "slots": SLOTS.get(category, 0)}


def _rank_from_title(name: str) -> str | None:
    words = set(stems(name))
    return next((rank for rank, known in RANK_WORDS.items() if words & set(stems(known))), None)


class CustomEntries:
    """Each new entry joins the index at once, so that two spellings of it make one."""

    def __init__(self, rules: Necromunda) -> None:
        self.rules, self.names = rules, Names(rules)
        self.new: dict[str, list[Data]] = defaultdict(list)
        self.lists: dict[str, Data] = {}
        self.ranks: dict[str, str] = {kind.slug: kind.rank for kind in rules.fighter_types}
        self.unmatched: list[str] = []

    def gather(self, gangs: Sequence[StatedGang], places: Iterable[StatedTerritory]) -> Additions:
        for gang in gangs:
            self._gang(gang)
        for place in places:
            if not self.names.territory(place.name):
                text = f"Its income is {place.income}." if place.income else "Imported."
                slug = self._add(
                    "territories", "Territory", place.name, self.rules.territory, text=text
                )
                self.names.territories.add(place.name, slug)
        layer: Data = dict(self.new)
        if skills := layer.pop("skills", None):
            old = self.rules.skill_set.get(SKILL_SET)
            skills = [*(s.model_dump(mode="json") for s in (old.skills if old else ())), *skills]
            layer["skill_sets"] = [
                {"slug": SKILL_SET, "name": "Imported", "hidden": True, "skills": skills}
            ]
        if self.lists:
            layer["gang_lists"] = list(self.lists.values())
        return Additions({name: rows for name, rows in layer.items() if rows}, self.unmatched)

    def _add(
        self, table: str, word: str, name: str, taken: Iterable[str], stem: str = "", **more: Any
    ) -> str:
        if len(self.unmatched) >= MOST_CUSTOM:
            raise Invalid(f"Over {MOST_CUSTOM:,} names in this are unknown to the rules.", "file")
        slug = new_slug(f"{stem} {name}", {*taken, *(row["slug"] for row in self.new[table])})
        self.new[table].append({**more, "slug": slug, "name": name, "hidden": True})
        self.unmatched += [f"{word}: {name}"] if word else []
        return slug

    def _gang(self, gang: StatedGang) -> None:
        rules, names, fighters = self.rules, self.names, gang.fighters or ()
        if (house := names.house(gang.house)) is None:
            house = self._add("houses", "House", gang.house, rules.house)
            names.houses.add(gang.house, house)
        self._types(house, fighters)
        for name in (*gang.stash, *(name for each in fighters for name in each.gear)):
            if not names.items.find(name):
                kind = traits_of(category_of(name))
                names.items.add(name, self._add("items", "Equipment", name, rules.item, **kind))
        for name in (name for each in fighters for name in each.skills):
            if not names.skills.find(name):
                taken = [*rules.skill, *rules.power]
                names.skills.add(name, self._add("skills", "Skill", name, taken))
        for figure, amount in gang.figures.items():
            if amount and figure not in DERIVED and not names.counters.exactly(figure):
                name = figure.replace("-", " ").capitalize()[:60]
                names.counters.add(figure, self._add("counters", "Resource", name, rules.counter))

    def _types(self, house: str, fighters: Sequence[StatedFighter]) -> None:
        index = self.names.types(house)

        def rank(each: StatedFighter) -> str | None:
            slug = index.find(type_name(each.type))
            return self.ranks[slug] if slug else _rank_from_title(plain_type(each.type))

        # Where no title says who leads, the dearest fighter with several Wounds does.
        is_led = any(rank(each) == "leader" for each in fighters)
        for each in sorted(fighters, key=lambda each: (-each.cost, each.name)):
            if not index.find(name := type_name(each.type)):
                tough = "champion" if is_led else "leader"
                guess = rank(each) or (tough if each.profile.get("w", 1) > 1 else "ganger")
                is_led |= guess == "leader"
                alike = [other for other in fighters if other.type == each.type]
                self._type(house, name, guess, min(alike, key=lambda other: other.cost))
        if house not in self.rules.gang_list and house not in self.lists:
            self._list(house)

    def _model(self, house: str, rank: str) -> FighterType:
        """The type whose skills and limits a new one borrows."""
        own = self.rules.gang_list.get(house)
        usual = (own.leader, own.champion, own.rank_and_file) if own else ()
        kinds = sorted(
            self.rules.fighter_types, key=lambda kind: (kind.house != house, kind.slug not in usual)
        )
        return next((kind for kind in kinds if kind.rank == rank and not kind.named), kinds[0])

    def _type(self, house: str, name: str, rank: str, plainest: StatedFighter | None) -> str:
        model = self._model(house, rank)
        stated = plainest.profile if plainest else {}
        slug = self._add(
            "fighter_types",
            f"Fighter type, taken for a {rank.title()}" if plainest else "",
            name,
            self.rules.fighter_type,
            stem=house,
            house=house,
            rank=rank,
            cost=min(model.cost, plainest.cost) if plainest else model.cost,
            profiles=[{stat: stated.get(stat, n) for stat, n in model.profiles[0].items()}],
            primary=list(model.primary),
            secondary=list(model.secondary),
        )
        self.ranks[slug] = rank
        self.names.types(house).add(name, slug)
        if (own := self.rules.gang_list.get(house)) and rank in CORE[1:]:
            row = self.lists.setdefault(
                house, {"house": house, "succession": [list(tier) for tier in own.succession]}
            )
            for tier in (tier for tier in row["succession"] if model.slug in tier):
                tier.append(slug)
        return slug

    def _list(self, house: str) -> None:
        """A House needs a type of each rank, for recruits, promotions and succession."""
        own = [kind for kind in self.new["fighter_types"] if kind["house"] == house]
        of = {
            rank: [
                kind["slug"]
                for kind in sorted(own, key=lambda k: k["cost"])
                if kind["rank"] == rank
            ]
            or [self._type(house, rank.title(), rank, None)]
            for rank in CORE
        }
        self.lists[house] = {
            "house": house,
            "names": self.rules.gang_lists[0].names.model_dump(mode="json"),
            "leader": of["leader"][0],
            "champion": of["champion"][0],
            "rank_and_file": of["ganger"][0],
            "recruit": of["juve"][0],
            "double_six": of["ganger"][:1],
            "succession": [of["champion"], ["specialist", *of["juve"]], of["ganger"]],
            "counts_as": [house],
        }
