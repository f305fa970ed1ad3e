"""What can be bought, what it costs, and who can carry it."""

from collections.abc import Sequence
from dataclasses import replace

from rules.data.tables import on_offer
from rules.engine.resolution import Resolution
from rules.engine.state import ITEM, HoldingState, tally
from rules.games.city_blocks import entries
from rules.games.city_blocks.content import Item, rules_of
from rules.games.city_blocks.roster import people
from rules.games.city_blocks.roster.people import CHIP

FULL_ARMOUR = 3
"""Medium armour weighs a point from this many pieces."""


def chips(resolution: Resolution) -> dict[str, Item]:
    """Each as an item, by a slug such as `chip.street-deal.arms.2`."""
    found = {}
    for skill in people.skills_on_offer(resolution):
        known = rules_of(resolution).skill[skill.partition(".")[0]]
        for level, cost in enumerate(known.chip, 1):
            name = f"Chip: {people.skill_name(resolution, skill, level)}"[:100]
            found[f"{CHIP}.{skill}.{level}"] = Item(
                slug=CHIP, name=name, section="Skill chips", cost=cost, area="medicine"
            )
    return found


def on_sale(resolution: Resolution) -> dict[str, Item]:
    return {item.slug: item for item in on_offer(rules_of(resolution).items)} | chips(resolution)


def unowned(ware: str, item: Item, value: int = 0) -> HoldingState:
    fields: dict[str, object] = {"value": value}
    if item.slug == CHIP:
        skill, _, level = ware.removeprefix(f"{CHIP}.").rpartition(".")
        fields |= {"skill": skill, "level": int(level)}
    return HoldingState("", ITEM, item.slug, item.name, None, fields)


def _known(resolution: Resolution, held: Sequence[HoldingState]) -> list[Item]:
    return [rules_of(resolution).item[each.slug] for each in held if each.slug != CHIP]


def load(
    resolution: Resolution, figure: HoldingState, held: Sequence[HoldingState]
) -> tuple[int, int]:
    """What they carry and what they can, in half points."""
    crews, items = rules_of(resolution).crews, _known(resolution, held)
    weights = [item.weight for item in items]
    is_armoured = "heavy" in weights or weights.count("medium") >= FULL_ARMOUR
    armour = 2 if is_armoured and not figure.count(tally("skill", "soldier")) else 0
    most = crews.donkey_carries if figure.count(tally("skill", "donkey")) else crews.carries
    most += 1 if sum(item.part == "arm" for item in items) >= 2 else 0
    return sum(item.bulk for item in items) + armour, most * 2


def objection(resolution: Resolution, figure: HoldingState, held: Sequence[HoldingState]) -> str:
    """Why they cannot have all of this."""
    items = _known(resolution, held)
    if figure.slug == people.MERCENARY:
        return "Mercenaries bring their own equipment."
    for item in items:
        if item.part and sum(other.part == item.part for other in items) > item.most:
            return f"{figure.name} has no room for another: {entries.lower(item.name)}."
    if len(held) - len(items) > sum(item.chips for item in items):
        return f"{figure.name} has no socket with room for a chip."
    carried, most = load(resolution, figure, held)
    if carried > most:
        return f"{figure.name} would carry {carried / 2:g} points, and can manage {most // 2}."
    return ""


def _replaces(figure: HoldingState | None, item: Item) -> str:
    """The wound that this cyberware makes good."""
    wounds = figure.tallies("wound") if figure and item.surcharge else {}
    return item.part if item.part and item.part in wounds else ""


def list_price(figure: HoldingState | None, item: Item) -> int:
    return item.cost + (0 if _replaces(figure, item) else item.surcharge)


def acquire(
    resolution: Resolution, gang: str, item: HoldingState, bearer: str, reason: str
) -> None:
    item = replace(item, fields={**item.fields, "bearer": bearer})
    resolution.add(gang, ITEM, item.slug, item.name, reason, **item.fields)
    known = rules_of(resolution).item.get(item.slug)
    if known and (lost := _replaces(resolution.world.holdings.get(bearer), known)):
        resolution.count(bearer, tally("wound", lost), -1, f"has a new {lost}")
