"""A is rated 380 and B 435."""

import pytest

from rules.editing.amending import edit
from rules.engine.contest import Terms
from rules.engine.questions import keys_in
from rules.engine.reports import InForce
from tests.support.benches.resolving import RULES, run
from tests.support.benches.rosters import RosterBench

ROLL = {"method": "none", "battlefield": "zone-mortalis"}
AGREED = ROLL | {"method": "agreed", "scenario": "stand-off"}
NOTHING_SET = {"arbitrated": "none", "agreed": "none", "battlefield": "zone-mortalis"}


def prepare(t, answers, *faces, rest=1):
    def step(resolution):
        resolution.cycle = t.cycle
        return t.game_format.prepare(resolution, Terms(("a", "b")), answers)

    resolution, plan = run(step, t.world, faces, rest, t.in_force, t.rules)
    assert (resolution.effects, resolution.problems) == ([], [])
    return plan


def plan_text(plan):
    return " ".join(line for title, lines in plan.steps for line in (title, *lines))


def crew(plan, gang):
    return keys_in(plan.aftermath[gang]["crew"])


@pytest.mark.parametrize("roll", range(2, 13))
def test_the_scenario_table(roll):
    plan = prepare(RosterBench(), ROLL | {"scenario": "ambush"}, roll // 2, roll - roll // 2)
    chosen = ("ambush", ["b"] if roll < 4 else ["a"])
    assert (plan.scenario, plan.attackers) == (("stand-off", []) if 4 <= roll <= 6 else chosen)
    assert plan.is_complete


@pytest.mark.parametrize(
    ("face", "name"),
    [*enumerate(["Vie", "Blind Box", "Chance", "Waylaying", "Robbing", "Stealthy"], 1)],
)
def test_the_house_rules_table(face, name):
    plan = prepare(RosterBench(scenario_choice="house"), NOTHING_SET, face)
    assert (plan.scenario, name in plan_text(plan), plan.is_complete) == ("free-form", True, True)


def test_it_waits_for_each_answer():
    plan = prepare(RosterBench(), {})
    assert (len(plan.steps), plan.scenario, plan.is_complete) == (1, "", False)


@pytest.mark.parametrize("option", ["book", "house"])
def test_a_rescue_overrides_the_table(option):
    t = RosterBench(scenario_choice=option)
    t.seize(t.foe)
    plan = prepare(t, ROLL | NOTHING_SET | {"rescue.b": "yes"})
    assert (plan.scenario, plan.attackers) == ("rescue-mission", ["b"])
    assert t.foe not in crew(plan, "b")


def test_a_gang_with_no_turf_may_call_a_struggle():
    t = RosterBench(scenario_choice="house")
    t.give("b", turf=-1)
    assert "Turf Struggle" in plan_text(prepare(t, NOTHING_SET | {"struggle.b": "yes"}))


@pytest.mark.parametrize(
    ("option", "ranking"), [("book", ["A: 380", "B: 435"]), ("house", ["B: 375", "A: 430"])]
)
def test_gang_ratings(option, ranking):
    t = RosterBench(gang_rating=option)
    t.hold("a", "workshop")
    t.seize(t.foe)
    assert prepare(t, {}).steps[0][1] == ranking


@pytest.mark.parametrize(("option", "lowest"), [("book", "A: 380"), ("house", "B: 380")])
def test_ties(option, lowest):
    t = RosterBench("orlock", "orlock", gang_rating=option)
    t.give("a", reputation=1)
    assert prepare(t, {}).steps[0][1][0] == lowest


@pytest.mark.parametrize(("option", "cards"), [("book", 0), ("house", 1)])
def test_a_territory_counts_towards_a_crew(option, cards):
    t = RosterBench(crew_rating=option)
    t.hold("b", "workshop")
    assert len(prepare(t, AGREED).hands["a"]) == cards


@pytest.mark.parametrize(
    ("scenario", "option", "cards"),
    [
        ("stand-off", "book", 3),
        ("looters", "book", 0),
        ("looters", "house", 3),
        ("pitfight", "house", 0),
    ],
)
def test_underdog_cards(scenario, option, cards):
    t = RosterBench(underdog=option)
    t.put(t.boss, "worth", 175)
    t.put(t.foe, "worth", 30)
    answers = AGREED | {"scenario": scenario, "attacker": "a", "crew.a": t.ganger}
    assert len(prepare(t, answers).hands["a"]) == cards


def test_the_guilders_fund_the_foes_of_the_marked():
    t = RosterBench(events=[InForce("guilder-tithes", cost=60)])
    t.battle()
    t.order("a", "event", "guilder-tithes", answer="accept")
    assert {gang: len(hand) for gang, hand in prepare(t, AGREED).hands.items()} == {"a": 1, "b": 0}


def test_a_random_crew_leaves_out_the_unfit_and_brings_its_beasts():
    t = RosterBench()
    kroc = t.add("b", "sumpkroc", owner=t.second)
    t.add("b", "sumpkroc", owner=t.boss)
    juve = t.add("b", "goliath-juve")
    t.battle(3, 1, out=[t.boss])
    plan = prepare(t, AGREED | {"scenario": "border-dispute"})
    starting = [t.second, *t.foes, kroc]
    assert f"Crew: {', '.join(t.fighter(key).name for key in starting)}." in plan_text(plan)
    assert crew(plan, "b") == [*starting, juve]


@pytest.mark.parametrize(("face", "present"), [(3, True), (4, False)])
def test_hangers_on_are_caught_at_home(face, present):
    t = RosterBench()
    t.add("a", "slopper")
    slopper = t.add("b", "slopper")
    plan = prepare(t, AGREED | {"scenario": "sabotage", "attacker": "a"}, face)
    sentries = plan.steps[3][1][-1]
    assert (t.fighter(slopper).name in sentries, len(sentries.split(", "))) == (present, 5)
    assert (slopper in crew(plan, "b"), len(crew(plan, "a"))) == (present, 5)


@pytest.mark.parametrize(
    ("scenario", "reported"),
    [("border-dispute", 10), ("looters", 10), ("sabotage", 10), ("shoot-out", 2), ("ambush", 6)],
)
def test_reinforcements_are_carried_into_the_report(scenario, reported):
    t = RosterBench()
    for _ in range(5):
        t.add("b", "goliath-ganger")
    plan = prepare(t, AGREED | {"scenario": scenario, "attacker": "a"})
    assert len(crew(plan, "b")) == reported


def test_the_scenario_table_can_be_house_ruled():
    t = RosterBench()
    table = [{"roll": "2-12", "name": "Always", "scenario": "shoot-out"}]
    t.rules = edit(t.rules, {"careers": {"scenario_table": table}})
    assert prepare(t, ROLL, 6, 6).scenario == "shoot-out"


@pytest.mark.parametrize("defiant", [False, True])
def test_the_enforcers_hold_a_fighter_on_a_six(defiant):
    t = RosterBench(events=["enforcer-sanction"])
    plan = prepare(t, AGREED | {"defiant.a": [t.leader] * defiant}, 6)
    assert (t.leader in crew(plan, "a")) == defiant


@pytest.mark.parametrize("scenario", sorted(RULES.scenario))
def test_every_scenario_can_be_prepared(scenario):
    t = RosterBench()
    if scenario == "rescue-mission":
        t.seize(t.foe)
    plan = prepare(t, AGREED | {"scenario": scenario, "attacker": "a", "rescue.b": "none"}, rest=2)
    assert plan.is_complete
    assert all(crew(plan, gang) for gang in "ab")
    assert all(len(set(hand)) == len(hand) for hand in plan.hands.values())


def test_players_can_agree_on_a_rescue_only_if_there_is_a_captive():
    def is_offered(t):
        answers = {"method": "agreed", "rescue.b": "none", "scenario": "rescue-mission"}
        _, plan = run(
            lambda resolution: t.game_format.prepare(resolution, Terms(("a", "b")), answers),
            t.world,
            (),
            1,
            t.in_force,
            t.rules,
        )
        return plan.scenario == "rescue-mission"

    t = RosterBench()
    assert not is_offered(t)
    t.seize(t.foe)
    assert is_offered(t)
