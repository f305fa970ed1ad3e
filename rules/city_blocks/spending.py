"""Orders that only cost money, and the stage that pays for them.

Each has a verb that checks it and a function that carries it out. Until its first turn has been
played, a gang hires and shops at once.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rules.asking import Asker
from rules.books import Books
from rules.city_blocks import (
    building,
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
from rules.city_blocks.commands import LARGEST_SUM
from rules.city_blocks.content import rules_of
from rules.city_blocks.figures import GANGER, MERCENARY
from rules.errands import Errand
from rules.questions import NOBODY, joined
from rules.state import FIGHTER, ITEM, MARK, HoldingState, tally
from rules.tables import on_offer

RANDOM, LOAN = "random", "loan"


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
            PAYMENTS[plan.slug](books, gang, plan)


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


def _hired(books: Books, gang: str, plan: HoldingState) -> None:
    skill, name = plan.text("skill"), plan.text("called")
    listed = recruit_price(books, skill)
    cost = figures.price(books, gang, listed, "recruits", not is_founding(books, gang))
    if not clerk.pay(books, gang, cost, f"hiring {name}"):
        return
    if skill == RANDOM:
        among = figures.skills_on_offer(books)
        skill = figures.random_skill(books, gang, "recruit", among, f"{name}'s skill")
    fields = {"worth": listed} | ({tally("skill", skill): 1} if skill else {})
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


def _bought(books: Books, gang: str, plan: HoldingState) -> None:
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
        errand.rule("Mercenaries may not outnumber your own people in a block.")
    text = f"Hire a {clerk.lower(kind.name)} for {city.label(block)}"
    plans.give(errand, text, rules.crews.mercenary, type=slug, block=block, retained=retained)


def _engaged(books: Books, gang: str, plan: HoldingState) -> None:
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


def _pay_retainers(books: Books, gang: str) -> None:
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


def _sum(errand: Errand, label: str, likely: int, most: int = LARGEST_SUM, hint: str = "") -> int:
    likely = max(1, min(likely, most))
    return errand.ask.number("amount", label, likely, least=1, most=most, hint=hint)


def deposit(errand: Errand) -> None:
    hint = "It is safe and counts towards winning, and can never be spent."
    amount = _sum(errand, "Deposit", min(100, plans.unspent(errand.books, errand.gang)), hint=hint)
    plans.give(errand, f"Deposit ${amount:,} with the fixer", amount)


def _deposited(books: Books, gang: str, plan: HoldingState) -> None:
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


def _repaid(books: Books, gang: str, plan: HoldingState) -> None:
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
    whom = errand.ask.choice("gang", label, errand.need(options, "There is no other gang."))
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


def buy_favour(errand: Errand) -> None:
    _buy_now_or_later(errand, "Buy a favour in court", rules_of(errand.books).crime.favour)


def _favoured(books: Books, gang: str, plan: HoldingState) -> None:
    if clerk.pay(books, gang, rules_of(books).crime.favour, "a favour in court"):
        courts.owe_favour(books, gang, 1, "bought")


def _paid_up(books: Books, gang: str, plan: HoldingState) -> None:
    """It is paid for now and has its effect later. Unpaid, it has none."""
    if not clerk.pay(books, gang, plan.count("cost"), clerk.lower(plan.name)):
        if plans.named_in(plan):
            books.set(plan.key, "snitch", None)
            books.set(plan.key, "advertise", None)
        else:
            clerk.drop(books, plan)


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


def _joined_mob(books: Books, gang: str, plan: HoldingState) -> None:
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


PAYMENTS: dict[str, Callable[[Books, str, HoldingState], None]] = {
    "repay": _repaid,
    "favour": _favoured,
    courts.DEFEND: _paid_up,
    "hire": _hired,
    "buy": _bought,
    MERCENARY: _engaged,
    "join-mob": _joined_mob,
    **dict.fromkeys(("run", "search", "attack", "bribe", "tip-off", "pay"), _paid_up),
}
"""In the order in which a gang that is short of money pays. Building and deposits come last."""


def _set_aside(ask: Asker) -> None:
    books = ask.books
    for gang in clerk.players(books):
        label, hint = f"Set aside these orders of {books[gang].name}:", "Their units patrol."
        for plan in ask.some(f"aside.{gang}", label, plans.of(books, gang), minor=True, hint=hint):
            clerk.drop(books, plan, "set aside by the arbitrator")


def run(ask: Asker) -> None:
    books = ask.books
    _set_aside(ask)
    for gang in clerk.players(books):
        books.adjust(gang, PLAYED, 1, "a turn")
        with clerk.step():
            _pay_retainers(books, gang)
        for verb, carry_out in PAYMENTS.items():
            for plan in plans.of(books, gang, verb):
                with clerk.step():
                    carry_out(books, gang, plan)
    building.build_all(books)
    for gang in clerk.players(books):
        for plan in plans.of(books, gang, "deposit"):
            _deposited(books, gang, plan)
    for gang in clerk.players(books):
        for plan in plans.of(books, gang, "pay"):
            books.adjust(
                plan.text("whom"), "credits", plan.count("cost"), f"from {books[gang].name}"
            )
        courts.sit(ask, gang)
