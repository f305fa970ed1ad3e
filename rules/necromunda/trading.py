"""Buying, selling and handing out equipment."""

from dataclasses import replace
from typing import Any

from rules.asking import Asker
from rules.books import Books
from rules.errands import Errand
from rules.necromunda import fates, fighters, fund, gear, hiring, market
from rules.necromunda.content import Item
from rules.necromunda.fighters import HIRED, MEMBERS, OFFICERS, Fighter, rules_of
from rules.necromunda.market import Ware
from rules.state import ITEM, HoldingState, on_card, tally

CARDS = "ABCD"
LEAST_SALE = 5


def _fit(
    errand: Errand, fighter: Fighter, item: Item, value: int, percent: int = 0
) -> dict[str, Any]:
    """Check that the fighter can take it, make room, and return where it goes on them."""
    books, ask, cards = errand.books, errand.ask, fighter.cards
    where: dict[str, Any] = {"bearer": fighter.key}
    mounts = gear.mounts(books, fighter, item) if item.fits else []
    if percent:
        # The likely weapon is the one that the shop's price was checked against.
        mounts.sort(key=lambda weapon: sum(crafting(books, weapon, percent)))
    if mounts and (weapon := ask.one("weapon", "On which weapon?", mounts)):
        where |= {"fitted": weapon.key, "cards": weapon.text("cards")}
    elif cards[1:] and not (item.fits or item.offsets or item.beast):
        options = {card: f"Card {card}" for card in cards}
        likely = list(gear.room_for(books, fighter, item) or cards)
        chosen = "".join(ask.choices("cards", "On which cards?", options, likely))
        where["cards"] = "" if errand.need(chosen, "Choose a card.") == cards else chosen
    cards = where.get("cards") or cards
    errand.rule(gear.objection(books, fighter, item, value, cards))
    if mended := gear.unmended(fighter, item):
        if len(mended) > item.offsets_count:
            stats = rules_of(books).careers.characteristics.items()
            options = {stat: data.name for stat, data in stats if stat in mended}
            mended = [ask.choice("mends", "What does it make good?", options)]
        where |= {tally("mends", stat): 1 for stat in mended}
    for old in gear.displaced(books, fighter, item, cards):
        if rest := [card for card in fighter.cards if on_card(old, card) and card not in cards]:
            books.set(old.key, "cards", "".join(rest), f"on card {', '.join(rest)}")
        elif may_return(books, old, fighter):
            _refund(books, old)
        elif fighter.rank in HIRED:
            books.remove(old, "replaced")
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


def crafting(books: Books, weapon: HoldingState, percent: int) -> tuple[int, int]:
    """What master-crafting adds, and the price of a new weapon if this one has seen service."""
    assert weapon.gang is not None
    worth = weapon.count("value")
    is_old = weapon.count("bought_after") < fighters.battles_fought(books, weapon.gang)
    return fates.up_to_five(worth, percent), worth * is_old


def least_price(books: Books, gang: str, ware: Ware, fighter: Fighter | None) -> int:
    """The fewest credits for which the gang could have it."""
    if market.voucher_for(books, gang, ware, fighter) or (fighter and fighter["gratis"]):
        return 0
    mounts = gear.mounts(books, fighter, ware.item) if fighter and ware.percent else []
    price = min((sum(crafting(books, w, ware.percent)) for w in mounts), default=ware.price)
    visit = market.haggle_for(books, gang, fighter)
    return max(0, price - visit.count("discount")) if visit else price


def _purchase(errand: Errand, ware: Ware, fighter: Fighter | None) -> str:
    books, gang, item = errand.books, errand.gang, ware.item
    errand.need(fighter or not (item.beast or ware.percent), "Buy that for a particular fighter.")
    errand.rule(market.obstacle(books, gang, ware, fighter))
    where = _fit(errand, fighter, item, ware.value, ware.percent) if fighter else {}
    value, price = ware.value, ware.price
    if ware.percent:
        weapon = books.world.holdings[errand.need(where.get("fitted"), "Choose a weapon.")]
        value, plain = crafting(books, weapon, ware.percent)
        price = value + plain
        if plain:
            books.add(gang, ITEM, weapon.slug, weapon.name, "replaced, and stashed", value=plain)
    paid = _settle(errand, ware, fighter, price)
    if fighter and item.beast:
        kind = rules_of(books).fighter_type[item.beast]
        held: dict[str, Any] = {"worth": value, "owner": fighter.key, **paid}
        return hiring.enlist(books, gang, kind, f"bought for {fighter.name}", **held)
    where |= {
        "perishes": books.cycle * ware.perishes,
        "home_made": int(ware.home_made),
        "bought_after": fighters.battles_fought(books, gang),
    }
    reason = f"bought for {fighter.name if fighter else 'the stash'}"
    return books.add(gang, ITEM, item.slug, item.name, reason, value=value, **paid, **where)


def _settle(errand: Errand, ware: Ware, fighter: Fighter | None, price: int) -> dict[str, int]:
    """Pay with a voucher or with credits, and return the fields that record what was paid."""
    books, gang, name = errand.books, errand.gang, ware.item.name
    voucher = market.voucher_for(books, gang, ware, fighter)
    label = f"Take it from the {voucher.name}?" if voucher else ""
    if voucher and errand.ask.flag("voucher", label, True, minor=not voucher.count("vault")):
        books.count(voucher.key, "credits", -price, f"{price} spent on {name}")
        books.count(voucher.key, "items", -voucher.count("vault"))
        return {}
    if voucher:
        errand.rule(market.obstacle(books, gang, ware, fighter, vouchers=False))
    rare = not (ware.listed or market.outfitted(books, gang, ware, fighter))
    if rare and ware.rarity and (visit := market.visit_for(books, gang, ware.rarity)):
        books.count(visit.key, "buys", 0 if visit.count("unlimited") else -1)
        if ware.rarity > visit.count("level"):
            books.count(visit.key, "reach", -visit.count("reach"))
    funds = fund.for_gear(books, gang, fighter)
    if trip := market.haggle_for(books, gang, fighter):
        label = f"Use the Savvy Trader's discount of {trip.count('discount')} credits?"
        if errand.ask.flag("haggle", label, price > books[gang]["credits"] + funds):
            books.count(trip.key, "discounts", -1)
            price = max(0, price - trip.count("discount"))
    price *= not (fighter and fighter["gratis"])
    return fund.pay(errand, price, name, funds)


def copy(errand: Errand) -> None:
    """Hire another of the same type, and buy them what the first one carries."""
    books, gang, model = errand.books, errand.gang, fighters.subject(errand)
    kind = model.kind
    errand.need(
        kind.rank in MEMBERS or kind.rank == "scum", "That kind of fighter cannot be copied."
    )
    errand.rule(hiring.objection(books, gang, kind) or market.embargo(books, gang))
    name = errand.name(hiring.suggest_name(books, gang, kind), minor=True)
    own = fighters.gang_list(books, gang)
    extra = own.legacy.cost if own.legacy and model.state.text("legacy") else 0
    if own.third_arm and model["third_arm"] and kind.third_arm == "optional":
        extra += own.third_arm.cost
    price = market.hiring_price(books, gang, kind.rank, kind.cost) + extra
    paid = fund.pay_for_recruit(errand, kind.rank, price, f"hired {name}")
    profile = model.state.fields["profile"]
    held: dict[str, Any] = {
        "worth": kind.cost + extra,
        **paid,
        # A promoted fighter has the profile of their old type.
        "profile": profile if profile in kind.profiles else None,
        "legacy": model.state.text("legacy"),
        "third_arm": model["third_arm"],
    }
    key = hiring.enlist(books, gang, kind, f"hired as {kind.name}", name, **held)
    copies: dict[str, str] = {}
    for item in sorted(model.gear, key=lambda item: bool(item.text("fitted"))):
        included = item.slug in kind.gear
        if included or not on_card(item, "A") or rules_of(books).item[item.slug].offsets:
            continue
        recruit = fighters.fighter(books, key)
        ware = market.wares(books, gang, recruit).get(item.slug)
        ware = errand.need(ware, f"{item.name}: not on sale just now.")
        # Asked on spare books, so that the player is not asked the same things for each item.
        answers = {"weapon": copies.get(item.text("fitted")), "voucher": 0, "haggle": 0}
        quiet = Asker(Books(books.rules, books.world, books.key), answers)
        copies[item.key] = _purchase(replace(errand, ask=quiet), ware, recruit)


def give(errand: Errand) -> None:
    books, held = errand.books, errand.subject(ITEM)
    errand.need(held in fighters.stash(books, errand.gang), "That is not in the stash.")
    item, members = rules_of(books).item[held.slug], fighters.roster(books, errand.gang, *MEMBERS)
    value = held.count("value")
    members.sort(key=lambda each: not may_take(books, each, held))
    fighter = errand.need(
        errand.ask.one("fighter", "Who takes it?", members), "Hire someone first."
    )
    errand.rule(gear.fittings_objection(books, fighter, held))
    where = _fit(errand, fighter, item, value)
    where["given_after"] = fighters.battles_fought(books, errand.gang)
    if held.text("came_with") == fighter.key:
        books.set(held.key, "value", None)
    for part in fates.with_fittings(books, held):
        books.set(part.key, "bearer", fighter.key, f"given to {fighter.name}")
        books.set(part.key, "cards", where.get("cards"))
    for field, setting in where.items():
        books.set(held.key, field, setting)


def may_take(books: Books, fighter: Fighter, held: HoldingState) -> bool:
    item, value = rules_of(books).item[held.slug], held.count("value")
    unfit = gear.objection(books, fighter, item, value)
    return not (unfit or gear.fittings_objection(books, fighter, held))


def may_take_off(books: Books, fighter: Fighter, held: HoldingState) -> str:
    """Why an item stays where it is."""
    item, founding = rules_of(books).item[held.slug], fighters.is_founding(books, fighter.gang)
    if fighter.rank not in MEMBERS or fighter.captor:
        return f"{fighter.name} keeps their gear."
    if item.offsets or (item.category == "status" and item.fits):
        return f"{item.name}: this cannot be taken off."
    if item.category in gear.WEAPONS and not founding:
        return "A fighter never gives up a weapon."
    if not (founding or any(_is_new_wargear(books, i) for i in fighter.gear if i.key != held.key)):
        return f"Wargear comes off only once {fighter.name} has been given new wargear."
    return ""


def _is_new_wargear(books: Books, held: HoldingState) -> bool:
    """It was bought or handed out since the gang's last battle."""
    assert held.gang is not None
    given_after = max(held.count("bought_after"), held.count("given_after"))
    is_weapon = rules_of(books).item[held.slug].category in gear.WEAPONS
    return not is_weapon and given_after == fighters.battles_fought(books, held.gang)


def _borne(errand: Errand) -> tuple[HoldingState, Fighter | None]:
    held = errand.subject(ITEM)
    bearer = fighters.fighter(errand.books, key) if (key := held.text("bearer")) else None
    errand.need(not (bearer and bearer.fate), "That was lost with its owner.")
    return held, bearer


def take_off(errand: Errand) -> None:
    held, bearer = _borne(errand)
    errand.rule(may_take_off(errand.books, errand.need(bearer, "It is in the stash."), held))
    fates.put_away(errand.books, held)


def _refund(books: Books, held: HoldingState) -> None:
    assert held.gang is not None
    for part in fates.with_fittings(books, held):
        if part.count("paid") or part.key == held.key:
            books.remove(part, "returned")
            fund.refund(books, held.gang, [part], f"refund for {part.name}")
        else:
            fates.put_away(books, part)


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


def no_sale(books: Books, gang: str, held: HoldingState | None = None) -> str:
    if held and held.text("boon"):
        return "What a Territory provides cannot be sold."
    if fighters.is_founding(books, gang):
        return "Nothing can be sold before the gang's first battle."
    shut, cause = books.modifier(gang, "no_trading_post")
    return f"{cause}: the Trading Post is shut." if shut else ""


def sell(errand: Errand) -> None:
    books, gang, held = errand.books, errand.gang, errand.subject(ITEM)
    errand.need(held in fighters.stash(books, gang), "Only what is in the stash can be sold.")
    errand.rule(no_sale(books, gang, held))
    parts = fates.with_fittings(books, held)
    worth = sum(part.count("value") for part in parts)
    if market.goods_modifier(books, "goods_scarce", rules_of(books).item[held.slug]):
        price = 2 * worth
    else:
        price = worth - errand.roll("sale", "D6x10", f"Knocked off the {worth} it is worth")
    fates.destroy(books, held, "sold")
    # Else a glut's 3-credit pistols could be bought and sold for ever.
    least = min(LEAST_SALE, held.count("paid") or LEAST_SALE)
    price = max(least, price)
    if any(map(_is_subsidised, parts)):
        price = min(price, sum(map(_outlay, parts)))
    books.adjust(gang, "credits", price, f"sold {held.name}")


def _is_subsidised(item: HoldingState) -> bool:
    """Selling it at a profit would turn a boon or recruitment credits into stash."""
    return bool(item.count("home_made") or item.count("funded"))


def _outlay(item: HoldingState) -> int:
    own = item.count("paid") - item.count("funded")
    return own if _is_subsidised(item) else item.count("value")


def lose(errand: Errand) -> None:
    held, _ = _borne(errand)
    expendable = rules_of(errand.books).item[held.slug].expendable
    errand.rule("" if expendable else f"{held.name}: this is not used up in battle.")
    errand.need(errand.ask.flag("sure", f"{held.name}: gone for good?", True), "Nothing to do.")
    fates.destroy(errand.books, held, "lost in use")


def arrange_sets(errand: Errand) -> None:
    books, fighter, items = errand.books, fighters.subject(errand), rules_of(errand.books).item
    errand.rule("" if fighter.rank in OFFICERS else "Only Leaders and Champions have several sets.")
    errand.rule(f"{fighter.name} is a captive." if fighter.captor else "")
    likely_count, most = len(fighter.cards), len(CARDS)
    cards = CARDS[: errand.ask.number("count", "How many cards?", likely_count, least=1, most=most)]
    reason = f"has {len(cards)} equipment set{'s' * (len(cards) > 1)}"
    books.set(fighter.key, "cards", cards[1:] and cards, reason)
    stray: list[str] = []
    for held in (h for h in fighter.gear if not (h.text("fitted") or items[h.slug].offsets)):
        likely = [card for card in cards if on_card(held, card)] or ["A"]
        options = {card: card for card in cards}
        chosen = (
            "".join(errand.ask.choices(held.key, held.name, options, likely)) if cards[1:] else "A"
        )
        stray += [held.name] * (not chosen)
        for part in fates.with_fittings(books, held):
            books.set(part.key, "cards", chosen != cards and chosen, f"on card {', '.join(chosen)}")
    errand.need(not stray, f"Everything goes on at least one card: {', '.join(stray)}.")
    fighter = fighters.fighter(books, fighter.key)
    for card in cards:
        load = [items[held.slug] for held in fighter.gear if on_card(held, card)]
        errand.rule(gear.overloaded(books, fighter, card))
        worn = [item.exclusive for item in load if item.exclusive and not item.fits]
        twice = [item.name for item in load if worn.count(item.exclusive or "") > 1]
        errand.rule(f"Card {card} cannot have both {' and '.join(twice)}." if twice else "")


def adopt(errand: Errand) -> None:
    books, beast = errand.books, fighters.subject(errand)
    errand.need(beast["stabled"], f"{beast.name} has an owner.")
    officers = [each for each in fighters.roster(books, errand.gang, *OFFICERS) if not each.captor]
    owner = errand.ask.one("owner", "Who takes it on?", officers)
    owner = errand.need(owner, "It needs a Leader or a Champion to take it on.")
    books.set(beast.key, "owner", owner.key, f"taken on by {owner.name}")
    books.set(beast.key, "stabled", None)
