"""Buying, selling and handing out equipment."""

from typing import Any

from rules.books import Books
from rules.errands import Errand
from rules.necromunda import fates, fighters, gear, hiring, market
from rules.necromunda.content import Item
from rules.necromunda.fighters import HIRED, MEMBERS, OFFICERS, Fighter, rules_of
from rules.necromunda.market import Ware
from rules.state import ITEM, HoldingState, on_card, tally

CARDS = "ABCD"
LEAST_SALE = 5


def _fit(errand: Errand, fighter: Fighter, item: Item, value: int) -> dict[str, Any]:
    """Check that the fighter can take it, make room, and return where it goes on them."""
    books, ask, all_cards = errand.books, errand.ask, fighter.state.text("cards")
    where: dict[str, Any] = {"bearer": fighter.key}
    if item.fits and (
        weapon := ask.one("weapon", "On which weapon?", gear.mounts(books, fighter, item))
    ):
        where |= {"fitted": weapon.key, "cards": weapon.text("cards")}
    elif all_cards and not (item.offsets or item.beast):
        options = {card: f"Card {card}" for card in all_cards}
        cards = "".join(ask.choices("cards", "On which cards?", options, list(all_cards)))
        where["cards"] = "" if errand.need(cards, "Choose a card.") == all_cards else cards
    errand.rule(gear.objection(books, fighter, item, value, where.get("cards", "")))
    if mended := gear.unmended(fighter, item):
        if len(mended) > item.offsets_count:
            stats = rules_of(books).careers.characteristics.items()
            options = {stat: data.name for stat, data in stats if stat in mended}
            mended = [ask.choice("mends", "What does it make good?", options)]
        where |= {tally("mends", stat): 1 for stat in mended}
    for old in gear.displaced(books, fighter, item, where.get("cards") or all_cards or "A"):
        if old.count("paid") and fighters.is_founding(books, errand.gang):
            _refund(books, old)
        else:
            fates.put_away(books, old)
    return where


def buy(errand: Errand) -> None:
    books = errand.books
    fighter = fighters.subject(errand) if errand.order.subject else None
    wares = market.wares(books, errand.gang, fighter)
    names = {slug: ware.item.name for slug, ware in wares.items()}
    slug = errand.ask.choice("item", "Item", names, None)
    _purchase(errand, errand.need(wares.get(slug), "Choose something that is on sale."), fighter)


def _purchase(errand: Errand, ware: Ware, fighter: Fighter | None) -> str:
    books, gang, item = errand.books, errand.gang, ware.item
    errand.need(fighter or not (item.beast or ware.percent), "Buy that for a particular fighter.")
    errand.rule(market.obstacle(books, gang, ware, fighter))
    where = _fit(errand, fighter, item, ware.value) if fighter else {}
    value, price = ware.value, ware.price
    if fighter and ware.percent:
        weapon = books.world.holdings[errand.need(where.get("fitted"), "Choose a weapon.")]
        value = price = fates.up_to_five(weapon.count("value"), ware.percent)
        if weapon.count("bought_after") < fighter["battles"] + 1:
            # The fighter buys a new weapon, and the plain one goes to the stash.
            price += (worth := weapon.count("value"))
            books.add(gang, ITEM, weapon.slug, weapon.name, "replaced", value=worth, paid=worth)
    price = _settle(errand, ware, fighter, price)
    if fighter and item.beast:
        kind = rules_of(books).fighter_type[item.beast]
        held: dict[str, Any] = {"worth": value, "paid": price, "owner": fighter.key}
        return hiring.enlist(books, gang, kind, f"bought for {fighter.name}", item.name, **held)
    where |= {
        "perishes": books.cycle * ware.perishes,
        "bought_after": fighter and fighter["battles"] + 1,
    }
    reason = f"bought for {fighter.name if fighter else 'the stash'}"
    return books.add(gang, ITEM, item.slug, item.name, reason, value=value, paid=price, **where)


def _settle(errand: Errand, ware: Ware, fighter: Fighter | None, price: int) -> int:
    """Pay with a voucher or with credits, and return the credits paid."""
    books, gang, name = errand.books, errand.gang, ware.item.name
    voucher = market.voucher_for(books, gang, ware, fighter)
    label = f"Take it from the {voucher.name}?" if voucher else ""
    if voucher and errand.ask.flag("voucher", label, True, minor=not voucher.count("vault")):
        books.count(voucher.key, "credits", -price, f"{price} spent on {name}")
        books.count(voucher.key, "items", -voucher.count("vault"))
        return 0
    if voucher:
        errand.rule(market.obstacle(books, gang, ware, fighter, vouchers=False))
    rare = not (ware.listed or market.outfitted(ware, fighter))
    if rare and ware.rarity and (visit := market.visit_for(books, gang, ware.rarity)):
        books.count(visit.key, "buys", -1)
        if ware.rarity > visit.count("level"):
            books.count(visit.key, "reach", -visit.count("reach"))
    for visit in [v for v in market.visits(books, gang) if v.count("discounts")][:1]:
        if errand.ask.flag("haggle", f"Use the Savvy Trader's {visit.count('discount')} off?"):
            books.count(visit.key, "discounts", -1)
            price = max(0, price - visit.count("discount"))
    price *= not (fighter and fighter["gratis"])
    errand.pay(price, name)
    return price


def copy(errand: Errand) -> None:
    """Hire another of the same type, and buy them what the first one carries."""
    books, gang, model = errand.books, errand.gang, fighters.subject(errand)
    kind = model.kind
    errand.need(kind.rank in MEMBERS or kind.rank == "scum", "Hire one of those afresh.")
    errand.rule(hiring.objection(books, gang, kind) or market.embargo(books, gang))
    name = hiring.ask_name(errand, hiring.suggest_name(books, gang, kind), minor=True)
    own = fighters.gang_list(books, gang)
    extra = own.legacy.cost if own.legacy and model.state.text("legacy") else 0
    if own.third_arm and model["third_arm"] and kind.third_arm == "optional":
        extra += own.third_arm.cost
    price = market.hiring_price(books, gang, kind.rank, kind.cost) + extra
    errand.pay(price, f"hired {name}")
    held = {field: model.state.fields.get(field) for field in ("legacy", "third_arm", "profile")}
    reason = f"hired as {kind.name}"
    key = hiring.enlist(
        books, gang, kind, reason, name, worth=kind.cost + extra, paid=price, **held
    )
    bought = [i for i in model.gear if i.text("came_with") != model.key and on_card(i, "A")]
    for item in sorted(bought, key=lambda item: bool(item.text("fitted"))):
        if not rules_of(books).item[item.slug].offsets:
            recruit = fighters.fighter(books, key)
            ware = market.wares(books, gang, recruit).get(item.slug)
            _purchase(errand, errand.need(ware, f"The {item.name} is not on sale."), recruit)


def give(errand: Errand) -> None:
    books, held = errand.books, fighters.held_subject(errand, ITEM)
    errand.need(held in fighters.stash(books, errand.gang), f"The {held.name} is not in the stash.")
    item, members = rules_of(books).item[held.slug], fighters.roster(books, errand.gang, *MEMBERS)
    value = held.count("value")
    members.sort(key=lambda each: bool(gear.objection(books, each, item, value)))
    fighter = errand.need(
        errand.ask.one("fighter", "Who takes it?", members), "Hire someone first."
    )
    where = _fit(errand, fighter, item, value)
    for part in fates.with_fittings(books, held):
        books.set(part.key, "bearer", fighter.key, f"given to {fighter.name}")
        books.set(part.key, "cards", where.get("cards"))
    for field, setting in where.items():
        books.set(held.key, field, setting)


def may_take_off(books: Books, fighter: Fighter, held: HoldingState) -> str:
    """Why an item stays where it is."""
    item, founding = rules_of(books).item[held.slug], fighters.is_founding(books, fighter.gang)
    if fighter.rank not in MEMBERS or fighter.captor:
        return f"{fighter.name} keeps their gear."
    if item.offsets or (item.category == "status" and item.fits):
        return f"The {item.name} cannot be taken off."
    if item.category in gear.WEAPONS and not founding:
        return "A fighter never gives up a weapon."
    return ""


def _borne(errand: Errand) -> tuple[HoldingState, Fighter | None]:
    held = fighters.held_subject(errand, ITEM)
    bearer = fighters.fighter(errand.books, key) if (key := held.text("bearer")) else None
    errand.need(not (bearer and bearer.fate), f"The {held.name} was lost with its owner.")
    return held, bearer


def take_off(errand: Errand) -> None:
    held, bearer = _borne(errand)
    errand.rule(may_take_off(errand.books, errand.need(bearer, "It is in the stash."), held))
    fates.put_away(errand.books, held)


def _refund(books: Books, held: HoldingState) -> None:
    assert held.gang is not None
    for part in fates.with_fittings(books, held):
        books.remove(part, "returned")
        books.adjust(held.gang, "credits", part.count("paid"), f"refund for {part.name}")


def may_return(books: Books, held: HoldingState, bearer: Fighter | None) -> bool:
    """Bought gear goes back for its full price at founding, or before a hired gun fights."""
    assert held.gang is not None
    unproven = bearer and bearer.rank in HIRED and not bearer["battles"]
    return bool(held.count("paid") and (unproven or fighters.is_founding(books, held.gang)))


def send_back(errand: Errand) -> None:
    held, bearer = _borne(errand)
    free = may_return(errand.books, held, bearer)
    errand.rule("" if free else "Changes are only free until the gang's first battle.")
    _refund(errand.books, held)


def sell(errand: Errand) -> None:
    books, gang, held = errand.books, errand.gang, fighters.held_subject(errand, ITEM)
    errand.need(held in fighters.stash(books, gang), "Only what is in the stash can be sold.")
    shut, cause = books.modifier(gang, "no_trading_post")
    errand.rule(f"{cause}: the Trading Post is shut." if shut else "")
    errand.rule("Selling waits for the first battle." if fighters.is_founding(books, gang) else "")
    worth = sum(part.count("value") for part in fates.with_fittings(books, held))
    if market.goods_modifier(books, "goods_scarce", rules_of(books).item[held.slug]):
        price = 2 * worth
    else:
        price = worth - errand.roll("sale", "D6x10", f"Knocked off the {worth} it is worth")
    fates.destroy(books, held, "sold")
    books.adjust(gang, "credits", max(LEAST_SALE, price), f"sold {held.name}")


def lose(errand: Errand) -> None:
    held, _ = _borne(errand)
    expendable = rules_of(errand.books).item[held.slug].expendable
    errand.rule("" if expendable else f"The {held.name} is not used up in battle.")
    errand.need(
        errand.ask.flag("sure", f"Is the {held.name} gone for good?", True), "Nothing to do."
    )
    fates.destroy(errand.books, held, "lost in use")


def arrange_sets(errand: Errand) -> None:
    books, fighter, items = errand.books, fighters.subject(errand), rules_of(errand.books).item
    errand.rule("" if fighter.rank in OFFICERS else "Only Leaders and Champions have several sets.")
    old = fighter.state.text("cards") or "A"
    cards = CARDS[
        : errand.ask.number("count", "How many cards?", len(old), least=1, most=len(CARDS))
    ]
    books.set(fighter.key, "cards", cards[1:] and cards, f"has {len(cards)} equipment sets")
    for held in (h for h in fighter.gear if not (h.text("fitted") or items[h.slug].offsets)):
        likely = [card for card in cards if on_card(held, card)] or ["A"]
        options = {card: card for card in cards}
        chosen = (
            "".join(errand.ask.choices(held.key, held.name, options, likely)) if cards[1:] else "A"
        )
        errand.need(chosen, f"Put the {held.name} on a card.")
        for part in fates.with_fittings(books, held):
            books.set(part.key, "cards", chosen != cards and chosen, f"on card {', '.join(chosen)}")
    fighter = fighters.fighter(books, fighter.key)
    for card in cards:
        load = [items[held.slug] for held in fighter.gear if on_card(held, card)]
        errand.rule(gear.overloaded(books, fighter, card, load))
        worn = [item.exclusive for item in load if item.exclusive and not item.fits]
        errand.rule("" if len(set(worn)) == len(worn) else f"Card {card} has two of one kind.")


def adopt(errand: Errand) -> None:
    books, beast = errand.books, fighters.subject(errand)
    errand.need(beast["stabled"], f"{beast.name} has an owner.")
    officers = fighters.roster(books, errand.gang, *OFFICERS)
    owner = errand.need(errand.ask.one("owner", "Who takes it on?", officers), "Nobody can.")
    books.set(beast.key, "owner", owner.key, f"taken on by {owner.name}")
    books.set(beast.key, "stabled", None)
