"""Running the rules on one report or order."""

from collections.abc import Mapping
from functools import partial
from typing import cast

from battles.models import Battle, Order, Side
from campaigns.models import Campaign, RulesSnapshot
from campaigns.models.cycle import IN_FORCE
from rules import offers
from rules.data.schema import Ruleset
from rules.engine.following import follow
from rules.engine.reports import Report, Result, SideReport
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from rules.engine.state import World

OUTGROWN = "Worked out under today's rules, as those it was made under no longer fit the campaign."


def flag_outgrown(resolution: Resolution, row: Battle | Order) -> Resolution:
    if RulesSnapshot.is_outgrown(row.snapshot_id, row.campaign.snapshot_id):
        resolution.flags.append(OUTGROWN)
    return resolution


def report_of(battle: Battle) -> Report:
    sides = tuple(
        SideReport(
            s.gang.key, cast(Result, s.result), s.bottled, s.attacker, s.rating, s.zone, s.aftermath
        )
        for s in battle.sides.all()
    )
    return Report(
        battle.key,
        battle.scenario,
        battle.cycle.number,
        sides,
        battle.answers,
        battle.stake or None,
        tuple(map(IN_FORCE.validate_python, battle.events)),
        battle.is_drawn,
        battle.keys,
    )


def resolve(
    campaign: Campaign, rules: Ruleset, world: World, report: Report, dice_source: DiceSource
) -> Resolution:
    """Work out a report's effects. Previews and approval all use this."""
    part = world.around([side.gang for side in report.sides])
    resolution = Resolution(rules, part, report.key, dice_source, report.events, report.cycle)
    resolution.keys = report.keys
    game_format = campaign.game_format
    game_format.resolve(resolution, report)
    if offers.ask_and_pay(resolution, report, part, game_format.game.has_fog):
        game_format.reconcile(resolution)
    return resolution


def resolve_following(
    campaign: Campaign, rules: Ruleset, world: World, report: Report, dice_source: DiceSource
) -> Resolution:
    """For a report that may have changed. In the fog a gang's dice are secret, and stay its own."""
    run = partial(resolve, campaign, rules, world, report)
    return follow(run, dice_source, across_gangs=not campaign.is_fogged)


def carry_out(order: Order, world: World, dice_source: DiceSource) -> Resolution:
    """Work out an order's effects. Previews and entry all use this."""
    rules = RulesSnapshot.read_pinned(order.snapshot_id, order.campaign.snapshot_id)
    resolution = Resolution(rules, world, order.key, dice_source)
    resolution.keys = {} if order.keys_by_meaning else None
    return flag_outgrown(order.campaign.game_format.carry_out(resolution, order.state), order)


def resolve_late(
    side: Side, answers: Mapping[str, object], world: World, dice_source: DiceSource
) -> Resolution:
    """Resolve what a side left open when its battle was approved."""
    battle = side.battle
    resolution = Resolution(
        battle.rules, world, battle.key, dice_source, report_of(battle).events, battle.cycle.number
    )
    report_side = SideReport(side.gang.key, cast(Result, side.result), aftermath=answers)
    battle.campaign.game_format.resolve_late(resolution, report_side, side.left_open)
    return flag_outgrown(resolution, battle)
