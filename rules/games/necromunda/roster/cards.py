"""A Necromunda roster, its recruits and its shops, as pages show them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from rules.data.tables import on_offer
from rules.engine.order_handling import AvailableOrder
from rules.engine.resolution import Resolution
from rules.engine.state import ITEM, MARK, HoldingState
from rules.formats.rosters import Card, Gear, OrdersBySection, Roster, Rosters, Stat, common_fields
from rules.games.necromunda import orders
from rules.games.necromunda.battle import actions
from rules.games.necromunda.careers import Stat as Characteristic
from rules.games.necromunda.importer import exporting
from rules.games.necromunda.roster import advancement, fates, fighters, hiring, lineage, skills
from rules.games.necromunda.roster.fighters import HIRED, MEMBERS, OFFICERS, Fighter, rules_of
from rules.games.necromunda.trade import gear, market, recruiting_fund, trading

CONDITIONS = {
    "active": "",
    "recovery": "In Recovery",
    "critical": "Critical: needs the Doc",
    "away": "Away this Cycle",
    "stabled": "Has no owner",
}
SECTIONS = {"hanger-on": "Hangers-on", "brute": "Brutes"} | dict.fromkeys(
    HIRED, "Hired guns, for one battle"
)
BOOSTED = ("s", "t", "w")


class Cards(Rosters):
    weapon_columns = (
        "Weapon",
        "Short",
        "Long",
        "Short to hit",
        "Long to hit",
        "Strength",
        "Piercing",
        "Damage",
        "Ammo",
        "Traits",
    )

    limits = staticmethod(hiring.advice)

    def leaders(self, resolution: Resolution, gang: str) -> list[str]:
        return [each.key for each in fighters.roster(resolution, gang, "leader")]

    def step_down(self, resolution: Resolution, key: str) -> None:
        fates.step_down(resolution, fighters.fighter(resolution, key))

    def at_a_glance(self, resolution: Resolution, gang: str) -> Roster:
        return self.roster(resolution, gang, in_full=False)

    def roster(self, resolution: Resolution, gang: str, in_full: bool = True) -> Roster:
        shown = [f for f in fighters.everyone(resolution, gang) if f.fate != fighters.WAITING]
        loose, items = fighters.stash(resolution, gang), resolution.world.held(gang, ITEM)
        piles = [[item] for item in loose] if in_full else _piles(loose, items)
        return Roster(
            cards=[_card(resolution, each, in_full) for each in shown],
            stash=[replace(_gear(resolution, p[-1], None, items), count=len(p)) for p in piles],
            is_founding=fighters.is_founding(resolution, gang),
            advice=hiring.advice(resolution, gang),
            extras=list(_extras(resolution, gang)),
        )

    def exported(self, resolution: Resolution, gang: str) -> Roster:
        return exporting.exported(resolution, gang, self.roster(resolution, gang))

    def characteristics(self, resolution: Resolution) -> list[str]:
        return [each.short for each in on_offer(rules_of(resolution).careers.stats)]

    def recruits(self, resolution: Resolution, gang: str) -> OrdersBySection:
        sections: OrdersBySection = defaultdict(list)
        purse = resolution[gang]["credits"]
        order = (*fighters.RANKS, *HIRED[::-1])
        for kind in sorted(
            hiring.hireable(resolution, gang), key=lambda kind: order.index(kind.rank)
        ):
            price = market.hiring_price(resolution, gang, kind.rank, kind.cost)
            blocked_reason = hiring.objection(resolution, gang, kind) or market.embargo(
                resolution, gang
            )
            section = sections[SECTIONS.get(kind.rank, "Fighters")]
            available = AvailableOrder(
                "hire", kind.name, kind.slug, kind.text, blocked_reason=blocked_reason, price=price
            )
            funds = recruiting_fund.for_hiring(resolution, gang, kind.rank)
            section.append(
                replace(
                    available, blocked_reason=blocked_reason or _shortfall(price, purse + funds)
                )
            )
            if cause := hiring.free_because(resolution, gang, kind):
                detail = f"{cause}: free for a battle in which your foe's wanted fighter plays."
                section.append(replace(available, detail=detail, answers={"gratis": "1"}, price=0))
        old = [
            replace(c, blocked_reason=c.blocked_reason or _shortfall(c.price or 0, purse))
            for c in lineage.veterans(resolution, gang)
        ]
        if old and fighters.is_founding(resolution, gang):
            return {"Old hands": old, **sections}
        return {**sections, "Old hands": old} if old else dict(sections)

    def wares(self, resolution: Resolution, gang: str, fighter: str) -> OrdersBySection:
        bearer = fighters.fighter(resolution, fighter) if fighter else None
        sections = defaultdict(list)
        purse = resolution[gang]["credits"] + recruiting_fund.for_gear(resolution, gang, bearer)
        wares = sorted(
            market.wares(resolution, gang, bearer).values(), key=lambda ware: not ware.listed
        )
        for ware in wares:
            item = ware.item
            if gear.unsuited(bearer, item) if bearer else item.beast or ware.percent:
                continue
            voucher = market.voucher_for(resolution, gang, ware, bearer)
            blocked_reason = gear.objection(resolution, bearer, item, ware.value) if bearer else ""
            blocked_reason = blocked_reason or market.purchase_objection(
                resolution, gang, ware, bearer
            )
            traits = ", ".join(dict.fromkeys(gear.traits(item)))
            detail = [f"Rare ({ware.rarity})."] if ware.rarity and not ware.listed else []
            detail += [f"Covered by the {voucher.name}."] if voucher else []
            detail += [f"+{ware.percent}% on a weapon's price."] if ware.percent else []
            shop = "House list" if ware.listed else "Trading Post"
            sections[f"{shop}: {ware.section.lower()}"].append(
                AvailableOrder(
                    "buy",
                    item.name,
                    fighter,
                    " ".join([*detail, item.text or traits]).strip(),
                    answers={"item": item.slug},
                    blocked_reason=blocked_reason
                    or _shortfall(trading.least_price(resolution, gang, ware, bearer), purse),
                    price=None if ware.percent else ware.price,
                    is_find=ware.perishes or bool(ware.rarity and not ware.listed),
                )
            )
        return dict(sections)

    def fighter_orders(self, resolution: Resolution, fighter: str) -> list[AvailableOrder]:
        each = fighters.fighter(resolution, fighter)
        if each.fate:
            return [
                AvailableOrder(
                    "rename", "Write an epitaph" if each.fate == "dead" else "Notes", fighter
                )
            ]
        free, price = hiring.may_dismiss(resolution, each), actions.sale_price(resolution, each)
        offered = {
            ("advance", "Advance"): advancement.is_due(resolution, each),
            ("escort", "See the Doc"): each["critical"],
            ("starting-skill", "Starting skill"): skills.may_pick_starting(each),
            ("adopt", "Find an owner"): each["stabled"],
            ("copy", "Another like this"): each.rank in (*MEMBERS[1:], "scum")
            and not each.kind.named,
            ("rename", "Name and notes"): True,
            ("sets", "Equipment sets"): each.rank in OFFICERS,
            ("sell-fighter", f"Sell for {price} credits"): price > 0,
            ("dismiss", "Dismiss for a refund"): free,
            ("leave-behind", "Leave behind, for a refund"): lineage.may_leave_behind(
                resolution, each
            ),
            ("retire", "Retire"): not (free or each.captor or each["critical"]),
        }
        found = [
            AvailableOrder(verb, label, fighter)
            for (verb, label), shown in offered.items()
            if shown
        ]
        return [orders.with_blocked_reason(resolution, each.gang, available) for available in found]


def _shortfall(price: int, purse: int) -> str:
    gap = price - purse
    return f"{gap} credit{'s' if gap > 1 else ''} short." if gap > 0 else ""


def _stat(fighter: Fighter, stat: Characteristic) -> Stat:
    data, value = fighter.rules.careers.characteristics[stat], fighter.stat(stat)
    extra = fighter["boosted"] if stat in BOOSTED else 0
    if stat == "a" and fighter["third_arm"]:
        items = [fighter.rules.item[held.slug] for held in fighter.gear]
        if not any(i.category != "close-combat" and "Unwieldy" in gear.traits(i) for i in items):
            extra += 1
    shown = f"{value + extra}{data.suffix}" if value else "–"
    return Stat(data.short, data.name, shown, fighter.steps(stat) + extra if value else 0)


def _card(resolution: Resolution, fighter: Fighter, in_full: bool) -> Card:
    careers, status = fighter.rules.careers, fighter.status(resolution.cycle)
    if fighter.fate:
        condition = (cause := fighter.state.text("cause"))[:1].upper() + cause[1:]
    elif fighter.captor:
        condition = f"Captured by {resolution[fighter.captor].name}"
        condition += ", and working their mine" if fighter.state.text("mine") else ""
    else:
        sick = fighter.state.text("recovery") == "sick"
        condition = "In Recovery, with spore sickness" if sick else CONDITIONS[status]
    owner = resolution.world.holdings.get(fighter.state.text("owner"))
    role = fighter.kind.name
    if fighter["specialist"] and fighter.rank not in OFFICERS:
        role += " (Specialist)"
    if owner:
        role += f" of {owner.name}"
    elif fighter["third_arm"]:
        role += ", third arm"
    if legacy := fighter.state.text("legacy"):
        role += f", {resolution.rules.house[legacy].name} legacy"
    return Card(
        **common_fields(fighter.state),
        role=role,
        cost=fighter.cost,
        status=status,
        condition=condition,
        stats=[_stat(fighter, stat.slug) for stat in on_offer(careers.stats)],
        cards=fighter.cards,
        gear=[
            _gear(resolution, held, fighter, fighter.gear, in_full)
            for held in fighter.gear
            if not held.text("fitted")
        ],
        fittings=[
            _gear(resolution, held, fighter, [], in_full)
            for held in fighter.gear
            if held.text("fitted")
        ],
        skills=[skills.describe(resolution, slug) for slug in fighter.skills],
        injuries=[
            careers.injury[slug].name + (f" ×{count}" if count > 1 else "")
            for slug, count in fighter.state.tallies("injury").items()
        ],
        notes=fighter.state.text("notes"),
        can_shop=_can_shop(fighter),
    )


def _can_shop(fighter: Fighter) -> bool:
    fixed = (fighter.kind.may_use, fighter.kind.may_carry) == ((), ())
    settled = fighter.rank in HIRED and fighter["battles"]
    return not (fighter.fate or fighter.captor or fixed or settled)


def _piles(loose: list[HoldingState], among: list[HoldingState]) -> list[list[HoldingState]]:
    """Items that differ only in their keys. One with something fitted to it stands alone."""
    with_fittings = {each.text("fitted") for each in among}
    piles: dict[object, list[HoldingState]] = defaultdict(list)
    for item in loose:
        likeness = item.slug, item.name, *sorted(item.fields.items())
        piles[item.key if item.key in with_fittings else likeness].append(item)
    return list(piles.values())


def _gear(
    resolution: Resolution,
    held: HoldingState,
    bearer: Fighter | None,
    among: list[HoldingState],
    in_full: bool = True,
) -> Gear:
    """With what is fitted to it. Only `in_full` does it have its profiles and orders."""
    items = rules_of(resolution).item
    item, fitted = (
        items[held.slug],
        [each for each in among if each.fields.get("fitted") == held.key],
    )
    parts = f" ({', '.join(part.name.lower() for part in fitted)})" if fitted else ""
    value = sum([part.count("value") for part in (held, *fitted)])
    named = Gear(held.key, held.name + parts, value, item.text, held.text("cards"))
    if not in_full:
        return named
    lines = [
        (
            f"{part.name}: {line.name}" if line.name else part.name,
            line.short,
            line.long,
            line.accuracy_short,
            line.accuracy_long,
            line.strength,
            line.ap,
            line.damage,
            line.ammo,
            ", ".join(line.traits),
        )
        for part in (held, *fitted)
        for line in items[part.slug].profiles
    ]
    assert held.gang is not None
    founding = fighters.is_founding(resolution, held.gang)
    offered = {
        ("give", "Hand out"): not bearer and item.category != "gang",
        ("return", "Return"): trading.may_return(resolution, held, bearer),
        ("sell", "Sell"): not (bearer or founding),
        ("stash", "Stash"): bearer and not trading.take_off_objection(resolution, bearer, held),
        ("lose", "Lost in use"): item.expendable
        and not founding
        and (bearer or item.category == "gang"),
    }
    blocked = {} if bearer else _stash_blocked_reasons(resolution, held.gang, held)
    gone = bearer and bearer.fate
    return replace(
        named,
        lines=lines,
        available_orders=[
            AvailableOrder(verb, label, held.key, blocked_reason=blocked.get(verb, ""))
            for (verb, label), shown in offered.items()
            if shown and not gone
        ],
    )


def _stash_blocked_reasons(resolution: Resolution, gang: str, held: HoldingState) -> dict[str, str]:
    wanted = any(
        trading.may_take(resolution, f, held) for f in fighters.roster(resolution, gang, *MEMBERS)
    )
    return {
        "give": "" if wanted else "Nobody can take it.",
        "sell": trading.sale_objection(resolution, gang, held),
    }


def _extras(resolution: Resolution, gang: str) -> Iterator[str]:
    for visit in (each for each in market.visits(resolution, gang) if each.count("buys")):
        buys, level = visit.count("buys"), visit.count("level")
        limited = f"{buys} items" if buys > 1 else f"{buys} item"
        items = "anything" if visit.count("unlimited") else limited
        yield f"Your traders can still buy {items} up to Rare ({level})."
    if funds := recruiting_fund.left(resolution, gang):
        yield f"{funds} credits for new recruits and their gear, until the Downtime ends."
    for mark in resolution.world.held(gang, MARK):
        spent = mark.count("vault") and not mark.count("items")
        if mark.slug == "voucher" and mark.count("credits") >= trading.LEAST_SALE and not spent:
            items = f", as {mark.count('items')} or fewer items" if mark.count("vault") else ""
            yield f"{mark.name}: {mark.count('credits')} credits of gear to choose{items}."
        elif mark.slug in ("favour", "ranking"):
            yield f"{mark.name}. {mark.text('text')}".strip()
    if marked := market.embargo(resolution, gang):
        yield marked
