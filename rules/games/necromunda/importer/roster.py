"""Bringing a roster to what a file states, by changing only what differs."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.engine.effects import Add, Remove
from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER, tally
from rules.formats.importer import ARCHIVED, GONE, UNLISTED, leaves, stays_gone, write_notes
from rules.games.necromunda.importer.equipment import ImportedEquipment
from rules.games.necromunda.importer.names import Names, type_name
from rules.games.necromunda.roster import fates, fighters, skills
from rules.games.necromunda.roster.fighters import Fighter
from rules.imports.name_matching import loosely
from rules.imports.statement import StatedFighter, StatedGang

LONGEST_NOTES = 500
OWNED_BY = "owned by "
TALLIED = {
    "xp": "Experience",
    "takedowns": "takedowns",
    "advancements": "advancements",
    "battles": "battles",
}


@dataclass
class RosterUpdate:
    resolution: Resolution
    names: Names
    gang: str
    stated: StatedGang
    warnings: list[str]

    def run(self) -> None:
        resolution, kit = self.resolution, ImportedEquipment(self.resolution, self.names, self.gang)
        keys = []
        pairs, missing = self._pair(self.stated.fighters or ())
        for each in missing:
            if each.captor:
                self._stays_captive(each)
            elif not each.fate or each.fate == ARCHIVED:
                fates.record_fate(resolution, each, "left", UNLISTED)
                self.warnings.append(leaves(each.name))
        for stated, known in pairs:
            key = known.key if known else self._enlist(stated)
            keys.append(key)
            log_changes = bool(known)
            self._identity(key, stated)
            if stated.gives("gear"):
                kit.carry(key, stated.gear, log_changes)
            kit.price(key, stated.cost, log_changes)
            self._career(key, stated, log_changes)
            self._profile(key, stated, log_changes)
            self._status(fighters.fighter(resolution, key), stated)
        for (stated, _), key in zip(pairs, keys, strict=True):
            self._owner(key, stated)

    def _source(self, stated: StatedFighter) -> str:
        return stated.source_id and f"{self.stated.source_id}/{stated.source_id}"

    def _pair(
        self, stated: Sequence[StatedFighter]
    ) -> tuple[list[tuple[StatedFighter, Fighter | None]], list[Fighter]]:
        """By id. Then by name, unless the same source knows them as two people."""
        free = sorted(
            (
                f
                for f in fighters.everyone(self.resolution, self.gang)
                if f.fate != fighters.WAITING
            ),
            key=lambda f: (f.fate not in ("", ARCHIVED), len(f.key), f.key),
        )

        def same_id(each: StatedFighter, known: Fighter) -> bool:
            return bool(each.source_id) and known.state.text("source") == self._source(each)

        def same_name(each: StatedFighter, known: Fighter) -> bool:
            sibling = known.state.text("source").startswith(f"{self.stated.source_id}/")
            return loosely(each.name) == loosely(known.name) and not (each.source_id and sibling)

        def same_name_and_fate(each: StatedFighter, known: Fighter) -> bool:
            is_gone = known.fate not in ("", ARCHIVED)
            return same_name(each, known) and is_gone == (each.status in GONE)

        def same_cost(each: StatedFighter, known: Fighter) -> bool:
            return each.cost == known.cost and same_name_and_fate(each, known)

        def same_type(each: StatedFighter, known: Fighter) -> bool:
            return same_cost(each, known) and self._type(each) == known.kind.slug

        found: dict[int, Fighter] = {}
        for test in (same_id, same_type, same_cost, same_name_and_fate, same_name):
            for n, each in enumerate(stated):
                if n not in found and (known := next((f for f in free if test(each, f)), None)):
                    found[n] = known
                    free.remove(known)
        return [(each, found.get(n)) for n, each in enumerate(stated)], free

    def _type(self, stated: StatedFighter) -> str:
        slug = self.names.types(self.resolution[self.gang].house).find(type_name(stated.type))
        assert slug is not None
        return slug

    def _enlist(self, stated: StatedFighter) -> str:
        """A veteran starts from their type's profile, so past advancements count towards limits."""
        kind = self.names.rules.fighter_type[self._type(stated)]
        book = min(kind.profiles, key=lambda p: sum(p[s] != stated.profile.get(s, p[s]) for s in p))
        is_veteran = stated.advancements or stated.injuries
        profile = {stat: stated.profile.get(stat, value) for stat, value in book.items()}
        profile |= {stat: n for stat, n in book.items() if is_veteran and n and profile[stat]}
        return self.resolution.add(
            self.gang,
            FIGHTER,
            kind.slug,
            stated.name,
            f"imported as {kind.name}",
            profile=profile,
            worth=stated.cost,
            hired_for=min(kind.cost, stated.cost),
            skill_owed=0 if stated.skills else kind.starting_skill,
            third_arm=int(kind.third_arm == "always"),
            fate=stated.status if stated.status in GONE else "",
            cause=GONE.get(stated.status),
        )

    def _identity(self, key: str, stated: StatedFighter) -> None:
        resolution, kind = self.resolution, self.names.rules.fighter_type[self._type(stated)]
        resolution.set(key, "name", stated.name, f"now called {stated.name}")
        if stated.type:
            resolution.set(key, "slug", kind.slug, f"now {kind.name}")
        if stated.source_id:
            resolution.set(key, "source", self._source(stated))
        details = stated.type.casefold().partition(OWNED_BY)[0]
        if "specialist" in details:
            resolution.set(key, "specialist", 1)
        if "third arm" in details and fighters.gang_list(resolution, self.gang).third_arm:
            resolution.set(key, "third_arm", 1)
        legacy = re.search(r"([^(,]+) legacy", details)
        if legacy and (house := self.names.house(legacy[1])):
            resolution.set(key, "legacy", house)

    def _owner(self, key: str, stated: StatedFighter) -> None:
        name = stated.type.partition(OWNED_BY)[2].removesuffix(")")
        beast = fighters.fighter(self.resolution, key)
        if not name or beast.rank != "beast":
            return
        everyone = sorted(fighters.everyone(self.resolution, self.gang), key=lambda f: bool(f.fate))
        owners = [f.key for f in everyone if f.rank != "beast" and loosely(f.name) == loosely(name)]
        if not owners:
            self.warnings.append(f"{beast.name} is owned by {name}, who is not on the roster.")
        elif beast.state.text("owner") not in owners:
            self.resolution.set(key, "owner", owners[0])

    def _career(self, key: str, stated: StatedFighter, log_changes: bool) -> None:
        """Injuries are only history here: the stated profile counts them already."""
        resolution, names = self.resolution, self.names
        held = resolution.world.holdings[key]
        for field, word in TALLIED.items():
            if stated.gives(field):
                old, new = held.count(field), getattr(stated, field)
                reason = "as imported" if field == "xp" else f"{word} {old} → {new}"
                resolution.count(key, field, new - old, reason if log_changes else "")
        learnt = {slug: 1 for name in stated.skills if (slug := names.skills.find(name))}
        suffered = Counter(slug for name in stated.injuries if (slug := names.injuries.find(name)))
        for part, stem, wanted in (("skills", "skill", learnt), ("injuries", "injury", suffered)):
            had = held.tallies(stem)
            for slug in sorted({*had, *wanted}) if stated.gives(part) else ():
                change = wanted.get(slug, 0) - had.get(slug, 0)
                injury = names.rules.careers.injury.get(slug) if stem == "injury" else None
                name = injury.name if injury else skills.describe(resolution, slug)[0]
                reason = f"{name} {'added' if change > 0 else 'removed'}"
                resolution.count(key, tally(stem, slug), change, reason if log_changes else "")
        if learnt.keys() - held.tallies("skill").keys():
            resolution.set(key, "skill_owed", None)
        notes = stated.notes
        if strange := ", ".join(n for n in stated.injuries if not names.injuries.find(n)):
            notes = notes or held.text("notes")
            if (line := f"Injuries: {strange}.") not in notes:
                notes = f"{line} {notes}".strip()
            self.warnings.append(f"{stated.name}: not in the rules, and kept in notes: {strange}.")
        self.warnings += write_notes(
            resolution, key, notes, LONGEST_NOTES, "notes written" if log_changes else ""
        )

    def _profile(self, key: str, stated: StatedFighter, log_changes: bool) -> None:
        resolution, stats = self.resolution, self.names.rules.careers.characteristics
        held, fighter = resolution.world.holdings[key], fighters.fighter(resolution, key)
        base, wanted = {s: fighter.stat(s) for s in stats} | held.fields["profile"], stated.profile
        # No number of steps leads to or from a characteristic with no value.
        if anew := {
            s: wanted[s] for s in stats if s in wanted and bool(wanted[s]) != bool(base[s])
        }:
            fields = {**held.fields, "profile": base | anew}
            resolution.write(
                Remove(held, ""), Add(replace(held, fields=fields), "with a new profile")
            )
        fighter = fighters.fighter(resolution, key)
        for stat, data in stats.items():
            old = fighter.stat(stat)
            if change := wanted.get(stat, old) - old:
                way = "raised" if (change < 0) == (data.suffix == "+") else "lowered"
                reason = f"{data.name} {old} → {old + change}"
                resolution.count(key, tally(way, stat), abs(change), reason if log_changes else "")

    def _status(self, fighter: Fighter, stated: StatedFighter) -> None:
        resolution, key, status = self.resolution, fighter.key, stated.status
        if warning := stays_gone(stated, fighter.state):
            self.warnings.append(warning)
        elif fighter.captor:
            if stated.gives("status") and status != "captured":
                self._stays_captive(fighter)
        elif status in GONE:
            if fighter.fate in ("", ARCHIVED):
                # The stated figures and stash already count what followed from it.
                fates.record_fate(resolution, fighter, status, GONE[status])
        else:
            if fighter.fate and fighter.fate != ARCHIVED:
                resolution.flags.append(f"{fighter.name} was gone ({fighter.fate}), and is back.")
            resolution.set(key, "fate", None, "back on the roster")
            for field in ("cause", "gone_in", "corpse", "disposed") if fighter.fate else ():
                resolution.set(key, field, None)
            if stated.gives("status") and status != fighter.status(resolution.cycle):
                self._health(fighter, status)

    def _health(self, fighter: Fighter, status: str) -> None:
        resolution = self.resolution
        if status == "captured":
            self.warnings.append(
                f"{fighter.name} is a captive of a gang that is not named, and is put in Recovery. "
                "An arbitrator can name the captor with “Correct a fighter”."
            )
        if status == "critical":
            self.warnings.append(
                f"{fighter.name} is critically injured in the file, and is put in Recovery."
            )
        if fighter["critical"]:
            resolution.flags.append(f"{fighter.name} needed the Doc, and is stated to have lived.")
            fates.clear_critical(resolution, fighter)
        is_stabled = status == "stabled" and fighter.rank == "beast"
        resolution.set(fighter.key, "stabled", 1 if is_stabled else None)
        if status in ("active", "stabled"):
            resolution.set(fighter.key, "recovery", None, "out of Recovery")
        elif not fighter.state.text("recovery"):
            resolution.set(fighter.key, "recovery", "hurt", "in Recovery")

    def _stays_captive(self, fighter: Fighter) -> None:
        captor = self.resolution[fighter.captor].name
        self.warnings.append(f"{fighter.name} is held by {captor}, and stays their captive.")
