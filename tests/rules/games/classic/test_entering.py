import pytest

from tests.support.benches.classic import FORMAT, ClassicBench, house_ruled


def test_a_gang_is_entered_for_nothing_and_pays_once_it_has_fought():
    table = ClassicBench()
    key = table.hire(cost=500, profile="433331317", gear="Sword, Rope (long, thin)")
    assert [item.slug for item in table[key].gear] == ["sword", "own"]
    assert (table["a"]["credits"], table["a"].rating) == (100, 500)
    table.fight(1)
    assert "cannot spend 500" in table.attempt("hire", "ganger")
    table.order("buy", key, item="lasgun", price=25)
    assert (table["a"]["credits"], table[key].cost) == (75, 525)


def test_a_second_fighter_opens_on_the_first_ones_figures():
    table = ClassicBench()
    first, second = table.hire(cost=55), table.order("hire", "ganger")
    assert (table[second].profile, table[second].cost) == (table[first].profile, 55)


def test_a_clubs_budget_lists_and_prices_are_used():
    rank = {"slug": "heavy", "cost": 60, "profile": {"ws": 3}, "starting_xp": "D6+60"}
    table = ClassicBench(
        rules=house_ruled(budget=100, ranks=[rank], items=[{"slug": "club", "cost": 10}])
    )
    key = table.order("hire", "heavy", 4)
    table.order("buy", key, item="club")
    assert (table["a"]["credits"], table[key]["xp"], table[key].profile) == (30, 64, {"ws": 3})
    table.order("dismiss", key)
    assert (table["a"]["credits"], table.world.holdings) == (100, {})


@pytest.mark.parametrize(
    ("verb", "subject", "answers", "fault"),
    [
        ("hire", "ganger", {"profile": "4 3 3"}, "Give 9 numbers"),
        ("hire", "ganger", {"profile": "4 3 3 3 3 0 3 1 x"}, "from 1 to 10"),
        ("hire", "leader", {}, "has a Leader"),
        ("hire", "ogre", {}, "no such kind"),
        ("add-territory", "", {"income": "lots"}, "not a dice roll"),
        ("add-territory", "", {"income": "D6-3"}, "from 0 to"),
        ("add-territory", "", {"income": "100D1000x999"}, "from 0 to"),
        ("buy", "", {"item": "own"}, "Name the item"),
        ("edit", "nobody", {}, "no longer there"),
    ],
)
def test_bad_input_is_named(verb, subject, answers, fault):
    table = ClassicBench()
    table.hire("leader")
    assert fault in table.attempt(verb, subject, **answers)


def test_changes_after_the_first_battle_are_flagged_and_an_untouched_form_changes_nothing():
    table = ClassicBench()
    key, _ = table.hire(skills="Dodge, Rat Whisperer"), table.claim("a", "10")
    table.fight(5, 6, 3, 1, out=key)
    table.order("edit", key)
    assert table.resolution.effects == []
    table.order("edit", key, xp=5, profile="4 4 3 3 3 1 3 1 6", skills="none")
    assert (table[key].stat("ws"), table[key].stat("ld"), table[key].skills) == (4, 6, [])
    assert table.resolution.flags
    table.order("change-territory", income="d6x10")
    assert "now pays D6×10" in table.resolution.flags[0]


def test_gear_moves_and_is_sold():
    table = ClassicBench()
    one, other = table.hire(), table.hire()
    item = table.order("buy", one, item="sword", price=10)
    table.fight(1, 1)
    table.order("move", item, to=other)
    assert (table[one].cost, table[other].cost) == (50, 60)
    table.order("move", item)
    assert (table["a"].rating, table["a"].wealth) == (100, 210)
    table.order("discard", item, price=5)
    assert table["a"].wealth == 205


@pytest.mark.parametrize(
    ("formula", "ratings"),
    [("entered", (50, 300, 300)), ("cost", (50, 50, 50)), ("cost-and-xp", (111, 111, 115))],
)
def test_the_rating_is_entered_or_follows_the_formula(formula, ratings):
    table = ClassicBench(rules=house_ruled(options={"rating_formula": formula}))
    table.hire()
    seen = [table["a"].rating]
    table.order("accounts", rating=300)
    seen.append(table["a"].rating)
    table.fight(4)
    assert (*seen, table["a"].rating) == ratings
    assert table["a"].wealth == ratings[-1] + 100
    assert bool(FORMAT.available_orders(table.resolution, "a")) == (formula == "entered")


def test_the_most_wins_take_the_honour_and_level_gangs_share_it():
    table = ClassicBench("")
    assert FORMAT.standings.honours(table.resolution)[0].gangs == ("a", "b")
    table.claim("b", "10")
    assert FORMAT.standings.honours(table.resolution)[0].gangs == ("b",)
    table.fight(result="win")
    assert FORMAT.standings.honours(table.resolution)[0].gangs == ("a",)
