"""Injuries, experience and the scenarios' rewards."""

import pytest

from rules.engine.fighters import carried
from rules.games import catalogue
from rules.games.cities_of_death import improvements, injuries, members, officer_jobs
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


def due(city):
    return [(mark.name, mark.count("shift")) for mark in injuries.due(city.resolution, "a")]


def enter(city, **answers):
    mark = injuries.due(city.resolution, "a")[0]
    city.do("a", "injury", mark.key, **{f"result.{key}": value for key, value in answers.items()})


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


def test_experience_for_the_battle_the_win_and_each_enemy():
    city, boss = pair(house="gargant", leader="boss")
    others = [city.hire("a", kind) for kind in ("hulk", "brutes", "mutants")]
    city.fight(result="win", drawn=False, said={"kills.a": others[0], f"kills.a.{others[0]}": 2})
    assert [city.member(key)["xp"] for key in (boss, *others)] == [22, 14, 1, 0]


@pytest.mark.parametrize(
    ("kinds", "heir"),
    [
        (["samurai"], "Samurai A"),
        (["dishonored-one", "warriors"], "Officer A"),
        (["dishonored-one", "ronin"], None),
    ],
)
def test_succession(kinds, heir):
    city, shogun = pair(house="nepur", leader="shogun")
    for kind in kinds:
        city.hire("a", kind)
    city.fight(8, said={"out.a": shogun})
    enter(city)
    if "warriors" in kinds:
        city.do("a", "crown")
    assert getattr(members.leader(city.resolution, "a"), "name", None) == heir
    assert bool(city.game_format.why_out(city["a"])) == (heir is None)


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


def test_caravan_loot_buys_one_item_a_theft_and_is_never_cash():
    city, _ = pair()
    city.fight(scenario="caravan-strike", said={"thefts.a": 2, "loot.a": 90})
    city.do("a", "buy", item="flak-armour")
    assert "upkeep" in city.attempt("a", "buy", item="metal-plate-armour")
    city.do("a", "buy", item="axe")
    assert "upkeep" in city.attempt("a", "buy", item="axe")
    assert (len(carried(city.resolution, "a")), city["a"]["credits"]) == (2, 800)


def test_the_scourge_spend_caravan_loot_in_their_armoury_at_its_prices():
    city, _ = pair(house="scourge", leader="lord")
    city.fight(1, scenario="caravan-strike", said={"thefts.a": 1, "loot.a": 20})
    cash = city["a"]["credits"]
    assert "not one of" in city.attempt("a", "buy", item="camo-cloak")
    city.do("a", "buy", item="laser-pistol")
    assert ([i.count("price") for i in carried(city.resolution, "a")], cash) == (
        [20],
        city["a"]["credits"],
    )


def test_the_division_buy_nothing_with_caravan_loot():
    city, _ = pair(house="ocd", leader="captain")
    city.fight(scenario="caravan-strike", said={"thefts.a": 1, "loot.a": 20})
    assert city.attempt("a", "buy", item="axe")


def test_each_target_subdued_is_worth_one_experience_and_is_no_takedown():
    city, jarl = pair()
    said = {"points.a": 2, "feat0.a": jarl, f"feat0.a.{jarl}": 2}
    city.fight(scenario="bounty-hunt", said=said)
    assert (city.member(jarl)["xp"], city["a"]["takedowns"]) == (20 + 1 + 2, 0)


def test_stims_do_not_worsen_the_injury_of_one_who_was_not_knocked_out():
    city, jarl = pair()
    city.step(lambda resolution: resolution.add("a", "item", "stims", "Stims", "", bearer=jarl))
    said = {"pyrrhic": 1, "left.a": jarl, "stims.a": jarl}
    city.fight(scenario="breakthrough", result="win", drawn=False, said=said)
    assert due(city) == [("Ego Injury of Jarl", 0)]


@pytest.mark.parametrize("heirs", [1, 2])
@pytest.mark.parametrize("is_rolled", [False, True])
@pytest.mark.parametrize(("result", "xp"), [("win", 10), ("loss", 9)])
def test_the_heir_of_a_fallen_leader_earns_the_point_for_the_win(heirs, is_rolled, result, xp):
    rows = [{"roll": "1-8", "name": "Dead", "outcome": "dead"}] * is_rolled
    city, jarl = pair(gaps=[{"slug": "dead", "rows": rows}])
    bonded = [city.hire("a", "bonded") for _ in range(heirs)]
    city.fight(8, result=result, drawn=False, said={"out.a": jarl}, rest=1)
    if not is_rolled:
        enter(city)
    if heirs > 1:
        city.do("a", "crown")
    assert [city.member(key)["xp"] for key in bonded] == [xp, 9][:heirs]


def test_a_leader_who_dies_after_the_injuries_leaves_no_experience():
    city, jarl = pair()
    bonded = city.hire("a", "bonded")
    city.fight(2, result="win", drawn=False, said={"out.a": jarl})
    enter(city)
    city.do("a", "correct", jarl, state="dead", reason="A test")
    assert (members.leader(city.resolution, "a").key, city.member(bonded)["xp"]) == (bonded, 9)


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


def test_the_likely_heir_is_not_one_whose_own_fate_is_open():
    city, jarl = pair()
    veteran, other = city.hire("a", "bonded", xp=5), city.hire("a", "bonded")
    city.fight(8, 8, said={"out.a": [jarl, veteran]})
    enter(city)
    city.do("a", "crown")
    assert members.leader(city.resolution, "a").key == other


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
