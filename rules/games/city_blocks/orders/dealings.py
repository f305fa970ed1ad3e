"""Orders that need no unit: for the fixer, the mob, the law, a smith or another gang."""

from dataclasses import replace

from rules.data.tables import on_offer
from rules.engine.order_handling import OrderContext
from rules.engine.questions import joined
from rules.engine.resolution import Resolution
from rules.engine.state import ITEM, MARK, HoldingState
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid, knowledge, premises
from rules.games.city_blocks.content import rules_of
from rules.games.city_blocks.orders import commands, plans
from rules.games.city_blocks.roster import people

LOAN = "loan"


def _ask_amount(
    context: OrderContext, label: str, default: int, most: int = commands.LARGEST_SUM, *, hint: str
) -> int:
    default = max(1, min(default, most))
    return context.ask.number("amount", label, default, least=1, most=most, hint=hint)


def deposit(context: OrderContext) -> None:
    hint = "It is safe and counts towards winning, and can never be spent."
    amount = _ask_amount(
        context, "Deposit", min(100, plans.unspent(context.resolution, context.gang)), hint=hint
    )
    plans.give(context, f"Deposit ${amount:,} with the fixer", amount)


def resolve_deposit(resolution: Resolution, gang: str, plan: HoldingState) -> None:
    if entries.pay(resolution, gang, plan.count("cost"), "a deposit"):
        resolution.adjust(gang, "deposited", plan.count("cost"), "left with the fixer")


def least_payment(resolution: Resolution, loan: HoldingState) -> int:
    due = -(-loan.count("principal") * rules_of(resolution).fixer.least_payment // 100)
    return min(due, loan.count("owed") + loan.count("paid"))


def repay(context: OrderContext) -> None:
    resolution, loan = context.resolution, context.subject(MARK, LOAN)
    earlier = [p for p in plans.of(resolution, context.gang, "repay") if p.text("loan") == loan.key]
    plans.withdraw(resolution, earlier)
    owed, least = loan.count("owed"), least_payment(resolution, loan)
    amount = _ask_amount(
        context, "Repay", least, owed, hint=f"You owe ${owed:,}, and ${least:,} is due."
    )
    plans.give(context, f"Repay ${amount:,} to the fixer", amount, loan=loan.key)


def resolve_repayment(resolution: Resolution, gang: str, plan: HoldingState) -> None:
    loan = resolution.world.holdings.get(plan.text("loan"))
    amount = min(plan.count("cost"), loan.count("owed")) if loan else 0
    if loan and entries.pay(resolution, gang, amount, "a repayment"):
        resolution.count(loan.key, "owed", -amount, f"${amount:,} repaid")
        resolution.count(loan.key, "paid", amount)
        if amount == loan.count("owed"):
            entries.drop(resolution, loan, "paid off")


def other_gang(context: OrderContext, label: str) -> tuple[str, str]:
    """Ask for another gang, from the public list. Return its key and its name."""
    listed = entries.marks(context.resolution, None, knowledge.GANG)
    options = {m.text("whom"): m.name for m in listed if m.text("whom") != context.gang}
    whom = context.ask.choice("whom", label, context.need(options, "There is no other gang."))
    return whom, options[whom]


def pay_gang(context: OrderContext) -> None:
    whom, name = other_gang(context, "To")
    amount = _ask_amount(
        context, "Pay", 50, hint="For a lawyer's services, say, or to keep the peace."
    )
    context.rule(
        "You deal with no hated rival."
        if whom == grid.rival(context.resolution, context.gang)
        else ""
    )
    plans.give(context, f"Pay ${amount:,} to {name}", amount, whom=whom)


def _ask_steps(context: OrderContext, label: str, price: int) -> int:
    return context.ask.number("steps", f"{label}, at ${price} each", 1, least=1, most=20)


def tip_off(context: OrderContext) -> None:
    price, (whom, name) = rules_of(context.resolution).crime.tip_off, other_gang(context, "About")
    steps = _ask_steps(context, "Points of police interest in their battles this turn", price)
    plans.give(context, f"Tip off the police about {name}", steps * price, whom=whom, steps=steps)


def bribe(context: OrderContext) -> None:
    price, (whom, name) = rules_of(context.resolution).crime.bribe, other_gang(context, "Against")
    steps = _ask_steps(
        context, "Points off their first court roll this turn, if there is one", price
    )
    plans.give(context, f"Bribe a judge against {name}", steps * price, whom=whom, steps=steps)


def join_mob(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    kind = next((k for k in on_offer(rules_of(resolution).businesses) if k.role == "laundry"), None)
    kind, boss = context.need(kind, "The mob is not hiring."), people.leader(resolution, gang)
    boss = context.need(boss if boss and people.is_free(boss) else None, "Your leader is not free.")
    is_in = boss.count("mob") or plans.of(resolution, gang, "join-mob")
    context.need(not is_in, "Your leader has seen to that already.")
    context.rule(
        "" if premises.opened(resolution, gang) else "The mob wants a business that is open."
    )
    cost = people.price(resolution, gang, kind.cost, "property")
    plans.give(context, "Set up money laundering", cost, price=kind.cost, turns=kind.turns)


def resolve_join_mob(resolution: Resolution, gang: str, plan: HoldingState) -> None:
    cost = people.price(resolution, gang, plan.count("price"), "property", tested=True)
    if (boss := people.leader(resolution, gang)) and entries.pay(
        resolution, gang, cost, "the mob's trust"
    ):
        ready = resolution.cycle + plan.count("turns")
        resolution.set(boss.key, "mob", ready, f"can launder money from turn {ready}")


def can_launder(resolution: Resolution, gang: str, block: str) -> bool:
    boss, hq = people.leader(resolution, gang), premises.headquarters(resolution, gang)
    if not (boss and people.is_free(boss) and 0 < boss.count("mob") <= resolution.cycle):
        return False
    return boss.text("block") == block or bool(hq and grid.adjoins(hq, block))


def launder(context: OrderContext) -> None:
    resolution, gang, block = context.resolution, context.gang, commands.block_named(context)
    why = "That needs a leader whom the mob trusts, in the block or in a headquarters beside it."
    context.need(can_launder(resolution, gang, block), why)
    context.need(premises.opened(resolution, gang, block), "You have no business open there.")
    plans.withdraw(resolution, plans.of(resolution, gang, "launder"))
    plans.give(context, f"Launder money in {grid.label(block)}", block=block)


def customise(context: OrderContext) -> None:
    resolution, gang, block = context.resolution, context.gang, commands.block_named(context)
    rules, bearers = (
        rules_of(resolution),
        {each.key: each.name for each in people.free(resolution, gang)},
    )
    smiths = context.need(
        premises.opened(resolution, gang, block, "smith"), "You have no smith there."
    )
    plans.withdraw(resolution, plans.of(resolution, gang, "customise", block=block))
    guns = [
        replace(item, name=f"{bearers[item.text('bearer')]}: {entries.lower(item.name)}")
        for item in resolution.world.held(gang, ITEM)
        if item.text("bearer") in bearers and not item.text("custom")
        if item.slug in rules.item and rules.item[item.slug].kind == "gun"
    ]
    context.need(guns, "Nobody carries a gun that could be improved.")
    hint, most = "The smith earns nothing this turn, and must be run.", rules.trade.guns
    chosen = context.ask.some("guns", "Guns", guns, guns[:1], most=most * len(smiths), hint=hint)
    keys = joined(each.key for each in context.need(chosen, "Choose a gun."))
    plans.give(context, f"Customise: {entries.names(chosen)}", block=block, guns=keys)
