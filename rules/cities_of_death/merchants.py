"""What a gang can buy: from its armoury at founding, and later from the merchants it finds."""

from dataclasses import dataclass

from rules import gaps
from rules.asking import Asker
from rules.books import Books
from rules.cities_of_death import business, equipment, estates, members
from rules.cities_of_death.business import LOOT, SHOPPING, STEP, VISIT
from rules.cities_of_death.content import Item, house_of, rules_of
from rules.cities_of_death.members import Member
from rules.dice import parse
from rules.errands import Errand
from rules.state import ITEM, MARK, HoldingState
from rules.tables import on_offer

TYPES = "merchant-types"


@dataclass(frozen=True)
class Ware:
    item: Item
    price: int
    bar: str = ""
    loot: HoldingState | None = None
    """The caravan's merchant who sells it, if its loot is to pay."""


def find(
    ask: Asker, gang: str, key: str, label: str, shifts: tuple[int, int] = (0, 0), **fields: int
) -> None:
    """Leave a mark of one merchant and, if their stock is known, of the roll on it."""
    books, rules = ask.books, rules_of(ask.books)
    merchant, roll = "", 0
    if rules.gap[TYPES].rows or not fields:
        if (found := gaps.consult(ask, rules.gap[TYPES], key, label, shifts[0])) is None:
            return
        merchant = found.outcome
    stock = rules.gap.get(merchant)
    if stock and stock.rows:
        if (face := books.roll(gang, f"{key}.stock", stock.dice, f"{stock.name}: stock")) is None:
            return
        roll = min(face + shifts[1], parse(stock.dice).results()[-1])
    name = (stock.name if stock else "A merchant") + f", from rarity {roll}" * bool(roll)
    books.add(gang, MARK, VISIT, name, "found", merchant=merchant, roll=roll, **fields)


def rob(books: Books, gang: str, thefts: int, loot: int) -> None:
    supply = house_of(books, gang).supply
    if supply == "issued":
        books.note(gang, f"{loot} of loot is lost, as this gang buys no gear.")
        return
    if not books[gang].has_roster:
        books.note(
            gang, f"{loot} of loot buys one item from each of {thefts} merchants. The rest is lost."
        )
        return
    books.add(gang, MARK, LOOT, "Caravan loot", f"{loot}, for gear only", left=loot)
    for n in range(thefts):
        if supply == "armoury":
            books.add(gang, MARK, VISIT, "The armoury", "open to the loot", stolen=1)
        else:
            find(Asker(books, {}, gang), gang, "caravan", f"Caravan merchant {n + 1}", stolen=1)


def go_shopping(errand: Errand) -> None:
    books, gang, ask = errand.books, errand.gang, errand.ask
    errand.rule(business.obstacle(books, gang, SHOPPING))
    free = errand.need(business.idle(books, gang), "Every Officer has had a job.")
    officer = errand.known(
        ask.one("officer", "Who goes?", sorted(free, key=lambda m: -m.perk("merchant")))
    )
    shifts = (0, 0)
    if officer.perk("initializer"):
        shifts = (
            ask.flag("raise_type", "Add 1 to the merchant's die?"),
            ask.flag("raise_stock", "Add 1 to the stock die?"),
        )
    for n in range(1 + bool(officer.perk("merchant"))):
        find(ask, gang, f"merchant{n + 1}", "The second merchant" if n else "The merchant", shifts)
    business.employ(books, gang, officer.key)
    members.put(books, gang, STEP, SHOPPING)


def _stock(books: Books, merchant: str, least: int) -> set[str]:
    rows = rules_of(books).gap[merchant].rows
    return {slug for row in rows if row.ends[1] >= least for slug in row.items}


def _sold_by(books: Books, visit: HoldingState) -> set[str]:
    if not visit.count("roll"):
        return set(rules_of(books).item)
    return _stock(books, visit.text("merchant"), visit.count("roll"))


def _on_sale(books: Books, gang: str) -> set[str]:
    visits = [visit for visit in members.marks(books, gang, VISIT) if not visit.count("stolen")]
    if not visits or books[gang][STEP] != SHOPPING:
        return set()
    found = set(house_of(books, gang).always).union(*(_sold_by(books, v) for v in visits))
    for place in (each for each in estates.kinds(books, gang) if each.market_from):
        for merchant in [place.market] if place.market else rules_of(books).gap[TYPES].outcomes:
            found |= _stock(books, merchant, place.market_from)
    return found


def _from_armoury(books: Books, gang: str, member: Member | None) -> dict[str, Ware]:
    items, house, found = rules_of(books).item, house_of(books, gang), {}
    for offer in on_offer(house.armoury):
        is_theirs = not offer.only or (member and member.kind.slug in offer.only)
        if is_theirs and (not offer.officers_only or (member and member.is_officer)):
            found[offer.item] = Ware(items[offer.item], offer.cost)
    return found | {s: Ware(items[s], items[s].cost) for s in house.always if s not in found}


def wares(books: Books, gang: str, member: Member | None) -> dict[str, Ware]:
    house, items = house_of(books, gang), on_offer(rules_of(books).items)
    is_founding = members.is_founding(books, gang)
    if house.supply == "issued":
        found = {item.slug: Ware(item, 0) for item in items if member}
    elif is_founding or house.supply == "armoury":
        found = _from_armoury(books, gang, member) if member or not is_founding else {}
    else:
        on_sale, bar = _on_sale(books, gang), business.obstacle(books, gang, SHOPPING)
        bar = bar or "No merchant that your Officers have found sells it."
        found = {
            item.slug: Ware(item, item.cost, bar * (item.slug not in on_sale)) for item in items
        }
    for loot in members.marks(books, gang, LOOT) if member is None else ():
        stolen = [visit for visit in members.marks(books, gang, VISIT) if visit.count("stolen")]
        for visit in sorted(stolen, key=lambda visit: -len(_sold_by(books, visit))):
            sold = _sold_by(books, visit)
            found |= {
                slug: Ware(ware.item, ware.price, loot=visit)
                for slug, ware in found.items()
                if slug in sold and ware.price <= loot.count("left")
            }
    return {s: ware for s, ware in found.items() if s != house.livery and not ware.item.hidden}


def member_cost(member: Member) -> int:
    cheaper = member.kind.cost_equipped
    return cheaper if cheaper is not None and member.gear else member.kind.cost


def _reprice(errand: Errand, member: Member) -> None:
    """At founding, some cost less once they are equipped."""
    if member.is_group and members.is_founding(errand.books, errand.gang) and not member["battles"]:
        change = member_cost(member) * member.heads - member["worth"]
        errand.books.count(member.key, "worth", change)
        errand.books.adjust(errand.gang, "credits", -change, f"the price of {member.name}")


def buy(errand: Errand) -> None:
    """For a group, it buys one for each member."""
    books, gang = errand.books, errand.gang
    member = members.subject(errand) if errand.order.subject else None
    offered = errand.need(wares(books, gang, member), "At founding, gear is bought for a fighter.")
    slug = errand.ask.choice("item", "Item", {s: w.item.name for s, w in offered.items()})
    ware = offered[slug]
    errand.rule(ware.bar or (equipment.objection(member, ware.item) if member else ""))
    if ware.loot:
        books.remove(ware.loot, "")
        books.count(
            members.marks(books, gang, LOOT)[0].key, "left", -ware.price, f"{ware.price} spent"
        )
    else:
        errand.pay(ware.price * (member.heads if member else 1), ware.item.name)
    if member:
        equipment.equip(member, ware.item, ware.price, f"bought for {member.name}")
        _reprice(errand, member)
    else:
        books.add(
            gang,
            ITEM,
            slug,
            ware.item.name,
            "bought for the stash",
            price=ware.price,
            value=ware.price,
        )


def send_back(errand: Errand) -> None:
    books = errand.books
    member, held = equipment.bearer_of(errand)
    errand.need(members.is_founding(books, errand.gang), "Gear is returned only at founding.")
    books.remove(held, "returned")
    books.adjust(errand.gang, "credits", held.count("value"), f"{held.name} returned")
    _reprice(errand, member)
