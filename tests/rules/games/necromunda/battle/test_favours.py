"""The House Favours table."""

import pytest

from rules.games.necromunda.roster import fighters
from tests.support.benches.base import Refused, RulesBench
from tests.support.benches.resolving import RULES, WAR, notes


@pytest.fixture
def bench():
    bench = RulesBench()
    for kind in ("orlock-leader", "orlock-ganger", "orlock-ganger", "orlock-juve"):
        bench.hire("a", kind)
    return bench


def petition(bench, *faces, above=0):
    return bench.order("a", "petition", faces=faces, pinned={"rivals_above": above})


def owed(bench):
    return [
        available for available in WAR.available_orders(bench.resolution, "a") if available.pressing
    ]


@pytest.mark.parametrize(
    ("faces", "above", "name"),
    [
        ((1, 1), 0, "Displeasure"),
        ((1, 1), 1, "No Effect"),
        ((1, 1), 9, "No Effect"),
        ((3, 3, 1, 1), 0, "Arms Shipment"),
        ((4, 4, 1, 1), 0, "Arms Shipment"),
        ((4, 5), 0, "New Blood"),
        ((4, 4), 2, "New Blood"),
        ((5, 6, 1), 0, "House Trainer"),
        ((6, 6, 1), 0, "House Trainer"),
        ((5, 5, 1, 1), 3, "Old Pro"),
        ((6, 6, 1, 1), 3, "Old Pro"),
    ],
)
def test_the_table(bench, faces, above, name):
    assert notes(petition(bench, *faces, above=above), "a") == f"House Favours: {name}."


def test_once_before_the_first_battle_of_each_cycle(bench):
    petition(bench, 2, 2)
    with pytest.raises(Refused, match="once in a Cycle"):
        petition(bench)
    bench.cycle = 2
    assert "petition" in [
        available.verb for available in WAR.available_orders(bench.resolution, "a")
    ]
    bench.fight(rest=3)
    with pytest.raises(Refused, match="once in a Cycle"):
        petition(bench)


@pytest.mark.parametrize("house", ["chaos-cult", "genestealer-cult", "venators"])
def test_outsiders_have_no_house_to_ask(house):
    bench = RulesBench(house)
    bench.hire("a", RULES.gang_list[house].leader)
    with pytest.raises(Refused, match="Clan Houses"):
        petition(bench)


def test_displeasure_takes_a_ganger_or_a_juve(bench):
    petition(bench, 1, 1)
    leader, ganger, *_ = fighters.roster(bench.resolution, "a")
    (available,) = owed(bench)
    with pytest.raises(Refused):
        bench.order("a", "displeasure", available.subject, fighter=leader.key)
    with pytest.raises(Refused):
        bench.order("a", "dismiss", ganger.key)
    bench.order("a", "displeasure", available.subject, fighter=ganger.key)
    assert (bench["a"].rating, owed(bench)) == (205, [])


def test_unanswered_displeasure_takes_the_cheapest(bench):
    petition(bench, 1, 1)
    bench.do(lambda resolution: WAR.close_cycle(resolution, {"a": {}}, "war"))
    assert (bench["a"].rating, owed(bench)) == (230, [])


def test_an_arms_shipment_pays_for_house_gear(bench):
    petition(bench, 3, 3, 2, 5)
    bench.give("a", wins=1)
    leader, spent = fighters.leader_of(bench.resolution, "a").key, []
    for item in ("boltgun", "lasgun", "frag-grenades", "respirator", "stub-gun"):
        before = bench["a"]["credits"]
        bench.buy(leader, item)
        spent.append(before - bench["a"]["credits"])
    assert spent == [0, 15, 30, 0, 5]


def test_new_blood_is_free_and_cannot_be_cashed_in(bench):
    petition(bench, 4, 5)
    assert (bench["a"]["credits"], bench["a"].rating) == (740, 290)
    with pytest.raises(Refused):
        bench.order("a", "dismiss", fighters.roster(bench.resolution, "a")[-1].key)


def test_a_trainer_gives_each_pupil_a_die_of_experience(bench):
    petition(bench, 6, 6, 1)
    keys, (available,) = [each.key for each in fighters.roster(bench.resolution, "a")], owed(bench)
    with pytest.raises(Refused, match="2 at most"):
        bench.order("a", "trainer", available.subject, rest=1, pupils=keys[:3])
    bench.order("a", "trainer", available.subject, faces=[2, 6], pupils=keys[2:])
    assert [bench.fighter(key)["xp"] for key in keys] == [0, 0, 2, 6]


def test_an_old_pro_brings_experience_and_150_credits_of_gear(bench):
    petition(bench, 6, 6, 3, 4, above=1)
    leader, pro, *_ = fighters.roster(bench.resolution, "a")
    assert (pro.rank, pro["xp"], pro["skill_owed"]) == ("champion", 7, 1)
    for key, item in ((leader.key, "maul"), (pro.key, "flamer"), (pro.key, "maul")):
        bench.buy(key, item)
    assert (bench["a"]["credits"], bench.fighter(pro.key).cost) == (730, 245)
