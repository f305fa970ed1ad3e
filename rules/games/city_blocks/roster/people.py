"""A gang's people: who is free to act, what they know, and how they come and go."""

from collections.abc import Iterable
from typing import Any

from rules.data.tables import on_offer
from rules.engine.named_fighters import serving
from rules.engine.resolution import Resolution
from rules.engine.state import DEAD, FIGHTER, HoldingState, tally
from rules.games.city_blocks import entries
from rules.games.city_blocks.content import Area, rules_of

LEADER, GANGER, MERCENARY = "leader", "ganger", "mercenary"
LEFT = "left"
CHIP, DEAL = "chip", "street-deal"
AREAS: dict[Area, str] = {
    "property": "new businesses",
    "medicine": "medicine and cyberware",
    "arms": "weapons and equipment",
    "recruits": "recruits",
}
WOUNDS = {
    "minor": "Minor recurring wound",
    "major-melee": "Major recurring wound: −1 in melee",
    "major-shooting": "Major recurring wound: +1 to the score to hit",
    "missing": "Misses the next battle",
    "limb": "Bad limb wound",
    "arm": "Lost an arm",
    "leg": "Lost a leg",
}
HELD = ("away", "charge", "bail", "jailed")


def is_free(figure: HoldingState) -> bool:
    return not (figure.text("fate") or any(map(figure.fields.get, HELD)))


def free(resolution: Resolution, gang: str, block: str = "") -> list[HoldingState]:
    return [
        f for f in serving(resolution.world, gang) if is_free(f) and block in ("", f.text("block"))
    ]


def in_action(resolution: Resolution, gang: str, block: str) -> list[HoldingState]:
    """Those free, and not taken out of action in this turn."""
    return [each for each in free(resolution, gang, block) if not each.count("out")]


def leader(resolution: Resolution, gang: str) -> HoldingState | None:
    return next((each for each in serving(resolution.world, gang) if each.slug == LEADER), None)


def gear(resolution: Resolution, figure: HoldingState) -> list[HoldingState]:
    return resolution.world.gear(figure.gang or "", figure.key)


def fame_bonus(resolution: Resolution, among: Iterable[HoldingState]) -> int:
    """What they add to each D6 that is rolled for money."""
    return int(any(each.count("rep") >= rules_of(resolution).trade.famous for each in among))


def skill_name(resolution: Resolution, skill: str, level: int = 1) -> str:
    slug, _, area = skill.partition(".")
    trades: dict[Any, str] = AREAS
    name = rules_of(resolution).skill[slug].name + (f" ({trades[area]})" if area else "")
    return name + (f", level {level}" if level > 1 else "")


def skills_on_offer(resolution: Resolution) -> dict[str, str]:
    """Street deal is learnt for one trade at a time, as `street-deal.arms`."""
    skills = [
        f"{DEAL}.{area}" if each.slug == DEAL else each.slug
        for each in on_offer(rules_of(resolution).skills)
        for area in (AREAS if each.slug == DEAL else [""])
    ]
    return {skill: skill_name(resolution, skill) for skill in skills}


def learnable(resolution: Resolution, figure: HoldingState) -> dict[str, str]:
    known, levels = figure.tallies("skill"), len(rules_of(resolution).crews.discounts)
    return {
        skill: name
        for skill, name in skills_on_offer(resolution).items()
        if known.get(skill, 0) < (levels if skill.startswith(DEAL) else 1)
    }


def random_skill(
    resolution: Resolution, gang: str, purpose: str, among: Iterable[str], label: str
) -> str:
    by_slug: dict[str, list[str]] = {}
    for skill in among:
        by_slug.setdefault(skill.partition(".")[0], []).append(skill)
    kinds = entries.pick(resolution, gang, f"skill.{purpose}", list(by_slug.values()), label)
    return entries.pick(resolution, gang, f"trade.{purpose}", kinds, f"{label}: which trade")


def level(resolution: Resolution, figure: HoldingState, skill: str, tested: bool = True) -> int:
    """A chip is tested once a turn, when first used. One that shorts out counts against them."""
    if learnt := figure.count(tally("skill", skill)):
        return learnt
    chip = next((i for i in gear(resolution, figure) if i.text("skill") == skill), None)
    if chip is None or not tested:
        return chip.count("level") if chip else 0
    if not chip.text("test"):
        label = f"{figure.name}: {entries.lower(chip.name)}"
        row = entries.roll_on_chart(resolution, figure.gang or "", CHIP, chip.key, label)
        resolution.set(
            chip.key, "test", row.then or "works", entries.lower(row.name) if row.then else ""
        )
    return {"works": 1, "short": -1}.get(
        entries.current(resolution, chip).text("test"), 0
    ) * chip.count("level")


def best_level(
    resolution: Resolution, among: Iterable[HoldingState], skill: str, tested: bool = True
) -> int:
    """The level of whoever is ablest. A learnt skill is trusted before a chip."""

    def ability(figure: HoldingState) -> tuple[int, int]:
        return level(resolution, figure, skill, False), figure.count(tally("skill", skill))

    ablest = max(among, key=ability, default=None)
    return level(resolution, ablest, skill, tested) if ablest else 0


def price(resolution: Resolution, gang: str, cost: int, area: str, tested: bool = False) -> int:
    """The cost after any Street deal discount. A quotation assumes that a chip will work."""
    if not cost or not (
        found := best_level(resolution, free(resolution, gang), f"{DEAL}.{area}", tested)
    ):
        return cost
    discounts = rules_of(resolution).crews.discounts
    change = cost * discounts[min(abs(found), len(discounts)) - 1] // 100
    return cost - change if found > 0 else cost + change


def enlist(
    resolution: Resolution, gang: str, rank: str, name: str, block: str, reason: str, **fields: Any
) -> str:
    fields = {"worth": rules_of(resolution).crews.recruit, "block": block} | fields
    return resolution.add(gang, FIGHTER, rank, name, reason, **fields)


def next_name(resolution: Resolution, gang: str, planned: int = 0) -> str:
    return f"Ganger {len(resolution.world.held(gang, FIGHTER)) + planned}"


def lose(resolution: Resolution, figure: HoldingState, fate: str, cause: str) -> None:
    """The dead leave all but their armour and implants to the gang. Others take everything."""
    known = rules_of(resolution).item
    for item in gear(resolution, figure):
        is_worn = item.slug == CHIP or known[item.slug].kind in ("armour", "cyberware")
        if fate == DEAD and not is_worn:
            resolution.set(item.key, "bearer", None, f"recovered from {figure.name}")
        else:
            entries.drop(resolution, item, f"lost with {figure.name}")
    resolution.set(figure.key, "fate", fate, cause)
    resolution.set(figure.key, "cause", cause)


def keep_away(resolution: Resolution, figure: HoldingState, turns: int, why: str) -> None:
    """For the rest of this turn, and that many more."""
    resolution.set(
        figure.key, "away", turns + 1, f"{why}, until turn {resolution.cycle + turns + 1}"
    )
    resolution.set(figure.key, "absence", why)


def wound(resolution: Resolution, figure: HoldingState, kind: str) -> None:
    if kind == "major":
        label = f"{figure.name}: the major wound's effect"
        is_melee = entries.roll(resolution, figure.gang, f"major.{figure.key}", "D6", label) <= 3
        kind = "major-melee" if is_melee else "major-shooting"
    resolution.count(figure.key, tally("wound", kind), 1, entries.lower(WOUNDS[kind]))
