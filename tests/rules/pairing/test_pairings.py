from collections import Counter
from itertools import combinations
from random import Random

import pytest

from rules.engine.contest import Match
from rules.pairing.pairings import cheapest, one_each, swiss


def draw(points, past=(), seed=0, **more):
    standings = {key: (score,) for key, score in points.items()}
    return swiss(
        standings, past, Random(seed), lambda a, b: ((points[a] - points[b]) ** 2,), **more
    )


def tables(matches):
    return ["".join(sorted(match.one + (match.other or ""))) for match in matches]


def test_level_entrants_meet_with_the_top_table_first_and_the_bye_last():
    points = {"a": 3, "b": 6, "c": 0, "d": 6, "e": 3}
    assert tables(draw(points)) == ["bd", "ae", "c"]


def test_the_higher_placed_entrant_is_named_first():
    assert draw({"a": 0, "b": 3}) == [Match("b", "a")]


def test_a_rematch_is_avoided_even_where_pairing_from_the_top_would_force_one():
    past = [Match("c", "d"), Match("a", "d")]
    assert tables(draw({"a": 6, "b": 6, "c": 0, "d": 0}, past)) == ["ac", "bd"]


def test_a_meeting_outside_the_draw_counts():
    drawn = draw({"a": 6, "b": 4, "c": 3, "d": 0}, met=[("b", "a")])
    assert tables(drawn) == ["ac", "bd"]


def test_the_bye_goes_to_the_lowest_who_has_had_none():
    assert tables(draw({"a": 6, "b": 4, "c": 3}, [Match("c", None)])) == ["ac", "b"]


def test_the_bye_moves_up_rather_than_force_a_rematch():
    assert tables(draw({"a": 6, "b": 4, "c": 3}, [Match("a", "b")])) == ["ac", "b"]


def test_a_rematch_is_better_than_a_second_bye():
    past = [Match("a", "b"), Match("a", None), Match("b", None)]
    assert tables(draw({"a": 6, "b": 4, "c": 9}, past)) == ["ab", "c"]


def test_a_rematch_is_better_than_team_mates_meeting():
    past = [Match(one, other) for one in "ab" for other in "cd"]
    teams = {"a": "x", "b": "x", "c": "y", "d": "y"}
    assert tables(draw({"a": 6, "b": 4, "c": 3, "d": 0}, past, teams=teams)) == ["ac", "bd"]


def test_a_seed_gives_one_draw_and_level_entrants_can_be_drawn_any_way():
    level = dict.fromkeys("abcd", 0)
    assert draw(level, seed=7) == draw(level, seed=7)
    seen = {tuple(sorted(tables(draw(level, seed=seed)))) for seed in range(30)}
    assert seen == {("ab", "cd"), ("ac", "bd"), ("ad", "bc")}


@pytest.mark.parametrize(
    ("entrants", "expected"),
    [
        ("", {}),
        ("a", {"a": 9}),
        ("ab", {"ab": 9}),
        ("abc", dict.fromkeys(["ab", "ac", "bc", "a", "b", "c"], 3)),
        ("abcd", dict.fromkeys(["ab", "ac", "ad", "bc", "bd", "cd"], 3)),
    ],
)
def test_a_tiny_field_takes_its_rematches_and_byes_in_turn(entrants, expected):
    past = []
    for seed in range(9):
        past += draw({key: n for n, key in enumerate(entrants)}, past, seed)
    assert Counter(tables(past)) == expected


def pairings_of(entrants):
    if not entrants:
        yield []
    for other in entrants[1:]:
        for rest in pairings_of([each for each in entrants[1:] if each != other]):
            yield [(entrants[0], other), *rest]


@pytest.mark.parametrize("seed", range(20))
def test_no_pairing_is_cheaper(seed):
    random = Random(seed)
    costs = {
        pair: (random.randint(0, 1), random.randint(0, 2), random.randint(0, 90))
        for pair in combinations("abcdefgh", 2)
    }

    def total(pairs):
        return tuple(map(sum, zip(*(costs[pair] for pair in pairs), strict=True)))

    assert total(cheapest(costs)) == min(map(total, pairings_of(list("abcdefgh"))))


def test_a_wish_is_given_up_so_that_a_later_list_has_one():
    assert one_each([["x", "y"], ["x"], [], ["x", "y"], ["z", "w"]]) == ["y", "x", None, None, "z"]
