"""A scenario's rewards, with Necromunda's limits on territories and on battles across Zones."""

from collections.abc import Callable

from rules.data.scenarios import Reward
from rules.engine import rewards
from rules.engine.facts import Facts
from rules.engine.resolution import Resolution
from rules.games.necromunda.roster.fighters import rules_of
from rules.games.necromunda.territory import turf


def receive(
    resolution: Resolution,
    facts: Facts,
    change_turf: rewards.TurfChange,
    counts: Callable[[Reward], bool] = lambda reward: True,
) -> None:
    damped = facts.report.across_zones and rules_of(resolution).options.across_zones == "halved"
    rewards.receive(resolution, facts, change_turf, counts, turf.may_find, damped)
