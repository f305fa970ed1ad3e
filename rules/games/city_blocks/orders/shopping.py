"""Hiring and buying: for each order, one function checks it and another carries it out.

Until its first turn has been played, a gang hires and shops at once.
"""

from typing import Any

from rules.data.tables import on_offer
from rules.engine.named_fighters import serving
from rules.engine.order_handling import OrderContext
from rules.engine.questions import NOBODY, joined
from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER, HoldingState, tally
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid, premises
from rules.games.city_blocks.content import rules_of
from rules.games.city_blocks.orders import commands, plans
from rules.games.city_blocks.roster import equipment, people
from rules.games.city_blocks.roster.people import GANGER, MERCENARY
from rules.games.city_blocks.stages import courts

RANDOM = "random"


def is_founding(resolution: Resolution, gang: str) -> bool:
    return not resolution[gang][grid.PLAYED]


def _buy_now_or_later(context: OrderContext, text: str, cost: int, **fields: Any) -> None:
    resolution, gang = context.resolution, context.gang
    if not is_founding(resolution, gang):
        plans.give(context, text, cost, **fields)
        return
    left = max(0, plans.unspent(resolution, gang))
    context.need(cost <= left, f"That costs ${cost:,}, and you have ${left:,} to spend.")
    plan = HoldingState("", grid.PLAN, context.order.verb, text, gang, fields)
    with entries.step():
        if not resolution.problems:
            {"hire": resolve_hire, "buy": resolve_purchase, "favour": resolve_favour}[plan.slug](
                resolution, gang, plan
            )


def recruit_price(resolution: Resolution, skill: str) -> int:
    rules = rules_of(resolution)
    if skill in ("", RANDOM):
        return rules.crews.recruit + (rules.crews.random_skill if skill else 0)
    return rules.crews.recruit + rules.skill[skill.partition(".")[0]].cost


def hire(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    name = context.name(people.next_name(resolution, gang, len(plans.of(resolution, gang, "hire"))))
    options = {NOBODY: "None", RANDOM: "A random one"} | people.skills_on_offer(resolution)
    skill = context.ask.choice("skill", "Skill", options)
    held = [
        grid.home(resolution, gang),
        *(each.text("block") for each in people.free(resolution, gang)),
    ]
    blocks = {block: grid.label(block) for block in held if block}
    block = context.ask.choice("block", "Joins in", blocks, minor=True) if blocks else ""
    cost = people.price(resolution, gang, recruit_price(resolution, skill), "recruits")
    _buy_now_or_later(context, f"Hire {name}", cost, called=name, skill=skill, block=block)


def resolve_hire(resolution: Resolution, gang: str, plan: HoldingState) -> None:
    skill, name = plan.text("skill"), plan.text("called")
    listed = recruit_price(resolution, skill)
    cost = people.price(resolution, gang, listed, "recruits", not is_founding(resolution, gang))
    if not entries.pay(resolution, gang, cost, f"hiring {name}"):
        return
    refund = max(0, cost - (rules_of(resolution).crews.random_skill if skill == RANDOM else 0))
    if skill == RANDOM:
        among = people.skills_on_offer(resolution)
        skill = people.random_skill(resolution, gang, "recruit", among, f"{name}'s skill")
    fields = {"worth": listed, "refund": refund} | ({tally("skill", skill): 1} if skill else {})
    reason = f"hired, with {people.skill_name(resolution, skill)}" if skill else "hired"
    people.enlist(resolution, gang, GANGER, name, plan.text("block"), reason, **fields)


def planned_gear(resolution: Resolution, figure: HoldingState) -> list[HoldingState]:
    """What they have, with what is on order for them."""
    wares = equipment.on_sale(resolution)
    ordered = [
        p.text("item")
        for p in plans.of(resolution, figure.gang or "", "buy")
        if p.text("for") == figure.key
    ]
    return people.gear(resolution, figure) + [
        equipment.unowned(w, wares[w]) for w in ordered if w in wares
    ]


def buy(context: OrderContext) -> None:
    resolution, gang, wares = (
        context.resolution,
        context.gang,
        equipment.on_sale(context.resolution),
    )
    figure = context.subject(FIGHTER) if context.order.subject else None
    ware = context.ask.choice("item", "Item", {ware: item.name for ware, item in wares.items()})
    item = context.need(wares.get(ware), "Nothing is on sale.")
    if figure:
        context.need(people.is_free(figure), f"{figure.name} is not here to take it.")
        held = [*planned_gear(resolution, figure), equipment.unowned(ware, item)]
        context.rule(equipment.objection(resolution, figure, held))
    context.need(figure or item.kind != "cyberware", "Cyberware is bought for whoever gets it.")
    cost = people.price(resolution, gang, equipment.list_price(figure, item), item.area)
    text = f"Buy {entries.lower(item.name)}" + (f" for {figure.name}" if figure else "")
    _buy_now_or_later(context, text, cost, item=ware, **{"for": figure.key if figure else ""})


def resolve_purchase(resolution: Resolution, gang: str, plan: HoldingState) -> None:
    ware = plan.text("item")
    item, figure = (
        equipment.on_sale(resolution).get(ware),
        resolution.world.holdings.get(plan.text("for")),
    )
    if item is None or (plan.text("for") and not (figure and people.is_free(figure))):
        resolution.note(gang, f"No longer possible: {entries.lower(plan.name)}.")
        return
    listed = equipment.list_price(figure, item)
    cost = people.price(resolution, gang, listed, item.area, not is_founding(resolution, gang))
    if entries.pay(resolution, gang, cost, entries.lower(item.name)):
        bought = equipment.unowned(ware, item, cost)
        equipment.acquire(resolution, gang, bought, plan.text("for"), "bought")


def hire_mercenary(context: OrderContext) -> None:
    resolution, gang, ask, rules = (
        context.resolution,
        context.gang,
        context.ask,
        rules_of(context.resolution),
    )
    plans.require_start(context)
    slug = ask.choice("kind", "Kind", {m.slug: m.name for m in on_offer(rules.mercenaries)})
    kind = context.need(rules.mercenary.get(slug), "No mercenary is for hire.")
    bound = context.need(plans.bound_for(resolution, gang), "Nobody is free to meet them.")
    options = {block: grid.label(block) for block in bound}
    hint = "They go with the unit that you have sent there."
    block = ask.choice("block", "Fights in", options, hint=hint)
    label = f"Retain them afterwards, at ${rules.crews.retainer} a turn?"
    hint = f"{rules.crews.contract} turns at a time. Left unpaid, they wreck a business."
    retained = int(ask.flag("retain", label, hint=hint))
    hired = sum(each.slug == MERCENARY for each in bound[block])
    if hired + len(plans.of(resolution, gang, MERCENARY, block=block)) >= len(bound[block]) - hired:
        context.rule(commands.OUTNUMBERED)
    text = f"Hire a {entries.lower(kind.name)} for {grid.label(block)}"
    plans.give(context, text, rules.crews.mercenary, type=slug, block=block, retained=retained)


def resolve_mercenary(resolution: Resolution, gang: str, plan: HoldingState) -> None:
    rules, block = rules_of(resolution), plan.text("block")
    kind = rules.mercenary[plan.text("type")]
    if not entries.pay(
        resolution, gang, plan.count("cost"), f"hiring a {entries.lower(kind.name)}"
    ):
        return
    units = [
        p for p in plans.of(resolution, gang, block=block) if p.slug in ("move", "attack", "rob")
    ]
    fields = {tally("skill", skill): 1 for skill in kind.skills}
    fields |= {"retained": plan.count("retained"), "worth": plan.count("cost")}
    start = units[0].text("origin") if units else block
    number = sum(each.slug == MERCENARY for each in resolution.world.held(gang, FIGHTER)) + 1
    name = f"{kind.name} {number}"
    key = people.enlist(resolution, gang, MERCENARY, name, start, "hired", type=kind.slug, **fields)
    for unit in units[:1]:
        resolution.set(unit.key, "figures", joined([*plans.named_in(unit), key]))


def pay_retainers(resolution: Resolution, gang: str) -> None:
    crews = rules_of(resolution).crews
    for each in (each for each in serving(resolution.world, gang) if each.slug == MERCENARY):
        if entries.pay(resolution, gang, crews.retainer, f"{each.name}'s retainer"):
            resolution.count(each.key, "paid", 1)
            continue
        people.lose(resolution, each, people.LEFT, "deserted, unpaid")
        if targets := [
            b for b in premises.opened(resolution, gang) if premises.is_building(resolution, b)
        ]:
            label = f"What {each.name} wrecks"
            wrecked = entries.pick(resolution, gang, f"wrecked.{each.key}", targets, label)
            premises.close(resolution, wrecked, f"robbed and wrecked by {each.name}")


def buy_favour(context: OrderContext) -> None:
    _buy_now_or_later(context, "Buy a favour in court", rules_of(context.resolution).crime.favour)


def resolve_favour(resolution: Resolution, gang: str, plan: HoldingState) -> None:
    if entries.pay(resolution, gang, rules_of(resolution).crime.favour, "a favour in court"):
        courts.owe_favour(resolution, gang, 1, "bought")
