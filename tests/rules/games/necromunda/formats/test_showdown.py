"""How a Turf War ends. Summary gangs start on Reputation 1, Turf 1, rating 900 and 100 credits."""

from dataclasses import replace
from random import Random

import pytest

from rules.engine.contest import Match, Terms
from rules.engine.reports import Report, SideReport
from rules.engine.state import World
from rules.games.necromunda.battle import allowances, captives
from tests.support.benches.resolving import WAR, fight, gang, held, notes, place, run, world
from tests.support.benches.wars import WarBench

FOUR = ("orlock", "goliath", "escher", "cawdor")


def apotheosis(*things, scenario="free-form", result="win", **more):
    return fight(scenario, result, start=world(*things), events=["apotheosis"], **more)


def both(resolution, counter):
    return resolution["a"][counter], resolution["b"][counter]


def test_the_last_cycle_is_the_apotheosis_and_the_showdown_follows():
    assert WAR.calendar.schedule(3) == ["war", "war", "apotheosis", "showdown"]
    assert WAR.calendar.schedule(1) == ["apotheosis", "showdown"]


@pytest.mark.parametrize(("result", "turf"), [("win", (3, 2)), ("loss", (2, 3)), ("draw", (3, 3))])
def test_consolidation_costs_the_loser_turf(result, turf):
    assert both(apotheosis(result=result), "turf") == turf


def test_consolidation_stops_at_one_and_comes_before_any_gain():
    resolution = apotheosis(gang("b", turf=1), answers={"turf.b": 1}, faces=(1,))
    assert resolution["b"]["turf"] == 2


def test_consolidation_comes_after_income_and_can_cost_a_territory():
    resolution = apotheosis(place("workshop", "b"), cycle=2, faces=(1,))
    assert (resolution["b"]["credits"], held(resolution, "b")) == (130, [])


@pytest.mark.parametrize(("before", "after"), [(4, (5, 4)), (5, (5, 5)), (6, (6, 5))])
def test_ignominy_rewards_only_a_lesser_winner(before, after):
    assert both(apotheosis(gang("a", reputation=before)), "reputation") == after


def test_ignominy_compares_reputation_before_the_rewards_and_adds_to_them():
    resolution = apotheosis(gang("a", reputation=4), scenario="stand-off", rest=1)
    assert both(resolution, "reputation") == (4 + 2 + 1 + 1, 5 + 1 - 1)


def test_ignominy_does_not_mistake_reputation_entered_by_hand_for_the_gangs_own():
    assert both(apotheosis(answers={"reputation.b": 2}), "reputation") == (5, 7)


def test_ignominy_among_three_spares_a_lesser_loser():
    sides = (SideReport("a", "win"), SideReport("b", "loss"), SideReport("c", "loss"))
    start = world(gang("b", reputation=9), gang("c", reputation=2))

    def step(resolution):
        WAR.resolve(resolution, Report("t", "free-form", 1, sides, events=tuple(resolution.events)))

    resolution, _ = run(step, start, events=["apotheosis"])
    assert [(resolution[g]["reputation"], resolution[g]["turf"]) for g in "abc"] == [
        (6, 3),
        (8, 2),
        (2, 2),
    ]


def test_neither_rule_applies_in_an_earlier_cycle():
    resolution = fight("free-form", start=world(gang("a", reputation=4)), events=["war"])
    assert (both(resolution, "reputation"), both(resolution, "turf")) == ((4, 5), (3, 3))


def showdown(*houses, faces=(), rosters="", **gains):
    t = WarBench(WAR, *houses, rosters=rosters)
    for key, counters in gains.items():
        t.give(key, **counters)
    t.open(*faces, phase="showdown")
    return t


def matches(t):
    return WAR.draws.matches(t.resolution, [], {}, Random(0))


def test_top_dogs_have_the_most_reputation_and_rating_breaks_a_tie():
    t = showdown(*FOUR, a={"rating": 900}, b={"reputation": 4}, c={"reputation": 4, "rating": 5},
                 d={"reputation": 6})  # fmt: skip
    assert t.labels() == ["", "", "Top Dog", "Top Dog"]
    assert matches(t) == [Match("c", "d", "stand-off")]


def test_gangs_level_on_both_draw_lots_whatever_their_turf():
    t = showdown(*FOUR, a={"reputation": 3}, b={"turf": 5}, faces=(3,))
    assert t.labels() == ["Top Dog", "", "", "Top Dog"]


def test_each_zone_has_its_own_showdown_and_a_lone_gang_needs_none():
    t = WarBench(WAR, *FOUR, "delaque", "van-saar")
    for key, zone in zip("abcdef", "nnnssw", strict=True):
        t.change(key, zone=zone)
    t.give("a", reputation=9)
    t.give("b", reputation=8)
    t.give("c", reputation=7)
    t.open(phase="showdown")
    assert matches(t) == [Match("a", "b", "stand-off"), Match("d", "e", "stand-off")]
    t.fight(result="loss", is_drawn=True, rest=1)
    assert not t.is_over
    t.do(lambda resolution: WAR.walk_over(resolution, Terms(("e", "d")), "forfeited"))
    assert t.is_over
    assert {h.zone: h.gangs for h in WAR.standings.honours(t.resolution)} == {
        "n": ("b",),
        "s": ("e",),
        "w": ("f",),
    }


def test_a_gang_that_does_not_contend_is_no_top_dog():
    t = WarBench(WAR, *FOUR[:3])
    t.give("a", reputation=9)
    t.change("a", contends=False)
    t.open(phase="showdown")
    assert t.labels() == ["", "Top Dog", "Top Dog"]


def test_only_top_dogs_collect_income_and_only_once():
    t = showdown(*FOUR[:3], a={"reputation": 2, "turf": 3}, b={"reputation": 1}, c={"turf": 5})
    assert t.figures("credits") == [140, 110, 100]
    t.fight(is_drawn=True, faces=(1, 1))
    assert t.figures("credits") == [140 + 10, 110 + 5, 100]


def test_top_dogs_have_post_battle_actions_but_no_time_to_recover():
    t = WarBench(WAR, rosters="a")
    leader = t.enlist("a", "orlock-leader")
    hurt = t.enlist("a", "orlock-champion", recovery="hurt")
    resolution = t.open(phase="showdown")
    assert [allowances.left(t.resolution, key, "action") for key in (leader, hurt)] == [1, 0]
    assert t.fighter(hurt).status(t.cycle) == "recovery"
    assert {"work", "trade"} <= {
        available.verb for available in WAR.available_orders(t.resolution, "a")
    }
    assert "enter the pay" in notes(resolution, "b")


def test_the_winner_is_overlord_whatever_their_reputation():
    t = showdown(b={"reputation": 20})
    assert not t.is_over
    t.fight(is_drawn=True, rest=1)
    assert (t.labels(), t.honours()) == (["Overlord", "Top Dog"], {"Overlord": ("a",)})
    assert t.is_over


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ({"rating": 500, "turf": 5}, {"reputation": 1}),
        ({"turf": 5}, {"rating": 5}),
        ({}, {"turf": 1}),
    ],
)
def test_a_draw_goes_to_reputation_then_rating_then_turf(a, b):
    t = showdown(a=a, b=b)
    assert t.honours() == {"Overlord": ("b",)}, "as it would if the Showdown were never fought"
    t.fight(result="draw", answers={"most_points": "a"}, is_drawn=True, rest=1)
    assert t.honours() == {"Overlord": ("b",)}


def test_a_dead_heat_is_settled_by_lot_but_only_once_fought():
    t = showdown()
    assert t.honours() == {"Overlord": ()}
    t.fight(result="draw", is_drawn=True, faces=(2, 1, 1))
    assert t.honours() == {"Overlord": ("b",)}


def test_another_battle_after_the_last_cycle_crowns_nobody():
    t = showdown()
    assert "not a Showdown" in t.fight(rest=1).flags[0]
    assert t.labels() == ["Top Dog", "Top Dog"]


@pytest.mark.parametrize(("face", "sick"), [(3, "recovery"), (4, "active")])
def test_downtime_clears_recovery_once_the_war_is_over_and_spore_sickness_on_four(face, sick):
    t = WarBench(WAR, rosters="a")
    keys = [t.enlist("a", "orlock-ganger", recovery=how) for how in ("hurt", "sick")]
    t.close("showdown")
    assert [t.fighter(key).status(1) for key in keys] == ["recovery", "recovery"]
    resolution = t.close("", rest=face)
    assert [t.fighter(key).status(1) for key in keys] == ["active", sick]
    assert "Downtime" in notes(resolution, "b")


def capture(t, key, captor):
    t.do(lambda resolution: captives.capture(resolution, t.fighter(key), captor))


@pytest.mark.parametrize(("worth", "ransom"), [(55, 30), (60, 30), (65, 35), (120, 60)])
@pytest.mark.parametrize("rosters", ["a", "ab"])
def test_a_captor_is_paid_half_rounded_up_to_five_and_the_owner_pays_nothing(
    worth, ransom, rosters
):
    t = WarBench(WAR, rosters=rosters)
    key = t.enlist("a", "orlock-ganger", worth=worth)
    capture(t, key, "b")
    own, captors = t.figures("credits")
    t.close("")
    assert t.figures("credits") == [own, captors + ransom]
    assert (t.fighter(key).status(1), t["b"].ties) == ("active", set())


def test_downtime_passes_over_a_captive_held_out_of_sight():
    t = WarBench(WAR, *FOUR[:3], rosters="b")
    near, far = (t.enlist("b", "goliath-ganger") for _ in range(2))
    capture(t, near, "a")
    capture(t, far, "c")
    t.world = World({"a": t["a"], "b": replace(t["b"], contends=False)}, t.world.holdings)
    t.close("")
    assert [t.fighter(key).captor for key in (near, far)] == ["", "c"]


@pytest.mark.parametrize(
    ("kind", "advancements", "rank"),
    [
        ("juve", 4, "juve"),
        ("juve", 5, "champion"),
        ("juve", 6, "champion"),
        ("ganger", 6, "ganger"),
    ],
)
def test_a_juve_with_five_advancements_becomes_a_champion_and_nothing_else(
    kind, advancements, rank
):
    t = WarBench(WAR, rosters="a")
    t.enlist("a", "orlock-leader")
    before = t.fighter(t.enlist("a", f"orlock-{kind}", advancements=advancements))
    t.close("")
    after = t.fighter(before.key)
    assert (after.rank, after.cost, after.state.fields) == (rank, before.cost, before.state.fields)
