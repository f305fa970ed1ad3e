"""What a change to an approved battle would have meant for a Cycle that has since closed."""

from collections.abc import Sequence
from contextlib import suppress

from battles.models import Battle
from campaigns.queries.events import conditions
from gangs.models import Batch
from gangs.queries import world_of
from rules.engine import effects
from rules.engine.resolution import Resolution
from rules.engine.state import World


def missed_payments(battle: Battle, before: World, after: World) -> list[str]:
    campaign, cycle = battle.campaign, battle.cycle.number
    then = Resolution(campaign.rules, before, "", events=conditions(campaign, cycle), cycle=cycle)
    return campaign.game_format.missed_payments(then, after)


def missed_by_voiding(battle: Battle, undone: Sequence[Batch]) -> list[str]:
    """`undone` is all that goes with the battle, newest first."""
    world = world_of(battle.campaign_id, battle.campaign.gangs.all())
    undoing = [e for batch in undone for e in effects.invert([each.effect for each in batch.lines])]
    with suppress(effects.Blocked):  # Then the void is refused.
        return missed_payments(battle, world, effects.apply(world, undoing)[0])
    return []
