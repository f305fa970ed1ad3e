"""The scenarios' rewards, and income."""

import pytest

from rules.games.cities_of_death import officer_jobs
from tests.rules.games.cities_of_death.casualties import due, enter
from tests.rules.games.cities_of_death.city import pair


@pytest.mark.parametrize(
    ("scenario", "said", "cash", "xp"),
    [
        ("treasure-hunt", {"loot.a": 1, "loot.b": 3, "feat0.a": True}, (20, 60), 1),
        ("multiplayer-treasure-hunt", {"loot.a": 1, "feat0.a": True}, (20, 0), 1),
        ("salvage-operation", {"loot.a": 15, "loot.b": 2}, (300, 40), 0),
        ("sabotage", {"feat0.a": True}, (0, 0), 1),
        ("smash-and-grab", {"loot": 7}, (70, -70), 0),
        ("caravan-strike", {"thefts.a": 2, "loot.a": 90, "feat0.a": True}, (0, 0), 1),
        ("jail-break", {"prize.a.amount": 25}, (25, 0), 0),
        ("bounty-hunt", {"prize.a.amount": 40}, (40, 0), 0),
        ("monster-hunt", {"slayer": "b", "prize.b.amount": 40}, (0, 40), 0),
        *(
            (slug, {}, (0, 0), 0)
            for slug in (
                "pride-fight",
                "king-of-the-hill",
                "objective-control",
                "retribution",
                "escort",
                "ambush",
                "breakthrough",
                "assassinate",
                "strongpoint-defense",
                "last-stand",
                "multiplayer-pride-fight",
                "multiplayer-king-of-the-hill",
                "multiplayer-objective-control",
                "multiplayer-retribution",
                "multiplayer-escort",
                "dread-hunter",
                "proving-ground",
            )
        ),
    ],
)
def test_scenario_rewards(scenario, said, cash, xp):
    city, jarl = pair()
    said = {key: jarl if answer is True else answer for key, answer in said.items()}
    assert city.fight(scenario=scenario, result="win", drawn=False, said=said) == ""
    assert (city["a"]["credits"] - 800, city["b"]["credits"] - 800) == cash
    assert city.member(jarl)["xp"] == 22 + xp
    assert bool(city.game_format.why_out(city["b"])) == (scenario == "last-stand")


def test_smash_and_grab_can_leave_the_defender_in_debt():
    city, _ = pair()
    city.step(lambda resolution: resolution.adjust("b", "credits", -790, ""))
    city.fight(scenario="smash-and-grab", said={"loot": 10})
    assert city["b"]["credits"] == -90


@pytest.mark.parametrize(
    ("scenario", "gangs", "result"), [("ambush", "ba", "loss"), ("breakthrough", "ab", "win")]
)
def test_a_pyrrhic_victory_hurts_those_left_behind(scenario, gangs, result):
    city, jarl = pair()
    group = city.hire("a", "hunters", 2)
    said = {"pyrrhic": 1, "left.a": [jarl, group], f"left.a.{group}": 2}
    city.fight(6, 7, scenario=scenario, gangs=gangs, result=result, drawn=False, said=said)
    assert due(city) == [("Ego Injury of Jarl", 0)]
    assert (city.member(group).heads, city.member(group)["xp"]) == (1, 2)


def test_caravan_loot_buys_one_item_a_theft_and_is_never_cash():
    city, _ = pair()
    city.fight(scenario="caravan-strike", said={"thefts.a": 2, "loot.a": 90})
    city.do("a", "buy", item="flak-armour")
    assert "upkeep" in city.attempt("a", "buy", item="metal-plate-armour")
    city.do("a", "buy", item="axe")
    assert "upkeep" in city.attempt("a", "buy", item="axe")
    assert (len(city.resolution.world.gear("a")), city["a"]["credits"]) == (2, 800)


def test_the_division_buy_nothing_with_caravan_loot():
    city, _ = pair(house="ocd", leader="captain")
    city.fight(scenario="caravan-strike", said={"thefts.a": 1, "loot.a": 20})
    assert city.attempt("a", "buy", item="axe")


@pytest.mark.parametrize(("roll", "officers"), [(2, 2), (8, 1)])
def test_only_officers_who_survive_bring_in_the_divisions_income(roll, officers):
    city, _ = pair("cod-tug-of-war", "ocd", leader="captain")
    armorer = city.hire("a", "armorer")
    city.fight(roll, said={"out.a": armorer})
    enter(city)
    figures = [city["a"][counter] for counter in ("credits", "points", officer_jobs.POOL)]
    assert figures == [500 + 50 * officers, 50 * officers, 5 * officers]


def test_a_bounty_hunt_ends_at_four_points():
    city, _ = pair()
    assert city.fight(scenario="bounty-hunt", said={"points.a": 5})
    assert city.fight(scenario="bounty-hunt", said={"points.a": 4}) == ""
