"""Necromunda's side of importing: figures, flags, and the change between summary and roster."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

from rules.data.schema import Ruleset
from rules.engine.resolution import Resolution
from rules.engine.state import STASHED, GangState
from rules.errors import Conflict
from rules.formats.format import Format
from rules.formats.importer import ARCHIVED, WHY, Additions, RosterImporter
from rules.games.necromunda.content import Necromunda
from rules.games.necromunda.importer import prices, territories
from rules.games.necromunda.importer.custom_entries import DERIVED, CustomEntries
from rules.games.necromunda.importer.equipment import ImportedEquipment
from rules.games.necromunda.importer.names import Names
from rules.games.necromunda.importer.roster import RosterUpdate
from rules.games.necromunda.roster import fighters, skills
from rules.games.necromunda.territory import turf
from rules.imports.statement import (
    UNRATED,
    StatedFighter,
    StatedGang,
    StatedPrice,
    StatedTerritory,
    Vocabulary,
)


@dataclass(frozen=True)
class NecromundaImporter(RosterImporter):
    game_format: Format

    @property
    def _takes_ground(self) -> bool:
        """Where links decide, a place is a spot on this campaign's own map."""
        return not (
            self.game_format.draws.every_cycle
            or (self.game_format.map and self.game_format.map.links_decide)
        )

    def terms(self, rules: Ruleset) -> Vocabulary:
        stats = cast(Necromunda, rules).careers.stats
        return replace(
            super().terms(rules),
            characteristics={each.slug: each.name for each in stats},
            short_names={each.slug: each.short for each in stats},
        )

    def house(self, rules: Ruleset, name: str) -> str | None:
        return Names(cast(Necromunda, rules)).house(name)

    def fighter_types(self, rules: Ruleset, house: str) -> list[str]:
        kinds = Names(cast(Necromunda, rules)).open_to(house)
        return [kind.name for kind in kinds if kind.house or not kind.hidden]

    def additions(
        self, rules: Ruleset, gangs: Sequence[StatedGang], unclaimed: Sequence[StatedTerritory]
    ) -> Additions:
        places = [*(place for gang in gangs for place in gang.territories), *unclaimed]
        return CustomEntries(cast(Necromunda, rules)).gather(
            gangs, places if self._takes_ground else ()
        )

    def prices(self, rules: Ruleset, stated: Sequence[StatedPrice]) -> Additions:
        return prices.layer(cast(Necromunda, rules), stated)

    def restate(
        self,
        resolution: Resolution,
        gangs: Mapping[str, StatedGang],
        unclaimed: Sequence[StatedTerritory],
        new: Collection[str],
    ) -> list[str]:
        names, warnings = Names(fighters.rules_of(resolution)), []
        before = {gang: resolution[gang] for gang in gangs}
        founding = {gang for gang in gangs if fighters.is_founding(resolution, gang)}
        for gang, stated in gangs.items():
            if stated.fighters is not None and not resolution[gang].has_roster:
                self.take_up_roster(resolution, gang, stated)
        if self._takes_ground:
            warnings += territories.restate(resolution, names, gangs, unclaimed, new)
        elif unclaimed or any(stated.territories for stated in gangs.values()):
            warnings.append(f"Territories are left out: {self.game_format.name} deals its own.")
        if resolution.effects:
            # What territories lend comes first, so that a file which lists it does not double it.
            self.game_format.reconcile(resolution)
        for gang, stated in gangs.items():
            if stated.fighters is not None:
                RosterUpdate(resolution, names, gang, stated, warnings).run()
            if stated.gives_stash and resolution[gang].has_roster:
                warnings += ImportedEquipment(resolution, names, gang).stash(
                    stated.stash, stated.stash_value
                )
            if (
                stated.fighters is not None
                and gang in founding
                and _is_restated(resolution, gang, stated)
            ):
                ImportedEquipment(resolution, names, gang).close_refunds()
            if gang in founding:
                _set_unspent_budget(resolution, before[gang], stated)
            warnings += self._figures(resolution, names, gang, stated)
        if resolution.effects:
            self.game_format.reconcile(resolution)
        for gang, stated in gangs.items():
            warnings += _left_out(resolution[gang], stated)
            self.flag_changes(resolution, before[gang], gang in founding, gang in new)
        return warnings

    def _figures(
        self, resolution: Resolution, names: Names, gang: str, stated: StatedGang
    ) -> list[str]:
        rules, warnings, has_roster = resolution.rules, [], resolution[gang].has_roster
        for figure, amount in stated.figures.items():
            slug = None if figure in DERIVED else names.counters.exactly(figure)
            if slug is None or (has_roster and slug == "rating"):
                continue
            counter, now = rules.counter[slug], resolution[gang][slug]
            free = slug != "turf" or (self._takes_ground and turf.holds_turf(resolution, gang))
            free = free and not (has_roster and slug == STASHED)
            if free and not counter.derived:
                now += resolution.adjust(gang, slug, amount - now, WHY)
            if now != amount:
                warnings.append(
                    f"{resolution[gang].name}: {counter.name} is stated as {amount:,}, "
                    f"and the rules here make it {now:,}."
                )
        if "wealth" in stated.figures and not has_roster:
            resolution.adjust(
                gang, STASHED, stated.figures["wealth"] - resolution[gang].wealth, WHY
            )
        if stated.stash and not has_roster:
            warnings.append(f"{resolution[gang].name} have no roster, so their stash is left out.")
        return warnings

    def archive(self, resolution: Resolution, gang: str) -> None:
        before, present = resolution[gang], fighters.roster(resolution, gang)
        for each in present:
            if each.captor:
                captor = resolution[each.captor].name
                raise Conflict(f"{each.name} is held by {captor}. Settle that first.")
            if each["critical"]:
                raise Conflict(f"{each.name} needs the Doc. Settle that first.")
        if pressing := self.game_format.pressing_orders(resolution, gang):
            raise Conflict(f"{before.name} have something to decide first. {pressing[0].detail}")
        self.archive_roster(resolution, gang, [each.key for each in present])
        self.game_format.reconcile(resolution)

    def archived(self, resolution: Resolution, gang: str) -> tuple[list[StatedFighter], list[str]]:
        kept = [each for each in fighters.everyone(resolution, gang) if each.fate == ARCHIVED]
        return [_stated(resolution, each) for each in kept], self.archived_stash(resolution, gang)


def _stated(resolution: Resolution, fighter: fighters.Fighter) -> StatedFighter:
    careers, injuries = fighter.rules.careers, fighter.state.tallies("injury")
    return StatedFighter(
        fighter.name,
        fighter.kind.name,
        fighter.cost,
        profile={stat: fighter.stat(stat) for stat in careers.characteristics},
        xp=fighter["xp"],
        takedowns=fighter["takedowns"],
        advancements=fighter["advancements"],
        gear=[item.name for item in fighter.gear],
        skills=[skills.describe(resolution, slug)[0] for slug in fighter.skills],
        injuries=[careers.injury[slug].name for slug, n in injuries.items() for _ in range(n)],
        status="recovery" if fighter.state.text("recovery") else "active",
    )


def _is_restated(resolution: Resolution, gang: str, stated: StatedGang) -> bool:
    return "credits" in stated.figures or any(effect.gang == gang for effect in resolution.effects)


def _set_unspent_budget(resolution: Resolution, before: GangState, stated: StatedGang) -> None:
    """Before its first battle, a gang that states no credits has what its budget leaves."""
    now = resolution[before.key]
    if "credits" in stated.figures:
        return
    rating = now.rating if now.has_roster else stated.figures.get("rating", now.rating)
    if (rating, now.unrated) != (before.rating, before.unrated):
        budget = min(before.wealth, max(resolution.rules.budget, before["credits"]))
        left = max(0, budget - rating - now.unrated)
        resolution.set_counter(now.key, "credits", left, "what the budget leaves")


def _left_out(gang: GangState, stated: StatedGang) -> Iterator[str]:
    """A file's reader has already compared its figures with its own fighters."""
    expected = {figure: stated.figures.get(figure) for figure in ("rating", "wealth")}
    if stated.fighters is not None:
        expected["rating"] = sum(f.cost for f in stated.fighters if f.status not in UNRATED)
        expected["wealth"] = expected["wealth"] if stated.stash else None
    for figure, amount in expected.items():
        if amount not in (None, gang[figure]):
            source = "their roster" if gang.has_roster else "their other figures"
            yield f"{gang.name}: the {figure} is {gang[figure]:,} by {source}, not {amount:,}."
    for place in (place for place in stated.territories if place.ruined):
        yield f"{gang.name}: the {place.name} is ruined in the file, and whole here."
    if stated.notes:
        yield f"The notes on {gang.name} are not kept."
