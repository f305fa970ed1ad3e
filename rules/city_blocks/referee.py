"""The city as each gang knows it, the orders open to it, and the stages of a turn."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from rules import errands
from rules.asking import Asker
from rules.books import Books
from rules.city_blocks import (
    amending,
    building,
    city,
    clerk,
    commands,
    courts,
    dealings,
    figures,
    income,
    meetings,
    movement,
    plans,
    premises,
    score,
    spending,
)
from rules.city_blocks.content import POLICE, STREET, CityBlocks, rules_of
from rules.city_blocks.sketch import Sketch
from rules.reports import Order
from rules.rosters import Chore, Shelves
from rules.schema import Ruleset
from rules.state import TERRITORY, HoldingState
from rules.turns import Board, Planned, Stage, Turns

_RUNS = {"spending": spending.run, "movement": movement.run, "income": income.run}


def carry_out(books: Books, order: Order) -> Books:
    return errands.carry_out(books, order, amending.VERBS, lambda own, _: score.reckon(own))


def _tried(books: Books, gang: str, chore: Chore) -> Chore:
    own = Books(books.rules, books.world.around([gang]), "", events=books.events, cycle=books.cycle)
    return errands.tried(own, gang, chore, carry_out)


def _business_orders(books: Books, gang: str, block: str) -> Shelves:
    rules, left = rules_of(books), plans.unspent(books, gang)
    is_staffed = (
        plans.staff(books, gang, block) or len(plans.idle(books, gang, block)) >= rules.trade.staff
    )
    short = "" if is_staffed else f"It takes {rules.trade.staff} of yours staying here to run it."
    offers, own = [], premises.owned(books, gang, block)
    for kind in building.on_sale(books) if figures.free(books, gang, block) else ():
        if not kind.expands or any(each.slug == kind.expands for each in own):
            cost = figures.price(books, gang, kind.cost, "property")
            bar = building.foreseen_objection(books, gang, block, kind) or short
            bar = bar or f"You have ${max(0, left):,} to spend." * (cost > max(0, left))
            detail = f"Takes {kind.turns} turn{'s' * (kind.turns != 1)}."
            detail += f" Earns {kind.income}." * (kind.income != "0")
            answers = {"business": kind.slug}
            offers.append(
                Chore(building.BUILD, kind.name, block, detail, "", answers, bar=bar, price=cost)
            )
    managing = [Chore("launder", "Launder money", block)] * bool(
        own and dealings.can_launder(books, gang, block)
    )
    if premises.opened(books, gang, block, "smith"):
        managing.append(Chore("customise", "Customise guns", block))
    room, has_hq = premises.strongroom(books, gang), premises.opened(books, gang, role="hq")
    managing += [
        Chore("keep-cash", f"Keep the cash in the {clerk.lower(each.name)}", each.key)
        for each in premises.opened(books, gang, block)
        if premises.is_building(books, each) and each != room and not has_hq
    ]
    closing = [Chore("shut", f"Close the {clerk.lower(each.name)}", each.key) for each in own]
    return {
        "Set up a business": offers,
        "Your businesses": [*(_tried(books, gang, chore) for chore in managing), *closing],
    }


def _money_orders(books: Books, gang: str) -> Shelves:
    crime = rules_of(books).crime
    loans = [
        Chore("repay", "Repay", loan.key, f"{loan.name}: ${loan.count('owed'):,} is owed.")
        for loan in clerk.marks(books, gang, dealings.LOAN)
    ]
    shelves = {
        "Money": [
            *loans,
            Chore("deposit", "Deposit money", detail="Safe for good, and never to be spent."),
            Chore("join-mob", "Set up money laundering", detail="Once for each leader."),
            Chore("pay", "Pay another gang"),
        ],
        "The law": [
            Chore("favour", "Buy a favour in court", detail="+1 on one trial.", price=crime.favour),
            Chore("tip-off", "Tip off the police", detail="About a gang.", price=crime.tip_off),
            Chore("bribe", "Bribe a judge", detail="Against a gang.", price=crime.bribe),
        ],
    }
    return {name: [_tried(books, gang, c) for c in shelf] for name, shelf in shelves.items()}


def pressing(books: Books, gang: str) -> list[Chore]:
    """Orders whose lack costs the gang something."""
    found = []
    for block in dict.fromkeys(each.text("block") for each in premises.opened(books, gang)):
        is_possible = len(plans.idle(books, gang, block)) >= rules_of(books).trade.staff
        if is_possible and not plans.staff(books, gang, block):
            detail = f"Nobody is running your businesses in {city.label(block)}."
            found.append(Chore(plans.RUN, "Run them", block, detail))
    for each in filter(courts.is_due, figures.members(books, gang)):
        if not (each.count("appealing") or courts.defence_of(books, each)):
            detail = f"{each.name} stands trial this turn."
            found.append(Chore(courts.DEFEND, "Prepare a defence", each.key, detail))
    repaying = {plan.text("loan") for plan in plans.of(books, gang, "repay")}
    for loan in clerk.marks(books, gang, dealings.LOAN):
        if loan.key not in repaying:
            detail = f"${dealings.least_payment(books, loan):,} is due to the fixer."
            found.append(Chore("repay", "Repay", loan.key, detail))
    is_open = books[gang][city.PLAYED] == books[gang][income.ENDED]
    return [replace(c, section="This turn", pressing=True) for c in found if is_open]


def _warning(books: Books, gang: str, plan: HoldingState) -> str:
    is_open = books[gang][city.PLAYED] == books[gang][income.ENDED]
    needs_staff = is_open and plan.slug in (building.BUILD, "launder", "customise")
    if needs_staff and not plans.staff(books, gang, plan.text("block")):
        return "It will not happen: nobody is staying to run it."
    return ""


class Referee(Turns):
    board_name = "The city"
    tab_name = "City"
    square_name = "block"
    currency = "$"
    without_orders = "These will patrol, and fight anyone they meet."
    authority = POLICE
    stages = (
        Stage("spending", "Spending", "Money is spent, building begins and the courts sit."),
        Stage("movement", "Movement", "Units move, and meetings become battles.", True),
        Stage("income", "Income", "Raiders plunder, businesses earn and interest is added."),
    )

    def waits_for_arbitrator(self, rules: Ruleset) -> bool:
        return cast(CityBlocks, rules).options.stages == "arbitrator"

    def board(self, books: Books, gang: str | None) -> Board:
        sketch = Sketch(books)
        if gang:
            sketch.add_own(gang)
            sketch.add_hearsay(gang)
        return sketch.board()

    def whole_board(self, books: Books) -> Board:
        sketch = Sketch(books)
        for gang in clerk.players(books):
            sketch.add_own(gang)
        return sketch.board()

    def orders(self, books: Books, gang: str, square: str = "") -> Shelves:
        block = books.world.holdings.get(square)
        if not (books.cycle and city.home(books, gang)):
            return {}
        if block is None or block.kind != TERRITORY:
            return {} if square else _money_orders(books, gang)
        actions = [
            _tried(books, gang, Chore(verb, action.title, square, action.text))
            for verb, action in commands.ACTIONS.items()
            if (block.slug in action.at or not action.at)
            and commands.within_reach(books, gang, verb, square)
        ]
        shelves = {"Orders for a unit": actions}
        shelves |= _business_orders(books, gang, square) if block.slug == STREET else {}
        return {name: shelf for name, shelf in shelves.items() if shelf}

    def planned(self, books: Books, gang: str) -> list[Planned]:
        return [
            Planned(
                p.key,
                p.name,
                p.count("cost"),
                p.text("block"),
                p.text("origin"),
                Chore("cancel", "Cancel", p.key),
                amending.again(books, p, carry_out),
                _warning(books, gang, p),
            )
            for p in plans.of(books, gang)
        ]

    def dossier(self, books: Books, gang: str) -> list[tuple[str, str]]:
        state, goal = books[gang], rules_of(books).goal
        is_open = state[city.PLAYED] == state[income.ENDED]
        free = plans.unspent(books, gang)
        left = f", of which your orders leave ${free:,}" * (is_open and free != state["credits"])
        lines = [("Cash", f"${state['credits']:,}{left}.")]
        if rules_of(books).options.victory == "money":
            lines.append(("To win", f"${score.savings(books, state):,} of ${goal.money:,}."))
        else:
            parts = ", ".join(f"{name} {n}" for name, n in score.categories(books, state).items())
            each = f"Each must reach {goal.least}, and counts up to {goal.most}."
            lines.append(("To win", f"{state['points']} of {goal.points} points: {parts}. {each}"))
        for mark in clerk.marks(books, gang, city.RIVAL):
            name = mark.name.partition(": ")[2]
            lines.append(("Hated rival", f"{name}. You have +1 in melee against them."))
        for loan in clerk.marks(books, gang, dealings.LOAN):
            missed = f" Payments missed: {loan.count('arrears')}." * bool(loan.count("arrears"))
            lines.append((loan.name, f"${loan.count('owed'):,} is owed.{missed}"))
        held = [
            m for slug in (courts.FAVOUR, meetings.SCHEME) for m in clerk.marks(books, gang, slug)
        ]
        return lines + [("In hand", "; ".join(mark.name for mark in held) + ".")] * bool(held)

    def run(self, books: Books, stage: str, rulings: Mapping[str, object]) -> None:
        _RUNS[stage](Asker(books, rulings))

    def lay_out(self, books: Books, answers: Mapping[str, object]) -> None:
        city.lay_out(books, answers)

    def edit(self, books: Books, square: str, answers: Mapping[str, object]) -> None:
        city.edit(books, square, answers)
