"""Necromunda's side of importing: figures, flags, and the change between summary and roster."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from rules.books import Books
from rules.errors import Conflict
from rules.format import Format
from rules.importing import ARCHIVED, Additions, Importer
from rules.imports import UNRATED, StatedFighter, StatedGang, StatedPrice, StatedTerritory, Terms
from rules.necromunda import fighters, skills, turf
from rules.necromunda.content import Necromunda
from rules.necromunda.fighters import Fighter, rules_of
from rules.necromunda.importing import ground, prices
from rules.necromunda.importing.customs import DERIVED, Customs
from rules.necromunda.importing.kit import Kit
from rules.necromunda.importing.names import Names
from rules.necromunda.importing.roster import Restating
from rules.schema import Ruleset
from rules.state import STASHED, GangState

WHY = "as imported"


def _own(rules: Ruleset) -> Necromunda:
    return cast(Necromunda, rules)


@dataclass(frozen=True)
class Newcomers(Importer):
    play: Format

    @property
    def _takes_ground(self) -> bool:
        """Where links decide, a place is a spot on this campaign's own map."""
        return not (self.play.draws.every_cycle or (self.play.map and self.play.map.links_decide))

    def terms(self, rules: Ruleset) -> Terms:
        stats = _own(rules).careers.stats
        return Terms(
            {each.slug: each.name for each in stats},
            {each.slug: each.short for each in stats},
            [counter.name for counter in rules.counters],
            [place.name for place in rules.territories],
        )

    def house(self, rules: Ruleset, name: str) -> str | None:
        return Names(_own(rules)).house(name)

    def fighter_types(self, rules: Ruleset, house: str) -> list[str]:
        kinds = Names(_own(rules)).open_to(house)
        return [kind.name for kind in kinds if kind.house or not kind.hidden]

    def additions(
        self, rules: Ruleset, gangs: Sequence[StatedGang], unclaimed: Sequence[StatedTerritory]
    ) -> Additions:
        places = [*(place for gang in gangs for place in gang.territories), *unclaimed]
        return Customs(_own(rules)).gather(gangs, places if self._takes_ground else ())

    def prices(self, rules: Ruleset, stated: Sequence[StatedPrice]) -> Additions:
        return prices.layer(_own(rules), stated)

    def restate(
        self,
        books: Books,
        gangs: Mapping[str, StatedGang],
        unclaimed: Sequence[StatedTerritory],
        new: Collection[str],
    ) -> list[str]:
        names, warnings = Names(rules_of(books)), []
        before = {gang: books[gang] for gang in gangs}
        founding = {gang for gang in gangs if fighters.is_founding(books, gang)}
        for gang, stated in gangs.items():
            if stated.fighters is not None and not books[gang].has_roster:
                self.take_up_roster(books, gang, stated)
        if self._takes_ground:
            warnings += ground.restate(books, names, gangs, unclaimed, new)
        elif unclaimed or any(stated.territories for stated in gangs.values()):
            warnings.append(f"Territories are left out: {self.play.name} deals its own.")
        if books.effects:
            # What territories lend comes first, so that a file which lists it does not double it.
            self.play.reconcile(books)
        for gang, stated in gangs.items():
            if stated.fighters is not None:
                Restating(books, names, gang, stated, warnings).run()
            if stated.gives_stash and books[gang].has_roster:
                warnings += Kit(books, names, gang).stash(stated.stash, stated.stash_value)
            if (
                stated.fighters is not None
                and gang in founding
                and _is_restated(books, gang, stated)
            ):
                Kit(books, names, gang).close_refunds()
            if gang in founding:
                _keep_change(books, before[gang], stated)
            warnings += self._figures(books, names, gang, stated)
        if books.effects:
            self.play.reconcile(books)
        for gang, stated in gangs.items():
            warnings += _left_out(books[gang], stated)
            self.flag_changes(books, before[gang], gang in founding, gang in new)
        return warnings

    def _figures(self, books: Books, names: Names, gang: str, stated: StatedGang) -> list[str]:
        rules, warnings, has_roster = books.rules, [], books[gang].has_roster
        for figure, amount in stated.figures.items():
            slug = None if figure in DERIVED else names.counters.exactly(figure)
            if slug is None or (has_roster and slug == "rating"):
                continue
            counter, now = rules.counter[slug], books[gang][slug]
            free = slug != "turf" or (self._takes_ground and turf.holds_turf(books, gang))
            free = free and not (has_roster and slug == STASHED)
            if free and not counter.derived:
                now += books.adjust(gang, slug, amount - now, WHY)
            if now != amount:
                warnings.append(
                    f"{books[gang].name}: {counter.name} is stated as {amount:,}, "
                    f"and the rules here make it {now:,}."
                )
        if "wealth" in stated.figures and not has_roster:
            books.adjust(gang, STASHED, stated.figures["wealth"] - books[gang].wealth, WHY)
        if stated.stash and not has_roster:
            warnings.append(f"{books[gang].name} have no roster, so their stash is left out.")
        return warnings

    def archive(self, books: Books, gang: str) -> None:
        before, present = books[gang], fighters.roster(books, gang)
        for each in present:
            if each.captor:
                captor = books[each.captor].name
                raise Conflict(f"{each.name} is held by {captor}. Settle that first.")
            if each["critical"]:
                raise Conflict(f"{each.name} needs the Doc. Settle that first.")
        if pressing := self.play.pressing(books, gang):
            raise Conflict(f"{before.name} have something to decide first. {pressing[0].detail}")
        self.shelve(books, gang, [each.key for each in present])
        self.play.reconcile(books)

    def archived(self, books: Books, gang: str) -> tuple[list[StatedFighter], list[str]]:
        kept = [each for each in fighters.everyone(books, gang) if each.fate == ARCHIVED]
        return [_stated(books, each) for each in kept], self.shelved_stash(books, gang)


def _stated(books: Books, fighter: Fighter) -> StatedFighter:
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
        skills=[skills.describe(books, slug)[0] for slug in fighter.skills],
        injuries=[careers.injury[slug].name for slug, n in injuries.items() for _ in range(n)],
        status="recovery" if fighter.state.text("recovery") else "active",
    )


def _is_restated(books: Books, gang: str, stated: StatedGang) -> bool:
    return "credits" in stated.figures or any(effect.gang == gang for effect in books.effects)


def _keep_change(books: Books, before: GangState, stated: StatedGang) -> None:
    """Before its first battle, a gang that states no credits has what its budget leaves."""
    now = books[before.key]
    if "credits" in stated.figures:
        return
    rating = now.rating if now.has_roster else stated.figures.get("rating", now.rating)
    if (rating, now.unrated) != (before.rating, before.unrated):
        budget = min(before.wealth, max(books.rules.budget, before["credits"]))
        left = max(0, budget - rating - now.unrated)
        books.adjust(now.key, "credits", left - now["credits"], "what the budget leaves")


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
