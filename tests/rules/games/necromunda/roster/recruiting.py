"""A gang with money to spend, and what it has bought."""

from tests.support.benches.base import RulesBench
from tests.support.benches.resolving import WAR

CARDS = WAR.rosters


def rich(house="orlock", **counters):
    bench = RulesBench(house)
    bench.give("a", credits=9000, **counters)
    return bench


def carried(bench, key):
    return [item.slug for item in bench.fighter(key).gear]


def stashed(bench):
    return [(gear.name, gear.value) for gear in CARDS.roster(bench.resolution, "a").stash]


def resolution_of(bench):
    return bench["a"]["credits"], bench["a"].rating
