"""Who earns experience in a battle, and how much."""

import pytest

from rules.games import catalogue
from rules.games.cities_of_death import improvements, members, officer_jobs
from tests.rules.games.cities_of_death.city import pair


def test_experience_for_the_battle_the_win_and_each_enemy():
    city, boss = pair(house="gargant", leader="boss")
    others = [city.hire("a", kind) for kind in ("hulk", "brutes", "mutants")]
    city.fight(result="win", drawn=False, said={"kills.a": others[0], f"kills.a.{others[0]}": 2})
    assert [city.member(key)["xp"] for key in (boss, *others)] == [22, 14, 1, 0]


@pytest.mark.parametrize("scenario", ["ambush", "last-stand"])
def test_a_defenders_extra_experience(scenario):
    city, jarl = pair()
    said = {"feat0.a": jarl} if scenario == "ambush" else {}
    city.fight(scenario=scenario, gangs="ba", result="loss", drawn=False, said=said)
    assert city.member(jarl)["xp"] == 23


def test_proving_ground_adds_four_a_point_to_the_pool():
    city, _ = pair()
    city.fight(scenario="proving-ground", said={"points.a": 3})
    assert city["a"][officer_jobs.POOL] == 12


def test_each_target_subdued_is_worth_one_experience_and_is_no_takedown():
    city, jarl = pair()
    said = {"points.a": 2, "feat0.a": jarl, f"feat0.a.{jarl}": 2}
    city.fight(scenario="bounty-hunt", said=said)
    assert (city.member(jarl)["xp"], city["a"]["takedowns"]) == (20 + 1 + 2, 0)


def test_one_who_is_left_out_earns_only_what_the_whole_gang_does():
    city, jarl = pair()
    bonded, hunters = city.hire("a", "bonded"), city.hire("a", "hunters", 2)
    pups = members.hangarounds(city.resolution, "a").key
    said = {"absent.a": [bonded, hunters, pups]}
    city.fight(scenario="last-stand", gangs="ba", result="loss", drawn=False, said=said)
    cards = [city.member(key) for key in (jarl, bonded, hunters, pups)]
    assert [each["xp"] for each in cards] == [20 + 3, 8 + 1, 1, 0]
    assert [each["battles"] for each in cards] == [1, 0, 0, 0]


def test_one_whom_the_report_names_was_not_left_out():
    city, jarl = pair()
    city.fight(said={"absent.a": jarl, "kills.a": jarl})
    assert city.member(jarl)["battles"] == 1


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_proving_ground_asks_who_was_left_out_and_doubles_the_hangarounds(is_stored):
    city, _ = pair()
    if is_stored:
        data = city.rules.model_dump(mode="json")
        for scenario in data["scenarios"]:
            del scenario["tests_hangarounds"]
        city.rules = catalogue.parse(data)
    city.hire("a", "hunters", 2)
    pups = members.hangarounds(city.resolution, "a").key
    city.give(pups, xp=5)
    said = {"out.a": pups, f"out.a.{pups}": 2}
    assert city.fight(4, 4, scenario="proving-ground", said=said) == ""
    assert city.member(pups)["xp"] == 5 - 2 + 1
    asked = {each.question.key: each.question for each in city.last.asked}
    assert not asked["absent.a"].minor


def test_a_promoted_officer_keeps_the_groups_improvements_and_the_rolls_it_has_not_taken():
    city, _ = pair(places=())
    group = city.hire("a", "hunters", 2, xp=7)
    city.fight()
    city.do("a", "improve", group, **{"result.name": "Steady"})
    city.do("a", "improve", group, **{"result.changed": "mac", "result.by": 1})
    city.do("a", "recruit", "", 1)
    city.do("a", "promote", group)
    officer = members.officers(city.resolution, "a")[-1]
    (card,) = (
        c
        for c in city.game_format.rosters.roster(city.resolution, "a").fighters
        if c.key == officer.key
    )
    assert (card.skills, card.advancements) == ([("Steady", "an improvement")], 2)
    assert (officer.stat("mac"), improvements.due(officer)) == (officer.usual("mac") + 1, 2)
    for name in ("Quick", "Tough"):
        city.do("a", "improve", officer.key, **{"result.name": name})
    assert list(city.member(officer.key).state.tallies("result")) == ["Quick", "Steady", "Tough"]
    city.give(officer.key, xp=3)
    assert improvements.due(city.member(officer.key)) == 1
    city.do("a", "improve", officer.key)
    assert city.member(officer.key)["skills_owed"] == 1
