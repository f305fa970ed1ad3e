"""Who may carry what."""

from rules.engine.resolution import Resolution
from rules.engine.state import ITEM, HoldingState, on_card
from rules.games.necromunda.content import Item
from rules.games.necromunda.references import WEAPONS
from rules.games.necromunda.roster import fates, fighters
from rules.games.necromunda.roster.fighters import Fighter, gang_list, rules_of


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'AEIOU' else 'a'} {noun}"


def traits(item: Item) -> list[str]:
    return [trait for line in item.profiles for trait in line.traits]


def weapon_slots(resolution: Resolution, fighter: Fighter) -> int:
    arm = gang_list(resolution, fighter.gang).third_arm
    return fighter.kind.weapon_slots + (arm.weapon_slots if arm and fighter["third_arm"] else 0)


def mounts(resolution: Resolution, fighter: Fighter, fitting: Item) -> list[HoldingState]:
    """The fighter's weapons that could take this accessory or ammunition."""
    items = rules_of(resolution).item

    def takes(held: HoldingState) -> bool:
        weapon = items[held.slug]
        fitted = [items[i.slug] for i in fighter.gear if i.text("fitted") == held.key]
        clash = any(
            i is fitting or (i.exclusive and i.exclusive == fitting.exclusive) for i in fitted
        )
        barred = any(trait.startswith(fitting.barred_traits) for trait in traits(weapon))
        return bool({weapon.slug, weapon.category} & set(fitting.fits)) and not (clash or barred)

    return [held for held in fighter.gear if takes(held)]


def displaced(
    resolution: Resolution, fighter: Fighter, item: Item, cards: str
) -> list[HoldingState]:
    """Wargear that must come off for this to go on, as one armour does for another."""
    if not item.exclusive or item.fits:
        return []
    rivals = [
        h for h in fighter.gear if rules_of(resolution).item[h.slug].exclusive == item.exclusive
    ]
    return [held for held in rivals if any(on_card(held, card) for card in cards)]


def unmended(fighter: Fighter, bionic: Item) -> list[str]:
    """The characteristics that this bionic could still make good."""
    injuries = sum(fighter.state.tallies("injury").get(slug, 0) for slug in bionic.damaged_by)
    fitted = sum(fighter.rules.item[i.slug].damaged_by == bionic.damaged_by for i in fighter.gear)
    return [stat for stat in bionic.offsets if fighter.can_raise(stat)] if injuries > fitted else []


def overloaded(resolution: Resolution, fighter: Fighter, card: str, *more: Item) -> str:
    """Why the card cannot hold its weapons, with any more."""
    carried = [*(fighter.rules.item[i.slug] for i in fighter.gear if on_card(i, card)), *more]
    slots, most = weapon_slots(resolution, fighter), fighter.kind.most_unwieldy
    where = f" on card {card}" if fighter.state.text("cards") else ""
    if sum(item.slots for item in carried) > slots:
        return f"{fighter.name} can carry only {slots} weapons{where}, and bulky ones count as two."
    if most is not None and sum("Unwieldy" in traits(item) for item in carried) > most:
        return f"{fighter.name} can carry only {most} Unwieldy weapon{where}."
    return ""


def room_for(resolution: Resolution, fighter: Fighter, item: Item) -> str:
    """The cards that could take the item."""
    return "".join(
        card
        for card in fighter.cards
        if not (item.slots and overloaded(resolution, fighter, card, item))
    )


def unsuited(fighter: Fighter, item: Item) -> str:
    """Why a fighter of this type can never have the item."""
    kind = fighter.kind
    allowed = kind.may_use if item.category in WEAPONS else kind.may_carry
    if item.category == "gang":
        return f"{item.name}: this belongs to the whole gang, and stays in the stash."
    if allowed is not None and item.category not in allowed:
        return f"{item.name}: not for {with_article(kind.name)}."
    if item.ranks and kind.rank not in item.ranks:
        ranks = " or ".join(rank.title() for rank in item.ranks)
        return f"{item.name}: only for {with_article(ranks)}."
    return ""


def objection(
    resolution: Resolution, fighter: Fighter, item: Item, value: int, cards: str = ""
) -> str:
    """Why this fighter cannot take the item now, on these of their cards or else on any."""
    kind, items = fighter.kind, rules_of(resolution).item
    carried = [items[held.slug] for held in fighter.gear]
    if never := unsuited(fighter, item):
        return never
    if fighter.captor:
        return f"{fighter.name} is a captive."
    if dear := _too_dear(fighter, value):
        return dear
    if kind.allowance and value + sum(i.count("value") for i in fighter.gear) > kind.allowance:
        return f"{fighter.name} can have {kind.allowance} credits of gear at most."
    if item.fits and not mounts(resolution, fighter, item):
        return f"{fighter.name} has no weapon that takes it."
    if item.offsets and not unmended(fighter, item):
        return f"{fighter.name} has no injury that it would make good."
    if clash := [c.name for c in carried if c.slug in item.excludes or item.slug in c.excludes]:
        return f"It cannot be combined with the {clash[0]}."
    single = not (item.category in WEAPONS or item.fits or item.offsets or item.beast)
    if carried.count(item) >= (item.most_per_fighter or (1 if single else 99)):
        return f"{fighter.name} already has that."
    if limit := _gang_limit(resolution, fighter, item):
        return limit
    room = room_for(resolution, fighter, item)
    full = [card for card in cards or room or fighter.cards if card not in room]
    return overloaded(resolution, fighter, full[0], item) if full else ""


def _too_dear(fighter: Fighter, value: int) -> str:
    cap = 0 if fighter["advancements"] else fighter.kind.item_cap
    who = with_article(fighter.kind.name)
    limit = f"Until their first advancement, {who} takes nothing over {cap} credits."
    return limit if cap and value > cap else ""


def fittings_objection(resolution: Resolution, fighter: Fighter, weapon: HoldingState) -> str:
    """What is fitted to a weapon must suit its new owner too."""
    for part in fates.with_fittings(resolution, weapon)[:-1]:
        item = fighter.rules.item[part.slug]
        if why := unsuited(fighter, item) or _too_dear(fighter, part.count("value")):
            return why
    return ""


def _gang_limit(resolution: Resolution, fighter: Fighter, item: Item) -> str:
    gang, rules = fighter.gang, rules_of(resolution)
    if item.beast:
        most = rules.fighter_type[item.beast].most
        owned = sum(
            beast.kind.slug == item.beast for beast in fighters.roster(resolution, gang, "beast")
        )
        return f"A gang can have only {most} of those." if most and owned >= most else ""
    if item.most_per_gang:
        living = {each.key for each in fighters.roster(resolution, gang)}
        borne = [i for i in resolution.world.held(gang, ITEM) if i.text("bearer") in living]
        if sum(held.slug == item.slug for held in borne) >= item.most_per_gang:
            return f"A gang can have only {item.most_per_gang} of those."
    if item.category == "special" and fighter.kind.founding_special:
        peers = [
            f for f in fighters.roster(resolution, gang) if f.kind is fighter.kind and f != fighter
        ]
        armed = any(rules.item[i.slug].category == "special" for f in peers for i in f.gear)
        if armed and fighters.is_founding(resolution, gang):
            return f"At founding, only one {fighter.kind.name} takes a special weapon."
    return ""
