"""Importing. Gear, skills and territories need no rule data: they keep their own names."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

from rules.data.schema import Ruleset
from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER, RATING_STATED, TERRITORY
from rules.errors import Conflict, Invalid
from rules.formats.format import Format
from rules.formats.importer import (
    ARCHIVED,
    GONE,
    UNLISTED,
    WHY,
    Additions,
    RosterImporter,
    leaves,
    stays_gone,
    value_stash,
    write_notes,
)
from rules.games.classic import captives, fighter_details, fighters, rating, territories
from rules.games.classic.content import Classic, rules_of
from rules.games.classic.fighters import Fighter
from rules.imports.name_matching import Index, loosely, new_slug, plain_house
from rules.imports.statement import (
    StatedFighter,
    StatedGang,
    StatedPrice,
    StatedTerritory,
    Vocabulary,
)


def _own(rules: Ruleset) -> Classic:
    return cast(Classic, rules)


@dataclass(frozen=True)
class ClassicImporter(RosterImporter):
    game_format: Format

    def terms(self, rules: Ruleset) -> Vocabulary:
        stats = _own(rules).characteristics
        return replace(
            super().terms(rules),
            characteristics={each.slug: each.name for each in stats},
            short_names={each.slug: each.short for each in stats},
        )

    def house(self, rules: Ruleset, name: str) -> str | None:
        houses = Index(
            (each, house.slug) for house in rules.houses for each in (house.name, house.slug)
        )
        return houses.find(name) or houses.exactly(plain_house(name))

    def fighter_types(self, rules: Ruleset, house: str) -> list[str]:
        return [rank.name for rank in _own(rules).ranks if not rank.hidden]

    def additions(
        self, rules: Ruleset, gangs: Sequence[StatedGang], unclaimed: Sequence[StatedTerritory]
    ) -> Additions:
        found, taken = Additions(), set(rules.house)
        unknown = {loosely(g.house): g.house for g in gangs if not self.house(rules, g.house)}
        for name in unknown.values():
            taken.add(slug := new_slug(name, taken))
            found.layer.setdefault("houses", []).append(
                {"slug": slug, "name": name, "hidden": True}
            )
            found.unmatched.append(f"House: {name}, with every skill table")
        return found

    def prices(self, rules: Ruleset, stated: Sequence[StatedPrice]) -> Additions:
        found, taken = Additions(), set(_own(rules).item)
        known = Index((item.name, item.slug) for item in _own(rules).items)
        lines: dict[str, int] = {}
        if any(row.rarity for row in stated):
            found.warnings.append("Rarities are left out: this game's price list has none.")
        for row in stated:
            first = lines.setdefault(known.exactly(row.name) or loosely(row.name), row.line)
            if first != row.line:
                found.warnings.append(
                    f"Line {row.line}: {row.name} is left out, as line {first} prices it."
                )
                continue
            if row.percent:
                found.warnings.append(
                    f"Line {row.line}: {row.name} has no fixed price, so it is left out."
                )
                continue
            record = {"slug": known.exactly(row.name), "cost": row.cost}
            if not record["slug"]:
                taken.add(slug := new_slug(row.name, taken))
                known.add(row.name, slug)
                lines[slug] = row.line
                record |= {
                    "slug": slug,
                    "name": row.name[:100],
                    "section": row.section or "Equipment",
                }
                found.unmatched.append(f"Equipment: {row.name}")
            found.layer.setdefault("items", []).append(record)
        return found

    def restate(
        self,
        resolution: Resolution,
        gangs: Mapping[str, StatedGang],
        unclaimed: Sequence[StatedTerritory],
        new: Collection[str],
    ) -> list[str]:
        warnings = ["Unclaimed territories are left out."] if unclaimed else []
        for gang, stated in gangs.items():
            before = resolution[gang]
            if stated.fighters is not None:
                if not before.has_roster:
                    self.take_up_roster(resolution, gang, stated)
                    # A new roster's rating has not been entered, whatever an earlier one's was.
                    resolution.set_counter(gang, RATING_STATED, 0)
                warnings += _restate_roster(resolution, gang, stated)
            if stated.gives_stash and resolution[gang].has_roster:
                old = {item.key for item in resolution.world.gear(gang)}
                fighter_details.state_gear(resolution, gang, "", stated.stash, WHY)
                warnings += value_stash(resolution, gang, stated.stash_value, old)
            warnings += _restate_territories(resolution, gang, stated, gang in new)
            warnings += _restate_figures(resolution, gang, stated)
            is_switch = resolution[gang].has_roster and not before.has_roster
            if is_switch and before.battles and rating.is_entered(resolution):
                rating.state(resolution, gang, stated.figures.get("rating", before.rating), WHY)
            self.flag_changes(resolution, before, not before.battles, gang in new)
        if resolution.effects:
            self.game_format.reconcile(resolution)
        return warnings

    def archive(self, resolution: Resolution, gang: str) -> None:
        before, present = resolution[gang], fighters.roster(resolution, gang)
        if held := [each for each in present if each.captor]:
            raise Conflict(
                f"{held[0].name} is held by {resolution[held[0].captor].name}. Settle that first."
            )
        if pressing := self.game_format.pressing_orders(resolution, gang):
            raise Conflict(f"{before.name} have something to decide first. {pressing[0].detail}")
        self.archive_roster(resolution, gang, [each.key for each in present])

    def archived(self, resolution: Resolution, gang: str) -> tuple[list[StatedFighter], list[str]]:
        kept = [
            StatedFighter(
                each.name,
                each.type,
                each.cost,
                profile=each.profile,
                xp=each["xp"],
                advancements=each["advancements"],
                gear=[item.name for item in each.gear],
                skills=each.skills,
                injuries=each.injuries,
            )
            for each in fighters.everyone(resolution, gang)
            if each.fate == ARCHIVED
        ]
        return kept, self.archived_stash(resolution, gang)


def _restate_roster(resolution: Resolution, gang: str, stated: StatedGang) -> Iterator[str]:
    """Files of this game have no ids, so fighters are known by name."""
    rules, listed = rules_of(resolution), stated.fighters or ()
    free = sorted(fighters.everyone(resolution, gang), key=lambda f: f.fate not in ("", ARCHIVED))
    strange: dict[str, None] = {}
    for each in listed:
        known = _namesake(each, free)
        rank = fighter_details.rank_of(rules, each.type, each.xp)
        if known:
            free.remove(known)
            fighter, why = known, WHY
        else:
            reason = f"imported as {rank.name}"
            key = resolution.add(
                gang, FIGHTER, rank.slug, each.name, reason, worth=each.cost, xp=each.xp
            )
            fighter, why = Fighter(resolution, key), ""
        if each.type:
            fighter.set("slug", rank.slug, f"now a {rank.name}")
            if each.type != fighter.type:
                fighter.set("type", "" if rank.is_member else each.type)
        yield from _restate_status(fighter, each)
        yield from _restate_card(fighter, each, why)
        strange |= {
            n: None for n in each.skills if fighter_details.skill_entry(rules, n) not in rules.skill
        }
    for missing in (each for each in free if each.fate in ("", ARCHIVED)):
        if missing.captor:
            yield f"{missing.name} stays a captive of {resolution[missing.captor].name}."
        else:
            captives.remove_from_gang(missing, "left", UNLISTED)
            yield leaves(missing.name)
    if any(each.takedowns for each in listed):
        yield "Takedowns are left out: this game does not count them for each fighter."
    ranked = [(f, fighter_details.rank_of(rules, f.type, 0)) for f in listed]
    if grown := [
        f.name for f, rank in ranked if rank != fighter_details.promoted(rules, rank, f.xp)
    ]:
        yield f"Promoted for their Experience: {', '.join(grown)}."
    if strange:
        yield f"Skills that these rules lack are kept by name: {', '.join(strange)}."


def _namesake(stated: StatedFighter, free: Sequence[Fighter]) -> Fighter | None:
    """Of several, one who is gone if the stated one is, and then one of the same cost and type."""

    def differences(known: Fighter) -> tuple[bool, ...]:
        is_gone = known.fate not in ("", ARCHIVED)
        return (
            is_gone != (stated.status in GONE),
            known.cost != stated.cost,
            known.type != stated.type,
        )

    alike = [each for each in free if loosely(each.name) == loosely(stated.name)]
    return min(alike, key=differences, default=None)


def _restate_status(fighter: Fighter, stated: StatedFighter) -> Iterator[str]:
    if warning := stays_gone(stated, fighter.state):
        yield warning
    elif stated.status in GONE:
        if fighter.fate in ("", ARCHIVED):
            captives.remove_from_gang(fighter, stated.status, GONE[stated.status])
    elif fighter.captor:
        if stated.gives("status") and stated.status != "captured":
            yield f"{fighter.name} stays a captive of {fighter.resolution[fighter.captor].name}."
    else:
        if fighter.fate not in ("", ARCHIVED):
            fighter.resolution.flags.append(
                f"{fighter.name} was gone, and is brought back by import."
            )
        fighter.set("fate", None, "back on the roster")
        fighter.set("cause", None)
        if stated.status != "active":
            yield f"{fighter.name} is fit here: a file cannot give the status “{stated.status}”."


def _restate_card(fighter: Fighter, stated: StatedFighter, why: str) -> Iterator[str]:
    if stated.gives("gear"):
        fighter_details.state_gear(fighter.resolution, fighter.gang, fighter.key, stated.gear, why)
    fighter_details.state_cost(fighter, stated.cost, why)
    fighter_details.state_profile(fighter, stated.profile, why)
    for field in filter(stated.gives, ("xp", "advancements", "battles")):
        fighter.count(field, getattr(stated, field) - fighter[field], why if field == "xp" else "")
    if stated.gives("skills"):
        fighter_details.state_skills(fighter, stated.skills, why)
    if stated.gives("injuries"):
        fighter_details.state_injuries(fighter, stated.injuries, why)
    yield from write_notes(
        fighter.resolution, fighter.key, stated.notes, fighter_details.LONGEST_NOTES
    )


def _restate_territories(
    resolution: Resolution, gang: str, stated: StatedGang, is_new: bool
) -> Iterator[str]:
    """A file that lists no territory at all is taken not to track them."""
    held = resolution.world.held(gang, TERRITORY) if stated.territories else []
    for each in stated.territories:
        place = next((p for p in held if loosely(p.name) == loosely(each.name)), None)
        try:
            income = territories.read_income(each.income) if each.income else ""
        except Invalid as refusal:
            income = ""
            yield f"{each.name}: {refusal.message}"
        if place:
            held.remove(place)
            resolution.set(
                place.key, "income", income or place.text("income"), f"now pays {income}"
            )
            continue
        resolution.add(gang, TERRITORY, territories.SLUG, each.name, WHY, income=income)
        if not is_new:
            resolution.flags.append(f"{resolution[gang].name} gain {each.name} by import.")
        if not income:
            yield f"{each.name} pays nothing until its income is entered."
    for place in held:
        resolution.remove(place, "no longer held")


def _restate_figures(resolution: Resolution, gang: str, stated: StatedGang) -> Iterator[str]:
    counters = Index((name, c) for c in resolution.rules.counters for name in (c.slug, c.name))
    for figure, amount in stated.figures.items():
        counter = counters.exactly(figure)
        if figure == "rating" and (
            rating.is_entered(resolution) or not resolution[gang].has_roster
        ):
            rating.state(resolution, gang, amount, WHY)
            if resolution[gang].has_roster and amount != sum(f.cost for f in stated.fighters or ()):
                yield f"The stated rating of {amount:,} is kept, until another is entered."
        elif figure == "rating" and amount != resolution[gang].rating:
            yield f"The formula here makes the rating {resolution[gang].rating:,}, not {amount:,}."
        elif figure != "rating" and counter and not counter.derived:
            resolution.set_counter(gang, counter.slug, amount, WHY)
        elif figure != "rating" and amount != (resolution[gang][counter.slug] if counter else 0):
            name = counter.name if counter else figure.replace("-", " ").capitalize()
            gang_name = resolution[gang].name
            yield f"{gang_name}: {name} of {amount:,} is left out. It cannot be set here."
    if stated.stash and not resolution[gang].has_roster:
        yield f"{resolution[gang].name} have no roster, so their stash is left out."
    if stated.notes:
        yield f"The notes on {resolution[gang].name} are not kept."
