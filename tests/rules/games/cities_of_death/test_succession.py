"""Who takes over from a fallen Leader."""

import pytest

from rules.games.cities_of_death import members
from tests.rules.games.cities_of_death.casualties import enter
from tests.rules.games.cities_of_death.city import pair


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


def test_the_scourge_spend_caravan_loot_in_their_armoury_at_its_prices():
    city, _ = pair(house="scourge", leader="lord")
    city.fight(1, scenario="caravan-strike", said={"thefts.a": 1, "loot.a": 20})
    cash = city["a"]["credits"]
    assert "not one of" in city.attempt("a", "buy", item="camo-cloak")
    city.do("a", "buy", item="laser-pistol")
    assert ([i.count("price") for i in city.resolution.world.gear("a")], cash) == (
        [20],
        city["a"]["credits"],
    )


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


def test_the_likely_heir_is_not_one_whose_own_fate_is_open():
    city, jarl = pair()
    veteran, other = city.hire("a", "bonded", xp=5), city.hire("a", "bonded")
    city.fight(8, 8, said={"out.a": [jarl, veteran]})
    enter(city)
    city.do("a", "crown")
    assert members.leader(city.resolution, "a").key == other
