"""Gangs from files. No roster is kept here, so the stated figures stand."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rules.data.schema import Ruleset
from rules.engine.resolution import Resolution
from rules.engine.state import LINKED, TERRITORY
from rules.errors import Invalid
from rules.formats.format import Format
from rules.formats.importer import WHY, Additions, Importer
from rules.games.data_driven import territories
from rules.games.data_driven.content import rules_of
from rules.imports import linked
from rules.imports.name_matching import Index, new_slug, plain_house
from rules.imports.statement import (
    JSON_EDITION,
    StatedGang,
    StatedPrice,
    StatedTerritory,
    Statement,
)

ALIASES = {"kills": "takedowns", "rep": "reputation"}
PURSE = ("rating", "credits", "wealth")


def _territory(rules: Ruleset, name: str) -> str | None:
    """A second copy may be numbered."""
    known = Index((place.name, place.slug) for place in rules.territories)
    return known.find(name) or known.find(name.rstrip("0123456789 #"))


@dataclass(frozen=True)
class DataImporter(Importer):
    game_format: Format

    def check(self, rules: Ruleset, statement: Statement) -> None:
        """The roster tools' JSON does not say which of the later editions it is for."""
        if statement.ruleset != JSON_EDITION:
            super().check(rules, statement)

    def house(self, rules: Ruleset, name: str) -> str | None:
        known = Index((plain_house(house.name), house.slug) for house in rules.houses)
        named = Index((house.name, house.slug) for house in rules.houses)
        return named.exactly(name) or known.exactly(plain_house(name))

    def prices(self, rules: Ruleset, stated: Sequence[StatedPrice]) -> Additions:
        raise Invalid(
            f"{self.game_format.name} keeps no prices: they stay with the rosters.", "file"
        )

    def additions(
        self, rules: Ruleset, gangs: Sequence[StatedGang], unclaimed: Sequence[StatedTerritory]
    ) -> Additions:
        places = [place.name for gang in gangs for place in gang.territories]
        places += [place.name for place in unclaimed]
        houses = [gang.house for gang in gangs if gang.house]
        lacking = {
            "houses": [name for name in houses if not self.house(rules, name)],
            "territories": [name for name in places if not _territory(rules, name)],
        }
        found = Additions()
        for table, label in (("houses", "Gang type"), ("territories", "Territory with no income")):
            rows: list[dict[str, object]] = []
            added, taken = Index[str](), {each.slug for each in getattr(rules, table)}
            for name in lacking[table]:
                if not added.exactly(name):
                    taken.add(slug := new_slug(name, taken))
                    added.add(name, slug)
                    rows.append({"slug": slug, "name": name, "hidden": True})
                    found.unmatched.append(f"{label}: {name}")
            if rows:
                found.layer[table] = rows
        return found

    def restate(
        self,
        resolution: Resolution,
        gangs: Mapping[str, StatedGang],
        unclaimed: Sequence[StatedTerritory],
        new: Collection[str],
    ) -> list[str]:
        """Once play begins, a file gives of a linked gang only what its roster tool owns."""
        own = {gang: stated for gang, stated in gangs.items() if not resolution[gang][LINKED]}
        before = {gang: resolution[gang] for gang in own}
        holders = own if resolution.cycle else gangs
        warnings = list(_restate_territories(resolution, holders, unclaimed))
        if resolution.effects:
            # What territories lend comes first, so that a stated Reputation does not double it.
            self.game_format.reconcile(resolution)
        for gang, stated in gangs.items():
            if gang in own:
                warnings += _restate_figures(resolution, gang, stated, gang in new)
                is_founding = gang in new or not resolution.cycle
                self.flag_changes(resolution, before[gang], is_founding, gang in new)
            else:
                linked.read(resolution, gang, stated)
        return warnings


def _restate_figures(
    resolution: Resolution, gang: str, stated: StatedGang, is_new: bool
) -> Iterator[str]:
    rules, figures, name = resolution.rules, dict(stated.figures), resolution[gang].name
    if stated.fighters is not None:
        linked.name_fighters(resolution, gang, stated.fighters)
        present = (each for each in stated.fighters if each.status not in linked.ABSENT)
        figures.setdefault("rating", sum(each.cost for each in present))
    if is_new and "rating" in figures:
        worth = figures.get("wealth", rules.budget)
        figures.setdefault("credits", max(0, worth - figures["rating"]))
    linked.state_figures(resolution, gang, figures, WHY)
    names = [
        (each, counter.slug) for counter in rules.counters for each in (counter.slug, counter.name)
    ]
    counters = Index([*names, *ALIASES.items()])
    for figure, amount in figures.items():
        if (slug := counters.exactly(figure)) not in rules.counter:
            if figure != "turf":
                yield f"{name}: this campaign does not count “{figure}”, so it is left out."
            continue
        counter = rules.counter[str(slug)]
        if not (counter.derived or slug in PURSE):
            resolution.set_counter(gang, counter.slug, amount, WHY)
        if (now := resolution[gang][counter.slug]) != amount:
            yield f"{name}: {counter.name} is stated as {amount:,}, and the rules make it {now:,}."


def _slugs(resolution: Resolution, places: Sequence[StatedTerritory]) -> list[str]:
    return [slug for place in places if (slug := _territory(resolution.rules, place.name))]


def _restate_territories(
    resolution: Resolution, gangs: Mapping[str, StatedGang], unclaimed: Sequence[StatedTerritory]
) -> Iterator[str]:
    """A file that lists no territory at all is taken not to track them."""
    if not (gangs and (unclaimed or any(stated.territories for stated in gangs.values()))):
        return
    rules = rules_of(resolution)
    wanted = {gang: _slugs(resolution, stated.territories) for gang, stated in gangs.items()}
    is_dealt = bool(unclaimed) or any({*slugs} - {rules.deal.home} for slugs in wanted.values())
    for gang, slugs in wanted.items():
        for place in sorted(resolution.world.held(gang, TERRITORY), key=lambda p: -p.count("home")):
            if place.slug in slugs:
                slugs.remove(place.slug)
            elif is_dealt and not place.count("home"):
                resolution.move(place, None, WHY)
    for gang, slugs in wanted.items():
        for slug in slugs:
            if lying := [each for each in territories.unclaimed(resolution) if each.slug == slug]:
                resolution.move(lying[0], gang, WHY)
            else:
                territories.bring_into_play(resolution, gang, rules.place[slug], WHY)
            resolution.flags.append(
                f"{resolution[gang].name} gain the {rules.place[slug].name} by import."
            )
        if is_dealt:
            resolution.set_counter(gang, territories.DEALT_IN, 1)
        yield from (
            f"{resolution[gang].name}: the {place.name} is ruined in the file, and whole here."
            for place in gangs[gang].territories
            if place.ruined
        )
    pool = [place.slug for place in territories.unclaimed(resolution)]
    for slug in _slugs(resolution, unclaimed):
        if slug in pool:
            pool.remove(slug)
        else:
            territories.bring_into_play(resolution, None, rules.place[slug], "unclaimed")
    if is_dealt and rules.deal.pool_per_gang and not territories.unclaimed(resolution):
        yield f"The file lists no unclaimed {rules.words.territories}, so the pool is empty."
