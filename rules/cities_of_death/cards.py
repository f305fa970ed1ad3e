"""A roster, its recruits and its shops, as pages show them."""

from collections import defaultdict
from collections.abc import Iterator

from rules.books import Books
from rules.cities_of_death import business, equipment, hiring, improvements, members, merchants
from rules.cities_of_death.content import CHARACTERISTICS, FighterType, Item, house_of, rules_of
from rules.cities_of_death.members import DUE, INJURY, Member
from rules.rosters import Card, Chore, Gear, Roster, Rosters, Shelves, Stat
from rules.state import HoldingState

NAMES = {
    "move": "Move",
    "mac": "Melee accuracy",
    "rac": "Ranged accuracy",
    "def": "Defence",
    "tac": "Tactics",
}
SHELVES = {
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

    def roster(self, books: Books, gang: str) -> Roster:
        cards = [_card(each) for each in members.everyone(books, gang) if each.heads or each.fate]
        return Roster(
            fighters=[card for card in cards if not card.is_gone],
            gone=[card for card in cards if card.is_gone],
            stash=[_spare(books, gang, held) for held in members.stash(books, gang)],
            is_founding=members.is_founding(books, gang),
            advice=hiring.advice(books, gang),
            extras=list(_extras(books, gang)),
        )

    def characteristics(self, books: Books) -> list[str]:
        return list(CHARACTERISTICS.values())

    def recruits(self, books: Books, gang: str) -> Shelves:
        purse = books[gang]["credits"]
        shelf = [
            Chore(
                "hire",
                kind.name + ": a new group" * (kind.rank == "enlisted"),
                kind.slug,
                _about(kind),
                bar=hiring.objection(books, gang, kind) or _short(kind.cost, purse),
                price=kind.cost,
            )
            for kind in hiring.hireable(books, gang)
        ]
        for group in members.groups(books, gang):
            price, detail = (
                hiring.price_of_another(group),
                f"{group.heads} of {group.kind.size}, with {group['xp']} Experience.",
            )
            bar = hiring.bars_another(group) or _short(price, purse)
            shelf.append(
                Chore(
                    "reinforce",
                    f"One more for {group.name}",
                    group.key,
                    detail,
                    bar=bar,
                    price=price,
                )
            )
        return {"Officers and Enlisted": shelf}

    def wares(self, books: Books, gang: str, fighter: str) -> Shelves:
        member, shelves = Member(books, fighter) if fighter else None, defaultdict(list)
        for ware in merchants.wares(books, gang, member).values():
            item, heads = ware.item, member.heads if member else 1
            if member and equipment.unsuited(member, item):
                continue
            bar = ware.bar or (equipment.objection(member, item) if member else "")
            bar = bar or ("" if ware.loot else _short(ware.price * heads, books[gang]["credits"]))
            detail = [f"{heads} at {ware.price} each."] * (heads > 1) + ["Paid in loot."] * bool(
                ware.loot
            )
            detail.append(
                item.text
                or ", ".join(dict.fromkeys(line.traits for line in item.lines if line.traits))
            )
            shelves[SHELVES.get(item.category, f"{item.category.capitalize()} weapons")].append(
                Chore(
                    "buy",
                    item.name,
                    fighter,
                    " ".join(detail).strip(),
                    answers={"item": item.slug},
                    bar=bar,
                    price=ware.price * heads,
                )
            )
        return dict(shelves)

    def fighter_chores(self, books: Books, fighter: str) -> list[Chore]:
        each = Member(books, fighter)
        if each.fate:
            return [
                Chore("rename", "Write an epitaph" if each.fate == "dead" else "Notes", fighter)
            ]
        offered = {
            ("improve", "Improve"): improvements.due(each),
            ("skill", "Choose a skill"): each["skills_owed"],
            ("reinforce", "One more"): each.is_group and not hiring.bars_another(each),
            ("promote", "Promote one"): not hiring.bars_promotion(each),
            ("deputise", "Stand in as Leader"): hiring.may_deputise(each),
            ("rename", "Name and notes"): True,
            ("dismiss", f"Dismiss{' one' * (each.heads > 1)} for a refund"): hiring.may_dismiss(
                each
            ),
        }
        return [Chore(verb, label, fighter) for (verb, label), shown in offered.items() if shown]


def _short(price: int, purse: int) -> str:
    return f"{price - purse} Cash short." if price and price > purse else ""


def _about(kind: FighterType) -> str:
    profile = ", ".join(f"{CHARACTERISTICS[stat]} {value}" for stat, value in kind.profile.items())
    return f"{profile}." + f" Up to {kind.size} in a group." * (kind.rank == "enlisted")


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
    is_founding = members.is_founding(member.books, member.gang)
    for held in member.gear:
        chore = (
            Chore("return", "Return", held.key)
            if is_founding
            else Chore("stash", "Stash", held.key)
        )
        chores = [] if member.fate or equipment.is_fixed(member, held) else [chore]
        gear.append(_gear(rules.item[held.slug], held.key, held.count("value"), chores))
    skills = [(rules.skill[slug].name, rules.skill[slug].text) for slug in member.skills]
    return Card(
        key=member.key,
        name=member.name,
        role=_role(member),
        cost=member["worth"] + sum(each.value for each in gear),
        xp=member["xp"],
        status=status,
        condition=condition,
        stats=[_stat(member, stat) for stat in CHARACTERISTICS],
        cards="A",
        gear=gear,
        fittings=[],
        skills=skills + [(name, "an improvement") for name in member.state.tallies("result")],
        injuries=[mark.name for mark in member.marks(INJURY)],
        advancements=member["advancements"],
        battles=member["battles"],
        takedowns=member["takedowns"],
        notes=member.state.text("notes"),
        is_gone=bool(member.fate),
        can_shop=not (member.fate or member.kind.bare or member.kind.rank == "hangaround"),
        heads=member.heads,
    )


def _gear(item: Item, key: str, value: int, chores: list[Chore]) -> Gear:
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
    return Gear(key, item.name, value, item.text, lines=lines, chores=chores)


def _spare(books: Books, gang: str, held: HoldingState) -> Gear:
    bar = "" if equipment.takers(books, gang, held.slug) else "Nobody can take it."
    chore = Chore("give", "Hand out", held.key, bar=bar)
    return _gear(rules_of(books).item[held.slug], held.key, held.count("value"), [chore])


def _extras(books: Books, gang: str) -> Iterator[str]:
    house, state = house_of(books, gang), books[gang]
    if house.text:
        yield f"{house.name}: {house.text}"
    visits = members.marks(books, gang, business.VISIT)
    if state[business.STEP] == business.SHOPPING:
        for visit in (each for each in visits if not each.count("stolen")):
            yield (
                f"Trading now: {visit.name}."
                + " Their stock is missing from the rules, so buy only what your club allows."
                * (not visit.count("roll"))
            )
    for loot in members.marks(books, gang, business.LOOT):
        if count := sum(visit.count("stolen") for visit in visits):
            yield f"{loot.count('left')} of caravan loot buys up to {count} more for the stash."
    if state[business.STEP] == business.RECRUITING:
        yield f"The Experience Pool has {state[business.POOL]} left."
