"""Each business against the rulebook's figures."""

import pytest

from tests.support.benches.city import CityBench, three, two

SHOPS = "coffee,fast-food,army-surplus,motors,records,donuts"


@pytest.mark.parametrize(
    ("slug", "cost", "turns", "parent"),
    [
        ("chop-shop", 300, 2, ""),
        ("church", 100, 1, ""),
        ("drinking-den", 150, 1, ""),
        ("flop-house", 100, 1, ""),
        ("gambling-den", 250, 2, ""),
        ("headquarters", 1000, 5, ""),
        ("cabaret", 300, 3, ""),
        ("night-club", 350, 2, ""),
        ("protection-racket", 0, 1, ""),
        ("joke-shop", 300, 2, ""),
        ("shopping-mall", 1000, 3, ""),
        ("weapon-smith", 300, 2, ""),
        ("soup-kitchen", 0, 1, ""),
        ("pool-room", 150, 2, "drinking-den"),
        ("karaoke-booth", 150, 1, "cabaret"),
        ("video-arcade", 200, 1, "gambling-den"),
        ("photo-booth", 150, 1, "joke-shop"),
    ],
)
def test_its_cost_and_its_building_time(town, slug, cost, turns, parent):
    if parent:
        town.own("a", parent, building=9)
    town.order("a", "build", "a1", business=slug)
    assert town.turn() == -cost
    while town.held("a", "business", slug)[0].count("building"):
        town.turn()
    assert town.cycle == 1 + turns


@pytest.mark.parametrize(
    ("slug", "dice", "income"),
    [
        ("drinking-den", {"income": two(9)}, 90),
        ("flop-house", {"income": 5}, 50),
        ("weapon-smith", {"income": two(4)}, 40),
        ("protection-racket", {}, 40),
        ("church", {}, 0),
        ("chop-shop", {}, 0),
        ("headquarters", {}, 0),
        *(
            ("gambling-den", {"income": two(roll)}, income)
            for roll, income in [(2, -40), (3, 60), (11, 220), (12, -240)]
        ),
        *(
            ("cabaret", {"income": three(roll), "gain": 2}, income)
            for roll, income in [(3, 0), (4, 0), (5, 20), (6, 60), (16, 160), (17, 190), (18, 180)]
        ),
        *(
            ("night-club", {"event": two(roll), "gain": 2, "loss": 5}, income)
            for roll, income in [(2, 0), (3, 40), (4, 40), (5, 140), (9, 140), (10, 160), (12, 160)]
        ),
        *(
            ("joke-shop", {"income": two(roll)}, income)
            for roll, income in [(2, 0), (3, 0), (4, 40), (10, 100), (11, 160), (12, 120)]
        ),
        *(
            ("soup-kitchen", {"event": two(roll)}, income)
            for roll, income in [(2, -150), (3, -75), (4, -75), (5, 0), (9, 0), (10, 100), (12, 0)]
        ),
    ],
)
def test_its_income(town, slug, dice, income):
    town.own("a", slug)
    assert town.trade(dice) == income


def expanded(town, parent, slug):
    host = town.own("a", parent)
    return host, town.own("a", slug, parent=host)


@pytest.mark.parametrize(
    ("parent", "slug", "event", "income"),
    [
        ("drinking-den", "pool-room", 7, 70 + 70),
        *(
            ("cabaret", "karaoke-booth", event, 100 + income)
            for event, income in [(2, 0), (3, 0), (4, 50), (5, 70), (10, 70), (11, 90), (12, 70)]
        ),
        *(
            ("joke-shop", "photo-booth", event, 70 + income)
            for event, income in [(2, 70), (4, 35), (5, 70), (9, 70), (10, 90), (12, 140)]
        ),
    ],
)
def test_an_expansion_adds_its_own(town, parent, slug, event, income):
    expanded(town, parent, slug)
    assert town.trade({"event": two(event), "gain": 2, "loss": 2}) == income


@pytest.mark.parametrize(
    ("roll", "toss", "income"),
    [(3, 1, -60), (4, 1, 80), (11, 3, -220), (11, 4, 220), (12, 1, 240), (18, 1, -360)],
)
def test_an_arcade_replaces_the_dens_roll(town, roll, toss, income):
    expanded(town, "gambling-den", "video-arcade")
    assert town.trade({"income": three(roll), "toss": toss}) == income


def test_a_business_earns_only_while_two_run_it(town):
    town.own("a", "drinking-den")
    assert town.turn() == 0
    assert "nobody ran it" in town.reasons("a")
    assert "2 figures" in town.refusal("a", "run", "a1", figures="a0")


def test_fame_adds_one_to_each_d6_and_twins_take_one_off(town):
    town.own("a", "drinking-den")
    town.set("a1", rep=5)
    assert town.trade() == 90
    town.own("b", "drinking-den", "a1")
    assert town.trade() == 80


def test_a_den_with_an_arcade_still_suffers_from_a_twin(town):
    expanded(town, "gambling-den", "video-arcade")
    town.own("b", "gambling-den", "a1")
    assert town.trade({"income": three(10)}) == (10 - 1) * 20


def test_protection_is_paid_on_empty_plots(town):
    town.own("a", "protection-racket")
    town.own("b", "headquarters", "a1", building=3)
    assert town.trade() == 20


def test_a_fire_takes_the_booths_too_and_it_can_be_rebuilt(town):
    club, booth = expanded(town, "cabaret", "karaoke-booth")
    assert town.trade({f"income.{club}": three(3)}) == 0
    assert not town.has(club)
    assert not town.has(booth)
    town.order("a", "build", "a1", business="cabaret")


def test_a_strike_costs_ten_for_good_and_a_star_adds_three_once(town):
    town.own("a", "cabaret")
    town.trade({"income": three(4)})
    assert town.trade({"income": three(18)}) == 170
    assert [town.trade(), town.trade()] == [120, 90]


def test_what_the_neighbours_close_stays_closed(town):
    town.own("a", "joke-shop")
    town.trade({"income": two(2)})
    assert town.held("a", "business") == []
    assert "neighbours" in town.refusal("a", "build", "a1", business="joke-shop")


def test_a_judge_owes_two(town):
    town.own("a", "joke-shop")
    town.trade({"income": two(12)})
    assert town.held("a", "mark", "favour")[0].count("bonus") == 2


def test_a_club_advertises_and_closes_on_the_third_raid(town):
    club = town.own("a", "night-club")
    assert town.trade({"advert": 6}, advertise=1) == 140 + 120 - 50
    town.trade({"event": two(12)})
    assert town.trade({"event": two(9), "gain": 1}) == 150
    for _ in range(3):
        assert town.has(club)
        town.trade({"event": two(2)})
    assert not town.has(club)


def test_the_booths_events(town):
    expanded(town, "cabaret", "karaoke-booth")
    town.trade({"event": two(3)})
    assert town.trade({"event": two(12)}) == 160
    assert len(town.held("a", "fighter")) == 3
    town.trade({"event": two(2)})
    assert "neighbours" in town.refusal("a", "build", "a1", business="karaoke-booth")


def test_the_photo_booths_events(town):
    expanded(town, "joke-shop", "photo-booth")
    town.trade({"event": two(3)})
    assert len(town.held("a", "mark", "heat")) == 1
    town.trade({"event": two(11), "whose": 1})
    assert "B control D4" in town.square("a", "d4").notes[0]
    gun = town.put("a", "item", "smg", bearer="a1")
    town.trade({"event": two(2)})
    assert (town["a1"].text("fate"), town.has(gun)) == ("left", False)


def test_a_volunteer_joins_or_teaches(town):
    town.own("a", "soup-kitchen")
    town.trade({"event": two(12), "lesson": 2}, volunteer="teach")
    assert town["a0"].count("xp") == 3
    town.trade({"event": two(12)})
    assert len(town.held("a", "fighter")) == 3


def test_a_block_takes_one_expansion_and_a_pair_of_booths_is_one(town):
    town.own("a", "drinking-den")
    assert "needs your cabaret" in town.refusal("a", "build", "a1", business="karaoke-booth")
    town.own("a", "cabaret")
    for _ in range(2):
        town.order("a", "build", "a1", business="karaoke-booth")
    for slug in ("karaoke-booth", "pool-room"):
        assert "one expansion" in town.refusal("a", "build", "a1", business=slug)


def test_a_hidden_business_fails_the_building_and_not_the_order(town):
    for _ in range(2):
        town.own("b", "headquarters", "a1")
    town.order("a", "build", "a1", business="flop-house")
    town.stage("spending")
    assert (town.cash(), town.held("a", "business")) == (1100, [])
    assert "too few free plots" in town.reasons("a")


def test_a_smith_customises_two_guns_in_place_of_earning(town):
    town.own("a", "weapon-smith")
    guns = [town.put("a", "item", "smg", bearer="a1") for _ in range(3)]
    assert "2 at most" in town.refusal("a", "customise", "a1", guns=guns)
    town.order("a", "customise", "a1", guns=guns[:2])
    assert town.trade() == 0
    assert [town[gun].text("custom") for gun in guns] == ["a1", "a1", ""]


def test_a_headquarters_can_be_hurried_and_given_a_garage(town):
    town.give("a", credits=3000)
    assert "0 to 3" in town.refusal("a", "build", "a1", business="headquarters", hurry=4)
    town.order("a", "build", "a1", business="headquarters", hurry=3, garage=1)
    town.stage("spending")
    assert (town.cash(), town.held("a", "business")[0].count("building")) == (4100 - 2800, 3)


@pytest.mark.parametrize(
    ("where", "roll", "leader", "income"),
    [("b2", 10, "a1", 220), ("b2", 12, "a1", -264), ("a4", 10, "a1", 200), ("b2", 10, "b1", 200)],
)
def test_a_headquarters_adds_a_tenth_nearby(town, where, roll, leader, income):
    town.own("a", "headquarters")
    town.own("a", "gambling-den", where)
    town.crew("a", 2, where)
    town.set("a0", block=f"block-{leader}")
    town.order("a", "run", where)
    assert town.turn({"income": two(roll)}) == income


def test_a_mall_earns_from_six_shops_and_pays_a_fifth(town):
    assert "Choose 6" in town.refusal("a", "build", "a1", business="shopping-mall", shops="coffee")
    town.own("a", "shopping-mall", shops=SHOPS)
    assert town.trade({"shop.donuts": 5}) == (3 * 105 + 2 * 140 + 50) * 4 // 5
    assert town.square("b", "a1").sites[0].gang is None
    assert "mall has opened in A1" in town.reasons(None)


def test_a_shops_bad_week_shuts_it_or_two(town):
    town.own("a", "shopping-mall", shops=SHOPS)
    town.trade({"shop.coffee": two(4), "shop.motors": two(2), "feud": 4, "shop.donuts": 5})
    assert town.trade({"shop.donuts": 5}) == (2 * 105 + 50) * 4 // 5
    assert town.trade({"shop.donuts": 5}) == 516


@pytest.mark.parametrize(
    ("withheld", "audit", "lawyer", "caught"),
    [(20, 6, 0, True), (20, 7, 0, False), (20, 6, 1, False), (5, 2, 1, True), (0, 2, 0, False)],
)
def test_tax_evasion(town, withheld, audit, lawyer, caught):
    town.own("a", "shopping-mall", shops=SHOPS)
    town.set("a0", **{"skill:lawyer": lawyer})
    made = town.trade({"shop.donuts": 5, "audit": two(audit), "evader": 2}, withheld=withheld)
    assert made == 645 - 645 * (20 - withheld) // 100
    assert town["a1"].text("charge") == "tax" * caught


def laundering(town):
    den = town.own("a", "drinking-den")
    town.order("a", "join-mob")
    assert "trusts" in town.refusal("a", "launder", "a1")
    assert town.turn() == -500
    town.order("a", "launder", "a1")
    return den


@pytest.mark.parametrize(
    ("mob", "wash", "income"),
    [(3, 7, 0), (4, 2, 70), (4, 3, 70), (10, 5, 70), (10, 6, 120), (11, 12, 155)],
)
def test_laundering(town, mob, wash, income):
    den = laundering(town)
    dice = {"mob": two(mob), "laundering": two(wash), "laundered": 5, "held": 2}
    assert town.trade(dice) == income
    assert town.has(den) == (mob > 3)
    assert town["a1"].text("charge") == "laundering" * (wash == 2)


@pytest.mark.parametrize(
    ("slug", "own"), [("church", 0), ("chop-shop", 0), ("protection-racket", 30), ("pool-room", 70)]
)
def test_every_running_business_in_the_block_launders(town, slug, own):
    den = laundering(town)
    town.own("a", slug, parent=den * (slug == "pool-room"))
    assert town.trade({"laundered": 5}) == 70 + own + 2 * 50


def test_what_the_mob_trashes_is_a_turn_quicker_to_rebuild(town):
    town.own("a", "cabaret")
    laundering(town)
    town.trade({"mob": two(2), "mob.choice": 1})
    town.order("a", "build", "a1", business="cabaret")
    town.stage("spending")
    assert town.held("a", "business", "cabaret")[0].count("building") == 2


def test_a_house_rule_adds_a_business():
    stall = {"slug": "noodle-bar", "name": "Noodle bar", "cost": 20, "income": "D6x5"}
    town = CityBench(businesses=[stall])
    town.order("a", "build", "a1", business="noodle-bar")
    assert [town.turn(), town.trade()] == [-20, 15]
