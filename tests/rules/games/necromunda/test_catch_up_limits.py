"""The settings against a runaway leader."""

import pytest

from rules.games.catalogue import FORMATS
from tests.support.benches.base import Refused, RulesBench


def test_hiring_and_equipping_stop_at_the_cap_unless_overruled():
    bench = RulesBench(rating_cap=180)
    leader = bench.hire("a", "orlock-leader")
    bench.hire("a", "orlock-ganger")
    with pytest.raises(Refused, match="rating of 190, and the cap is 180"):
        bench.buy(leader, "autogun")
    bench.order("a", "buy", item="autogun")
    resolution = bench.order("a", "hire", "orlock-ganger", pinned={"overrule": "New player"})
    assert (bench["a"].rating, len(resolution.flags)) == (230, 1)


def test_a_summary_gang_that_states_more_than_the_cap_is_flagged():
    bench = RulesBench(summary="ab", rating_cap=950)
    resolution = bench.fight(
        a={"aftermath": {"rating": 955}}, b={"aftermath": {"rating": 950}}, rest=1
    )
    assert resolution.flags == ["That takes A to a rating of 955, and the cap is 950."]


def test_the_underdog_is_paid_for_each_full_hundred():
    bench = RulesBench(summary="ab", underdog_allowance=15)
    bench.fight("ambush", a={"rating": 1290}, b={"rating": 1000})
    assert [bench[gang]["credits"] for gang in "ab"] == [100, 130]


@pytest.mark.parametrize(("format", "phase"), [("turf-war", "war"), ("dominion", "takeover")])
def test_a_battle_past_the_limit_brings_losses_only(format, phase):
    bench = RulesBench(game_format=FORMATS[format], events=[phase], rewarded_battles=1)
    leader = bench.hire("a", "orlock-leader")

    def figures():
        return bench["a"]["credits"], bench["a"]["reputation"], bench.fighter(leader)["xp"]

    bench.fight(rest=2)
    credits, reputation, xp = figures()
    bench.fight(a={"bottled": True}, rest=2)
    assert (figures(), bench["a"]["wins"]) == ((credits, reputation - 1, xp), 2)
    bench.cycle += 1
    bench.fight(rest=2)
    assert figures()[1:] == (reputation + 1, xp + 2)
