"""A gang's people: who is free to act, what they know, and how they come and go."""

from collections.abc import Iterable
from typing import Any

from rules.books import Books
from rules.city_blocks import clerk
from rules.city_blocks.content import Area, rules_of
from rules.rosters import DEAD
from rules.state import FIGHTER, ITEM, HoldingState, tally
from rules.tables import on_offer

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


def members(books: Books, gang: str) -> list[HoldingState]:
    return [each for each in books.world.held(gang, FIGHTER) if not each.text("fate")]


def is_free(figure: HoldingState) -> bool:
    return not (figure.text("fate") or any(map(figure.fields.get, HELD)))


def free(books: Books, gang: str, block: str = "") -> list[HoldingState]:
    return [f for f in members(books, gang) if is_free(f) and block in ("", f.text("block"))]


def standing(books: Books, gang: str, block: str) -> list[HoldingState]:
    """Those free, and not taken out of action in this turn."""
    return [each for each in free(books, gang, block) if not each.count("out")]


def leader(books: Books, gang: str) -> HoldingState | None:
    return next((each for each in members(books, gang) if each.slug == LEADER), None)


def gear(books: Books, figure: HoldingState) -> list[HoldingState]:
    return [i for i in books.world.held(figure.gang, ITEM) if i.text("bearer") == figure.key]


def fame(books: Books, among: Iterable[HoldingState]) -> int:
    """What they add to each D6 that is rolled for money."""
    return int(any(each.count("rep") >= rules_of(books).trade.famous for each in among))


def skill_name(books: Books, skill: str, level: int = 1) -> str:
    slug, _, area = skill.partition(".")
    trades: dict[Any, str] = AREAS
    name = rules_of(books).skill[slug].name + (f" ({trades[area]})" if area else "")
    return name + f", level {level}" * (level > 1)


def skills_on_offer(books: Books) -> dict[str, str]:
    """Street deal is learnt for one trade at a time, as `street-deal.arms`."""
    skills = [
        f"{DEAL}.{area}" if each.slug == DEAL else each.slug
        for each in on_offer(rules_of(books).skills)
        for area in (AREAS if each.slug == DEAL else [""])
    ]
    return {skill: skill_name(books, skill) for skill in skills}


def learnable(books: Books, figure: HoldingState) -> dict[str, str]:
    known, levels = figure.tallies("skill"), len(rules_of(books).crews.discounts)
    return {
        skill: name
        for skill, name in skills_on_offer(books).items()
        if known.get(skill, 0) < (levels if skill.startswith(DEAL) else 1)
    }


def random_skill(books: Books, gang: str, purpose: str, among: Iterable[str], label: str) -> str:
    by_slug: dict[str, list[str]] = {}
    for skill in among:
        by_slug.setdefault(skill.partition(".")[0], []).append(skill)
    kinds = clerk.pick(books, gang, f"skill.{purpose}", list(by_slug.values()), label)
    return clerk.pick(books, gang, f"trade.{purpose}", kinds, f"{label}: which trade")


def level(books: Books, figure: HoldingState, skill: str, tested: bool = True) -> int:
    """A chip is tested once a turn, when first used. One that shorts out counts against them."""
    if learnt := figure.count(tally("skill", skill)):
        return learnt
    chip = next((i for i in gear(books, figure) if i.text("skill") == skill), None)
    if chip is None or not tested:
        return chip.count("level") if chip else 0
    if not chip.text("test"):
        label = f"{figure.name}: {clerk.lower(chip.name)}"
        row = clerk.look(books, figure.gang or "", CHIP, chip.key, label)
        books.set(chip.key, "test", row.then or "works", clerk.lower(row.name) * bool(row.then))
    return {"works": 1, "short": -1}.get(clerk.now(books, chip).text("test"), 0) * chip.count(
        "level"
    )


def best(books: Books, among: Iterable[HoldingState], skill: str, tested: bool = True) -> int:
    """The level of whoever is ablest. A learnt skill is trusted before a chip."""

    def ability(figure: HoldingState) -> tuple[int, int]:
        return level(books, figure, skill, False), figure.count(tally("skill", skill))

    ablest = max(among, key=ability, default=None)
    return level(books, ablest, skill, tested) if ablest else 0


def price(books: Books, gang: str, cost: int, area: str, tested: bool = False) -> int:
    """After Street deal. A quotation assumes that a chip will work."""
    if not cost or not (found := best(books, free(books, gang), f"{DEAL}.{area}", tested)):
        return cost
    discounts = rules_of(books).crews.discounts
    change = cost * discounts[min(abs(found), len(discounts)) - 1] // 100
    return cost - change if found > 0 else cost + change


def enlist(
    books: Books, gang: str, rank: str, name: str, block: str, reason: str, **fields: Any
) -> str:
    fields = {"worth": rules_of(books).crews.recruit, "block": block} | fields
    return books.add(gang, FIGHTER, rank, name, reason, **fields)


def next_name(books: Books, gang: str, planned: int = 0) -> str:
    return f"Ganger {len(books.world.held(gang, FIGHTER)) + planned}"


def lose(books: Books, figure: HoldingState, fate: str, cause: str) -> None:
    """The dead leave all but their armour and implants to the gang. Others take everything."""
    known = rules_of(books).item
    for item in gear(books, figure):
        is_worn = item.slug == CHIP or known[item.slug].kind in ("armour", "cyberware")
        if fate == DEAD and not is_worn:
            books.set(item.key, "bearer", None, f"recovered from {figure.name}")
        else:
            clerk.drop(books, item, f"lost with {figure.name}")
    books.set(figure.key, "fate", fate, cause)
    books.set(figure.key, "cause", cause)


def keep_away(books: Books, figure: HoldingState, turns: int, why: str) -> None:
    """For the rest of this turn, and that many more."""
    books.set(figure.key, "away", turns + 1, f"{why}, until turn {books.cycle + turns + 1}")
    books.set(figure.key, "absence", why)


def wound(books: Books, figure: HoldingState, kind: str) -> None:
    if kind == "major":
        label = f"{figure.name}: the major wound's effect"
        is_melee = clerk.roll(books, figure.gang, f"major.{figure.key}", "D6", label) <= 3
        kind = "major-melee" if is_melee else "major-shooting"
    books.count(figure.key, tally("wound", kind), 1, clerk.lower(WOUNDS[kind]))
