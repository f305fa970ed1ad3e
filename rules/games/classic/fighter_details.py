"""Changing a fighter to match the details that a player or a file states."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from rules.engine.resolution import Resolution
from rules.engine.state import ITEM, tally
from rules.games.classic.content import HIRED_GUN, Classic, Rank, rules_of
from rules.games.classic.fighters import Fighter, injury_name
from rules.imports.name_matching import Index, loosely

OWN_GEAR = "own"
"""The slug of an item that the rules do not list."""
LONGEST_NAME, LONGEST_NOTES = 60, 500
SPELLINGS = {
    "Beserk Charge": "berserk-charge",
    "Blinded in One Eye": "blinded",
    "Gang Leader": "leader",
    "Bolter": "boltgun",
}


def _find(records: Mapping[str, object], names: Iterable[tuple[str, str]], name: str) -> str | None:
    others = [(spelling, slug) for spelling, slug in SPELLINGS.items() if slug in records]
    return Index([*names, *others]).find(name)


def rank_of(rules: Classic, name: str, xp: int) -> Rank:
    """A type that the rules lack is a hired gun. A file may still call a veteran a Juve."""
    slug = _find(rules.rank, ((r.name, r.slug) for r in rules.ranks), name.strip() or "Ganger")
    return promoted(rules, rules.rank[slug or HIRED_GUN], xp)


def promoted(rules: Classic, rank: Rank, xp: int) -> Rank:
    return rules.rank[rank.becomes] if rank.becomes and xp >= rank.promoted_at else rank


def skill_entry(rules: Classic, name: str) -> str:
    return _find(rules.skill, ((s.name, s.slug) for s in rules.skills), name) or name


def injury_entry(rules: Classic, name: str) -> str:
    if not (slug := _find(rules.injury, ((i.name, i.slug) for i in rules.injuries), name)):
        return name
    detail = found[1].strip() if (found := re.search(r"\((.+)\)", name)) else ""
    detail = detail.lower() if detail.lower() in ("left", "right") else detail
    return f"{slug}/{detail}" if detail else slug


def item_slug(rules: Classic, name: str) -> str:
    return _find(rules.item, ((i.name, i.slug) for i in rules.items), name) or OWN_GEAR


def listed(text: str) -> list[str]:
    names = (name.strip()[:LONGEST_NAME] for name in re.split(r"[,;](?![^(]*\))", text))
    return [name for name in names if name and name.lower() not in ("none", "-")]


def read_profile(rules: Classic, text: str) -> dict[str, int] | None:
    """From "4 3 3 3 3 1 3 1 7" or "433331317". None if it cannot be read."""
    parts = [part for part in re.split(r"[\s,;./]+", text) if part]
    parts = list(parts[0]) if len(parts) == 1 else parts
    if len(parts) != len(rules.characteristics):
        return None
    if not all(re.fullmatch("[1-9]|10|[-–]", part) for part in parts):
        return None
    stats = zip(rules.characteristic, parts, strict=True)
    return {stat: int(part) for stat, part in stats if part.isdigit()}


def write_profile(rules: Classic, profile: Mapping[str, int]) -> str:
    return " ".join(str(profile.get(s, "-")) for s in rules.characteristic) if profile else ""


def state_profile(fighter: Fighter, profile: Mapping[str, int], why: str) -> None:
    """A stated figure already counts the fighter's advances and injuries."""
    for stat, known in fighter.rules.characteristic.items():
        now, wanted = fighter.stat(stat), profile.get(stat)
        if not wanted or wanted == now:
            continue
        reason = why and f"{known.name} {wanted} {why}"
        if now is None and wanted > fighter.change(stat):
            fighter.set(tally("base", stat), wanted - fighter.change(stat), reason)
            continue
        if now is None:
            fighter.set(tally("base", stat), wanted)
        shift = wanted - (fighter.stat(stat) or 0)
        fighter.count(tally("raised" if shift > 0 else "lowered", stat), abs(shift), reason)


def _state_tallies(fighter: Fighter, kind: str, wanted: Counter[str], why: str) -> None:
    now, rules = fighter.state.tallies(kind), fighter.rules
    for entry in sorted({*now, *wanted}):
        change = wanted[entry] - now.get(entry, 0)
        is_skill = kind == "skill" and entry in rules.skill
        name = rules.skill[entry].name if is_skill else injury_name(rules, entry)
        reason = why and f"{name} {'added' if change > 0 else 'removed'} {why}"
        fighter.count(tally(kind, entry), change, reason)


def state_skills(fighter: Fighter, names: Sequence[str], why: str) -> None:
    entries = {skill_entry(fighter.rules, name) for name in names}
    _state_tallies(fighter, "skill", Counter(entries), why)


def state_injuries(fighter: Fighter, names: Sequence[str], why: str) -> None:
    entries = Counter(injury_entry(fighter.rules, name) for name in names)
    _state_tallies(fighter, "injury", entries, why)


def state_gear(
    resolution: Resolution, gang: str, bearer: str, names: Sequence[str], why: str
) -> None:
    """Stated gear has no price of its own: it is in its bearer's cost."""
    wanted = list(names)
    for item in resolution.world.gear(gang, bearer):
        if same := [name for name in wanted if loosely(name) == loosely(item.name)]:
            wanted.remove(same[0])
        else:
            resolution.remove(item, why and f"removed {why}")
    for name in wanted:
        slug = item_slug(rules_of(resolution), name)
        resolution.add(gang, ITEM, slug, name, why and f"added {why}", bearer=bearer)


def state_cost(fighter: Fighter, cost: int, why: str) -> None:
    """Where the gear alone is worth more than that, its prices are folded into the fighter's."""
    reason = why and cost != fighter.cost and f"cost {cost:,} {why}"
    if cost < fighter.cost - fighter["worth"]:
        for item in fighter.gear:
            fighter.resolution.count(item.key, "value", -item.count("value"))
    fighter.count("worth", cost - fighter.cost, reason or "")
