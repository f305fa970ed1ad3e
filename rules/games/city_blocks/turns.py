"""The city as each gang knows it, the orders open to it, and the stages of a turn."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from rules.data.schema import Ruleset
from rules.engine import order_handling
from rules.engine.asking import Asker
from rules.engine.named_fighters import serving
from rules.engine.order_handling import AvailableOrder
from rules.engine.reports import Order
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, GangState, HoldingState
from rules.formats.rosters import OrdersBySection
from rules.formats.turns import Board, Planned, Stage, Turns
from rules.games.city_blocks import entries, score
from rules.games.city_blocks.board import grid, premises
from rules.games.city_blocks.board.known_city import KnownCity
from rules.games.city_blocks.content import POLICE, STREET, CityBlocks, rules_of
from rules.games.city_blocks.orders import amending, building, commands, dealings, plans
from rules.games.city_blocks.roster import people
from rules.games.city_blocks.stages import courts, income, meetings, movement, spending

_RUNS = {"spending": spending.run, "movement": movement.run, "income": income.run}


def carry_out(resolution: Resolution, order: Order) -> Resolution:
    return order_handling.carry_out(
        resolution, order, amending.ORDER_TYPES, lambda own, _: score.recount(own)
    )


def _takes_orders(gang: GangState) -> bool:
    """False while a turn is being resolved."""
    return gang[grid.PLAYED] == gang[income.ENDED]


def _with_blocked_reason(
    resolution: Resolution, gang: str, available: AvailableOrder
) -> AvailableOrder:
    own = Resolution(
        resolution.rules,
        resolution.world.around([gang]),
        "",
        events=resolution.events,
        cycle=resolution.cycle,
    )
    return order_handling.with_blocked_reason(own, gang, available, carry_out)


def _business_orders(resolution: Resolution, gang: str, block: str) -> OrdersBySection:
    rules, left = rules_of(resolution), plans.unspent(resolution, gang)
    is_staffed = (
        plans.staff(resolution, gang, block)
        or len(plans.idle(resolution, gang, block)) >= rules.trade.staff
    )
    short = "" if is_staffed else f"It takes {rules.trade.staff} of yours staying here to run it."
    offers, own = [], premises.owned(resolution, gang, block)
    for kind in building.on_sale(resolution) if people.free(resolution, gang, block) else ():
        if not kind.expands or any(each.slug == kind.expands for each in own):
            cost = people.price(resolution, gang, kind.cost, "property")
            blocked_reason = building.foreseen_objection(resolution, gang, block, kind) or short
            blocked_reason = blocked_reason or (
                f"You have ${max(0, left):,} to spend." if cost > max(0, left) else ""
            )
            detail = f"Takes {kind.turns} turn{'' if kind.turns == 1 else 's'}."
            detail += f" Earns {kind.income}." if kind.income != "0" else ""
            answers = {"business": kind.slug}
            offers.append(
                AvailableOrder(
                    building.BUILD,
                    kind.name,
                    block,
                    detail,
                    "",
                    answers,
                    blocked_reason=blocked_reason,
                    price=cost,
                )
            )
    managing = (
        [AvailableOrder("launder", "Launder money", block)]
        if own and dealings.can_launder(resolution, gang, block)
        else []
    )
    if premises.opened(resolution, gang, block, "smith"):
        managing.append(AvailableOrder("customise", "Customise guns", block))
    room, has_hq = (
        premises.strongroom(resolution, gang),
        premises.opened(resolution, gang, role="hq"),
    )
    managing += [
        AvailableOrder("keep-cash", f"Keep the cash in the {entries.lower(each.name)}", each.key)
        for each in premises.opened(resolution, gang, block)
        if premises.is_building(resolution, each) and each != room and not has_hq
    ]
    closing = [
        AvailableOrder("shut", f"Close the {entries.lower(each.name)}", each.key) for each in own
    ]
    return {
        "Set up a business": offers,
        "Your businesses": [
            *(_with_blocked_reason(resolution, gang, available) for available in managing),
            *closing,
        ],
    }


def _money_orders(resolution: Resolution, gang: str) -> OrdersBySection:
    crime = rules_of(resolution).crime
    loans = [
        AvailableOrder("repay", "Repay", loan.key, f"{loan.name}: ${loan.count('owed'):,} is owed.")
        for loan in entries.marks(resolution, gang, dealings.LOAN)
    ]
    sections = {
        "Money": [
            *loans,
            AvailableOrder(
                "deposit", "Deposit money", detail="Safe for good, and never to be spent."
            ),
            AvailableOrder("join-mob", "Set up money laundering", detail="Once for each leader."),
            AvailableOrder("pay", "Pay another gang"),
        ],
        "The law": [
            AvailableOrder(
                "favour", "Buy a favour in court", detail="+1 on one trial.", price=crime.favour
            ),
            AvailableOrder(
                "tip-off", "Tip off the police", detail="About a gang.", price=crime.tip_off
            ),
            AvailableOrder("bribe", "Bribe a judge", detail="Against a gang.", price=crime.bribe),
        ],
    }
    return {
        name: [_with_blocked_reason(resolution, gang, c) for c in offers]
        for name, offers in sections.items()
    }


def pressing(resolution: Resolution, gang: str) -> list[AvailableOrder]:
    """Orders whose lack costs the gang something."""
    found = []
    for block in dict.fromkeys(each.text("block") for each in premises.opened(resolution, gang)):
        is_possible = len(plans.idle(resolution, gang, block)) >= rules_of(resolution).trade.staff
        if is_possible and not plans.staff(resolution, gang, block):
            detail = f"Nobody is running your businesses in {grid.label(block)}."
            found.append(AvailableOrder(plans.RUN, "Run them", block, detail))
    for each in filter(courts.is_due, serving(resolution.world, gang)):
        if not (each.count("appealing") or courts.defence_of(resolution, each)):
            detail = f"{each.name} stands trial this turn."
            found.append(AvailableOrder(courts.DEFEND, "Prepare a defence", each.key, detail))
    repaying = {plan.text("loan") for plan in plans.of(resolution, gang, "repay")}
    for loan in entries.marks(resolution, gang, dealings.LOAN):
        if loan.key not in repaying:
            detail = f"${dealings.least_payment(resolution, loan):,} is due to the fixer."
            found.append(AvailableOrder("repay", "Repay", loan.key, detail))
    return [
        replace(c, section="This turn", pressing=True)
        for c in found
        if _takes_orders(resolution[gang])
    ]


def _warning(resolution: Resolution, gang: str, plan: HoldingState) -> str:
    needs_staff = _takes_orders(resolution[gang]) and plan.slug in (
        building.BUILD,
        "launder",
        "customise",
    )
    if needs_staff and not plans.staff(resolution, gang, plan.text("block")):
        return "It will not happen: nobody is staying to run it."
    return ""


class CityTurns(Turns):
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
    lay_out = staticmethod(grid.lay_out)
    edit = staticmethod(grid.edit)

    def waits_for_arbitrator(self, rules: Ruleset) -> bool:
        return cast(CityBlocks, rules).options.stages == "arbitrator"

    def board(self, resolution: Resolution, gang: str | None) -> Board:
        city = KnownCity(resolution)
        if gang:
            city.add_own(gang)
            city.add_hearsay(gang)
        return city.board()

    def whole_board(self, resolution: Resolution) -> Board:
        city = KnownCity(resolution)
        for gang in entries.players(resolution):
            city.add_own(gang)
        return city.board()

    def orders(self, resolution: Resolution, gang: str, square: str = "") -> OrdersBySection:
        block = resolution.world.holdings.get(square)
        if not (resolution.cycle and grid.home(resolution, gang)):
            return {}
        if block is None or block.kind != TERRITORY:
            return {} if square else _money_orders(resolution, gang)
        actions = [
            _with_blocked_reason(
                resolution, gang, AvailableOrder(verb, action.title, square, action.text)
            )
            for verb, action in commands.ACTIONS.items()
            if (block.slug in action.at or not action.at)
            and commands.within_reach(resolution, gang, verb, square)
        ]
        sections = {"Orders for a unit": actions}
        sections |= _business_orders(resolution, gang, square) if block.slug == STREET else {}
        return {name: offers for name, offers in sections.items() if offers}

    def planned(self, resolution: Resolution, gang: str) -> list[Planned]:
        return [
            Planned(
                p.key,
                p.name,
                p.count("cost"),
                p.text("block"),
                p.text("origin"),
                AvailableOrder("cancel", "Cancel", p.key),
                amending.change_order(resolution, p, carry_out),
                _warning(resolution, gang, p),
            )
            for p in plans.of(resolution, gang)
        ]

    def dossier(self, resolution: Resolution, gang: str) -> list[tuple[str, str]]:
        state, goal = resolution[gang], rules_of(resolution).goal
        free = plans.unspent(resolution, gang)
        left = (
            f", of which your orders leave ${free:,}"
            if _takes_orders(state) and free != state["credits"]
            else ""
        )
        lines = [("Cash", f"${state['credits']:,}{left}.")]
        if rules_of(resolution).options.victory == "money":
            lines.append(("To win", f"${score.savings(resolution, state):,} of ${goal.money:,}."))
        else:
            parts = ", ".join(
                f"{name} {n}" for name, n in score.categories(resolution, state).items()
            )
            each = f"Each must reach {goal.least}, and counts up to {goal.most}."
            lines.append(("To win", f"{state['points']} of {goal.points} points: {parts}. {each}"))
        for mark in entries.marks(resolution, gang, grid.RIVAL):
            name = mark.name.partition(": ")[2]
            lines.append(("Hated rival", f"{name}. You have +1 in melee against them."))
        for loan in entries.marks(resolution, gang, dealings.LOAN):
            missed = f" Payments missed: {loan.count('arrears')}." if loan.count("arrears") else ""
            lines.append((loan.name, f"${loan.count('owed'):,} is owed.{missed}"))
        held = [
            m
            for slug in (courts.FAVOUR, meetings.SCHEME)
            for m in entries.marks(resolution, gang, slug)
        ]
        return lines + ([("In hand", "; ".join(mark.name for mark in held) + ".")] if held else [])

    def run(self, resolution: Resolution, stage: str, rulings: Mapping[str, object]) -> None:
        _RUNS[stage](Asker(resolution, rulings))
