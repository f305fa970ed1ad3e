"""Taking captives, selling them, and giving them back."""

from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER, MARK, TERRITORY, HoldingState
from rules.formats.captives import Captive
from rules.games.necromunda.battle import allowances, injuries
from rules.games.necromunda.roster import fates, fighters
from rules.games.necromunda.roster.fighters import HIRED, Fighter, captives_of, gang_list
from rules.games.necromunda.territory import turf


def capture(resolution: Resolution, fighter: Fighter, captor: str) -> bool:
    """Return whether they are held: a skinblade may get them out."""
    gang, key = fighter.gang, fighter.key
    if blade := next(
        (i for i in fighter.gear if "skinblade" in fighter.rules.item[i.slug].perks), None
    ):
        dice = f"D6+{fighter.perk('escape_artist')}"
        roll = resolution.roll(gang, f"skinblade.{key}", dice, f"{fighter.name} cuts free, on 3+")
        if roll is None or roll >= 3:
            if roll:
                resolution.remove(blade, f"{fighter.name} was captured, and used it to escape")
            if roll and roll <= 4:
                injuries.roll_injury(resolution, key, injuries.InjuryCause("while escaping"))
            return False
    resolution.set(key, "captor", captor, f"captured by {resolution[captor].name}")
    resolution.set(key, "forfeit", 1 if fighter.rank in HIRED else None)
    resolution.tie(gang, captor, 1)
    return True


def sellable(resolution: Resolution, captor: str) -> list[Fighter]:
    """The captives whose gangs have had their chance of a rescue, except those in a mine."""
    return [f for f in captives_of(resolution, captor) if f["forfeit"] and not f.state.text("mine")]


def sell(resolution: Resolution, captor: str, captive: Fighter) -> None:
    owner, key = captive.gang, captive.key
    prized = captive["full_price"] or captive.perk("full_price")
    prized = prized or gang_list(resolution, owner).perks.get("full_price", 0)
    whole = prized or resolution.modifier(captor, "full_price")[0]
    price = fates.percent_rounded_up(
        captive.value, 100 if whole else gang_list(resolution, captor).sale_percent
    )
    resolution.adjust(captor, "credits", price, f"sold {captive.name}")
    if captive["wanted"]:
        bounty = resolution.roll(captor, f"wanted.{key}", "D6x10", f"Bounty on {captive.name}")
        resolution.adjust(captor, "credits", bounty or 0, f"bounty on {captive.name}")
    places = resolution.world.held(owner, TERRITORY)
    if resolution.modifier(owner, "buy_back")[0]:
        needed = max(
            resolution.rules.territory[p.slug].modifiers.get("buy_back", 0) for p in places
        )
        roll = resolution.roll(
            owner, f"buy-back.{key}", "D6", f"{captive.name} comes home, on {needed}+"
        )
        if roll is None or roll >= needed:
            fates.release(resolution, captive, "sold, and sent home by a Guilder Contact")
            return
    fates.remove_fighter(
        resolution, captive, "sold", f"sold to the Guilders by {resolution[captor].name}"
    )


def officers_with_action(resolution: Resolution, gang: str) -> list[Fighter]:
    officers = fighters.available(resolution, gang, *fighters.OFFICERS)
    return [each for each in officers if allowances.left(resolution, each.key, "action")]


def sell_to_guilders(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    ready = context.need(
        sellable(resolution, gang), "A captive's gang must first have a chance to rescue."
    )
    context.rule(
        ""
        if gang_list(resolution, gang).captives.startswith("sell")
        else "Cults cannot sell captives."
    )
    sold = context.need(
        context.ask.some("captives", "Who is sold?", ready, ready), "Choose a captive."
    )
    if resolution[gang].has_roster:
        seller = context.ask.one(
            "fighter", "Who makes the sale?", officers_with_action(resolution, gang)
        )
        context.rule("" if seller else "No Leader or Champion has a post-battle action left.")
        if seller:
            allowances.use(resolution, seller.key, "action")
    for captive in sold:
        sell(resolution, gang, captive)


def _held(context: OrderContext, either_side: bool = False) -> Fighter:
    resolution, gang = context.resolution, context.gang
    held = captives_of(resolution, gang)
    if either_side:
        held += [f for f in fighters.roster(resolution, gang) if f.captor]
    return context.subject_among(
        held, "That fighter is not held captive, or the capture awaits approval."
    )


def release(context: OrderContext) -> None:
    captive = _held(context)
    context.confirm(f"Let {captive.name} go for nothing?")
    fates.release(
        context.resolution, captive, f"released by {context.resolution[context.gang].name}"
    )


def keep(context: OrderContext) -> None:
    resolution, gang, captive = context.resolution, context.gang, _held(context)
    context.need(captive.perk("captor_may_keep") and captive["forfeit"], "It cannot be kept yet.")
    kept, room = fates.retinue(resolution, gang)
    context.rule(
        f"This Reputation supports {room} hangers-on and brutes." if len(kept) >= room else ""
    )
    fates.remove_fighter(resolution, captive, "left", f"kept by {resolution[gang].name}")
    fields = {f: value for f, value in captive.state.fields.items() if f not in fates.CAPTIVITY}
    key = resolution.add(gang, FIGHTER, captive.kind.slug, captive.name, "kept", **fields)
    for item in captive.gear:
        resolution.add(
            gang, item.kind, item.slug, item.name, "", bearer=key, value=item.count("value")
        )


def offer(context: OrderContext) -> None:
    """Either gang names terms. The other finds them among its to-dos."""
    resolution, ask, captive = context.resolution, context.ask, _held(context, either_side=True)
    owner, captor = captive.gang, captive.captor
    credits = ask.number("credits", f"Credits that {resolution[owner].name} pay", 0)
    goods: dict[str, list[HoldingState]] = {
        "A captive in exchange": [
            f.state for f in captives_of(resolution, owner) if f.gang == captor
        ],
        "A territory": [
            p
            for p in resolution.world.held(owner, TERRITORY)
            if turf.may_hold(resolution, captor, p.slug)
            and not (p.text("within") or p.count("home"))
        ],
        "An item from the stash": [
            item
            for item in fighters.stash(resolution, owner)
            if resolution[captor].has_roster and not item.text("boon")
        ],
    }
    named = [
        ask.one(f"also-{n}", label, held, "None")
        for n, (label, held) in enumerate(goods.items())
        if held
    ]
    extras = [each for each in named if each]
    payment = [f"{credits} credits"] if credits else []
    terms = " and ".join(payment + [each.name for each in extras])
    for stale in (
        deal for gang in (owner, captor) for deal in resolution.world.marks(gang, "deal")
    ):
        if stale.text("captive") == captive.key:
            resolution.remove(stale, "replaced by new terms")
    resolution.add(
        owner if context.gang == captor else captor,
        MARK,
        "deal",
        f"An offer to free {captive.name} {f'for {terms}' if terms else 'with no ransom'}"[:120],
        f"made by {resolution[context.gang].name}",
        captive=captive.key,
        battles=captive["battles"],
        credits=credits,
        extras=" ".join(each.key for each in extras),
    )


def open_deals(resolution: Resolution, gang: str) -> list[HoldingState]:
    """An offer holds for one captivity. The captive's battle count tells it from a later one."""
    deals = resolution.world.marks(gang, "deal")
    captives = [(deal, resolution.world.holdings.get(deal.text("captive"))) for deal in deals]
    return [
        deal
        for deal, captive in captives
        if captive and captive.text("captor") and captive.count("battles") == deal.count("battles")
    ]


def _deal_objection(resolution: Resolution, gang: str, deal: HoldingState) -> str:
    """Why the terms can no longer be met."""
    if deal not in open_deals(resolution, gang):
        return "That captive is no longer held."
    owner = fighters.fighter(resolution, deal.text("captive")).gang
    if deal.count("credits") > (purse := resolution[owner]["credits"]):
        return f"{resolution[owner].name} have only {purse:,} approved credits."
    for held in map(resolution.world.holdings.get, deal.text("extras").split()):
        ready = held and held.gang == owner and not held.text("bearer")
        if not (ready or (held and held.text("captor") == owner)):
            return "Part of the offer is no longer there."
    return ""


def answer_deal(context: OrderContext) -> None:
    resolution, deal = context.resolution, context.subject(MARK, "deal")
    objection = _deal_objection(resolution, context.gang, deal)
    accepted = context.ask.flag(
        "accept", f"{deal.name}. Do you agree?", not objection, hint=objection
    )
    resolution.remove(deal, "agreed" if accepted else "turned down")
    if not accepted:
        return
    context.need(not objection, objection)
    captive, credits = fighters.fighter(resolution, deal.text("captive")), deal.count("credits")
    owner, captor = captive.gang, captive.captor
    resolution.adjust(owner, "credits", -credits, f"ransom for {captive.name}")
    resolution.adjust(captor, "credits", credits, f"ransom for {captive.name}")
    for key in deal.text("extras").split():
        if (held := resolution.world.holdings[key]).text("captor") == owner:
            fates.release(
                resolution, fighters.fighter(resolution, key), f"swapped for {captive.name}"
            )
            continue
        for part in fates.with_fittings(resolution, held):
            resolution.move(part, captor, "a ransom")
    fates.release(resolution, captive, "freed by agreement")


def listed(resolution: Resolution) -> list[Captive]:
    gangs = sorted(resolution.world.gangs)
    deals = {deal.text("captive"): deal for gang in gangs for deal in open_deals(resolution, gang)}
    held = [each for gang in gangs for each in captives_of(resolution, gang)]
    return [_described(resolution, each, deals.get(each.key)) for each in held]


def _described(resolution: Resolution, captive: Fighter, deal: HoldingState | None) -> Captive:
    orders, ransom = [], ""
    if deal:
        orders.append((str(deal.gang), "deal", deal.key))
        ransom = f"{deal.name}. It is for {resolution[str(deal.gang)].name} to answer."
    fate = gang_list(resolution, captive.captor).captives
    if captive.state.text("mine"):
        outlook = "They work their captor's mine, and cannot be sold."
    elif not captive["forfeit"]:
        outlook = "Their gang can still try a rescue."
    elif fate.startswith("sell"):
        orders.append((captive.captor, "sell-captives", ""))
        outlook = "Their captor can now sell them to the Guilders."
    else:
        outlook = "Their captor does not sell captives."
    outlook += " The gangs can agree terms, or the captor can let them go."
    return Captive(
        captive.key, captive.name, captive.gang, captive.captor, ransom, outlook, tuple(orders)
    )
