"""Orders that need no unit: for the fixer, the mob, the law, a smith or another gang."""

from dataclasses import replace

from rules.books import Books
from rules.city_blocks import (
    city,
    clerk,
    commands,
    figures,
    plans,
    premises,
)
from rules.city_blocks.commands import LARGEST_SUM
from rules.city_blocks.content import rules_of
from rules.errands import Errand
from rules.questions import joined
from rules.state import ITEM, MARK, HoldingState
from rules.tables import on_offer

LOAN = "loan"


def _sum(errand: Errand, label: str, likely: int, most: int = LARGEST_SUM, hint: str = "") -> int:
    likely = max(1, min(likely, most))
    return errand.ask.number("amount", label, likely, least=1, most=most, hint=hint)


def deposit(errand: Errand) -> None:
    hint = "It is safe and counts towards winning, and can never be spent."
    amount = _sum(errand, "Deposit", min(100, plans.unspent(errand.books, errand.gang)), hint=hint)
    plans.give(errand, f"Deposit ${amount:,} with the fixer", amount)


def deposited(books: Books, gang: str, plan: HoldingState) -> None:
    if clerk.pay(books, gang, plan.count("cost"), "a deposit"):
        books.adjust(gang, "deposited", plan.count("cost"), "left with the fixer")


def least_payment(books: Books, loan: HoldingState) -> int:
    due = -(-loan.count("principal") * rules_of(books).fixer.least_payment // 100)
    return min(due, loan.count("owed") + loan.count("paid"))


def repay(errand: Errand) -> None:
    books, loan = errand.books, errand.subject(MARK, LOAN)
    earlier = [p for p in plans.of(books, errand.gang, "repay") if p.text("loan") == loan.key]
    plans.withdraw(books, earlier)
    owed, least = loan.count("owed"), least_payment(books, loan)
    amount = _sum(errand, "Repay", least, owed, f"You owe ${owed:,}, and ${least:,} is due.")
    plans.give(errand, f"Repay ${amount:,} to the fixer", amount, loan=loan.key)


def repaid(books: Books, gang: str, plan: HoldingState) -> None:
    loan = books.world.holdings.get(plan.text("loan"))
    amount = min(plan.count("cost"), loan.count("owed")) if loan else 0
    if loan and clerk.pay(books, gang, amount, "a repayment"):
        books.count(loan.key, "owed", -amount, f"${amount:,} repaid")
        books.count(loan.key, "paid", amount)
        if amount == loan.count("owed"):
            clerk.drop(books, loan, "paid off")


def other_gang(errand: Errand, label: str) -> tuple[str, str]:
    """A gang's books do not hold the others, so their names are kept where all can read them."""
    listed = clerk.marks(errand.books, None, "gang")
    options = {m.text("whom"): m.name for m in listed if m.text("whom") != errand.gang}
    whom = errand.ask.choice("whom", label, errand.need(options, "There is no other gang."))
    return whom, options[whom]


def pay_gang(errand: Errand) -> None:
    whom, name = other_gang(errand, "To")
    amount = _sum(errand, "Pay", 50, hint="For a lawyer's services, say, or to keep the peace.")
    errand.rule("You deal with no hated rival." * (whom == city.rival(errand.books, errand.gang)))
    plans.give(errand, f"Pay ${amount:,} to {name}", amount, whom=whom)


def _steps(errand: Errand, label: str, price: int) -> int:
    return errand.ask.number("steps", f"{label}, at ${price} each", 1, least=1, most=20)


def tip_off(errand: Errand) -> None:
    price, (whom, name) = rules_of(errand.books).crime.tip_off, other_gang(errand, "About")
    steps = _steps(errand, "Points of police interest in their battles this turn", price)
    plans.give(errand, f"Tip off the police about {name}", steps * price, whom=whom, steps=steps)


def bribe(errand: Errand) -> None:
    price, (whom, name) = rules_of(errand.books).crime.bribe, other_gang(errand, "Against")
    steps = _steps(errand, "Points off their first court roll this turn, if there is one", price)
    plans.give(errand, f"Bribe a judge against {name}", steps * price, whom=whom, steps=steps)


def join_mob(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    kind = next((k for k in on_offer(rules_of(books).businesses) if k.role == "laundry"), None)
    kind, boss = errand.need(kind, "The mob is not hiring."), figures.leader(books, gang)
    boss = errand.need(boss if boss and figures.is_free(boss) else None, "Your leader is not free.")
    is_in = boss.count("mob") or plans.of(books, gang, "join-mob")
    errand.need(not is_in, "Your leader has seen to that already.")
    errand.rule("" if premises.opened(books, gang) else "The mob wants a business that is open.")
    cost = figures.price(books, gang, kind.cost, "property")
    plans.give(errand, "Set up money laundering", cost, price=kind.cost, turns=kind.turns)


def joined_mob(books: Books, gang: str, plan: HoldingState) -> None:
    cost = figures.price(books, gang, plan.count("price"), "property", tested=True)
    if (boss := figures.leader(books, gang)) and clerk.pay(books, gang, cost, "the mob's trust"):
        ready = books.cycle + plan.count("turns")
        books.set(boss.key, "mob", ready, f"can launder money from turn {ready}")


def can_launder(books: Books, gang: str, block: str) -> bool:
    boss, hq = figures.leader(books, gang), premises.headquarters(books, gang)
    if not (boss and figures.is_free(boss) and 0 < boss.count("mob") <= books.cycle):
        return False
    return boss.text("block") == block or bool(hq and city.adjoins(hq, block))


def launder(errand: Errand) -> None:
    books, gang, block = errand.books, errand.gang, commands.block_named(errand)
    why = "That needs a leader whom the mob trusts, in the block or in a headquarters beside it."
    errand.need(can_launder(books, gang, block), why)
    errand.need(premises.opened(books, gang, block), "You have no business open there.")
    plans.withdraw(books, plans.of(books, gang, "launder"))
    plans.give(errand, f"Launder money in {city.label(block)}", block=block)


def customise(errand: Errand) -> None:
    books, gang, block = errand.books, errand.gang, commands.block_named(errand)
    rules, bearers = rules_of(books), {each.key: each.name for each in figures.free(books, gang)}
    smiths = errand.need(premises.opened(books, gang, block, "smith"), "You have no smith there.")
    plans.withdraw(books, plans.of(books, gang, "customise", block=block))
    guns = [
        replace(item, name=f"{bearers[item.text('bearer')]}: {clerk.lower(item.name)}")
        for item in books.world.held(gang, ITEM)
        if item.text("bearer") in bearers and not item.text("custom")
        if item.slug in rules.item and rules.item[item.slug].kind == "gun"
    ]
    errand.need(guns, "Nobody carries a gun that could be improved.")
    hint, most = "The smith earns nothing this turn, and must be run.", rules.trade.guns
    chosen = errand.ask.some("guns", "Guns", guns, guns[:1], most=most * len(smiths), hint=hint)
    keys = joined(each.key for each in errand.need(chosen, "Choose a gun."))
    plans.give(errand, f"Customise: {clerk.names(chosen)}", block=block, guns=keys)
