from random import Random

import pytest

from rules.engine import effects
from rules.engine.contest import Match, Terms
from rules.engine.effects import Adjust, Note
from rules.engine.state import is_tally
from rules.games.necromunda.formats.tournament import Tournament
from tests.support.benches.base import RulesBench
from tests.support.benches.events import HOUSES, EventBench, tables

FORMAT = Tournament()
SCENARIOS = [scenario.slug for scenario in RulesBench(game_format=FORMAT).rules.scenarios]


def event(**options):
    return RulesBench(game_format=FORMAT, events=["skirmish"], summary="ab", **options)


def both(bench, counter):
    return bench["a"][counter], bench["b"][counter]


def asked(resolution):
    return [each.question.key for each in resolution.asked]


@pytest.mark.parametrize(
    ("result", "points"), [("win", (3, 0)), ("draw", (1, 1)), ("loss", (0, 3))]
)
def test_points(result, points):
    bench = event()
    assert bench.fight(result=result, is_drawn=True).flags == []
    assert both(bench, "points") == points


def test_reputation_and_turf_move_and_nothing_is_rolled_for_territories_or_credits():
    bench = event()
    resolution = bench.fight("border-dispute", b={"bottled": True})
    assert both(bench, "reputation") == (5 + 1 + 2, 5 + 1 - 2 - 1)
    assert both(bench, "turf") == (4, 2)
    assert not resolution.dice_source.rolls
    assert not bench.world.holdings


def test_a_bystander_costs_reputation_as_no_fine_can_be_paid():
    bench = event()
    resolution = bench.fight("downtown-dust-up", answers={"bystanders.b": 1}, faces=[1, 3])
    assert both(bench, "reputation") == (5 + 1 + 2, 5 + 1 - 3)
    assert asked(resolution) == ["held_town", "bystanders.a", "bystanders.b"]


@pytest.mark.parametrize(
    ("scenario", "questions"),
    [
        ("stand-off", ["most_points"]),
        ("the-gauntlet", []),
        ("ambush", ["fate"]),
        ("sabotage", ["destroyed"]),
        ("spook-harvest", ["bags.a", "bags.b", "five.a", "five.b"]),
        ("free-form", ["reputation.a", "reputation.b", "turf.a", "turf.b"]),
    ],
)
def test_a_report_asks_only_what_bears_on_the_score(scenario, questions):
    bench = RulesBench(game_format=FORMAT, events=["skirmish"], summary="b")
    bench.hire("a", "orlock-leader")
    assert asked(bench.fight(scenario)) == questions


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_no_battle_touches_a_roster_a_rating_or_a_purse(scenario):
    bench = RulesBench(game_format=FORMAT, events=["skirmish"], summary="b", bonus_points="both")
    bench.hire("a", "orlock-leader", skill="fixer")
    bench.fight()
    for result in ("win", "draw", "loss"):
        bench.cycle += 1
        before = bench.world
        resolution = bench.fight(scenario, result, rest=2)
        assert all(isinstance(effect, Adjust | Note) for effect in resolution.effects)
        moved = {
            e.counter for e in resolution.effects if type(e) is Adjust and not is_tally(e.counter)
        }
        assert moved <= {"points", "reputation", "turf", "wins", "draws", "losses"}
        assert effects.apply(bench.world, effects.invert(resolution.effects))[0] == before


def test_voiding_the_first_battle_opens_the_founding_again():
    bench = RulesBench(game_format=FORMAT, events=["skirmish"])
    before, resolution = bench.world, bench.fight()
    assert effects.apply(bench.world, effects.invert(resolution.effects))[0] == before


@pytest.mark.parametrize(
    ("won", "lost", "points"),
    [(7, 2, (4, 0)), (6, 2, (3, 0)), (4, 2, (3, 0)), (3, 2, (3, 1)), (0, 0, (3, 0))],
)
def test_bonus_points_for_margins(won, lost, points):
    bench = event(bonus_points="margins")
    bench.fight(answers={"victory_points.a": won, "victory_points.b": lost, "captor": "a"})
    assert both(bench, "points") == points


@pytest.mark.parametrize(
    ("option", "result", "questions", "points"),
    [
        ("none", "win", [], (3, 0)),
        ("captives", "win", ["captor"], (4, 0)),
        ("both", "win", ["victory_points.a", "victory_points.b", "captor"], (5, 0)),
        ("both", "draw", ["captor"], (2, 1)),
    ],
)
def test_a_bonus_is_asked_about_only_when_it_can_be_earned(option, result, questions, points):
    bench = event(bonus_points=option)
    resolution = bench.fight("the-trap", result, {"victory_points.a": 9, "captor": "a"})
    assert (asked(resolution), both(bench, "points")) == (questions, points)
    assert not bench["a"].ties


def test_a_battle_outside_the_draw_scores_and_is_flagged_as_is_a_second_in_the_round():
    bench = event()
    assert bench.fight().flags == ["This battle is not in the draw, and scores all the same."]
    assert bench.fight(is_drawn=True).flags == [
        "A already have a result in this round.",
        "B already have a result in this round.",
    ]
    assert both(bench, "points") == (6, 0)
    bench.cycle = 2
    bench.do(lambda resolution: FORMAT.walk_over(resolution, Terms(("b",)), "bye"))
    assert bench.fight(is_drawn=True).flags == ["B already have a result in this round."]


@pytest.mark.parametrize(
    ("gangs", "how", "points", "wins", "losses"),
    [
        ("a", "bye", (3, 0), (1, 0), (0, 0)),
        ("ab", "forfeited", (3, 0), (1, 0), (0, 1)),
        ("ab", "declined", (0, 0), (0, 0), (0, 0)),
    ],
)
def test_walk_overs(gangs, how, points, wins, losses):
    bench = event()
    bench.do(lambda resolution: FORMAT.walk_over(resolution, Terms(tuple(gangs)), how))
    assert [both(bench, c) for c in ("points", "wins", "losses")] == [points, wins, losses]
    assert both(bench, "reputation") == (5, 5)


def test_no_campaign_event_is_rolled():
    assert FORMAT.events.draw(event().resolution, 1) == []


def test_the_first_round_is_random_with_as_few_mirror_matches_as_can_be():
    field = EventBench(FORMAT, ["orlock"] * 4 + ["escher", "goliath", "cawdor"])
    draws = [field.draw(seed) for seed in range(12)]
    for matches in draws:
        assert all(field[m.one].house != field[m.other].house for m in matches[:-1])
    assert {matches[-1] for matches in draws} == {Match(gang, None) for gang in "1234"}
    assert len(EventBench(FORMAT, ["orlock"] * 4).draw()) == 2


def test_later_rounds_pair_on_points_whatever_the_house():
    field = EventBench(FORMAT, ["orlock", "escher"] * 2)
    field.past = [Match("1", "2"), Match("3", "4")]
    field.report("2", "1")
    field.report("4", "3")
    assert tables(field.draw()) == [{"2", "4"}, {"1", "3"}]
    assert {match.scenario for match in field.draw()} == {""}
    field.report("2", "4", "draw")
    assert sorted(map(sorted, tables(field.draw()))) == [["1", "4"], ["2", "3"]]


def test_the_tie_breaks_decide_who_is_lowest_for_the_bye():
    field = EventBench(FORMAT, HOUSES[:4])
    field.past = [Match("4", None)]
    field.drop("4")
    field.give("2", turf=-1)
    assert field.draw()[-1] == Match("2", None)


@pytest.mark.parametrize("size", [64, 63])
def test_six_rounds_with_drop_outs_have_no_rematch_and_no_second_bye(size):
    field, random = EventBench(FORMAT, (HOUSES * 11)[:size]), Random(size)
    for leaving in (0, 1, 2, 1, 3, 0):
        playing = sorted(gang.key for gang in field.world.contenders)
        seated = tables(field.play_round(random))
        assert sorted(gang for table in seated for gang in table) == playing
        assert len(seated) == (len(playing) + 1) // 2
        for gang in random.sample(playing, leaving):
            field.drop(gang)
    assert len(set(map(frozenset, tables(field.past)))) == len(field.past)


@pytest.mark.parametrize("size", range(4))
def test_a_tiny_field_plays_on(size):
    field, random = EventBench(FORMAT, HOUSES[:size]), Random(size)
    assert [len(field.play_round(random)) for _ in range(7)] == [(size + 1) // 2] * 7
    assert bool(FORMAT.standings.honours(field.resolution)[0].gangs) == bool(size)


def test_the_winner_has_the_most_points_then_reputation_then_turf():
    field = EventBench(FORMAT, HOUSES[:4])

    def winners():
        (honour,) = FORMAT.standings.honours(field.resolution)
        return honour.gangs

    assert winners() == ()
    field.report("1", "2")
    field.report("3", "4")
    field.give("2", reputation=20)
    assert winners() == ("1", "3")
    field.give("3", turf=2)
    assert winners() == ("3",)
    field.give("1", reputation=1)
    assert winners() == ("1",)
    field.drop("1")
    assert winners() == ("3",)
