"""Who can carry what, and handing it out."""

from typing import get_args

from rules.books import Books
from rules.cities_of_death import members
from rules.cities_of_death.content import Item, Weapon, house_of, rules_of
from rules.cities_of_death.members import INJURY, Member
from rules.errands import Errand
from rules.state import ITEM, HoldingState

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
    hands = PACK_RAT_HANDS if member.perk("pack-rat") else house_of(member.books, member.gang).hands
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
    books, value = member.books, price * member.heads
    own = {*member.kind.wields, *member.state.tallies("wields")}
    mentored = bool({item.category, item.needs} & (member.wields - own))
    fields = {"bearer": member.key, "price": price, "value": value, "mentored": int(mentored)}
    books.add(member.gang, ITEM, item.slug, item.name, why, **fields)
    cured = (m for m in member.marks(INJURY) if set(m.name.lower().split()) & set(item.cures))
    if injury := next(cured, None):
        books.remove(injury, f"mended by the {item.name}")


def copies(books: Books, gang: str, slug: str) -> list[HoldingState]:
    return [item for item in members.stash(books, gang) if item.slug == slug]


def takers(books: Books, gang: str, slug: str) -> list[Member]:
    item, spare = rules_of(books).item[slug], len(copies(books, gang, slug))
    return [m for m in members.roster(books, gang) if m.heads <= spare and not objection(m, item)]


def hand_out(errand: Errand) -> None:
    books, held = errand.books, errand.subject(ITEM)
    errand.need(not held.text("bearer"), "That is not in the stash.")
    able = errand.need(
        takers(books, errand.gang, held.slug), "Nobody can take it. A group needs one each."
    )
    member = errand.known(errand.ask.one("to", "Who takes it?", able))
    others = [item for item in copies(books, errand.gang, held.slug) if item != held]
    for item in [held, *others][: member.heads]:
        books.remove(item, "")
    equip(member, rules_of(books).item[held.slug], held.count("price"), f"handed to {member.name}")


def bearer_of(errand: Errand) -> tuple[Member, HoldingState]:
    held = errand.subject(ITEM)
    member = Member(errand.books, errand.need(held.text("bearer"), "Nobody carries that."))
    errand.need(not member.fate, f"That went with {member.name}.")
    errand.need(not is_fixed(member, held), "That cannot be taken off.")
    return member, held


def is_fixed(member: Member, held: HoldingState) -> bool:
    is_livery = held.slug == house_of(member.books, member.gang).livery
    return is_livery or member.rules.item[held.slug].is_permanent


def put_away(errand: Errand) -> None:
    member, held = bearer_of(errand)
    errand.rule(
        "Until the first battle, gear is returned and not stashed."
        * members.is_founding(errand.books, errand.gang)
    )
    members.take_off(member, held, f"taken from {member.name}")


def shed_unwieldable(books: Books, gang: str) -> None:
    """What a Mentor lent goes back once the Mentor, or the pupil, has left."""
    for member in members.roster(books, gang):
        for held in (each for each in member.gear if each.count("mentored")):
            if unsuited(member, member.rules.item[held.slug]):
                members.take_off(member, held, f"{member.name} can no longer wield it")
