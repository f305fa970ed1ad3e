"""Injuries, and what treats them."""

import pytest

from rules.games.cities_of_death import injuries, members
from tests.rules.games.cities_of_death.casualties import due, enter
from tests.rules.games.cities_of_death.city import pair

TYPES = (
    "Full Recovery",
    "Minor Injury",
    "Ego Injury",
    "Extremity Injury",
    "Ambulatory Injury",
    "Cognitive Injury",
    "Multiple Injuries",
    "Dead",
)


@pytest.mark.parametrize(("roll", "name"), list(enumerate(TYPES, 1)))
def test_the_injury_type_table(roll, name):
    city, jarl = pair()
    city.fight(roll, said={"out.a": jarl})
    assert due(city) == [(f"{name} of Jarl", 0)]
    enter(city)
    assert city.member(jarl).fate == ("dead" if roll == 8 else "")


@pytest.mark.parametrize(
    ("roll", "heads", "xp"), [*((n, 3, 1) for n in range(1, 6)), (6, 2, 2), (7, 2, 1), (8, 2, 1)]
)
def test_enlisted_injuries(roll, heads, xp):
    city, _ = pair()
    group = city.hire("a", "hunters", 3, "axe")
    city.fight(roll, said={"out.a": group})
    assert (city.member(group).heads, city.member(group)["xp"]) == (heads, xp)
    assert city["a"].rating == 200 + 50 * heads


@pytest.mark.parametrize(
    ("roll", "before", "after"), [*((n, 2, 3 if n < 4 else 2) for n in range(1, 9)), (8, 0, 1)]
)
def test_hangaround_injuries(roll, before, after):
    city, _ = pair()
    city.hire("a", "hunters", 2)
    pups = members.hangarounds(city.resolution, "a").key
    city.give(pups, xp=before)
    city.fight(roll, said={"out.a": pups})
    assert city.member(pups)["xp"] == after


def test_a_stated_injury_changes_the_books_and_a_prosthetic_mends_it():
    city, jarl = pair(places=())
    city.fight(4, said={"out.a": jarl})
    enter(city, outcome="misses", name="Permanent Wrist Injury", amount=-30, changed="rac", by=-1)
    assert (city.member(jarl).stat("rac"), city["a"]["credits"], city.member(jarl)["misses"]) == (
        5,
        770,
        1,
    )
    city.do("a", "shop")
    city.do("a", "buy", jarl, item="augmented-wrist")
    assert city.member(jarl).stat("rac") == 7
    city.fight()
    assert (city.member(jarl)["misses"], city.member(jarl)["battles"]) == (0, 1)


def test_a_sub_table_that_is_filled_in_is_rolled_with_the_report():
    rows = [
        {"roll": "1-7", "name": "Bruised"},
        {"roll": "8", "name": "Lame", "changes": {"move": -1}},
    ]
    city, jarl = pair(gaps=[{"slug": "ambulatory-injury", "rows": rows}])
    city.fight(5, 8, said={"out.a": jarl})
    assert (due(city), city.member(jarl).stat("move")) == ([], 3)


def test_a_doctor_treats_three_and_stims_make_it_worse():
    city, jarl = pair()
    bonded = [city.hire("a", "bonded") for _ in range(3)]
    city.give(jarl, skill="doctor")
    city.step(
        lambda resolution: resolution.add("a", "item", "stims", "Stims", "", bearer=bonded[2])
    )
    city.fight(2, 8, 1, 4, said={"out.a": [jarl, *bonded], "stims.a": bonded[2]})
    assert due(city) == [
        ("Multiple Injuries of Bonded A", -1),
        ("Full Recovery of Bonded B", -1),
        ("Ambulatory Injury of Bonded C", 1),
    ]
    assert city.member(bonded[2]).gear == []


def test_stims_do_not_worsen_the_injury_of_one_who_was_not_knocked_out():
    city, jarl = pair()
    city.step(lambda resolution: resolution.add("a", "item", "stims", "Stims", "", bearer=jarl))
    said = {"pyrrhic": 1, "left.a": jarl, "stims.a": jarl}
    city.fight(scenario="breakthrough", result="win", drawn=False, said=said)
    assert due(city) == [("Ego Injury of Jarl", 0)]


def test_the_next_report_first_settles_the_injuries_and_income_of_the_last():
    city, jarl = pair()
    bonded = city.hire("a", "bonded")
    city.fight(8, said={"out.a": jarl})
    cash = city["a"]["credits"]
    assert city.fight(8) == ""
    assert (city.member(jarl).fate, city.member(jarl)["battles"]) == ("dead", 1)
    assert members.leader(city.resolution, "a").key == bonded
    assert city["a"]["credits"] == cash + 8 * 5 - 10


def test_the_next_report_asks_its_gang_for_an_injury_that_was_never_entered():
    city, jarl = pair(places=())
    city.fight(8, said={"out.a": jarl})
    stem = f"{injuries.due(city.resolution, 'a')[0].key}.result"
    own = {f"{stem}.outcome": "well", f"{stem}.changed": "def"}
    assert "by how much" in city.fight(own=own)
    assert city.last.problems[0].question == f"{stem}.by"
    assert city.fight(own=own | {f"{stem}.by": -1}) == ""
    jarl = city.member(jarl)
    assert (jarl.fate, jarl.stat("def"), jarl["battles"]) == ("", jarl.usual("def") - 1, 2)


def test_the_doctor_gives_no_full_recovery_that_the_table_lacks():
    rows = [{"roll": "1-8", "name": "Minor Injury", "tags": ["minor-injury"]}]
    city, jarl = pair(tables=[{"slug": "officer-injuries", "rows": rows}])
    city.give(jarl, skill="doctor")
    city.fight(2, said={"out.a": jarl})
    assert due(city) == [("Minor Injury of Jarl", -1)]


@pytest.mark.parametrize(("own", "count"), [({}, 2), ({"takedowns": 3}, 3)])
def test_a_summary_gang_is_not_asked_for_casualties_that_the_report_lists(own, count):
    city, _ = pair()
    city.found("c", roster=False, places=())
    group = city.hire("a", "hunters", 2)
    city.fight(1, 1, gangs="ca", own=own, said={"out.a": group, f"out.a.{group}": 2})
    assert city["c"]["takedowns"] == count
    assert ("takedowns" in [each.question.key for each in city.last.asked]) == bool(own)


@pytest.mark.parametrize("by", [{}, {"result.by": ""}, {"result.by": 0}])
def test_a_characteristic_does_not_change_by_nothing(by):
    city, jarl = pair()
    group = city.hire("a", "hunters", xp=1)
    city.fight(4, said={"out.a": jarl})
    answers = {"result.name": "Keen", "result.changed": "rac"} | by
    for verb, subject in (
        ("injury", injuries.due(city.resolution, "a")[0].key),
        ("improve", group),
    ):
        assert "Say by how much RAC changes" in city.attempt("a", verb, subject, **answers)
        assert city.last.problems[0].question == "result.by"
