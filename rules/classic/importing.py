"""Importing. Gear, skills and territories need no rule data: they keep their own names."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from rules.books import Books
from rules.classic import captives, fighters, particulars, rating, territories
from rules.classic.content import Classic, rules_of
from rules.classic.fighters import Fighter
from rules.errors import Conflict, Invalid
from rules.fighters import carried
from rules.format import Format
from rules.importing import (
    ARCHIVED,
    UNLISTED,
    Additions,
    Importer,
    leaves,
    stays_gone,
    value_stash,
    write_notes,
)
from rules.imports import StatedFighter, StatedGang, StatedPrice, StatedTerritory, Terms
from rules.matching import Index, loosely, new_slug, plain_house
from rules.schema import Ruleset
from rules.state import FIGHTER, TERRITORY

WHY = "as imported"
GONE = {"dead": "died, as imported", "retired": "retired, as imported"}


def _own(rules: Ruleset) -> Classic:
    return cast(Classic, rules)


@dataclass(frozen=True)
class Newcomers(Importer):
    play: Format

    def terms(self, rules: Ruleset) -> Terms:
        stats = _own(rules).characteristics
        return Terms(
            {each.slug: each.name for each in stats},
            {each.slug: each.short for each in stats},
            [counter.name for counter in rules.counters],
            [place.name for place in rules.territories],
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
        books: Books,
        gangs: Mapping[str, StatedGang],
        unclaimed: Sequence[StatedTerritory],
        new: Collection[str],
    ) -> list[str]:
        warnings = ["Unclaimed territories are left out."] * bool(unclaimed)
        for gang, stated in gangs.items():
            before = books[gang]
            if stated.fighters is not None:
                if not before.has_roster:
                    self.take_up_roster(books, gang, stated)
                    rating.forget(books, gang)
                warnings += _restate_roster(books, gang, stated)
            if stated.gives_stash and books[gang].has_roster:
                old = {item.key for item in carried(books, gang)}
                particulars.state_gear(books, gang, "", stated.stash, WHY)
                warnings += value_stash(books, gang, stated.stash_value, old)
            warnings += _restate_territories(books, gang, stated, gang in new)
            warnings += _restate_figures(books, gang, stated)
            is_switch = books[gang].has_roster and not before.has_roster
            if is_switch and before.battles and rating.is_entered(books):
                rating.state(books, gang, stated.figures.get("rating", before.rating), WHY)
            self.flag_changes(books, before, not before.battles, gang in new)
        if books.effects:
            self.play.reconcile(books)
        return warnings

    def archive(self, books: Books, gang: str) -> None:
        before, present = books[gang], fighters.roster(books, gang)
        if held := [each for each in present if each.captor]:
            raise Conflict(
                f"{held[0].name} is held by {books[held[0].captor].name}. Settle that first."
            )
        if pressing := self.play.pressing(books, gang):
            raise Conflict(f"{before.name} have something to decide first. {pressing[0].detail}")
        self.shelve(books, gang, [each.key for each in present])

    def archived(self, books: Books, gang: str) -> tuple[list[StatedFighter], list[str]]:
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
            for each in fighters.everyone(books, gang)
            if each.fate == ARCHIVED
        ]
        return kept, self.shelved_stash(books, gang)


def _restate_roster(books: Books, gang: str, stated: StatedGang) -> Iterator[str]:
    """Files of this game have no ids, so fighters are known by name."""
    rules, listed = rules_of(books), stated.fighters or ()
    free = sorted(fighters.everyone(books, gang), key=lambda f: f.fate not in ("", ARCHIVED))
    strange: dict[str, None] = {}
    for each in listed:
        known = _namesake(each, free)
        rank = particulars.rank_of(rules, each.type, each.xp)
        if known:
            free.remove(known)
            fighter, why = known, WHY
        else:
            reason = f"imported as {rank.name}"
            key = books.add(
                gang, FIGHTER, rank.slug, each.name, reason, worth=each.cost, xp=each.xp
            )
            fighter, why = Fighter(books, key), ""
        if each.type:
            fighter.set("slug", rank.slug, f"now a {rank.name}")
            if each.type != fighter.type:
                fighter.set("type", "" if rank.is_member else each.type)
        yield from _restate_status(fighter, each)
        yield from _restate_card(fighter, each, why)
        strange |= {
            n: None for n in each.skills if particulars.skill_entry(rules, n) not in rules.skill
        }
    for missing in (each for each in free if each.fate in ("", ARCHIVED)):
        if missing.captor:
            yield f"{missing.name} stays a captive of {books[missing.captor].name}."
        else:
            captives.part(missing, "left", UNLISTED)
            yield leaves(missing.name)
    if any(each.takedowns for each in listed):
        yield "Takedowns are left out: this game does not count them for each fighter."
    ranked = [(f, particulars.rank_of(rules, f.type, 0)) for f in listed]
    if grown := [f.name for f, rank in ranked if rank != particulars.promoted(rules, rank, f.xp)]:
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
            captives.part(fighter, stated.status, GONE[stated.status])
    elif fighter.captor:
        if stated.gives("status") and stated.status != "captured":
            yield f"{fighter.name} stays a captive of {fighter.books[fighter.captor].name}."
    else:
        if fighter.fate not in ("", ARCHIVED):
            fighter.books.flags.append(f"{fighter.name} was gone, and is brought back by import.")
        fighter.set("fate", None, "back on the roster")
        fighter.set("cause", None)
        if stated.status != "active":
            yield f"{fighter.name} is fit here: a file cannot give the status “{stated.status}”."


def _restate_card(fighter: Fighter, stated: StatedFighter, why: str) -> Iterator[str]:
    if stated.gives("gear"):
        particulars.state_gear(fighter.books, fighter.gang, fighter.key, stated.gear, why)
    particulars.state_cost(fighter, stated.cost, why)
    particulars.state_profile(fighter, stated.profile, why)
    for field in filter(stated.gives, ("xp", "advancements", "battles")):
        fighter.count(field, getattr(stated, field) - fighter[field], why if field == "xp" else "")
    if stated.gives("skills"):
        particulars.state_skills(fighter, stated.skills, why)
    if stated.gives("injuries"):
        particulars.state_injuries(fighter, stated.injuries, why)
    yield from write_notes(fighter.books, fighter.key, stated.notes, particulars.LONGEST_NOTES)


def _restate_territories(
    books: Books, gang: str, stated: StatedGang, is_new: bool
) -> Iterator[str]:
    """A file that lists no territory at all is taken not to track them."""
    held = books.world.held(gang, TERRITORY) if stated.territories else []
    for each in stated.territories:
        place = next((p for p in held if loosely(p.name) == loosely(each.name)), None)
        try:
            income = territories.read_income(each.income) if each.income else ""
        except Invalid as refusal:
            income = ""
            yield f"{each.name}: {refusal.message}"
        if place:
            held.remove(place)
            books.set(place.key, "income", income or place.text("income"), f"now pays {income}")
            continue
        books.add(gang, TERRITORY, territories.SLUG, each.name, WHY, income=income)
        if not is_new:
            books.flags.append(f"{books[gang].name} gain {each.name} by import.")
        if not income:
            yield f"{each.name} pays nothing until its income is entered."
    for place in held:
        books.remove(place, "no longer held")


def _restate_figures(books: Books, gang: str, stated: StatedGang) -> Iterator[str]:
    counters = Index((name, c) for c in books.rules.counters for name in (c.slug, c.name))
    for figure, amount in stated.figures.items():
        counter = counters.exactly(figure)
        if figure == "rating" and (rating.is_entered(books) or not books[gang].has_roster):
            rating.state(books, gang, amount, WHY)
            if books[gang].has_roster and amount != sum(f.cost for f in stated.fighters or ()):
                yield f"The stated rating of {amount:,} is kept, until another is entered."
        elif figure == "rating" and amount != books[gang].rating:
            yield f"The formula here makes the rating {books[gang].rating:,}, not {amount:,}."
        elif figure != "rating" and counter and not counter.derived:
            books.adjust(gang, counter.slug, amount - books[gang][counter.slug], WHY)
        elif figure != "rating" and amount != (books[gang][counter.slug] if counter else 0):
            name = counter.name if counter else figure.replace("-", " ").capitalize()
            yield f"{books[gang].name}: {name} of {amount:,} is left out. It cannot be set here."
    if stated.stash and not books[gang].has_roster:
        yield f"{books[gang].name} have no roster, so their stash is left out."
    if stated.notes:
        yield f"The notes on {books[gang].name} are not kept."
