"""Assembling a gang, and what it does between battles."""

import pytest

from rules.games.cities_of_death import improvements, members, officer_jobs
from tests.rules.games.cities_of_death.city import City, pair

TWO = ("fungus-field", "fighting-pit")


def key_of(city, slug, gang="a"):
    return next(h.key for h in city.world.holdings.values() if (h.slug, h.gang) == (slug, gang))


def collect(city, officer, place, *faces, **answers):
    idle = {f"to.{each.key}": "none" for each in officer_jobs.idle(city.resolution, "a")}
    city.do("a", "collect", "", *faces, **idle | {f"to.{officer}": key_of(city, place)} | answers)


def order_types(city):
    return [available.verb for available in city.game_format.available_orders(city.resolution, "a")]


def test_the_rulebooks_example_of_income_and_upkeep():
    city, jarl = pair(places=TWO)
    bonded = [city.hire("a", "bonded") for _ in range(3)]
    city.hire("a", "hunters", 4)
    city.fight()
    cash = city["a"]["credits"]
    assert officer_jobs.upkeep_due(city.resolution, "a") == 60
    collect(city, jarl, "fungus-field", 2)
    assert (officer_jobs.gross_income(city.resolution, "a"), city["a"]["credits"]) == (10, cash)
    assert city.attempt("a", "shop") == "Cover the upkeep first."
    collect(
        city, bonded[0], "fighting-pit", **{f"income.{key_of(city, 'fighting-pit')}.amount": 100}
    )
    assert (officer_jobs.gross_income(city.resolution, "a"), city["a"]["credits"]) == (
        110,
        cash + 50,
    )
    assert city.last.flags == ["Entered by hand. Fighting Pit: Income +100"]
    assert [each.key for each in officer_jobs.idle(city.resolution, "a")] == bonded[1:]


def test_the_same_example_without_a_roster():
    city = City("cod-tug-of-war")
    city.found("a", roster=False, cash=0, places=TWO)
    city.found("b", places=())
    pit = key_of(city, "fighting-pit")
    own = {"officers": 4, "enlisted": 4, f"income.{pit}.amount": 100, "spent": 20}
    assert city.fight(2, own=own) == ""
    assert (city["a"]["credits"], city["a"]["points"]) == (30, 110)


def test_income_short_of_the_upkeep_costs_no_cash_and_an_accountant_halves_it():
    city, jarl = pair()
    city.hire("a", "hunters", 1)
    city.fight()
    collect(city, jarl, "fungus-field", 1)
    assert city["a"]["credits"] == 760
    city.give(jarl, skill="accountant")
    city.fight()
    assert officer_jobs.upkeep_due(city.resolution, "a") == 8


def test_prie_start_with_1100_and_collect_a_tenth_more_rounded_down():
    city, primarch = pair("cod-tug-of-war", "prie", leader="primarch")
    assert city["a"]["credits"] == 1100 - 210
    city.fight()
    collect(city, primarch, "fungus-field", 7)
    assert (city["a"]["points"], city["a"]["credits"]) == (38, 890 + 28)


@pytest.mark.parametrize(
    ("skill", "gear", "income"),
    [("skilled-administrator", None, 45), (None, "arithmetic-cogitator", 30)],
)
def test_an_officer_with_two_properties(skill, gear, income):
    city, jarl = pair(places=("air-scrubber", "sludge-lake"))
    city.give(jarl, skill=skill)
    if gear:
        city.step(lambda resolution: resolution.add("a", "item", gear, gear, "", bearer=jarl))
    city.fight()
    city.do("a", "collect", "", 3, 6)
    assert officer_jobs.gross_income(city.resolution, "a") == income


@pytest.mark.parametrize(
    ("outcome", "faces", "cash"), [("small-debt", (8, 8), -80), ("large-debt", (8, 8), -160)]
)
def test_a_gambling_den_can_put_a_gang_in_debt(outcome, faces, cash):
    city, jarl = pair(places=["gambling-den"])
    city.fight()
    city.step(lambda resolution: resolution.adjust("a", "credits", -800, ""))
    collect(
        city,
        jarl,
        "gambling-den",
        *faces,
        **{f"income.{key_of(city, 'gambling-den')}.outcome": outcome},
    )
    assert city["a"]["credits"] == cash


@pytest.mark.parametrize(
    ("house", "leader", "faces", "cash", "pool"),
    [("scourge", "lord", (6,), 30, 6), ("ocd", "captain", (), 50, 5)],
)
def test_the_administrator_gangs_have_their_own_economies(house, leader, faces, cash, pool):
    city, _ = pair(house=house, leader=leader)
    before = city["a"]["credits"]
    city.fight(*faces)
    assert (city["a"]["credits"] - before, city["a"][officer_jobs.POOL]) == (cash, pool)
    assert "collect" not in order_types(city)


def test_a_group_is_bought_and_equipped_alike_and_brings_hangarounds():
    city, _ = pair()
    hunters = city.hire("a", "hunters", 2, "slugger-rifle")
    city.do("a", "buy", hunters, item="dagger")
    assert city["a"].rating == 1000 - city["a"]["credits"] == 200 + 2 * (40 + 35 + 5)
    cards = city.game_format.rosters.roster(city.resolution, "a").fighters
    assert [(card.name, card.heads) for card in cards] == [
        ("Jarl", 1),
        ("Hunters A", 2),
        ("Pups", 1),
    ]
    city.do("a", "dismiss", hunters)
    city.do("a", "dismiss", hunters)
    assert (city["a"].rating, city["a"]["credits"]) == (200, 800)


def test_the_limits_of_assembly():
    city = City()
    city.found("a", cash=9000)
    jarl = city.hire("a", "jarl", 1, "slugger-rifle", "shotgun")
    assert "has its Leader" in city.attempt("a", "hire", "beol-jarl")
    assert "only 4 hands" in city.attempt("a", "buy", jarl, item="dagger")
    assert "not one of" in city.attempt("a", "buy", jarl, item="combat-shield")
    hunters = city.hire("a", "hunters", 5)
    assert "has its 5 members" in city.attempt("a", "reinforce", hunters)
    assert "cannot wield Chain" in city.attempt("a", "buy", hunters, item="chain-axe")
    city.hire("a", "hunters", 5)
    city.hire("a", "hunters", 5)
    assert "only 3 groups" in city.attempt("a", "hire", "beol-hunters")
    city.hire("a", "stalkers", 2)
    assert "18 full members" in city.attempt("a", "hire", "beol-bonded")


def test_house_rules_on_gear():
    city, castellan = pair(house="st-lucifer", leader="castellan")
    assert (city.member(castellan).stat("def"), city["a"].rating) == (7, 200)
    assert "cannot be taken off" in city.attempt("a", "return", key_of(city, "metal-plate-armour"))
    city, hierophant = pair(house="cathar", leader="hierophant")
    city.do("a", "buy", hierophant, item="chain-axe")
    city.do("a", "buy", hierophant, item="laser-rifle")
    assert city["a"].rating == 215 + 25 + 30
    city, _ = pair(house="scourge", leader="lord")
    rabble = city.hire("a", "rabble", 3)
    assert city["a"].rating == 165 + 45
    city.do("a", "buy", rabble, item="dagger")
    assert city["a"].rating == 1000 - city["a"]["credits"] == 165 + 30 + 15


def test_each_officer_has_one_job_and_the_steps_only_go_forward():
    city, jarl = pair(places=("monitoring-station", "habitation-block"))
    shopper, recruiter = (
        city.hire("a", "huntmaster"),
        city.hire("a", "bonded", skill="skilled-recruiter"),
    )
    hunters = city.hire("a", "hunters", 2, "axe", xp=11)
    city.fight()
    collect(city, jarl, "monitoring-station", 8)
    assert "No merchant" in city.attempt("a", "buy", item="axe")
    city.do("a", "shop", officer=shopper)
    assert "moved on" in city.attempt("a", "collect")
    cash = city["a"]["credits"]
    city.do("a", "buy", item="oversized-axe")
    assert cash - city["a"]["credits"] == 30
    assert "recruiting first" in city.attempt("a", "reinforce", hunters)
    city.do("a", "buy", item="axe")
    assert [each.key for each in officer_jobs.idle(city.resolution, "a")] == [recruiter]
    city.do("a", "recruit", "", 4, 5)
    assert city["a"][officer_jobs.POOL] == 11
    assert "moved on" in city.attempt("a", "buy", item="axe")
    city.do("a", "reinforce", hunters)
    assert cash - city["a"]["credits"] == 30 + 10 + 40
    assert (city["a"][officer_jobs.POOL], members.hangarounds(city.resolution, "a")["xp"]) == (0, 0)
    assert [item.slug for item in city.resolution.world.gear("a")] == ["oversized-axe"]
    assert "takes 12 Experience" in city.attempt("a", "reinforce", hunters)


def test_a_group_is_offered_one_more_only_while_the_gang_can_pay():
    city = City()
    city.found("a")
    hunters = city.hire("a", "hunters")

    def bar():
        offered = city.game_format.rosters.fighter_orders(city.resolution, hunters)
        return next(each.blocked_reason for each in offered if each.verb == "reinforce")

    assert bar() == ""
    city.step(lambda resolution: resolution.adjust("a", "credits", 1 - city["a"]["credits"], ""))
    assert bar() == "A cannot spend 40 cash: they have 1."


def test_the_rulebooks_energy_sculptor_once_a_club_has_filled_in_the_tables():
    stock = [
        {"roll": "1-5", "name": "Rare", "items": ["laser-cannon"]},
        {"roll": "6", "name": "Fair", "items": ["laser-carbine"]},
        {"roll": "7-8", "name": "Common", "items": ["laser-pistol"]},
    ]
    types = [{"roll": "1-8", "name": "Sculptor", "outcome": "energy-sculptor"}]
    junk = [
        {"roll": "1-6", "name": "A", "items": ["sword"]},
        {"roll": "7-8", "name": "B", "items": ["axe"]},
    ]
    filled = {"merchant-types": types, "energy-sculptor": stock, "junk-dealer": junk}
    city, _ = pair(
        places=["junk-dealer-market"], gaps=[{"slug": s, "rows": r} for s, r in filled.items()]
    )
    city.hire("a", "bonded")
    city.fight()
    city.do("a", "collect", "", 8)
    city.do("a", "shop", "", 1, 6)
    shelves = city.game_format.rosters.wares(city.resolution, "a", "").values()
    assert {w.label for shelf in shelves for w in shelf if not w.blocked_reason} == {
        "Laser Carbine",
        "Laser Pistol",
        "Axe",
    }


def test_a_promotion_needs_eight_experience_and_keeps_the_gear():
    city, _ = pair(house="st-lucifer", leader="castellan", places=())
    squires = city.hire("a", "squires", 2, "shotgun", "leather-armour", xp=6)
    city.fight()
    city.do("a", "recruit", "", 1)
    assert city.attempt("a", "promote", squires) == "A group needs 8 Experience."
    city.give(squires, xp=1)
    city.do("a", "promote", squires, schools="fighting,scholastic", wields="heavy", xp=3)
    officer = members.officers(city.resolution, "a")[-1]
    assert (officer.schools, officer["xp"], city.member(squires).heads) == (
        ["fighting", "scholastic"],
        3,
        1,
    )
    assert officer.wields >= {"rifle", "heavy"}
    assert [item.slug for item in officer.items] == ["shotgun", "metal-plate-armour"]
    assert city["a"].wealth == 1000


OFFICER_STEPS = (
    2,
    4,
    6,
    8,
    11,
    14,
    17,
    20,
    24,
    28,
    32,
    36,
    41,
    46,
    51,
    56,
    62,
    68,
    74,
    80,
    87,
    94,
    101,
)


def test_improvements_come_at_each_threshold_past_the_start():
    city, jarl = pair()
    hunters = city.hire("a", "hunters")
    fresh = city.hire("a", "bonded", xp=-8, start=-8)
    for key, steps in ((fresh, OFFICER_STEPS), (jarl, OFFICER_STEPS[8:]), (hunters, (2, 4, 6, 8))):
        earned = []
        for _ in range(110):
            before = improvements.due(city.member(key))
            city.give(key, xp=1)
            earned += [city.member(key)["xp"]] * (improvements.due(city.member(key)) - before)
        assert tuple(earned) == steps


def test_a_stated_improvement_changes_the_card_up_to_ten():
    city, jarl = pair()
    city.give(jarl, xp=8, **{"raised:rac": 3})
    city.do(
        "a", "improve", jarl, **{"result.outcome": "other", "result.changed": "rac", "result.by": 3}
    )
    assert (city.member(jarl).stat("rac"), city.member(jarl)["xp"]) == (10, 28)
    city.do("a", "improve", jarl)
    assert "not" in city.attempt("a", "skill", jarl, skill="lunge")
    hunters = city.hire("a", "hunters")
    city.do("a", "skill", jarl, skill="mentor", lends="chain")
    city.do("a", "buy", hunters, item="chain-axe")
    city.do("a", "correct", jarl, state="dead", reason="A test")
    assert [item.slug for item in city.resolution.world.gear("a")] == ["chain-axe"]


def test_a_group_may_swap_a_repeated_result_and_must_swap_a_third():
    rows = [
        {"roll": "1-4", "name": "Fast", "changes": {"move": 1}},
        {"roll": "5-8", "name": "Wise", "changes": {"tac": 1}},
    ]
    city, _ = pair(gaps=[{"slug": "enlisted-improvements", "rows": rows}])
    group = city.hire("a", "hunters", xp=6)
    city.do("a", "improve", group, 1)
    for _ in range(2):
        city.do("a", "improve", group, 1)
        city.do("a", "improve", group)
    assert (city.member(group).stat("move"), city.member(group).stat("tac")) == (6, 5)


@pytest.mark.parametrize(("budget", "flags"), [(100, 1), (0, 0)])
def test_a_budget_of_nothing_sets_no_limit(budget, flags):
    city = City(budget=budget)
    city.found("a", roster=False, cash=0, places=())
    city.step(lambda resolution: city.game_format.found(resolution, "a", 5000, 0), rest=2)
    assert sum("the budget is" in flag for flag in city.last.flags) == flags
