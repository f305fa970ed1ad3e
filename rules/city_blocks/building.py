"""Setting up a business: the order, and what comes of it when the money is spent."""

from typing import Any

from rules.books import Books
from rules.city_blocks import city, clerk, commands, figures, plans, premises
from rules.city_blocks.city import BUSINESS
from rules.city_blocks.content import Business, rules_of
from rules.city_blocks.plans import NEUTRAL, RUN
from rules.errands import Errand
from rules.questions import joined
from rules.state import HoldingState
from rules.tables import on_offer

BUILD = "build"


def on_sale(books: Books) -> list[Business]:
    kinds = on_offer(rules_of(books).businesses)
    return [kind for kind in kinds if kind.role not in ("donor", "laundry")]


def _parent(books: Books, gang: str, block: str, kind: Business) -> HoldingState | None:
    return next((b for b in premises.owned(books, gang, block) if b.slug == kind.expands), None)


def objection(books: Books, gang: str, block: str, kind: Business, there: list[Business]) -> str:
    rules = rules_of(books)
    if premises.left(books, gang, premises.BAN, block, kind.slug):
        return f"The neighbours will not have another {clerk.lower(kind.name)}."
    if kind.expands and not _parent(books, gang, block, kind):
        return f"It needs your {clerk.lower(rules.business[kind.expands].name)} there."
    if kind.role == "hq" and premises.owned(books, gang, role="hq"):
        return "You have a headquarters already."
    if kind.role == "protection" and premises.owned(books, gang, block, "protection"):
        return "You collect protection there already."
    return premises.no_room(books, block, kind, there)


def foreseen_objection(books: Books, gang: str, block: str, kind: Business) -> str:
    """Judged on what the gang knows and plans. Another gang's secrets must not show here."""
    known = rules_of(books).business
    planned = [(p.text("block"), known[p.text("business")]) for p in plans.of(books, gang, BUILD)]
    if any(
        other.role == kind.role
        and (kind.role == "hq" or (kind.role == "protection" and at == block))
        for at, other in planned
    ):
        return "You have ordered one already."
    there = [premises.kind(books, each) for each in premises.owned(books, gang, block)]
    there += [other for at, other in planned if at == block]
    if clerk.marks(books, None, "mall", block) and kind.plots:
        return f"A mall fills {city.label(block)}."
    return objection(books, gang, block, kind, there)


def _extras(errand: Errand, kind: Business) -> tuple[int, int, dict[str, Any]]:
    """Its list price, its building time, and what else was chosen."""
    ask, rules = errand.ask, rules_of(errand.books)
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
        errand.need(len(shops) == trade.shops, f"Choose {trade.shops} shops.")
        return cost, turns, {"shops": joined(shops)}
    return cost, turns, {}


def order(errand: Errand) -> None:
    """Those with no orders there are set to run it."""
    books, gang, block = errand.books, errand.gang, commands.block_named(errand)
    rules, where = rules_of(books), city.label(block)
    slug = errand.ask.choice("business", "Business", {k.slug: k.name for k in on_sale(books)})
    kind = errand.need(rules.business.get(slug), "No business is on offer.")
    refusal = foreseen_objection(books, gang, block, kind)
    errand.need(not refusal, refusal)
    cost, turns, more = _extras(errand, kind)
    if not plans.staff(books, gang, block):
        idle = plans.idle(books, gang, block)[: rules.trade.staff]
        enough = len(idle) == rules.trade.staff
        errand.need(enough, f"It takes {rules.trade.staff} of yours running businesses in {where}.")
        commands.send(errand, RUN, block, idle, NEUTRAL)
    quoted = figures.price(books, gang, cost, "property")
    text = f"Set up in {where}: {clerk.lower(kind.name)}"
    plans.give(errand, text, quoted, block=block, business=slug, price=cost, turns=turns, **more)


def _build(books: Books, gang: str, plan: HoldingState) -> None:
    block, kind = plan.text("block"), rules_of(books).business[plan.text("business")]
    there = [premises.kind(books, each) for each in premises.in_block(books, block)]
    refusal = objection(books, gang, block, kind, there)
    if refusal or not plans.staff(books, gang, block):
        books.note(
            gang, f"Not done: {clerk.lower(plan.name)}. {refusal or 'Nobody stayed for it.'}"
        )
        return
    cost = figures.price(books, gang, plan.count("price"), "property", tested=True)
    if not clerk.pay(books, gang, cost, clerk.lower(plan.name)):
        return
    turns = plan.count("turns")
    for ruin in premises.left(books, gang, premises.RUIN, block, kind.slug)[:1]:
        turns = min(turns, max(1, turns - 1))
        clerk.drop(books, ruin)
    parent = _parent(books, gang, block, kind)
    fields = {name: plan.fields.get(name) for name in ("block", "gifts", "garage", "shops")}
    fields |= {"building": turns, "begun": books.cycle, "parent": parent.key if parent else ""}
    reason = f"begun in {city.label(block)}, to open in turn {books.cycle + turns}"
    books.add(gang, BUSINESS, kind.slug, kind.name, reason, **fields)


def build_all(books: Books) -> None:
    """Gangs that build in one block dice for who goes first."""
    wanted: dict[str, dict[str, list[HoldingState]]] = {}
    for gang in clerk.players(books):
        for plan in plans.of(books, gang, BUILD):
            wanted.setdefault(plan.text("block"), {}).setdefault(gang, []).append(plan)
    for block, by_gang in sorted(wanted.items()):
        with clerk.step():
            label, gangs = f"Who builds first in {city.label(block)}", list(by_gang)
            if len(gangs) > 1:
                gangs.sort(key=lambda gang: -clerk.lot(books, gang, f"build.{block}", label))
            for gang in gangs:
                for plan in by_gang[gang]:
                    _build(books, gang, plan)
