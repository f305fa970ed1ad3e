"""What is on sale to a gang, at what price, and what it takes to get it."""

from dataclasses import dataclass, replace

from rules.engine.resolution import Resolution
from rules.engine.state import HoldingState, tally
from rules.games.necromunda.battle import allowances
from rules.games.necromunda.content import Item, Offer
from rules.games.necromunda.roster import fighters
from rules.games.necromunda.roster.fighters import HIRED, Fighter, rules_of
from rules.games.necromunda.territories import Special
from rules.games.necromunda.territory import boons


@dataclass(frozen=True)
class Ware:
    item: Item
    section: str
    value: int
    """What it adds to a rating: the list price, whatever was paid."""
    price: int
    listed: bool
    """On the House list. Otherwise it comes from the Trading Post."""
    rarity: int | None = None
    percent: int = 0
    perishes: bool = False
    home_made: bool = False
    """A Territory has halved its price, so it never sells for more than was paid."""


def embargo(resolution: Resolution, gang: str) -> str:
    """Why the gang can buy and hire nothing. A gang still being founded is left in peace."""
    for state in [] if fighters.is_founding(resolution, gang) else resolution.events:
        event = resolution.rules.event[state.slug]
        accepted = resolution[gang][tally(f"accepted-{event.slug}", resolution.cycle)]
        if event.choice and event.choice.bars_shopping and not accepted:
            return f"{event.name}: a gang that has not paid cannot buy or hire this Cycle."
    return ""


def goods_modifier(resolution: Resolution, name: str, item: Item) -> int:
    touching = [
        resolution.rules.event[e.slug] for e in resolution.events if item.category in e.tags
    ]
    return sum(event.modifiers.get(name, 0) for event in touching)


def wares(resolution: Resolution, gang: str, fighter: Fighter | None) -> dict[str, Ware]:
    rules, house = rules_of(resolution), resolution[gang].house
    founding = fighters.is_founding(resolution, gang)
    lists = [] if fighter and fighter.rank in HIRED else [house]
    if fighter and (legacy := fighter.state.text("legacy")):
        lists.append(legacy)
    listed = {o.item: o for each in lists for o in rules.on_sale(rules.gang_list[each].equipment)}
    relief, common = (
        resolution.modifier(gang, name)[0] for name in ("rarity_relief", "common_up_to")
    )
    found: dict[str, Ware] = {}

    def ware(offer: Offer, is_listed: bool) -> Ware:
        item, value = rules.item[offer.item], listed.get(offer.item, offer).cost
        rarity = offer.rarity_for.get(house, offer.rarity)
        return Ware(item, offer.section, value, offer.cost, is_listed, rarity, offer.percent)

    for offer in rules.on_sale(rules.trading_post):
        sold = "bond_roll" not in rules.item[offer.item].perks and house in (
            offer.houses or [house]
        )
        if sold and (not founding or rarity_cap(resolution, gang, fighter)):
            plain = ware(offer, False)
            found[offer.item] = (
                plain if founding else _with_event_modifiers(resolution, plain, relief, common)
            )
    for slug, offer in listed.items():
        item, posted = rules.item[slug], found.get(slug)
        bargain = posted and posted.rarity is None and posted.price < offer.cost
        if not founding and goods_modifier(resolution, "goods_scarce", item):
            found.setdefault(
                slug, _with_event_modifiers(resolution, ware(offer, False), relief, common)
            )
        elif not (bargain and goods_modifier(resolution, "goods_glut", item)):
            found[slug] = ware(offer, True)
    for state in [] if founding else resolution.events:
        event = rules.event[state.slug]
        for slug, price in event.wares.items():
            if not rules.item[slug].hidden:
                found[slug] = Ware(rules.item[slug], event.name, price, price, False, perishes=True)
    supplies = [boon for _, boon in boons.working(resolution, gang, Special)]
    return {slug: _supplied(ware, supplies) for slug, ware in found.items()} if supplies else found


def _supplied(ware: Ware, supplies: list[Special]) -> Ware:
    traits = {trait for line in ware.item.profiles for trait in line.traits}
    sources = [
        boon
        for boon in supplies
        if ware.item.slug in boon.common_items or traits.intersection(boon.common_traits)
    ]
    if any(boon.half_price for boon in sources):
        return replace(ware, rarity=None, price=-(-ware.price // 2), home_made=True)
    return replace(ware, rarity=None) if sources else ware


def list_price(resolution: Resolution, gang: str, slug: str) -> int:
    """The House list's, or else the Trading Post's."""
    offers = (*fighters.gang_list(resolution, gang).equipment, *rules_of(resolution).trading_post)
    return next((offer.cost for offer in offers if offer.item == slug), 0)


def _with_event_modifiers(resolution: Resolution, ware: Ware, relief: int, common: int) -> Ware:
    rarity, price = ware.rarity, ware.price
    if scarce := goods_modifier(resolution, "goods_scarce", ware.item):
        rarity = max(rarity or 0, scarce)
    if glut := goods_modifier(resolution, "goods_glut", ware.item):
        price = -(-price // 2)
    rarity = None if rarity is None or rarity <= common else rarity - relief - glut
    return replace(ware, rarity=rarity, price=price)


def visits(resolution: Resolution, gang: str) -> list[HoldingState]:
    """Trips to the Trading Post that can still buy. An unlimited one ends at the next battle."""
    return [
        visit
        for visit in resolution.world.marks(gang, "visit")
        if not visit.count("unlimited") or visit.count("battles") == resolution[gang].battles
        if allowances.is_fresh(resolution, visit.count("cycle"))
    ]


def visit_for(resolution: Resolution, gang: str, rarity: int) -> HoldingState | None:
    """A trip that reaches this rarity, using a Workshop's extra reach only if it must."""
    open_ = [visit for visit in visits(resolution, gang) if visit.count("buys")]
    plain = [visit for visit in open_ if rarity <= visit.count("level")]
    stretched = [v for v in open_ if rarity <= v.count("level") + v.count("reach")]
    return next(iter(plain + stretched), None)


def discount_visit_for(
    resolution: Resolution, gang: str, fighter: Fighter | None
) -> HoldingState | None:
    """A trip whose Savvy Trader has a discount left. Hired guns do their own shopping."""
    trips = [] if fighter and fighter.rank in HIRED else visits(resolution, gang)
    return next((visit for visit in trips if visit.count("discounts")), None)


def voucher_for(
    resolution: Resolution, gang: str, ware: Ware, fighter: Fighter | None
) -> HoldingState | None:
    """Credit that covers the whole price. The Lost Vault's also needs no rarity roll."""
    if fighter and fighter.rank in HIRED:
        return None
    for voucher in resolution.world.marks(gang, "voucher"):
        bound = voucher.text("fighter")
        fits = not bound or (fighter and fighter.key == bound)
        scope = voucher.count("items") if voucher.count("vault") else ware.listed
        if fits and scope and not ware.percent and 0 < ware.price <= voucher.count("credits"):
            return voucher
    return None


def rarity_cap(resolution: Resolution, gang: str, fighter: Fighter | None) -> int:
    """A new Venator, hired gun or skirmish gang picks rare gear up to a limit, with no roll."""
    own = fighter.kind.rarity_cap if fighter and not fighter["battles"] else 0
    founding = fighters.is_founding(resolution, gang)
    return max(own or 0, resolution.modifier(gang, "founding_rarity")[0] if founding else 0)


def outfitted(resolution: Resolution, gang: str, ware: Ware, fighter: Fighter | None) -> bool:
    cap = rarity_cap(resolution, gang, fighter)
    return bool(cap) and (ware.rarity or 0) <= cap


def purchase_objection(
    resolution: Resolution, gang: str, ware: Ware, fighter: Fighter | None, vouchers: bool = True
) -> str:
    """Why this cannot be had now, whoever would carry it."""
    if vouchers and voucher_for(resolution, gang, ware, fighter):
        return ""
    if marked := embargo(resolution, gang):
        return marked
    hired, founding = fighter and fighter.rank in HIRED, fighters.is_founding(resolution, gang)
    shut, cause = resolution.modifier(gang, "no_trading_post")
    if shut and not (ware.listed or hired or founding):
        return f"{cause}: the Trading Post is shut."
    if ware.listed or outfitted(resolution, gang, ware, fighter):
        return ""
    if fighter and hired and fighter["battles"]:
        return "A hired gun's gear is settled once they have fought."
    if hired or founding:
        who = fighter.name if fighter else "The gang"
        return f"{who} can start with gear up to Rare ({rarity_cap(resolution, gang, fighter)})."
    if ware.rarity is not None and not visit_for(resolution, gang, ware.rarity):
        return f"It needs a Trade action that reaches Rare ({ware.rarity})."
    return ""


def hiring_price(resolution: Resolution, gang: str, rank: str, cost: int) -> int:
    if fighters.is_founding(resolution, gang) and rank not in HIRED:
        return cost
    if rank == "scum" and resolution.modifier(gang, "scum_half_price")[0]:
        return -(-cost // 2)
    if rank in ("ganger", "juve"):
        return max(0, cost - resolution.modifier(gang, "recruit_discount")[0])
    return cost
