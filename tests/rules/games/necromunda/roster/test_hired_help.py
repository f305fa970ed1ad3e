"""Hangers-on, Brutes and hired guns."""

import pytest

from tests.rules.games.necromunda.roster.recruiting import (
    CARDS,
    carried,
    resolution_of,
    rich,
    stashed,
)
from tests.support.benches.base import Refused, RulesBench


@pytest.mark.parametrize(
    ("house", "limits"),
    [
        ("orlock", {1: 1, 4: 1, 5: 2, 9: 2, 10: 3, 20: 5}),
        ("genestealer-cult", {1: 1, 9: 1, 10: 2, 15: 3, 25: 5}),
        ("venators", {1: 0, 9: 0, 10: 1, 15: 2, 25: 4}),
    ],
)
def test_reputation_limits_hangers_on_and_brutes(house, limits):
    kinds = ["ambot", "slopper", "rogue-doc", "rogue-doc", "ammo-jack", "ammo-jack"]
    for reputation, most in limits.items():
        bench = rich(house, reputation=reputation - 1)
        for kind in kinds[:most]:
            bench.hire("a", kind)
        with pytest.raises(Refused, match="No room"):
            bench.hire("a", kinds[most])


@pytest.mark.parametrize(
    "kinds",
    [
        ["rogue-doc"] * 3,
        ["dome-runner"] * 2,
        ["lugger"] * 2,
        ["hive-scum"] * 6,
        ["mad-dog-mono", *["hive-scum"] * 5],
        ["yar-umbra", "ortruum-8-8", "belladonna"],
    ],
)
def test_the_last_recruit_is_one_too_many(kinds):
    bench = rich(reputation=30)
    for kind in kinds[:-1]:
        bench.hire("a", kind)
    with pytest.raises(Refused, match="only"):
        bench.hire("a", kinds[-1])


def test_a_brute_pays_for_its_options():
    bench = RulesBench()
    key = bench.hire("a", "lugger", options="0")
    assert (carried(bench, key), resolution_of(bench)) == (
        ["heavy-bolter", "light-carapace"],
        (720, 280),
    )
    bench.order("a", "dismiss", key)
    assert resolution_of(bench) == (1000, 0)
    with pytest.raises(Refused, match="Only one option"):
        bench.hire("a", "lugger", options="0,1")


@pytest.mark.parametrize(
    ("answers", "faces", "learned"),
    [
        ({"set-1": "brawn"}, [1, 1, 1, 2], {"catfall", "bull-charge", "clamber"}),
        ({"skill": "catfall"}, [1, 6], {"catfall", "sprint"}),
    ],
)
def test_a_bounty_hunters_skills(answers, faces, learned):
    bench = RulesBench()
    key = bench.hire("a", "bounty-hunter", faces=faces, **answers)
    assert set(bench.fighter(key).skills) == learned


def test_a_bounty_hunter_leaves_no_armour_in_the_stash():
    bench = RulesBench()
    bench.give("a", wins=1)
    key = bench.hire("a", "bounty-hunter", "light-carapace", "boltgun", faces=[1, 2, 3])
    assert (resolution_of(bench), stashed(bench)) == ((785, 215), [])
    with pytest.raises(Refused, match="150 credits"):
        bench.buy(key, "flail")


def test_scum_can_be_sent_away_until_they_fight_and_then_leave():
    bench = RulesBench()
    bench.give("a", wins=1)
    bench.order("a", "dismiss", bench.hire("a", "hive-scum", "lasgun"))
    assert resolution_of(bench) == (1000, 0)
    bench.hire("a", "hive-scum", "lasgun")
    assert bench["a"].rating == 45
    bench.fight(rest=3)
    assert (bench["a"].rating, stashed(bench)) == (0, [])


def test_a_penniless_gang_is_offered_the_head_hunter():
    bench = RulesBench(events=["head-hunters"])
    bench.give("a", credits=-1000)
    shelves = CARDS.recruits(bench.resolution, "a").values()
    assert [(c.subject, c.price) for s in shelves for c in s if not c.blocked_reason] == [
        ("bounty-hunter", 0)
    ]
