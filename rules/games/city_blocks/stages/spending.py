"""The first stage: every order that costs money is paid for, and the courts sit."""

from collections.abc import Callable

from rules.engine.asking import Asker
from rules.engine.resolution import Resolution
from rules.engine.state import HoldingState
from rules.games.city_blocks import entries
from rules.games.city_blocks.board.grid import PLAYED
from rules.games.city_blocks.orders import building, dealings, plans, shopping
from rules.games.city_blocks.roster.people import MERCENARY
from rules.games.city_blocks.stages import courts


def _pay_in_advance(resolution: Resolution, gang: str, plan: HoldingState) -> None:
    """It is paid for now and has its effect later. Unpaid, it has none."""
    if not entries.pay(resolution, gang, plan.count("cost"), entries.lower(plan.name)):
        if plans.named_in(plan):
            resolution.set(plan.key, "snitch", None)
            resolution.set(plan.key, "advertise", None)
        else:
            entries.drop(resolution, plan)


PAYMENTS: dict[str, Callable[[Resolution, str, HoldingState], None]] = {
    "repay": dealings.resolve_repayment,
    "favour": shopping.resolve_favour,
    courts.DEFEND: _pay_in_advance,
    "hire": shopping.resolve_hire,
    "buy": shopping.resolve_purchase,
    MERCENARY: shopping.resolve_mercenary,
    "join-mob": dealings.resolve_join_mob,
    **dict.fromkeys(("run", "search", "attack", "bribe", "tip-off", "pay"), _pay_in_advance),
}
"""In the order in which a gang that is short of money pays. Building and deposits come last."""


def _set_aside(ask: Asker) -> None:
    resolution = ask.resolution
    for gang in entries.players(resolution):
        label, hint = f"Set aside these orders of {resolution[gang].name}:", "Their units patrol."
        for plan in ask.some(
            f"aside.{gang}", label, plans.of(resolution, gang), minor=True, hint=hint
        ):
            entries.drop(resolution, plan, "set aside by the arbitrator")


def _drop_orders_about_the_retired(resolution: Resolution) -> None:
    playing = entries.players(resolution)
    for gang in playing:
        for plan in plans.of(resolution, gang, "pay", "bribe", "tip-off"):
            if plan.text("whom") not in playing:
                entries.drop(resolution, plan, "not done, as they have left the city")


def run(ask: Asker) -> None:
    resolution = ask.resolution
    _set_aside(ask)
    _drop_orders_about_the_retired(resolution)
    for gang in entries.players(resolution):
        resolution.adjust(gang, PLAYED, 1, "a turn")
        with entries.step():
            shopping.pay_retainers(resolution, gang)
        for verb, carry_out in PAYMENTS.items():
            for plan in plans.of(resolution, gang, verb):
                with entries.step():
                    carry_out(resolution, gang, plan)
    building.build_all(resolution)
    for gang in entries.players(resolution):
        for plan in plans.of(resolution, gang, "deposit"):
            dealings.resolve_deposit(resolution, gang, plan)
    for gang in entries.players(resolution):
        for plan in plans.of(resolution, gang, "pay"):
            resolution.adjust(
                plan.text("whom"), "credits", plan.count("cost"), f"from {resolution[gang].name}"
            )
        courts.hold_trials(ask, gang)
