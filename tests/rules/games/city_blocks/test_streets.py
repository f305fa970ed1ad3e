"""Movement, meetings, battles and what the winners do, against the rulebook."""

import pytest

from rules.engine.reports import Report, SideReport
from tests.support.benches.city import FORMAT, CityBench, block


def meet(town, one, other, die=3, where="b2", **rulings):
    town.order("a", "move", where, stance=one)
    town.order("b", "move", where, stance=other)
    town.march({"flee": die}, **rulings)
    return bool(town.tables()), town.where("a0"), town.where("b0")


@pytest.mark.parametrize(
    ("one", "other", "die", "outcome"),
    [
        ("aggressive", "aggressive", 3, (True, "b2", "b2")),
        ("aggressive", "neutral", 3, (True, "b2", "b2")),
        ("neutral", "aggressive", 3, (True, "b2", "b2")),
        ("neutral", "neutral", 1, (False, "b2", "b2")),
        ("flee", "flee", 1, (False, "a1", "d4")),
        ("aggressive", "flee", 1, (True, "b2", "b2")),
        ("aggressive", "flee", 2, (False, "b2", "d4")),
        ("flee", "aggressive", 1, (True, "b2", "b2")),
        ("flee", "aggressive", 6, (False, "a1", "b2")),
        ("neutral", "flee", 1, (False, "b2", "d4")),
        ("flee", "neutral", 1, (False, "a1", "b2")),
    ],
)
def test_each_pairing_of_stances(town, one, other, die, outcome):
    assert meet(town, one, other, die) == outcome
    assert town.square("a", "b2").notes[-1] == "Turn 1: 2 of B."
    assert town.square("c", "b2").notes == []


def test_the_fixers_is_neutral_ground_and_the_park_never_is(town):
    assert not meet(town, "aggressive", "aggressive", where="c3")[0]
    assert "standings" in town.reasons("a")
    assert meet(CityBench(), "flee", "neutral", where="c2")[0]


def test_the_arbitrator_overrules_a_meeting(town):
    assert meet(town, "neutral", "flee", **{"meeting.block-b2": "fight"})[0]
    assert not meet(CityBench(), "aggressive", "aggressive", **{"meeting.block-b2": "peace"})[0]


def test_units_that_cross_never_meet_and_those_without_orders_patrol(town):
    town.order("a", "move", "d4", stance="aggressive")
    town.order("b", "move", "a1", stance="aggressive")
    town.order("c", "move", "e4")
    town.crew("b", 1, "e4")
    town.march()
    assert [(table.gangs, table.stake) for table in town.tables()] == [(("c", "b"), "block-e4")]


def test_orders_are_checked_as_they_are_given(town):
    far = town.crew("a", 2, "b2")
    assert "Choose among" in town.refusal("a", "move", "e1", figures="a0,a1")
    assert "within reach of A1" in town.refusal("c", "move", "a1")
    assert "one block" in town.refusal("a", "move", "b1", figures=["a0", far[0]])
    assert "2 figures" in town.refusal("a", "move", "b1", figures="a0")
    assert "Not in B1" in town.refusal("a", "mug", "b1")
    assert "landmark" in town.refusal("a", "build", "c3", business="church")
    assert "Choose a block" in town.refusal("a", "move", "nowhere")
    town.order("a", "deposit", amount=1000)
    assert "leave $100" in town.refusal("a", "hire")


def test_a_new_order_replaces_the_old_and_can_be_cancelled(town):
    extra = town.crew("a", 2)
    town.order("a", "move", "b1")
    town.order("a", "move", "a2", figures=extra)
    plans = FORMAT.turns.planned(town.resolution(), "a")
    assert [plan.text for plan in plans][1] == "Move to B1 (neutral): a0 and a1"
    town.order("a", "cancel", plans[0].key)
    town.turn()
    assert [town.where(key) for key in ("a0", *extra)] == ["b1", "a1", "a1"]


def test_the_arbitrator_sets_an_order_aside(town):
    town.order("a", "move", "b1")
    town.stage("spending", **{"aside.a": town.held("a", "plan")[0].key})
    town.stage("movement")
    assert town.where("a0") == "a1"


def raid(town, **answers):
    town.order("a", "attack", "d4", **answers)
    town.order("b", "run", "d4")
    town.march()


@pytest.mark.parametrize(("has_hq", "defenders"), [(False, 4), (True, 5)])
def test_six_attack_and_four_defend_besides_their_leaders(town, has_hq, defenders):
    crew = town.crew("a", 7)
    town.crew("b", 7)
    if has_hq:
        town.own("b", "headquarters")
    raid(town)
    assert "A attack with 7 of the 9" in town.brief()
    assert f"B defend with {defenders + 1} of the 9" in town.brief()
    assert "Two officers start" in town.brief()
    assert "may field 6" in town.report("a", "b", crew__a=crew).problems[0].message


def test_only_the_battle_that_was_set_can_be_reported_and_only_once(town):
    raid(town)
    assert town.report("a", "c").problems
    town.fight("a", "b")
    assert town.report("a", "b").problems


@pytest.mark.parametrize(
    ("rolls", "effect", "fate", "wounds"),
    [
        ([1], 1, "dead", {}),
        ([2, 5], 1, "", {"missing": 1}),
        ([2, 1, 4], 1, "", {"missing": 1, "minor": 1}),
        ([3], 3, "", {"major-melee": 1}),
        ([4], 4, "", {"major-shooting": 1}),
        ([5], 1, "", {"minor": 1}),
        ([6], 1, "", {}),
    ],
)
def test_recovery(town, rolls, effect, fate, wounds):
    gun, vest = (town.put("b", "item", slug, bearer="b1") for slug in ("smg", "light-body"))
    raid(town)
    town.fight("a", "b", out__b="b1", dice={"recovery": rolls, "major": effect})
    assert (town["b1"].text("fate"), town["b1"].tallies("wound")) == (fate, wounds)
    assert (town[gun].text("bearer"), town.has(vest)) == (("", False) if fate else ("b1", True))


def test_whoever_misses_a_battle_sits_out_one(town):
    town.set("b1", **{"wound:missing": 1})
    raid(town)
    assert "B defend with 1 of the 1" in town.brief()
    assert town["b1"].tallies("wound") == {}


@pytest.mark.parametrize(("roll", "fate"), [(15, ""), (16, "dead")])
def test_a_church_gives_five_per_cent_for_each_hundred(town, roll, fate):
    town.order("b", "build", "d4", business="church", gifts=3)
    town.turn()
    town.order("b", "run", "d4")
    town.turn()
    raid(town)
    town.fight("a", "b", out__b="b1", dice={"recovery": 1, "miracle": roll})
    assert (town.cash("b"), town["b1"].text("fate")) == (800, fate)


def test_experience_and_reputation_with_more_for_a_hated_rival(town):
    raid(town)
    deeds = {"took__a": "a0", "took__a__a0": 2, "dropped__a": "a1", "heroic__a": "a1"}
    town.fight("a", "b", took__b="b0", dropped__b="b1", searched__a="a1", **deeds)
    earned = [(town[key].count("xp"), town[key].count("rep")) for key in ("a0", "a1", "b0", "b1")]
    assert earned == [(5, 2), (3, 0), (3, 2), (2, 1)]
    assert town.cash() == 1130


def test_a_first_officer_is_worth_two(town):
    raid(town)
    town.fight("a", "b", killed_police__a="a0", killed_police__a__a0=2, dropped_police__a="a1")
    assert (town["a0"].count("rep"), town["a1"].count("rep")) == (3, 1)


@pytest.mark.parametrize(
    ("slug", "die", "found"),
    [
        *(("gambling-den", 5, False), ("gambling-den", 6, True), ("drinking-den", 5, True)),
        *(("flop-house", 6, False), ("headquarters", 1, True), ("protection-racket", 6, False)),
    ],
)
def test_a_search_needs_a_six(town, slug, die, found):
    town.own("b", slug, "a1")
    assert town.square("a", "a1").sites == []
    town.order("a", "search", "a1")
    town.turn({"find": die})
    assert [site.gang for site in town.square("a", "a1").sites] == ["b"] * found


def test_a_guarded_business_is_not_found_but_a_malls_owner_is(town):
    town.own("b", "drinking-den", "a1")
    town.own("b", "shopping-mall", "a1", shops="coffee")
    town.crew("b", 2, "a1")
    town.order("b", "run", "a1")
    town.order("a", "search", "a1", snitch=1)
    assert town.turn({"find": 5}, **{"snitch.a0": 1}) == -30
    assert [(s.name, s.gang) for s in town.square("a", "a1").sites] == [("Shopping mall", "b")]


@pytest.mark.parametrize(("abandon", "incomes"), [(0, [0, 70]), (1, [70, 0])])
def test_looting_costs_two_turns_or_the_business(town, abandon, incomes):
    town.own("b", "church", "e4", strongroom=1)
    den = town.own("b", "drinking-den")
    raid(town)
    town.fight("a", "b")
    town.stage("income", {"find": 6}, **{f"loot.a.{den}.amount": 25})
    assert (town.cash(), town.cash("b")) == (1125, 1100)
    town.order("a", "move", "a1")
    for income, answers in zip(incomes, [{"abandon": abandon}, {}], strict=True):
        town.order("b", "run", "d4", **answers)
        before = town.cash("b")
        town.turn()
        assert town.cash("b") - before == income


def test_looters_of_a_headquarters_take_the_cash_and_the_stash_but_no_deposit(town):
    town.own("b", "headquarters")
    town.put("b", "item", "smg")
    town.order("b", "deposit", amount=400)
    raid(town)
    town.fight("a", "b")
    town.stage("income")
    assert (town.cash(), town.cash("b"), town.world.gangs["b"]["deposited"]) == (1800, 0, 400)
    assert [item.slug for item in town.held("a", "item")] == ["smg"]


@pytest.mark.parametrize(
    ("result", "answers", "left"),
    [
        ("win", {"out__b": "b1", "down__b": "b0"}, 1),
        ("win", {"out__b": "b1", "down__b": "b0", "down__a": "a1"}, 2),
        ("win", {"out__b": "b1"}, 3),
        ("draw", {"out__b": "b1", "down__b": "b0"}, 3),
    ],
)
def test_each_raider_standing_destroys_one_once_no_defender_stands(town, result, answers, left):
    for _ in range(3):
        town.own("b", "drinking-den")
    raid(town, aim="destroy")
    town.fight("a", "b", result, **answers)
    town.stage("income", {"find": 6})
    assert len(town.held("b", "business")) == left


def test_two_units_destroy_no_more_than_the_gang_has_standing(town):
    for _ in range(3):
        town.own("b", "drinking-den")
    second = town.crew("a", 2)
    town.order("a", "attack", "d4", figures=second, aim="destroy")
    raid(town, aim="destroy")
    town.fight("a", "b", out__b="b0,b1", down__a=["a1", *second])
    town.stage("income", {"find": 6})
    assert len(town.held("b", "business")) == 2


def test_a_building_site_takes_up_no_looter(town):
    town.own("b", "cabaret", building=3)
    den = town.own("b", "drinking-den")
    raid(town)
    town.fight("a", "b", down__a="a1")
    town.stage("income", {"find": 6})
    assert town[den].count("repairs")


def test_a_leaders_death_stops_the_income_and_closes_on_a_one(town):
    town.crew("b", 2, "e4")
    doomed, spared = (town.own("b", slug, "e4") for slug in ("drinking-den", "flop-house"))
    town.order("b", "run", "e4")
    town.set("b0", mob=1)
    town.set("b1", rep=1)
    raid(town)
    town.fight("a", "b", out__b="b0", dice={"recovery": 1})
    town.stage("income", {f"succession.{doomed}": 1, "succession": 2})
    assert (town.cash("b"), town.has(doomed), town.has(spared)) == (1100, False, True)
    assert town["b1"].slug == "leader"
    town.order("b", "join-mob")


def test_the_brief_has_the_night_a_plan_and_a_tip_off(town):
    town.order("a", "plan-attack", "a1")
    town.turn()
    town.order("c", "tip-off", whom="b", steps=2)
    raid(town, night=1)
    assert town.cash("c") == 600
    for words in ("sight reaches 7″", "A planned this", "add 2 to police interest"):
        assert words in town.brief()


def asked(resolution, key):
    return next(each for each in resolution.asked if each.question.key == key)


@pytest.mark.parametrize(("more", "is_folded"), [(3, True), (4, False)])
def test_who_fought_is_asked_in_the_open_when_not_all_can(town, more, is_folded):
    town.crew("b", more)
    raid(town)
    assert asked(town.report("a", "b"), "crew.b").question.minor == is_folded


@pytest.mark.parametrize(
    ("deeds", "charge"),
    [
        ({}, "weapons"),
        ({"took__a": "a0"}, "weapons"),
        ({"took__a": "a1"}, "wounding"),
        ({"dropped__a": "a1"}, "wounding"),
        ({"took__a": "a1", "dropped_police__a": "a1"}, "murder"),
        ({"dropped_police__a": "a1", "killed_police__a": "a1"}, "police-killing"),
    ],
)
def test_the_likely_charge_is_the_worst_thing_that_the_report_says_they_did(town, deeds, charge):
    raid(town)
    town.fight("a", "b", arrested__a="a1", **deeds)
    assert town["a1"].text("charge") == charge


@pytest.mark.parametrize(("fallen", "rep"), [({"out.c": "c1"}, 2), ({"out.b": "b1"}, 1)])
def test_the_casualties_of_three_gangs_say_whether_the_rivals_fell(town, fallen, rep):
    town.order("c", "attack", "d4")
    raid(town)
    resolution = town.resolution(dice={"recovery": 6})
    sides = SideReport("a", "win"), SideReport("b", "loss"), SideReport("c", "loss")
    FORMAT.resolve(resolution, Report("b1", "street-fight", 1, sides, {"took.a": "a1"} | fallen))
    assert (resolution.problems, resolution.world.holdings["a1"].count("rep")) == ([], rep)


def test_what_looters_take_is_never_below_nothing(town):
    den = town.own("b", "drinking-den")
    raid(town)
    town.fight("a", "b")
    resolution = town.resolution(dice={"find": 6})
    FORMAT.turns.run(resolution, "income", {f"loot.a.{den}.amount": -5})
    assert "from 0" in resolution.problems[0].message


def test_a_gang_whose_rival_retires_hates_that_gangs_rival(town):
    town.retire("c")
    town.turn()
    assert [town.held(gang, "mark", "rival")[0].text("whom") for gang in "ab"] == ["b", "a"]


def test_nothing_is_paid_to_a_gang_that_has_retired(town):
    town.order("a", "pay", whom="b", amount=100)
    town.retire("b")
    assert (town.turn(), town.cash("b")) == (0, 1100)


def test_a_search_shows_that_a_retired_gangs_business_has_gone(town):
    town.put("a", "mark", "found", block=block("a1"), site=town.own("b", "cabaret", "a1"), whom="b")
    town.retire("b")
    town.order("a", "search", "a1")
    town.turn()
    assert town.held("a", "mark", "found") == []
