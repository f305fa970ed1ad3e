"""Stolen cars, muggings and robberies."""

import pytest

from tests.support.benches.city import two


@pytest.mark.parametrize(
    ("roll", "driver", "chop", "income"),
    [(6, 0, 0, 40), (11, 0, 0, 40), (12, 0, 0, 90), (11, 1, 0, 90), (6, 0, 5, 80), (12, 0, 5, 180)],
)
def test_stolen_cars(town, roll, driver, chop, income):
    town.set("a0", **{"skill:driver": driver})
    if chop:
        town.own("a", "chop-shop")
        town.order("a", "run", "a1", figures=town.crew("a", 2))
    town.order("a", "steal-car", "b2")
    price = two(9) if roll + driver == 12 else 4
    assert town.turn({"car.a0": two(roll), "car.block": price, "chop": two(chop or 7)}) == income
    assert town.where("a0") == "a1"


@pytest.mark.parametrize(
    ("trouble", "answers", "income"),
    [("looted", {}, 40), ("repairs", {}, 40), ("repairs", {"abandon": 1}, 80), ("death", {}, 40)],
)
def test_a_chop_shop_loses_its_income_like_any_business(town, trouble, answers, income):
    town.own("a", "chop-shop", **{trouble: 1})
    town.order("a", "run", "a1", **answers)
    town.order("a", "steal-car", "b2", figures=town.crew("a", 2))
    town.march()
    if trouble == "death":
        town.set("a0", fate="dead")
    town.stage("income", {"car.block": 4})
    assert town.cash() == 1100 + income


def test_a_chop_shop_is_watched_and_then_raided(town):
    shop, staff = town.own("a", "chop-shop"), town.crew("a", 2)
    for roll in (4, 3):
        town.order("a", "run", "a1", figures=staff)
        town.order("a", "steal-car", "b2")
        town.march({"chop": two(roll), "swat": 2})
        if roll == 4:
            town.stage("income")
    assert (town.cash(), town.has(shop)) == (1130, False)
    assert "7 patrol officers and 2 SWAT" in town.brief()


def test_a_trap_means_bail_and_then_a_trial(town):
    town.set("a0", **{"skill:driver": 1})
    town.order("a", "steal-car", "b2")
    town.turn({"car": two(2)})
    assert "Nobody of yours" in town.refusal("a", "move", "b2")
    assert town.turn() == -300
    town.order("a", "steal-car", "b2")
    town.turn({"car": two(2)})
    assert town["a1"].text("charge") == "car-theft"


@pytest.mark.parametrize(("where", "officers"), [("b2", 3), ("d2", 5)])
def test_a_second_team_is_spotted_more_easily_and_more_police_come_by_the_station(
    town, where, officers
):
    team = town.crew("a", 2, "b1")
    town.order("a", "steal-car", "a2", figures="a0,a1")
    town.order("a", "steal-car", where, figures=team)
    town.march({f"car.{team[0]}": two(6), "officers": 2})
    assert [(t.gangs, t.scenario) for t in town.tables()] == [(("a", "p"), "police-fight")]
    assert f"{officers} officers" in town.brief()


@pytest.mark.parametrize(
    ("die", "stance", "foes"),
    [(3, "aggressive", "bp"), (4, "aggressive", "b"), (4, "neutral", "p"), (4, "flee", "")],
)
def test_a_gang_that_spots_thieves_acts_by_its_stance(town, die, stance, foes):
    town.order("b", "patrol", "d4", stance=stance)
    town.order("c", "steal-car", "d4")
    town.march({"car": two(5), "spotter": die})
    assert "".join(gang for table in town.tables() for gang in table.gangs[1:]) == foes


@pytest.mark.parametrize(("dice", "income"), [([1, 6], 70), ([1, 1], 0)])
def test_mugging(town, dice, income):
    town.order("a", "mug", "c2")
    assert "3 muggers" in town.refusal("a", "mug", "c2", figures=town.crew("a", 2))
    assert town.turn({"mug": list(dice)}) == income
    assert town["a0"].text("charge") == "mugging" * (not income)


def rob(town, where, haul, dice, **answers):
    town.order("a", "rob", where, **answers)
    town.march()
    town.fight("a", "p", haul__a=haul)
    town.stage("income", dice)


@pytest.mark.parametrize(
    ("haul", "roll", "shown", "taken"),
    [
        *(("ran", 6, 1, 0), ("out", 1, 3, 300), ("out", 2, 3, 300), ("out", 3, 6, 600)),
        *(("out", 5, 6, 600), ("out", 6, (6, 5), 1100), ("clear", 5, (1, 1), 200)),
    ],
)
def test_robbing_the_bank(town, haul, roll, shown, taken):
    rob(town, "a3", haul, {"bank": roll, "haul": shown})
    assert town.cash() == 1100 + taken
    assert town.square("b", "a3").notes == ["Robberies so far: 1."] * bool(taken)


@pytest.mark.parametrize(
    ("roll", "pieces", "weapon", "taken"),
    [
        (1, [1, 2], "none", ["light-pistol", "heavy-pistol"]),
        (2, [1, 2], "lmg", ["smg", "machine-pistol"]),
        (3, [5, 6], "none", ["assault-rifle", "sniper-rifle"]),
        (4, [1, 2], "none", ["light-head", "light-body"]),
        (5, [3, 4], "none", ["medium-arms", "medium-legs"]),
        (6, [1, 1], "none", ["heavy-head", "heavy-head"]),
        (6, [1, 1], "lmg", ["lmg"]),
    ],
)
def test_robbing_the_gun_shop(town, roll, pieces, weapon, taken):
    rob(town, "c1", "out", {"gun-shop": roll, "haul": 2, "piece": pieces}, weapon=weapon)
    assert [item.slug for item in town.held("a", "item")] == taken


def test_an_order_reads_back_its_sum_and_its_aim(town):
    town.order("a", "borrow", "c3", amount=1000)
    town.order("b", "attack", "e5", aim="destroy", night=1)
    assert [town.held(gang, "plan")[0].name for gang in "ab"] == [
        "Borrow in C3 ($1,000): a0 and a1",
        "Attack E5 (destroy, by night): b0 and b1",
    ]
