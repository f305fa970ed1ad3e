"""Dominion in 2023. Every die shows 1 unless a test says otherwise, so a Settlement pays 10."""

import pytest

from rules.engine.contest import Call
from tests.support.benches.data_driven import DataBench, notes


def bench(house="venators", **more):
    return DataBench("dominion-2023", house=house, **more)


@pytest.mark.parametrize(
    ("house", "places", "credits", "reputation"),
    [
        ("venators", [], 0, 0),
        ("venators", ["bone-shrine"], 10, 0),
        ("cawdor", ["bone-shrine"], 20, 2),
        ("venators", ["narco-den", "synth-still"], 5, 0),
        ("escher", ["narco-den"], 10, 1),
        ("escher", ["narco-den", "synth-still"], 20, 2),
        ("goliath", ["smelting-works"], 10, 0),
        ("delaque", ["drinking-hole"], 0, 2),
        ("venators", ["gambling-den"], 20, 1),
        ("venators", ["workshop"], 0, 0),
    ],
)
def test_territories_pay_after_each_battle(house, places, credits, reputation):
    t = bench(house)
    for slug in places:
        t.place("a", slug)
    t.battle(rest=1)
    t.close()
    assert (t["a"]["credits"], t["a"]["reputation"]) == (110 + credits, 2 + reputation)


def test_outlaws_are_paid_in_place_of_a_hanger_on():
    t = bench()
    t.place("a", "workshop")
    t.order("a", "declare", allegiance="outlaw")
    t.battle(rest=1)
    assert t["a"]["credits"] == 120


def test_a_scenario_s_rewards_are_typed_in_and_flagged():
    t = bench()
    answers = {"credits_won.a": 45, "reputation_won.a": 2, "reputation_lost.b": 1}
    flags = t.battle(answers=answers, rest=1).flags
    assert (t["a"]["credits"], t["a"]["reputation"], t["b"]["reputation"]) == (155, 4, 1)
    assert sum("Entered by hand" in flag for flag in flags) == 2


@pytest.mark.parametrize(("faces", "credits"), [((2, 4, 6), 120), ((2, 4, 2), 0)])
def test_a_collapsed_dome_pays_unless_the_dice_show_a_double(faces, credits):
    t = bench()
    own = {"aftermath": {f"boon-1.{t.place('a', 'collapsed-dome')}": 3}}
    battle = t.battle(a=own, faces=(1, *faces, 1))
    assert t["a"]["credits"] == 110 + credits
    assert ("lasting injury" in notes(battle)) == (not credits)


def test_a_downtime_battle_pays_nothing():
    t = bench()
    t.go_to(4)
    t.battle(answers={"credits_won.a": 45})
    assert t["a"]["credits"] == 100


def test_the_deck_deals_a_card_of_each_house_and_no_repeats():
    t = bench("orlock")
    t.deal(rest=1)
    assert len(set(t.held(None))) == 6
    assert "mine-workings" in t.held(None)
    assert t.held("a") == ["settlement"]


@pytest.mark.parametrize(
    ("calls", "is_conceded"), [([Call("b", "c", True)], True), ([Call("c", "b", True)], False)]
)
def test_only_a_second_challenge_is_declined_free(calls, is_conceded):
    t = bench()
    t.decline(t.place(None, "tunnels"), calls)
    assert ("tunnels" in t.held("a")) == is_conceded


def test_the_scenario_table_leaves_a_choice_of_two():
    t = bench()
    assert not t.prepare(answers={"attacker": "b"}, faces=(3, 3)).is_complete
    plan = t.prepare(answers={"attacker": "b", "scenario": "settlement-raid"}, faces=(3, 3))
    assert (plan.scenario, plan.attackers) == ("settlement-raid", ["b"])
