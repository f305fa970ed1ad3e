"""Setting up a business: the order, and what comes of it when the money is spent."""

from typing import Any

from rules.data.tables import on_offer
from rules.engine.order_handling import OrderContext
from rules.engine.questions import joined
from rules.engine.resolution import Resolution
from rules.engine.state import HoldingState
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid, knowledge, premises
from rules.games.city_blocks.content import Business, rules_of
from rules.games.city_blocks.orders import commands, plans
from rules.games.city_blocks.roster import people

BUILD = "build"


def on_sale(resolution: Resolution) -> list[Business]:
    kinds = on_offer(rules_of(resolution).businesses)
    return [kind for kind in kinds if kind.role not in ("donor", "laundry")]


def _parent(resolution: Resolution, gang: str, block: str, kind: Business) -> HoldingState | None:
    return next(
        (b for b in premises.owned(resolution, gang, block) if b.slug == kind.expands), None
    )


def objection(
    resolution: Resolution, gang: str, block: str, kind: Business, there: list[Business]
) -> str:
    rules = rules_of(resolution)
    if premises.remains(resolution, gang, premises.BAN, block, kind.slug):
        return f"The neighbours will not have another {entries.lower(kind.name)}."
    if kind.expands and not _parent(resolution, gang, block, kind):
        return f"It needs your {entries.lower(rules.business[kind.expands].name)} there."
    if kind.role == "hq" and premises.owned(resolution, gang, role="hq"):
        return "You have a headquarters already."
    if kind.role == "protection" and premises.owned(resolution, gang, block, "protection"):
        return "You collect protection there already."
    return premises.no_room(resolution, block, kind, there)


def foreseen_objection(resolution: Resolution, gang: str, block: str, kind: Business) -> str:
    """Judged on what the gang knows and plans. Another gang's secrets must not show here."""
    known = rules_of(resolution).business
    planned = [
        (p.text("block"), known[p.text("business")]) for p in plans.of(resolution, gang, BUILD)
    ]
    if any(
        other.role == kind.role
        and (kind.role == "hq" or (kind.role == "protection" and at == block))
        for at, other in planned
    ):
        return "You have ordered one already."
    there = [premises.kind(resolution, each) for each in premises.owned(resolution, gang, block)]
    there += [other for at, other in planned if at == block]
    if entries.marks(resolution, None, knowledge.MALL, block) and kind.plots:
        return f"A mall fills {grid.label(block)}."
    return objection(resolution, gang, block, kind, there)


def _extras(context: OrderContext, kind: Business) -> tuple[int, int, dict[str, Any]]:
    """Its list price, its building time, and what else was chosen."""
    ask, rules = context.ask, rules_of(context.resolution)
    trade, cost, turns = rules.trade, kind.cost, kind.turns
    if kind.role == "church":
        hint = f"Each costs ${cost}, and gives the fallen a {trade.church_chance}% chance."
        gifts = ask.number("gifts", "Endowments", 1, least=1, most=trade.church_most, hint=hint)
        return cost * gifts, turns, {"gifts": gifts}
    if kind.role == "hq":
        garage = int(ask.flag("garage", f"Add a garage, for ${trade.garage} and a turn?"))
        most = max(0, turns + garage - trade.hq_soonest)
        hurry = ask.number("hurry", f"Turns saved, at ${trade.hq_hurry} each", most=most)
        cost += garage * trade.garage + hurry * trade.hq_hurry
        return cost, turns + garage - hurry, {"garage": garage}
    if kind.role == "mall":
        options = {shop.slug: f"{shop.name}, {shop.income}" for shop in on_offer(rules.shops)}
        shops = ask.choices("shops", "Its shops", options, list(options)[: trade.shops])
        context.need(len(shops) == trade.shops, f"Choose {trade.shops} shops.")
        return cost, turns, {"shops": joined(shops)}
    return cost, turns, {}


def order(context: OrderContext) -> None:
    """Those with no orders there are set to run it."""
    resolution, gang, block = context.resolution, context.gang, commands.block_named(context)
    rules, where = rules_of(resolution), grid.label(block)
    slug = context.ask.choice("business", "Business", {k.slug: k.name for k in on_sale(resolution)})
    kind = context.need(rules.business.get(slug), "No business is on offer.")
    refusal = foreseen_objection(resolution, gang, block, kind)
    context.need(not refusal, refusal)
    cost, turns, more = _extras(context, kind)
    if not plans.staff(resolution, gang, block):
        idle = plans.idle(resolution, gang, block)[: rules.trade.staff]
        context.need(
            len(idle) == rules.trade.staff,
            f"It takes {rules.trade.staff} of yours running businesses in {where}.",
        )
        commands.send(context, plans.RUN, block, idle, plans.NEUTRAL)
    quoted = people.price(resolution, gang, cost, "property")
    text = f"Set up in {where}: {entries.lower(kind.name)}"
    plans.give(context, text, quoted, block=block, business=slug, price=cost, turns=turns, **more)


def _build(resolution: Resolution, gang: str, plan: HoldingState) -> None:
    block, kind = plan.text("block"), rules_of(resolution).business[plan.text("business")]
    there = [premises.kind(resolution, each) for each in premises.in_block(resolution, block)]
    refusal = objection(resolution, gang, block, kind, there)
    if refusal or not plans.staff(resolution, gang, block):
        resolution.note(
            gang, f"Not done: {entries.lower(plan.name)}. {refusal or 'Nobody stayed for it.'}"
        )
        return
    cost = people.price(resolution, gang, plan.count("price"), "property", tested=True)
    if not entries.pay(resolution, gang, cost, entries.lower(plan.name)):
        return
    turns = plan.count("turns")
    for ruin in premises.remains(resolution, gang, premises.RUIN, block, kind.slug)[:1]:
        turns = min(turns, max(1, turns - 1))
        entries.drop(resolution, ruin)
    parent = _parent(resolution, gang, block, kind)
    fields = {name: plan.fields.get(name) for name in ("block", "gifts", "garage", "shops")}
    fields |= {"building": turns, "begun": resolution.cycle, "parent": parent.key if parent else ""}
    reason = f"begun in {grid.label(block)}, to open in turn {resolution.cycle + turns}"
    resolution.add(gang, grid.BUSINESS, kind.slug, kind.name, reason, **fields)


def build_all(resolution: Resolution) -> None:
    """Gangs that build in one block dice for who goes first."""
    wanted: dict[str, dict[str, list[HoldingState]]] = {}
    for gang in entries.players(resolution):
        for plan in plans.of(resolution, gang, BUILD):
            wanted.setdefault(plan.text("block"), {}).setdefault(gang, []).append(plan)
    for block, by_gang in sorted(wanted.items()):
        with entries.step():
            label, gangs = f"Who builds first in {grid.label(block)}", list(by_gang)
            if len(gangs) > 1:
                gangs.sort(
                    key=lambda gang: -entries.dice_off(resolution, gang, f"build.{block}", label)
                )
            for gang in gangs:
                for plan in by_gang[gang]:
                    _build(resolution, gang, plan)
