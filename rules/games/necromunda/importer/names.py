"""The rules' records, by the names that other tools give them."""

import re
from functools import cached_property

from rules.games.necromunda.content import FighterType, Necromunda
from rules.imports.name_matching import Index, plain_house

HOUSES = {
    "chaos-cult": ("Helot Chaos Cult", "Chaos Helot Cult", "Helot Cult", "Chaos Helots"),
    "genestealer-cult": ("GSC",),
    "venators": ("Bounty Hunters", "Venator Bounty Hunters"),
}
FIGURES = {"kills": "takedowns", "rep": "reputation", "turf-size": "turf"}


class Names:
    """Each index gives slugs."""

    def __init__(self, rules: Necromunda) -> None:
        self.rules = rules
        self._types: dict[str, Index[str]] = {}

    @cached_property
    def houses(self) -> Index[str]:
        own = [(house.name, house.slug) for house in self.rules.houses]
        aliases = [(a, slug) for slug in HOUSES if slug in self.rules.house for a in HOUSES[slug]]
        return Index([*own, *((slug, slug) for slug in self.rules.house), *aliases])

    def house(self, name: str) -> str | None:
        return self.houses.find(name) or self.houses.exactly(plain_house(name))

    @cached_property
    def items(self) -> Index[str]:
        own = [(item.name, item.slug) for item in self.rules.items]
        return Index(own + [(a, i.slug) for i in self.rules.items for a in (*i.aliases, i.slug)])

    def attachments(self, name: str) -> tuple[str, list[str]]:
        """The weapon and attachments in `Autogun (gunshroud)` or `Autogun with gunshroud`."""
        found = re.fullmatch(r"(.+?) (?:\((.+)\)|(?:with |w/ ?)(.+))", name)
        if found and not self.items.exactly(name) and self.items.exactly(found[1]):
            parts = re.split(r", | and | & | \+ ", found[2] or found[3])
            slugs = [self.items.exactly(part) for part in parts]
            if all(slug and self.rules.item[slug].fits for slug in slugs):
                return found[1], parts
        return name, []

    @cached_property
    def skills(self) -> Index[str]:
        return Index((s.name, s.slug) for s in (*self.rules.skill.values(), *self.rules.powers))

    @cached_property
    def injuries(self) -> Index[str]:
        return Index((injury.name, injury.slug) for injury in self.rules.careers.injuries)

    @cached_property
    def territories(self) -> Index[str]:
        return Index((place.name, place.slug) for place in self.rules.territories)

    def territory(self, name: str) -> str | None:
        """A second copy of a card may be numbered."""
        return self.territories.find(name) or self.territories.find(name.rstrip("0123456789 #"))

    @cached_property
    def counters(self) -> Index[str]:
        own = [(name, c.slug) for c in self.rules.counters for name in (c.slug, c.name)]
        return Index([*own, *FIGURES.items()])

    def open_to(self, house: str) -> list[FighterType]:
        kinds = [kind for kind in self.rules.fighter_types if kind.house in (house, None)]
        return sorted(kinds, key=lambda kind: kind.house is None)

    def types(self, house: str) -> Index[str]:
        """A House's own go by their rank too, so "Leader" finds a cult's."""
        if house not in self._types:
            named = [(kind.name, kind.slug) for kind in self.open_to(house)]
            if own := self.rules.gang_list.get(house):
                roles = {"leader": own.leader, "champion": own.champion, "juve": own.recruit}
                roles |= {"ganger": own.rank_and_file, "specialist": own.rank_and_file}
                named += [(role, slug) for role, slug in roles.items() if slug]
                named += [(f"{self.rules.house[house].name} {n}", slug) for n, slug in named]
            self._types[house] = Index(named)
        return self._types[house]


def type_name(stated: str) -> str:
    return plain_type(stated.strip()) or "Ganger"


def plain_type(stated: str) -> str:
    """Without what is said of one fighter, as in `Gunner (Specialist)`."""
    return re.sub(r"(?i) \((?:specialist|third arm|owned by |[^(),]+ legacy).*\)$", "", stated)
