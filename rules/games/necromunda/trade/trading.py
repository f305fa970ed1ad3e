"""Buying, selling and handing out equipment."""

from dataclasses import replace
from typing import Any

from rules.engine.asking import Asker
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import ITEM, HoldingState, on_card, tally
from rules.games.necromunda.content import Item
from rules.games.necromunda.references import WEAPONS
from rules.games.necromunda.roster import fates, fighters, hiring
from rules.games.necromunda.roster.fighters import HIRED, MEMBERS, OFFICERS, Fighter, rules_of
from rules.games.necromunda.trade import gear, market, recruiting_fund
from rules.games.necromunda.trade.market import Ware

CARDS = "ABCD"
LEAST_SALE = 5


def _fit(
    context: OrderContext, fighter: Fighter, item: Item, value: int, percent: int = 0
) -> dict[str, Any]:
    """Check that the fighter can take it, make room, and return where it goes on them."""
    resolution, ask, cards = context.resolution, context.ask, fighter.cards
    where: dict[str, Any] = {"bearer": fighter.key}
    mounts = gear.mounts(resolution, fighter, item) if item.fits else []
    if percent:
        # The default weapon is the one that the shop's price was checked against.
        mounts.sort(key=lambda weapon: sum(master_crafting_cost(resolution, weapon, percent)))
    if mounts and (weapon := ask.one("weapon", "On which weapon?", mounts)):
        where |= {"fitted": weapon.key, "cards": weapon.text("cards")}
    elif cards[1:] and not (item.fits or item.offsets or item.beast):
        options = {card: f"Card {card}" for card in cards}
        default = list(gear.room_for(resolution, fighter, item) or cards)
        chosen = "".join(ask.choices("cards", "On which cards?", options, default))
        where["cards"] = "" if context.need(chosen, "Choose a card.") == cards else chosen
    cards = where.get("cards") or cards
    context.rule(gear.objection(resolution, fighter, item, value, cards))
    if mended := gear.unmended(fighter, item):
        if len(mended) > item.offsets_count:
            stats = rules_of(resolution).careers.characteristics.items()
            options = {stat: data.name for stat, data in stats if stat in mended}
            mended = [ask.choice("mends", "What does it make good?", options)]
        where |= {tally("mends", stat): 1 for stat in mended}
    for old in gear.displaced(resolution, fighter, item, cards):
        if rest := [card for card in fighter.cards if on_card(old, card) and card not in cards]:
            resolution.set(old.key, "cards", "".join(rest), f"on card {', '.join(rest)}")
        elif may_return(resolution, old, fighter):
            _refund(resolution, old)
        elif fighter.rank in HIRED:
            resolution.remove(old, "replaced")
        else:
            fates.move_to_stash(resolution, old)
    return where


def buy(context: OrderContext) -> None:
    resolution = context.resolution
    fighter = fighters.subject(context) if context.order.subject else None
    wares = market.wares(resolution, context.gang, fighter)
    names = {slug: ware.item.name for slug, ware in wares.items()}
    slug = context.ask.choice("item", "Item", names, None)
    _purchase(context, context.need(wares.get(slug), "Choose something that is on sale."), fighter)


def master_crafting_cost(
    resolution: Resolution, weapon: HoldingState, percent: int
) -> tuple[int, int]:
    """What master-crafting adds, and the price of a new weapon if this one has seen service."""
    assert weapon.gang is not None
    worth = weapon.count("value")
    is_old = weapon.count("bought_after") < resolution[weapon.gang].battles
    return fates.percent_rounded_up(worth, percent), worth if is_old else 0


def least_price(resolution: Resolution, gang: str, ware: Ware, fighter: Fighter | None) -> int:
    """The fewest credits for which the gang could have it."""
    if market.voucher_for(resolution, gang, ware, fighter) or (fighter and fighter["gratis"]):
        return 0
    mounts = gear.mounts(resolution, fighter, ware.item) if fighter and ware.percent else []
    price = min(
        (sum(master_crafting_cost(resolution, w, ware.percent)) for w in mounts), default=ware.price
    )
    visit = market.discount_visit_for(resolution, gang, fighter)
    return max(0, price - visit.count("discount")) if visit else price


def _purchase(context: OrderContext, ware: Ware, fighter: Fighter | None) -> str:
    resolution, gang, item = context.resolution, context.gang, ware.item
    context.need(fighter or not (item.beast or ware.percent), "Buy that for a particular fighter.")
    context.rule(market.purchase_objection(resolution, gang, ware, fighter))
    where = _fit(context, fighter, item, ware.value, ware.percent) if fighter else {}
    value, price = ware.value, ware.price
    if ware.percent:
        weapon = resolution.world.holdings[context.need(where.get("fitted"), "Choose a weapon.")]
        value, plain = master_crafting_cost(resolution, weapon, ware.percent)
        price = value + plain
        if plain:
            resolution.add(
                gang, ITEM, weapon.slug, weapon.name, "replaced, and stashed", value=plain
            )
    paid = _pay(context, ware, fighter, price)
    if fighter and item.beast:
        kind = rules_of(resolution).fighter_type[item.beast]
        held: dict[str, Any] = {"worth": value, "owner": fighter.key, **paid}
        return hiring.enlist(resolution, gang, kind, f"bought for {fighter.name}", **held)
    where |= {
        "perishes": resolution.cycle if ware.perishes else 0,
        "home_made": int(ware.home_made),
        "bought_after": resolution[gang].battles,
    }
    reason = f"bought for {fighter.name if fighter else 'the stash'}"
    return resolution.add(gang, ITEM, item.slug, item.name, reason, value=value, **paid, **where)


def _pay(context: OrderContext, ware: Ware, fighter: Fighter | None, price: int) -> dict[str, int]:
    """Pay with a voucher or with credits, and return the fields that record what was paid."""
    resolution, gang, name = context.resolution, context.gang, ware.item.name
    voucher = market.voucher_for(resolution, gang, ware, fighter)
    label = f"Take it from the {voucher.name}?" if voucher else ""
    if voucher and context.ask.flag("voucher", label, True, minor=not voucher.count("vault")):
        resolution.count(voucher.key, "credits", -price, f"{price} spent on {name}")
        resolution.count(voucher.key, "items", -voucher.count("vault"))
        return {}
    if voucher:
        context.rule(market.purchase_objection(resolution, gang, ware, fighter, vouchers=False))
    rare = not (ware.listed or market.outfitted(resolution, gang, ware, fighter))
    if rare and ware.rarity and (visit := market.visit_for(resolution, gang, ware.rarity)):
        resolution.count(visit.key, "buys", 0 if visit.count("unlimited") else -1)
        if ware.rarity > visit.count("level"):
            resolution.count(visit.key, "reach", -visit.count("reach"))
    funds = recruiting_fund.for_gear(resolution, gang, fighter)
    if trip := market.discount_visit_for(resolution, gang, fighter):
        label = f"Use the Savvy Trader's discount of {trip.count('discount')} credits?"
        if context.ask.flag("haggle", label, price > resolution[gang]["credits"] + funds):
            resolution.count(trip.key, "discounts", -1)
            price = max(0, price - trip.count("discount"))
    price = 0 if fighter and fighter["gratis"] else price
    return recruiting_fund.pay(context, price, name, funds)


def copy(context: OrderContext) -> None:
    """Hire another of the same type, and buy them what the first one carries."""
    resolution, gang, model = context.resolution, context.gang, fighters.subject(context)
    kind = model.kind
    context.need(
        kind.rank in MEMBERS or kind.rank == "scum", "That kind of fighter cannot be copied."
    )
    context.rule(hiring.objection(resolution, gang, kind) or market.embargo(resolution, gang))
    name = context.name(hiring.suggest_name(resolution, gang, kind), minor=True)
    own = fighters.gang_list(resolution, gang)
    extra = own.legacy.cost if own.legacy and model.state.text("legacy") else 0
    if own.third_arm and model["third_arm"] and kind.third_arm == "optional":
        extra += own.third_arm.cost
    price = market.hiring_price(resolution, gang, kind.rank, kind.cost) + extra
    paid = recruiting_fund.pay_for_recruit(context, kind.rank, price, f"hired {name}")
    profile = model.state.fields["profile"]
    held: dict[str, Any] = {
        "worth": kind.cost + extra,
        **paid,
        # A promoted fighter has the profile of their old type.
        "profile": profile if profile in kind.profiles else None,
        "legacy": model.state.text("legacy"),
        "third_arm": model["third_arm"],
    }
    key = hiring.enlist(resolution, gang, kind, f"hired as {kind.name}", name, **held)
    copies: dict[str, str] = {}
    for item in sorted(model.gear, key=lambda item: bool(item.text("fitted"))):
        included = item.slug in kind.gear
        if included or not on_card(item, "A") or rules_of(resolution).item[item.slug].offsets:
            continue
        recruit = fighters.fighter(resolution, key)
        ware = market.wares(resolution, gang, recruit).get(item.slug)
        ware = context.need(ware, f"{item.name}: not on sale just now.")
        # The questions go to a throwaway resolution, so the player is not asked about each item.
        answers = {"weapon": copies.get(item.text("fitted")), "voucher": 0, "haggle": 0}
        quiet = Asker(Resolution(resolution.rules, resolution.world, resolution.key), answers)
        copies[item.key] = _purchase(replace(context, ask=quiet), ware, recruit)


def give(context: OrderContext) -> None:
    resolution, held = context.resolution, context.subject(ITEM)
    context.need(held in fighters.stash(resolution, context.gang), "That is not in the stash.")
    item, value = rules_of(resolution).item[held.slug], held.count("value")
    members = fighters.roster(resolution, context.gang, *MEMBERS)
    members.sort(key=lambda each: not may_take(resolution, each, held))
    fighter = context.need(
        context.ask.one("fighter", "Who takes it?", members), "Hire someone first."
    )
    context.rule(gear.fittings_objection(resolution, fighter, held))
    where = _fit(context, fighter, item, value)
    where["given_after"] = resolution[context.gang].battles
    if held.text("came_with") == fighter.key:
        resolution.set(held.key, "value", None)
    for part in fates.with_fittings(resolution, held):
        resolution.set(part.key, "bearer", fighter.key, f"given to {fighter.name}")
        resolution.set(part.key, "cards", where.get("cards"))
    for field, setting in where.items():
        resolution.set(held.key, field, setting)


def may_take(resolution: Resolution, fighter: Fighter, held: HoldingState) -> bool:
    item, value = rules_of(resolution).item[held.slug], held.count("value")
    unfit = gear.objection(resolution, fighter, item, value)
    return not (unfit or gear.fittings_objection(resolution, fighter, held))


def take_off_objection(resolution: Resolution, fighter: Fighter, held: HoldingState) -> str:
    """Why an item stays where it is."""
    item = rules_of(resolution).item[held.slug]
    founding = fighters.is_founding(resolution, fighter.gang)
    if fighter.rank not in MEMBERS or fighter.captor:
        return f"{fighter.name} keeps their gear."
    if item.offsets or (item.category == "status" and item.fits):
        return f"{item.name}: this cannot be taken off."
    if item.category in WEAPONS and not founding:
        return "A fighter never gives up a weapon."
    if not (
        founding or any(_is_new_wargear(resolution, i) for i in fighter.gear if i.key != held.key)
    ):
        return f"Wargear comes off only once {fighter.name} has been given new wargear."
    return ""


def _is_new_wargear(resolution: Resolution, held: HoldingState) -> bool:
    """It was bought or handed out since the gang's last battle."""
    assert held.gang is not None
    given_after = max(held.count("bought_after"), held.count("given_after"))
    is_weapon = rules_of(resolution).item[held.slug].category in WEAPONS
    return not is_weapon and given_after == resolution[held.gang].battles


def _item_and_bearer(context: OrderContext) -> tuple[HoldingState, Fighter | None]:
    held = context.subject(ITEM)
    bearer = fighters.fighter(context.resolution, key) if (key := held.text("bearer")) else None
    context.need(not (bearer and bearer.fate), "That was lost with its owner.")
    return held, bearer


def take_off(context: OrderContext) -> None:
    held, bearer = _item_and_bearer(context)
    context.rule(
        take_off_objection(context.resolution, context.need(bearer, "It is in the stash."), held)
    )
    fates.move_to_stash(context.resolution, held)


def _refund(resolution: Resolution, held: HoldingState) -> None:
    assert held.gang is not None
    for part in fates.with_fittings(resolution, held):
        if part.count("paid") or part.key == held.key:
            resolution.remove(part, "returned")
            recruiting_fund.refund(resolution, held.gang, [part], f"refund for {part.name}")
        else:
            fates.move_to_stash(resolution, part)


def may_return(resolution: Resolution, held: HoldingState, bearer: Fighter | None) -> bool:
    """Bought gear goes back for its full price at founding, or before a hired gun fights."""
    assert held.gang is not None
    unproven = bearer and bearer.rank in HIRED and not bearer["battles"]
    return bool(held.count("paid") and (unproven or fighters.is_founding(resolution, held.gang)))


def send_back(context: OrderContext) -> None:
    held, bearer = _item_and_bearer(context)
    free = may_return(context.resolution, held, bearer)
    context.rule("" if free else "Changes are only free until the gang's first battle.")
    _refund(context.resolution, held)


def sale_objection(resolution: Resolution, gang: str, held: HoldingState) -> str:
    if held.text("boon"):
        return "What a Territory provides cannot be sold."
    if fighters.is_founding(resolution, gang):
        return "Nothing can be sold before the gang's first battle."
    shut, cause = resolution.modifier(gang, "no_trading_post")
    return f"{cause}: the Trading Post is shut." if shut else ""


def sell(context: OrderContext) -> None:
    resolution, gang, held = context.resolution, context.gang, context.subject(ITEM)
    context.need(held in fighters.stash(resolution, gang), "Only what is in the stash can be sold.")
    context.rule(sale_objection(resolution, gang, held))
    parts = fates.with_fittings(resolution, held)
    worth = sum(part.count("value") for part in parts)
    if market.goods_modifier(resolution, "goods_scarce", rules_of(resolution).item[held.slug]):
        price = 2 * worth
    else:
        price = worth - context.roll("sale", "D6x10", f"Knocked off the {worth} it is worth")
    fates.destroy(resolution, held, "sold")
    # Else a glut's 3-credit pistols could be bought and sold for ever.
    least = min(LEAST_SALE, held.count("paid") or LEAST_SALE)
    price = max(least, price)
    if any(map(_is_subsidised, parts)):
        price = min(price, sum(map(_outlay, parts)))
    resolution.adjust(gang, "credits", price, f"sold {held.name}")


def _is_subsidised(item: HoldingState) -> bool:
    """Selling it at a profit would turn a boon or recruitment credits into stash."""
    return bool(item.count("home_made") or item.count("funded"))


def _outlay(item: HoldingState) -> int:
    own = item.count("paid") - item.count("funded")
    return own if _is_subsidised(item) else item.count("value")


def lose(context: OrderContext) -> None:
    held, _ = _item_and_bearer(context)
    expendable = rules_of(context.resolution).item[held.slug].expendable
    context.rule("" if expendable else f"{held.name}: this is not used up in battle.")
    context.confirm(f"{held.name}: gone for good?")
    fates.destroy(context.resolution, held, "lost in use")


def arrange_sets(context: OrderContext) -> None:
    resolution, fighter = context.resolution, fighters.subject(context)
    items = rules_of(resolution).item
    context.rule(
        "" if fighter.rank in OFFICERS else "Only Leaders and Champions have several sets."
    )
    context.rule(f"{fighter.name} is a captive." if fighter.captor else "")
    count = context.ask.number(
        "count", "How many cards?", len(fighter.cards), least=1, most=len(CARDS)
    )
    cards = CARDS[:count]
    reason = f"has {len(cards)} equipment set{'s' if len(cards) > 1 else ''}"
    resolution.set(fighter.key, "cards", cards[1:] and cards, reason)
    stray: list[str] = []
    for held in (h for h in fighter.gear if not (h.text("fitted") or items[h.slug].offsets)):
        default = [card for card in cards if on_card(held, card)] or ["A"]
        options = {card: card for card in cards}
        chosen = (
            "".join(context.ask.choices(held.key, held.name, options, default))
            if cards[1:]
            else "A"
        )
        stray += [] if chosen else [held.name]
        for part in fates.with_fittings(resolution, held):
            resolution.set(
                part.key, "cards", chosen != cards and chosen, f"on card {', '.join(chosen)}"
            )
    context.need(not stray, f"Everything goes on at least one card: {', '.join(stray)}.")
    fighter = fighters.fighter(resolution, fighter.key)
    for card in cards:
        load = [items[held.slug] for held in fighter.gear if on_card(held, card)]
        context.rule(gear.overloaded(resolution, fighter, card))
        worn = [item.exclusive for item in load if item.exclusive and not item.fits]
        twice = [item.name for item in load if worn.count(item.exclusive or "") > 1]
        context.rule(f"Card {card} cannot have both {' and '.join(twice)}." if twice else "")


def adopt(context: OrderContext) -> None:
    resolution, beast = context.resolution, fighters.subject(context)
    context.need(beast["stabled"], f"{beast.name} has an owner.")
    officers = [
        each for each in fighters.roster(resolution, context.gang, *OFFICERS) if not each.captor
    ]
    owner = context.ask.one("owner", "Who takes it on?", officers)
    owner = context.need(owner, "It needs a Leader or a Champion to take it on.")
    resolution.set(beast.key, "owner", owner.key, f"taken on by {owner.name}")
    resolution.set(beast.key, "stabled", None)
