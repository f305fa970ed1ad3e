"""Hiring and buying: a verb that checks each order, and a function that carries it out.

Until its first turn has been played, a gang hires and shops at once.
"""

from typing import Any

from rules.books import Books
from rules.city_blocks import (
    city,
    clerk,
    commands,
    courts,
    equipment,
    figures,
    plans,
    premises,
)
from rules.city_blocks.city import PLAN, PLAYED
from rules.city_blocks.content import rules_of
from rules.city_blocks.figures import GANGER, MERCENARY
from rules.errands import Errand
from rules.questions import NOBODY, joined
from rules.state import FIGHTER, HoldingState, tally
from rules.tables import on_offer

RANDOM = "random"


def is_founding(books: Books, gang: str) -> bool:
    return not books[gang][PLAYED]


def _buy_now_or_later(errand: Errand, text: str, cost: int, **fields: Any) -> None:
    books, gang = errand.books, errand.gang
    if not is_founding(books, gang):
        plans.give(errand, text, cost, **fields)
        return
    left = max(0, plans.unspent(books, gang))
    errand.need(cost <= left, f"That costs ${cost:,}, and you have ${left:,} to spend.")
    plan = HoldingState("", PLAN, errand.order.verb, text, gang, fields)
    with clerk.step():
        if not books.problems:
            {"hire": hired, "buy": bought, "favour": favoured}[plan.slug](books, gang, plan)


def _where(errand: Errand, label: str, among: list[str]) -> str:
    options = {block: city.label(block) for block in among if block}
    return errand.ask.choice("block", label, options, minor=True) if options else ""


def recruit_price(books: Books, skill: str) -> int:
    rules = rules_of(books)
    if skill in ("", RANDOM):
        return rules.crews.recruit + rules.crews.random_skill * bool(skill)
    return rules.crews.recruit + rules.skill[skill.partition(".")[0]].cost


def hire(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    name = errand.name(figures.next_name(books, gang, len(plans.of(books, gang, "hire"))))
    options = {NOBODY: "None", RANDOM: "A random one"} | figures.skills_on_offer(books)
    skill = errand.ask.choice("skill", "Skill", options)
    held = [city.home(books, gang), *(each.text("block") for each in figures.free(books, gang))]
    block = _where(errand, "Joins in", held)
    cost = figures.price(books, gang, recruit_price(books, skill), "recruits")
    _buy_now_or_later(errand, f"Hire {name}", cost, called=name, skill=skill, block=block)


def hired(books: Books, gang: str, plan: HoldingState) -> None:
    skill, name = plan.text("skill"), plan.text("called")
    listed = recruit_price(books, skill)
    cost = figures.price(books, gang, listed, "recruits", not is_founding(books, gang))
    if not clerk.pay(books, gang, cost, f"hiring {name}"):
        return
    refund = max(0, cost - rules_of(books).crews.random_skill * (skill == RANDOM))
    if skill == RANDOM:
        among = figures.skills_on_offer(books)
        skill = figures.random_skill(books, gang, "recruit", among, f"{name}'s skill")
    fields = {"worth": listed, "refund": refund} | ({tally("skill", skill): 1} if skill else {})
    reason = f"hired, with {figures.skill_name(books, skill)}" if skill else "hired"
    figures.enlist(books, gang, GANGER, name, plan.text("block"), reason, **fields)


def planned_gear(books: Books, figure: HoldingState) -> list[HoldingState]:
    """What they have, with what is on order for them."""
    wares = equipment.on_sale(books)
    ordered = [
        p.text("item")
        for p in plans.of(books, figure.gang or "", "buy")
        if p.text("for") == figure.key
    ]
    return figures.gear(books, figure) + [
        equipment.unowned(w, wares[w]) for w in ordered if w in wares
    ]


def buy(errand: Errand) -> None:
    books, gang, wares = errand.books, errand.gang, equipment.on_sale(errand.books)
    figure = errand.subject(FIGHTER) if errand.order.subject else None
    ware = errand.ask.choice("item", "Item", {ware: item.name for ware, item in wares.items()})
    item = errand.need(wares.get(ware), "Nothing is on sale.")
    if figure:
        errand.need(figures.is_free(figure), f"{figure.name} is not here to take it.")
        held = [*planned_gear(books, figure), equipment.unowned(ware, item)]
        errand.rule(equipment.objection(books, figure, held))
    errand.need(figure or item.kind != "cyberware", "Cyberware is bought for whoever gets it.")
    cost = figures.price(books, gang, equipment.list_price(figure, item), item.area)
    text = f"Buy {clerk.lower(item.name)}" + (f" for {figure.name}" if figure else "")
    _buy_now_or_later(errand, text, cost, item=ware, **{"for": figure.key if figure else ""})


def bought(books: Books, gang: str, plan: HoldingState) -> None:
    ware = plan.text("item")
    item, figure = equipment.on_sale(books).get(ware), books.world.holdings.get(plan.text("for"))
    if item is None or (plan.text("for") and not (figure and figures.is_free(figure))):
        books.note(gang, f"No longer possible: {clerk.lower(plan.name)}.")
        return
    listed = equipment.list_price(figure, item)
    cost = figures.price(books, gang, listed, item.area, not is_founding(books, gang))
    if clerk.pay(books, gang, cost, clerk.lower(item.name)):
        bought = equipment.unowned(ware, item, cost)
        equipment.acquire(books, gang, bought, plan.text("for"), "bought")


def hire_mercenary(errand: Errand) -> None:
    books, gang, ask, rules = errand.books, errand.gang, errand.ask, rules_of(errand.books)
    plans.require_start(errand)
    slug = ask.choice("kind", "Kind", {m.slug: m.name for m in on_offer(rules.mercenaries)})
    kind = errand.need(rules.mercenary.get(slug), "No mercenary is for hire.")
    bound = errand.need(plans.bound_for(books, gang), "Nobody is free to meet them.")
    options = {block: city.label(block) for block in bound}
    hint = "They go with the unit that you have sent there."
    block = ask.choice("block", "Fights in", options, hint=hint)
    label = f"Retain them afterwards, at ${rules.crews.retainer} a turn?"
    hint = f"{rules.crews.contract} turns at a time. Left unpaid, they wreck a business."
    retained = int(ask.flag("retain", label, hint=hint))
    hired = sum(each.slug == MERCENARY for each in bound[block])
    if hired + len(plans.of(books, gang, MERCENARY, block=block)) >= len(bound[block]) - hired:
        errand.rule(commands.OUTNUMBERED)
    text = f"Hire a {clerk.lower(kind.name)} for {city.label(block)}"
    plans.give(errand, text, rules.crews.mercenary, type=slug, block=block, retained=retained)


def engaged(books: Books, gang: str, plan: HoldingState) -> None:
    rules, block = rules_of(books), plan.text("block")
    kind = rules.mercenary[plan.text("type")]
    if not clerk.pay(books, gang, plan.count("cost"), f"hiring a {clerk.lower(kind.name)}"):
        return
    units = [p for p in plans.of(books, gang, block=block) if p.slug in ("move", "attack", "rob")]
    fields = {tally("skill", skill): 1 for skill in kind.skills}
    fields |= {"retained": plan.count("retained"), "worth": plan.count("cost")}
    start = units[0].text("origin") if units else block
    number = sum(each.slug == MERCENARY for each in books.world.held(gang, FIGHTER)) + 1
    name = f"{kind.name} {number}"
    key = figures.enlist(books, gang, MERCENARY, name, start, "hired", type=kind.slug, **fields)
    for unit in units[:1]:
        books.set(unit.key, "figures", joined([*plans.named_in(unit), key]))


def pay_retainers(books: Books, gang: str) -> None:
    crews = rules_of(books).crews
    for each in (each for each in figures.members(books, gang) if each.slug == MERCENARY):
        if clerk.pay(books, gang, crews.retainer, f"{each.name}'s retainer"):
            books.count(each.key, "paid", 1)
            continue
        figures.lose(books, each, figures.LEFT, "deserted, unpaid")
        if targets := [b for b in premises.opened(books, gang) if premises.is_building(books, b)]:
            label = f"What {each.name} wrecks"
            wrecked = clerk.pick(books, gang, f"wrecked.{each.key}", targets, label)
            premises.close(books, wrecked, f"robbed and wrecked by {each.name}")


def buy_favour(errand: Errand) -> None:
    _buy_now_or_later(errand, "Buy a favour in court", rules_of(errand.books).crime.favour)


def favoured(books: Books, gang: str, plan: HoldingState) -> None:
    if clerk.pay(books, gang, rules_of(books).crime.favour, "a favour in court"):
        courts.owe_favour(books, gang, 1, "bought")
