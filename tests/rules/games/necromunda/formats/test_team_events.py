from collections import Counter
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from rules.engine import effects
from rules.engine.contest import Match, Terms
from rules.games.necromunda.formats.house_war import HouseWar
from rules.games.necromunda.formats.map_event import MapEvent
from tests.support.benches.base import Refused
from tests.support.benches.events import HOUSES, EventBench, tables

WAR, MAP = HouseWar(), MapEvent()


def rows(field):
    table = field.game_format.standings.team_table(field.resolution)
    return [(row.rank, row.name or row.zone, *row.figures) for row in table.rows]


def honours(field):
    return [
        (honour.title, honour.gangs)
        for honour in field.game_format.standings.honours(field.resolution)
    ]


def test_gangs_of_one_house_never_meet_even_when_that_means_rematches():
    field, random = EventBench(WAR, ["orlock"] * 3 + ["escher"] * 2 + ["goliath"]), Random(1)
    for _ in range(6):
        assert all(field[m.one].house != field[m.other].house for m in field.play_round(random))


def test_a_house_with_over_half_the_field_meets_itself_as_little_as_it_can():
    field = EventBench(WAR, ["orlock"] * 5 + ["escher"] * 2)
    houses = Counter(tuple(sorted(field[g].house for g in table)) for table in tables(field.draw()))
    assert houses == {("escher", "orlock"): 2, ("orlock", "orlock"): 1, ("orlock",): 1}


def test_the_best_house_has_the_best_average_and_not_the_most_gangs():
    field = EventBench(WAR, ["orlock"] * 3 + ["escher", "goliath", "goliath"])
    assert honours(field) == [("Best House", ()), ("Best gang", ())]
    field.report("1", "5")
    field.report("2", "6")
    field.report("4", "3")
    assert rows(field) == [
        (1, "Escher", 3, 8, 3),
        (2, "Orlock", 2, 7.33, 3),
        (3, "Goliath", 0, 6, 3),
    ]
    assert honours(field) == [("Best House: Escher", ("4",)), ("Best gang", ("1", "2", "4"))]


def test_houses_level_on_points_go_by_reputation_or_else_share():
    field = EventBench(WAR, ["orlock", "escher"])
    field.report("1", "2", "draw")
    assert honours(field)[:2] == [("Best House: Orlock", ("1",)), ("Best House: Escher", ("2",))]
    field.give("2", reputation=1)
    assert [row[:2] for row in rows(field)] == [(1, "Escher"), (2, "Orlock")]


def mapped(*teams):
    field = EventBench(MAP, (HOUSES * 22)[: len(teams)], teams)
    field.do(MAP.deal)
    return field


def held(field, team):
    return [p.key for p in field.world.places if (p.gang or p.text("team")) == team]


def link(field, *pairs):
    for one, other in pairs:
        field.links.setdefault(one, set()).add(other)
        field.links.setdefault(other, set()).add(one)


def objection(field, one, other, place):
    return MAP.stakes.objection(field.resolution, Terms((one, other), place), field.links)


@pytest.mark.parametrize(
    ("teams", "shares"),
    [
        ("", {}),
        ("x", {"x": 3, "": 1}),
        ("xy", {"x": 3, "y": 3, "": 2}),
        ("xxxxxyyyzzz", {"x": 4, "y": 4, "z": 4, "": 4}),
        ("wxyz" * 32, {"w": 32, "x": 32, "y": 32, "z": 32, "": 42}),
    ],
)
def test_teams_are_dealt_equal_shares_with_some_no_mans_land(teams, shares):
    field = mapped(*teams)
    places = field.world.places
    assert Counter(place.text("team") for place in places) == shares
    assert len({place.name for place in places}) == len(places)
    assert not any(place.gang for place in places)
    assert not field.do(MAP.deal).effects


def test_a_latecomer_makes_good_nobodys_losses():
    field = mapped("x", "y")
    for place in held(field, "y") + held(field, ""):
        field.report("1", "2", stake=place)
    field.join(team="y")
    field.join(team="z")
    field.do(MAP.deal)
    assert [len(held(field, team)) for team in ("x", "y", "z", "")] == [8, 0, 3, 1]
    assert len({place.name for place in field.world.places}) == 12


def test_a_stake_lies_across_the_border_or_in_no_mans_land_beside_either_side():
    field = mapped("x", "y", "z", "x")
    x, y, z, free = (held(field, team) for team in ("x", "y", "z", ""))
    link(field, (x[0], y[0]), (y[0], y[1]), (x[1], z[0]), (y[2], free[0]), (z[1], free[1]))
    legal = [place.key for place in field.world.places if not objection(field, "1", "2", place.key)]
    assert legal == [x[0], y[0], free[0]]
    assert "one team" in objection(field, "1", "4", x[0])
    assert "must be" in objection(field, "1", "2", "nowhere")


def test_a_team_with_no_place_left_attacks_anywhere():
    field = mapped("x", "y", "z")
    for place in held(field, "y"):
        field.report("1", "2", stake=place)
    legal = {place.key for place in field.world.places if not objection(field, "2", "3", place.key)}
    assert legal == {*held(field, "z"), *held(field, "")}


def test_the_winners_team_takes_the_stake_and_a_void_gives_it_back():
    field = mapped("x", "y")
    before, place = field.world, held(field, "y")[0]
    resolution = field.report("1", "2", stake=place)
    assert place in held(field, "x")
    assert resolution.flags == []
    assert (field["1"]["reputation"], field["1"]["points"]) == (5 + 2 + 1, 3)
    assert effects.apply(field.world, effects.invert(resolution.effects))[0] == before


@pytest.mark.parametrize("result", ["draw", "loss"])
def test_a_place_that_is_held_or_drawn_over_is_not_written_on(result):
    field = mapped("x", "y")
    resolution = field.report("1", "2", result, held(field, "y")[0])
    assert not any(map(effects.holding_of, resolution.effects))


def test_a_third_teams_place_cannot_be_won():
    field = mapped("x", "y", "z")
    with pytest.raises(Refused, match="held by a team in this battle"):
        field.report("1", "2", stake=held(field, "z")[0])


@pytest.mark.parametrize(("how", "places"), [("forfeited", 4), ("declined", 3)])
def test_a_forfeit_gives_up_the_stake(how, places):
    field = mapped("x", "y")
    terms = Terms(("1", "2"), held(field, "y")[0])
    field.do(lambda resolution: MAP.walk_over(resolution, terms, how))
    assert len(held(field, "x")) == places


def test_a_gang_with_no_team_plays_for_itself_and_brings_its_places_to_one():
    field = mapped("x", "", "")
    field.report("2", "3", stake=held(field, "3")[0])
    field.report("2", "1", stake=held(field, "x")[0])
    assert rows(field) == [(1, "Gang 2", 5, 6), (2, "x", 2, 0), (2, "Gang 3", 2, 0)]
    assert honours(field)[0] == ("Largest territory", ("2",))
    field.put(replace(field["2"], zone="x"))
    field.do(MAP.reconcile)
    assert len(held(field, "x")) == 7
    assert not field.do(MAP.reconcile).effects


def test_the_first_round_pairs_neighbours_over_their_border():
    field = mapped("w", "x", "y", "z")
    w, x, y, z = (held(field, team)[0] for team in "wxyz")
    link(field, (w, y), (x, z))
    for seed in range(5):
        stakes = {frozenset((m.one, m.other)): m.stake for m in field.draw(seed)}
        assert stakes[frozenset("13")] in (w, y)
        assert stakes[frozenset("24")] in (x, z)


def test_later_rounds_pair_on_the_teams_performance_and_not_the_gangs():
    field = mapped(*"wxyz", *"wxyz")
    firsts = [held(field, team)[0] for team in "wxyz"]
    link(field, *((one, other) for one in firsts for other in firsts if one != other))
    field.past = [Match("1", "2"), Match("7", "8")]
    field.report("1", "2", stake=held(field, "x")[1])
    field.report("7", "8", stake=held(field, "z")[1])
    teams = [{field[gang].zone for gang in table} for table in tables(field.draw())]
    assert teams == [{"w", "y"}] * 2 + [{"x", "z"}] * 2


def test_tables_beyond_the_stakes_to_be_had_play_for_points_alone():
    field = mapped(*"xy" * 4, "x")
    x, y, free = (held(field, team)[0] for team in ("x", "y", ""))
    link(field, (x, y), (y, free))
    first, second, third, fourth, bye = (match.stake for match in field.draw())
    assert (first, {second, third}, fourth, bye) == (free, {x, y}, None, None)


@pytest.mark.parametrize("teams", ["xxxyyy", "xxxyyyzzz", "wwwwxxxyyyzz"])
def test_an_event_keeps_teams_apart_and_its_stakes_legal_and_distinct(teams):
    field, random = mapped(*teams), Random(teams)
    places = [place.key for place in field.world.places]
    link(field, *pairwise(places), *zip(places, places[3:], strict=False))
    for _ in range(5):
        games = [match for match in field.draw() if match.other]
        staked = [match for match in games if match.stake]
        assert all(field[match.one].zone != field[match.other].zone for match in games)
        assert not any(objection(field, m.one, m.other, m.stake) for m in staked)
        assert len({match.stake for match in staked}) == len(staked) > 0
        field.play_round(random)
    assert [place.key for place in field.world.places] == places


def test_the_largest_territory_wins_and_points_break_a_tie():
    field = mapped("x", "y", "y")
    assert honours(field)[0] == ("Largest territory", ())
    field.report("2", "1")
    field.report("3", "1")
    assert rows(field) == [(1, "y", 3, 6), (2, "x", 3, 0)]
    field.report("1", "2", stake=held(field, "")[0])
    assert rows(field) == [(1, "x", 4, 3), (2, "y", 3, 6)]
    best = MAP.standings.honours(field.resolution)[0]
    assert (best.title, best.gangs, best.zone) == ("Largest territory: {zone}", ("1",), "x")
