"""What a gang can buy: from its armoury at founding, and later from the merchants it finds."""

from dataclasses import dataclass

from rules.data.tables import on_offer
from rules.dice import parse
from rules.engine import gaps
from rules.engine.asking import Asker
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import ITEM, MARK, HoldingState
from rules.games.cities_of_death import equipment, estates, members, officer_jobs
from rules.games.cities_of_death.content import Item, house_of, rules_of
from rules.games.cities_of_death.members import Member
from rules.games.cities_of_death.officer_jobs import LOOT, SHOPPING, STEP, VISIT

TYPES = "merchant-types"


@dataclass(frozen=True)
class Ware:
    item: Item
    price: int
    blocked_reason: str = ""
    loot: HoldingState | None = None
    """The caravan's merchant who sells it, if its loot is to pay."""


def find(
    ask: Asker, gang: str, key: str, label: str, shifts: tuple[int, int] = (0, 0), **fields: int
) -> None:
    """Record one merchant as found, with the roll on their stock table if there is one."""
    resolution, rules = ask.resolution, rules_of(ask.resolution)
    merchant, roll = "", 0
    if rules.gap[TYPES].rows or not fields:
        if (found := gaps.consult(ask, rules.gap[TYPES], key, label, shifts[0])) is None:
            return
        merchant = found.outcome
    stock = rules.gap.get(merchant)
    if stock and stock.rows:
        if (
            face := resolution.roll(gang, f"{key}.stock", stock.dice, f"{stock.name}: stock")
        ) is None:
            return
        roll = min(face + shifts[1], parse(stock.dice).results()[-1])
    name = (stock.name if stock else "A merchant") + (f", from rarity {roll}" if roll else "")
    resolution.add(gang, MARK, VISIT, name, "found", merchant=merchant, roll=roll, **fields)


def rob(resolution: Resolution, gang: str, thefts: int, loot: int) -> None:
    supply = house_of(resolution, gang).supply
    if supply == "issued":
        resolution.note(gang, f"{loot} of loot is lost, as this gang buys no gear.")
        return
    if not resolution[gang].has_roster:
        resolution.note(
            gang, f"{loot} of loot buys one item from each of {thefts} merchants. The rest is lost."
        )
        return
    resolution.add(gang, MARK, LOOT, "Caravan loot", f"{loot}, for gear only", left=loot)
    for n in range(thefts):
        if supply == "armoury":
            resolution.add(gang, MARK, VISIT, "The armoury", "open to the loot", stolen=1)
        else:
            find(
                Asker(resolution, {}, gang), gang, "caravan", f"Caravan merchant {n + 1}", stolen=1
            )


def go_shopping(context: OrderContext) -> None:
    resolution, gang, ask = context.resolution, context.gang, context.ask
    context.rule(officer_jobs.blocked_reason_for(resolution, gang, SHOPPING))
    free = context.need(officer_jobs.idle(resolution, gang), "Every Officer has had a job.")
    officer = context.known(
        ask.one("officer", "Who goes?", sorted(free, key=lambda m: -m.perk("merchant")))
    )
    shifts = (0, 0)
    if officer.perk("initializer"):
        shifts = (
            ask.flag("raise_type", "Add 1 to the merchant's die?"),
            ask.flag("raise_stock", "Add 1 to the stock die?"),
        )
    for n in range(2 if officer.perk("merchant") else 1):
        find(ask, gang, f"merchant{n + 1}", "The second merchant" if n else "The merchant", shifts)
    officer_jobs.employ(resolution, gang, officer.key)
    resolution.set_counter(gang, STEP, SHOPPING)


def _stock(resolution: Resolution, merchant: str, least: int) -> set[str]:
    rows = rules_of(resolution).gap[merchant].rows
    return {slug for row in rows if row.ends[1] >= least for slug in row.items}


def _sold_by(resolution: Resolution, visit: HoldingState) -> set[str]:
    if not visit.count("roll"):
        return set(rules_of(resolution).item)
    return _stock(resolution, visit.text("merchant"), visit.count("roll"))


def _on_sale(resolution: Resolution, gang: str) -> set[str]:
    visits = [visit for visit in resolution.world.marks(gang, VISIT) if not visit.count("stolen")]
    if not visits or resolution[gang][STEP] != SHOPPING:
        return set()
    found = set(house_of(resolution, gang).always).union(*(_sold_by(resolution, v) for v in visits))
    for place in (each for each in estates.kinds(resolution, gang) if each.market_from):
        for merchant in (
            [place.market] if place.market else rules_of(resolution).gap[TYPES].outcomes
        ):
            found |= _stock(resolution, merchant, place.market_from)
    return found


def _from_armoury(resolution: Resolution, gang: str, member: Member | None) -> dict[str, Ware]:
    items, house, found = rules_of(resolution).item, house_of(resolution, gang), {}
    for offer in on_offer(house.armoury):
        is_theirs = not offer.only or (member and member.kind.slug in offer.only)
        if is_theirs and (not offer.officers_only or (member and member.is_officer)):
            found[offer.item] = Ware(items[offer.item], offer.cost)
    return found | {s: Ware(items[s], items[s].cost) for s in house.always if s not in found}


def wares(resolution: Resolution, gang: str, member: Member | None) -> dict[str, Ware]:
    house, items = house_of(resolution, gang), on_offer(rules_of(resolution).items)
    is_founding = members.is_founding(resolution, gang)
    if house.supply == "issued":
        found = {item.slug: Ware(item, 0) for item in items if member}
    elif is_founding or house.supply == "armoury":
        found = _from_armoury(resolution, gang, member) if member or not is_founding else {}
    else:
        on_sale, blocked_reason = (
            _on_sale(resolution, gang),
            officer_jobs.blocked_reason_for(resolution, gang, SHOPPING),
        )
        blocked_reason = blocked_reason or "No merchant that your Officers have found sells it."
        found = {
            item.slug: Ware(item, item.cost, "" if item.slug in on_sale else blocked_reason)
            for item in items
        }
    for loot in resolution.world.marks(gang, LOOT) if member is None else ():
        stolen = [visit for visit in resolution.world.marks(gang, VISIT) if visit.count("stolen")]
        for visit in sorted(stolen, key=lambda visit: -len(_sold_by(resolution, visit))):
            sold = _sold_by(resolution, visit)
            found |= {
                slug: Ware(ware.item, ware.price, loot=visit)
                for slug, ware in found.items()
                if slug in sold and ware.price <= loot.count("left")
            }
    return {s: ware for s, ware in found.items() if s != house.livery and not ware.item.hidden}


def member_cost(member: Member) -> int:
    cheaper = member.kind.cost_equipped
    return cheaper if cheaper is not None and member.gear else member.kind.cost


def _reprice(context: OrderContext, member: Member) -> None:
    """At founding, some cost less once they are equipped."""
    if (
        member.is_group
        and members.is_founding(context.resolution, context.gang)
        and not member["battles"]
    ):
        change = member_cost(member) * member.heads - member["worth"]
        context.resolution.count(member.key, "worth", change)
        context.resolution.adjust(context.gang, "credits", -change, f"the price of {member.name}")


def buy(context: OrderContext) -> None:
    """For a group, it buys one for each member."""
    resolution, gang = context.resolution, context.gang
    member = members.subject(context) if context.order.subject else None
    offered = context.need(
        wares(resolution, gang, member), "At founding, gear is bought for a fighter."
    )
    slug = context.ask.choice("item", "Item", {s: w.item.name for s, w in offered.items()})
    ware = offered[slug]
    context.rule(ware.blocked_reason or (equipment.objection(member, ware.item) if member else ""))
    if ware.loot:
        resolution.remove(ware.loot, "")
        resolution.count(
            resolution.world.marks(gang, LOOT)[0].key, "left", -ware.price, f"{ware.price} spent"
        )
    else:
        context.pay(ware.price * (member.heads if member else 1), ware.item.name)
    if member:
        equipment.equip(member, ware.item, ware.price, f"bought for {member.name}")
        _reprice(context, member)
    else:
        resolution.add(
            gang,
            ITEM,
            slug,
            ware.item.name,
            "bought for the stash",
            price=ware.price,
            value=ware.price,
        )


def send_back(context: OrderContext) -> None:
    resolution = context.resolution
    member, held = equipment.bearer_of(context)
    context.need(
        members.is_founding(resolution, context.gang), "Gear is returned only at founding."
    )
    resolution.remove(held, "returned")
    resolution.adjust(context.gang, "credits", held.count("value"), f"{held.name} returned")
    _reprice(context, member)
