"""Who can carry what, and handing it out."""

from typing import get_args

from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import ITEM, HoldingState
from rules.games.cities_of_death import members
from rules.games.cities_of_death.content import Item, Weapon, house_of, rules_of
from rules.games.cities_of_death.members import INJURY, Member

PACK_RAT_HANDS = 6


def unsuited(member: Member, item: Item) -> str:
    """Why it could never be theirs, whatever they carry now."""
    if member.kind.bare or member.kind.rank == "hangaround":
        return f"{member.kind.name} take no gear."
    needed = {item.category, item.needs} & set(get_args(Weapon))
    if lacking := needed - member.wields:
        return f"{member.name} cannot wield {min(map(str, lacking)).capitalize()} weapons."
    if (item.is_permanent or item.category == "stim") and not member.is_officer:
        return "That is for Officers only."
    return ""


def objection(member: Member, item: Item) -> str:
    if reason := unsuited(member, item):
        return reason
    carried = member.items
    hands = (
        PACK_RAT_HANDS
        if member.perk("pack-rat")
        else house_of(member.resolution, member.gang).hands
    )
    if item.hands and sum(each.hands for each in carried) + item.hands > hands:
        return f"{member.name} can carry only {hands} hands of weapons."
    if item.category in ("armour", "shield") and item.category in [i.category for i in carried]:
        return (
            f"{member.name} can have only one {item.category.replace('armour', 'suit of armour')}."
        )
    if item.category in ("implant", "gear", "grenade", "ammunition") and item in carried:
        return f"{member.name}: one is enough."
    if item.fits:
        hosts = [each for each in carried if {each.slug, each.category} & set(item.fits)]
        rivals = [
            each for each in carried if each == item or (item.slot and each.slot == item.slot)
        ]
        if len(hosts) <= sum(_fits_any(each, hosts) for each in rivals):
            return f"{member.name}: no weapon to fit it to."
    return ""


def _fits_any(item: Item, weapons: list[Item]) -> bool:
    return any({weapon.slug, weapon.category} & set(item.fits) for weapon in weapons)


def equip(member: Member, item: Item, price: int, why: str) -> None:
    resolution, value = member.resolution, price * member.heads
    own = {*member.kind.wields, *member.state.tallies("wields")}
    mentored = bool({item.category, item.needs} & (member.wields - own))
    fields = {"bearer": member.key, "price": price, "value": value, "mentored": int(mentored)}
    resolution.add(member.gang, ITEM, item.slug, item.name, why, **fields)
    cured = (m for m in member.marks(INJURY) if set(m.name.lower().split()) & set(item.cures))
    if injury := next(cured, None):
        resolution.remove(injury, f"mended by the {item.name}")


def copies(resolution: Resolution, gang: str, slug: str) -> list[HoldingState]:
    return [item for item in resolution.world.gear(gang) if item.slug == slug]


def takers(resolution: Resolution, gang: str, slug: str) -> list[Member]:
    item, spare = rules_of(resolution).item[slug], len(copies(resolution, gang, slug))
    return [
        m for m in members.roster(resolution, gang) if m.heads <= spare and not objection(m, item)
    ]


def hand_out(context: OrderContext) -> None:
    resolution, held = context.resolution, context.subject(ITEM)
    context.need(not held.text("bearer"), "That is not in the stash.")
    able = context.need(
        takers(resolution, context.gang, held.slug), "Nobody can take it. A group needs one each."
    )
    member = context.known(context.ask.one("to", "Who takes it?", able))
    others = [item for item in copies(resolution, context.gang, held.slug) if item != held]
    for item in [held, *others][: member.heads]:
        resolution.remove(item, "")
    equip(
        member,
        rules_of(resolution).item[held.slug],
        held.count("price"),
        f"handed to {member.name}",
    )


def bearer_of(context: OrderContext) -> tuple[Member, HoldingState]:
    held = context.subject(ITEM)
    member = Member(context.resolution, context.need(held.text("bearer"), "Nobody carries that."))
    context.need(not member.fate, f"That went with {member.name}.")
    context.need(not is_fixed(member, held), "That cannot be taken off.")
    return member, held


def is_fixed(member: Member, held: HoldingState) -> bool:
    is_livery = held.slug == house_of(member.resolution, member.gang).livery
    return is_livery or member.rules.item[held.slug].is_permanent


def put_away(context: OrderContext) -> None:
    member, held = bearer_of(context)
    if members.is_founding(context.resolution, context.gang):
        context.rule("Until the first battle, gear is returned and not stashed.")
    members.take_off(member, held, f"taken from {member.name}")


def shed_unwieldable(resolution: Resolution, gang: str) -> None:
    """What a Mentor lent goes back once the Mentor, or the pupil, has left."""
    for member in members.roster(resolution, gang):
        for held in (each for each in member.gear if each.count("mentored")):
            if unsuited(member, member.rules.item[held.slug]):
                members.take_off(member, held, f"{member.name} can no longer wield it")
