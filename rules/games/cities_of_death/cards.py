"""A roster, its recruits and its shops, as pages show them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from rules.engine.order_handling import AvailableOrder, carry_out, unless_dead_ends
from rules.engine.resolution import Resolution
from rules.engine.state import HoldingState, tally
from rules.formats.rosters import Card, Gear, OrdersBySection, Roster, Rosters, Stat, common_fields
from rules.games.cities_of_death import (
    equipment,
    hiring,
    improvements,
    members,
    merchants,
    officer_jobs,
    orders,
)
from rules.games.cities_of_death.content import (
    CHARACTERISTICS,
    FighterType,
    Item,
    house_of,
    rules_of,
)
from rules.games.cities_of_death.members import DUE, INJURY, Member

NAMES = {
    "move": "Move",
    "mac": "Melee accuracy",
    "rac": "Ranged accuracy",
    "def": "Defence",
    "tac": "Tactics",
}
SECTIONS = {
    "grenade": "Grenades",
    "ammunition": "Ammunition",
    "attachment": "Attachments",
    "armour": "Armour",
    "shield": "Shields",
    "gear": "Personal gear",
    "stim": "Stims",
    "prosthetic": "Prosthetics",
    "implant": "Implants",
    "pistol": "Pistols",
    "rifle": "Rifles",
}


class Cards(Rosters):
    weapon_columns = ("Weapon", "Attacks", "Short", "Long", "Ammo", "Pierce", "Hands", "Notes")
    leader_field = tally("skill", members.LEADER)
    limits = staticmethod(hiring.advice)

    def leaders(self, resolution: Resolution, gang: str) -> list[str]:
        return [m.key for m in members.officers(resolution, gang) if members.LEADER in m.skills]

    def step_down(self, resolution: Resolution, key: str) -> None:
        resolution.count(key, self.leader_field, -1, "serves under the new Leader")

    def roster(self, resolution: Resolution, gang: str) -> Roster:
        cards = [
            _card(each) for each in members.everyone(resolution, gang) if each.heads or each.fate
        ]
        return Roster(
            cards=cards,
            stash=[_stashed_gear(resolution, gang, held) for held in resolution.world.gear(gang)],
            is_founding=members.is_founding(resolution, gang),
            advice=hiring.advice(resolution, gang),
            extras=list(_extras(resolution, gang)),
        )

    def characteristics(self, resolution: Resolution) -> list[str]:
        return list(CHARACTERISTICS.values())

    def recruits(self, resolution: Resolution, gang: str) -> OrdersBySection:
        purse = resolution[gang]["credits"]
        offers = [
            AvailableOrder(
                "hire",
                kind.name + (": a new group" if kind.rank == "enlisted" else ""),
                kind.slug,
                _about(kind),
                blocked_reason=hiring.objection(resolution, gang, kind)
                or _shortfall(kind.cost, purse),
                price=kind.cost,
            )
            for kind in hiring.hireable(resolution, gang)
        ]
        for group in members.groups(resolution, gang):
            price, detail = (
                hiring.price_of_another(group),
                f"{group.heads} of {group.kind.size}, with {group['xp']} Experience.",
            )
            blocked_reason = hiring.why_not_reinforce(group) or _shortfall(price, purse)
            offers.append(
                AvailableOrder(
                    "reinforce",
                    f"One more for {group.name}",
                    group.key,
                    detail,
                    blocked_reason=blocked_reason,
                    price=price,
                )
            )
        return {"Officers and Enlisted": offers}

    def wares(self, resolution: Resolution, gang: str, fighter: str) -> OrdersBySection:
        member, sections = Member(resolution, fighter) if fighter else None, defaultdict(list)
        for ware in merchants.wares(resolution, gang, member).values():
            item, heads = ware.item, member.heads if member else 1
            if member and equipment.unsuited(member, item):
                continue
            blocked_reason = ware.blocked_reason or (
                equipment.objection(member, item) if member else ""
            )
            blocked_reason = blocked_reason or (
                "" if ware.loot else _shortfall(ware.price * heads, resolution[gang]["credits"])
            )
            detail = ([f"{heads} at {ware.price} each."] if heads > 1 else []) + (
                ["Paid in loot."] if ware.loot else []
            )
            detail.append(
                item.text
                or ", ".join(dict.fromkeys(line.traits for line in item.lines if line.traits))
            )
            sections[SECTIONS.get(item.category, f"{item.category.capitalize()} weapons")].append(
                AvailableOrder(
                    "buy",
                    item.name,
                    fighter,
                    " ".join(detail).strip(),
                    answers={"item": item.slug},
                    blocked_reason=blocked_reason,
                    price=ware.price * heads,
                )
            )
        return dict(sections)

    def fighter_orders(self, resolution: Resolution, fighter: str) -> list[AvailableOrder]:
        each = Member(resolution, fighter)
        if each.fate:
            return [
                AvailableOrder(
                    "rename", "Write an epitaph" if each.fate == "dead" else "Notes", fighter
                )
            ]
        offered = {
            ("improve", "Improve"): improvements.due(each),
            ("skill", "Choose a skill"): each["skills_owed"],
            ("reinforce", "One more"): each.is_group and not hiring.why_not_reinforce(each),
            ("promote", "Promote one"): not hiring.why_not_promote(each),
            ("deputise", "Stand in as Leader"): hiring.may_deputise(each),
            ("rename", "Name and notes"): True,
            (
                "dismiss",
                f"Dismiss{' one' if each.heads > 1 else ''} for a refund",
            ): hiring.may_dismiss(each),
        }
        found = [
            AvailableOrder(verb, label, fighter)
            for (verb, label), shown in offered.items()
            if shown
        ]
        resolve = partial(carry_out, order_types=orders.order_types(scores=False))
        return unless_dead_ends(resolution, each.gang, found, resolve)


def _shortfall(price: int, purse: int) -> str:
    return f"{price - purse} Cash short." if price and price > purse else ""


def _about(kind: FighterType) -> str:
    profile = ", ".join(f"{CHARACTERISTICS[stat]} {value}" for stat, value in kind.profile.items())
    return f"{profile}." + (f" Up to {kind.size} in a group." if kind.rank == "enlisted" else "")


def _role(member: Member) -> str:
    if member.is_officer:
        return f"Officer, from the {member.kind.name}" if member["promoted"] else member.kind.name
    rank = "Enlisted" if member.is_group else "Hangarounds"
    return f"{member.kind.name} ×{member.heads} ({rank})" if member.heads else member.kind.name


def _condition(member: Member) -> tuple[str, str]:
    if member.fate:
        return member.fate, (cause := member.state.text("cause"))[:1].upper() + cause[1:]
    if member.marks(DUE):
        return "critical", "Injury to be entered"
    return ("recovery", "Misses the next battle") if member["misses"] else ("active", "")


def _stat(member: Member, stat: str) -> Stat:
    value = member.stat(stat)
    return Stat(CHARACTERISTICS[stat], NAMES[stat], str(value), value - member.usual(stat))


def _card(member: Member) -> Card:
    rules, (status, condition) = member.rules, _condition(member)
    gear = [_gear(rules.item[slug], f"{member.key}-{slug}", 0, []) for slug in member.kind.gear]
    is_founding = members.is_founding(member.resolution, member.gang)
    for held in member.gear:
        available = (
            AvailableOrder("return", "Return", held.key)
            if is_founding
            else AvailableOrder("stash", "Stash", held.key)
        )
        available_orders = [] if member.fate or equipment.is_fixed(member, held) else [available]
        gear.append(_gear(rules.item[held.slug], held.key, held.count("value"), available_orders))
    skills = [(rules.skill[slug].name, rules.skill[slug].text) for slug in member.skills]
    skills += [(name, "an improvement") for name in member.state.tallies("result")]
    return Card(
        **common_fields(member.state),
        role=_role(member),
        cost=member["worth"] + sum(each.value for each in gear),
        status=status,
        condition=condition,
        stats=[_stat(member, stat) for stat in CHARACTERISTICS],
        gear=gear,
        skills=skills,
        injuries=[mark.name for mark in member.marks(INJURY)],
        notes=member.state.text("notes"),
        can_shop=not (member.fate or member.kind.bare or member.kind.rank == "hangaround"),
        heads=member.heads,
    )


def _gear(item: Item, key: str, value: int, available_orders: list[AvailableOrder]) -> Gear:
    lines = [
        (
            f"{item.name}: {line.name}" if line.name else item.name,
            line.attacks,
            line.short,
            line.long,
            line.ammo,
            line.pierce,
            str(item.hands),
            line.traits,
        )
        for line in item.lines
    ]
    return Gear(key, item.name, value, item.text, lines=lines, available_orders=available_orders)


def _stashed_gear(resolution: Resolution, gang: str, held: HoldingState) -> Gear:
    blocked_reason = "" if equipment.takers(resolution, gang, held.slug) else "Nobody can take it."
    available = AvailableOrder("give", "Hand out", held.key, blocked_reason=blocked_reason)
    return _gear(rules_of(resolution).item[held.slug], held.key, held.count("value"), [available])


def _extras(resolution: Resolution, gang: str) -> Iterator[str]:
    house, state = house_of(resolution, gang), resolution[gang]
    if house.text:
        yield f"{house.name}: {house.text}"
    visits = resolution.world.marks(gang, officer_jobs.VISIT)
    if state[officer_jobs.STEP] == officer_jobs.SHOPPING:
        for visit in (each for each in visits if not each.count("stolen")):
            yield (
                f"Trading now: {visit.name}."
                + (
                    " Their stock is missing from the rules, so buy only what your club allows."
                    if not visit.count("roll")
                    else ""
                )
            )
    for loot in resolution.world.marks(gang, officer_jobs.LOOT):
        if count := sum(visit.count("stolen") for visit in visits):
            yield f"{loot.count('left')} of caravan loot buys up to {count} more for the stash."
    if state[officer_jobs.STEP] == officer_jobs.RECRUITING:
        yield f"The Experience Pool has {state[officer_jobs.POOL]} left."
