"""Boons other than income, and their withdrawal."""

import pytest

from rules.engine.reports import Report, SideReport
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource, Thrown
from rules.engine.state import ITEM
from rules.games.necromunda.trade import market
from tests.support.benches.base import Refused, added
from tests.support.benches.dominion import DominionBench, own, plan_text
from tests.support.benches.resolving import notes


def test_a_gang_starts_on_two_reputation_with_its_home():
    t = DominionBench("venators", homes=True, summary="b")
    for gang in "ab":
        assert [t[gang][c] for c in ("reputation", "territories", "turf")] == [2, 1, 0]
    assert t["b"]["wealth"] == 1000


def test_a_new_gang_that_bottles_falls_from_two_reputation_to_one():
    t = DominionBench(homes=True)
    for _ in range(2):
        t.battle(b={"bottled": True}, rest=3)
        assert t["b"]["reputation"] == 1
    t.give("b", reputation=2)
    assert t["b"]["reputation"] == 3


@pytest.mark.parametrize(("change", "held", "left"), [(4, 7, 5), (0, 3, 1), (-1, 2, 1), (-5, 1, 1)])
def test_reputation_leaves_with_its_territory_and_never_falls_below_one(change, held, left):
    t = DominionBench()
    place = t.hold("a", "mine-workings")
    t.give("a", reputation=change)
    assert t["a"]["reputation"] == held
    t.move(place, "b")
    assert (t["a"]["reputation"], t["b"]["reputation"]) == (left, 1)
    assert t.reconciled(lambda resolution: None).effects == []


def test_venators_choose_a_house_until_they_have_fought():
    t = DominionBench("venators")
    t.hold("a", "generatorium")
    assert t.available("a", "count-as").pressing
    t.order("a", "count-as", counts_as="escher")
    t.order("a", "count-as", counts_as="van-saar")
    assert t["a"]["reputation"] == 2
    t.battle()
    assert "count-as" not in t.order_types("a")
    with pytest.raises(Refused, match="fixed"):
        t.order("a", "count-as", counts_as="escher")


def test_venators_who_have_not_chosen_do_so_in_their_first_report():
    t = DominionBench("venators")
    t.battle(result="draw", a=own(counts_as="orlock"))
    t.hold("a", "tunnels")
    assert t["a"]["reputation"] == 2


def test_equipment_cannot_be_sold_and_goes_with_the_territory():
    t = DominionBench()
    place = t.hold("a", "sludge-sea")
    t.battle()
    assert t.stash("a") == [("choke-gas-grenades", 50)] * 3
    one, other, _ = (item.key for item in t.world.held("a", ITEM) if item.text("boon"))
    with pytest.raises(Refused, match="cannot be sold"):
        t.order("a", "sell", one)
    t.order("a", "give", other, fighter=t.leader)
    assert t["a"].rating == 380 + 50
    t.battle(result="loss", stake=place)
    assert (t["a"].rating, t.stash("a"), len(t.stash("b"))) == (380, [], 3)


def test_equipment_lost_with_a_fighter_is_made_good():
    t = DominionBench()
    t.hold("a", "promethium-cache")
    item = next(item.key for item in t.world.held("a", ITEM) if item.text("boon"))
    t.order("a", "give", item, fighter=t.ganger)
    t.battle(6, 6, 1, 1, out=[t.ganger], field="b")
    assert t.stash("a") == [("incendiary-charges", 40)] * 3


def test_a_free_hanger_on_is_outside_the_limits_and_leaves_with_the_territory():
    t = DominionBench()
    place = t.hold("a", "rogue-doc-shop")
    t.take_order("a", "take-on")
    assert (t.gain("a"), t["a"].rating) == (0, 380 + 50)
    assert "take-on" not in t.order_types("a")
    hired = t.hire("a", "slopper")
    assert "shed" not in t.order_types("a")
    t.move(place, "b")
    assert [each.key for each in t.roster("a", "hanger-on")] == [hired]
    assert "take-on" in t.order_types("b")


def test_the_fighting_pits_scum_are_armed_for_nothing_and_stay():
    t = DominionBench()
    place = t.hold("a", "fighting-pit")
    t.take_order("a", "take-on")
    t.take_order("a", "take-on")
    assert "take-on" not in t.order_types("a")
    t.buy(t.roster("a", "scum")[0].key, "autogun")
    assert (t.gain("a"), t["a"].rating) == (0, 380 + 30 + 30 + 15)
    for _ in range(5):
        t.hire("a", "hive-scum")
    t.battle()
    assert len(t.roster("a", "scum")) == 2
    t.battle(result="loss", stake=place)
    assert t.roster("a", "scum") == []


def test_a_summary_gang_is_told_once_what_to_add_and_take_off():
    t = DominionBench(summary="ab")
    place = t.hold("b", "promethium-cache")
    resolution = t.battle(stake=place)
    assert notes(resolution, "a").count("Add to your roster") == 1
    assert "is lost: Incendiary charges ×3." in notes(resolution, "b")
    assert "roster" not in notes(t.battle(), "a")


@pytest.mark.parametrize(("house", "prices"), [("orlock", [15, 30, 50]), ("escher", [8, 15, 23])])
def test_the_synth_still(house, prices):
    t = DominionBench(house)
    t.hold("a", "synth-still")
    t.battle()
    wares = market.wares(t.resolution, "a", None)
    supplied = [wares[slug] for slug in ("chem-synth", "medicae-kit", "choke-gas-grenades")]
    assert [(ware.price, ware.rarity) for ware in supplied] == [(p, None) for p in prices]
    assert wares["exotic-furs"].rarity == 12
    t.order("a", "buy", item="medicae-kit")
    assert (t.gain("a"), t.stash("a")) == (-prices[1], [("medicae-kit", 30)])


def test_half_price_wares_cannot_be_sold_at_a_profit():
    t = DominionBench("escher")
    t.hold("a", "synth-still")
    t.battle()
    item = added(t.order("a", "buy", item="choke-gas-grenades"), ITEM)
    t.order("a", "sell", item, [1])
    assert t.gain("a") == 0


def haggled(*faces, furs=False):
    t = DominionBench()
    t.hold("a", "tech-bazaar")
    if furs:
        t.equip(t.leader, "exotic-furs")
    t.battle(1)
    t.order("a", "haggle", faces=faces, fighter=t.leader)
    assert "haggle" not in t.order_types("a")
    return t


def test_haggling_finds_an_item_exactly_as_rare_as_the_roll():
    t = haggled(4, 4, furs=True)
    for item in ("stimm-slug-stash", "autogun"):
        with pytest.raises(Refused):
            t.take_order("a", "bargain", item=item)
    t.take_order("a", "bargain", item="medicae-kit")
    assert (t.gain("a"), t.stash("a")) == (10 - 15, [("medicae-kit", 30)])
    assert "bargain" not in t.order_types("a")


def test_poor_haggling_finds_something_common_or_nothing():
    t = haggled(2, 2)
    t.take_order("a", "bargain", item="autogun")
    assert t.gain("a") == 10 - 7
    assert "bargain" not in haggled(1, 2).order_types("a")


@pytest.mark.parametrize(
    ("house", "faces", "status"),
    [
        ("orlock", [6, 1, 1, 2], "active"),
        ("orlock", [6, 6], "dead"),
        ("orlock", [5, 4], "recovery"),
        ("escher", [6, 6, 3, 1], "recovery"),
    ],
)
def test_stinger_mould_rerolls_a_grave_injury_unasked(house, faces, status):
    t = DominionBench(house)
    t.hold("a", "stinger-mould-sprawl")
    t.battle(*faces, out=[t.ganger])
    assert t.status(t.ganger) == status


def test_stinger_mould_rerolls_one_injury_and_the_reroll_cannot_be_taken_back():
    t = DominionBench()
    key = f"mould.{t.hold('a', 'stinger-mould-sprawl')}"
    before = t.world
    first = t.battle(5, 4, 6, 6, 6, 1, out=t.gangers[:2], a=own(**{key: t.ganger}))
    assert [t.status(each) for each in t.gangers[:2]] == ["dead", "critical"]
    stored = {roll.key: Thrown(roll.thrown.faces, "server") for roll in first.dice_source.rolls}
    again = Resolution(t.rules, before, "again", DiceSource(stored), t.in_force, 1)
    sides = (SideReport("a", "win", False, True, aftermath={key: "none"}), SideReport("b", "loss"))
    answers = {"out.a": t.gangers[:2], "held_field": "none"}
    t.game_format.resolve(again, Report("again", "ambush", 1, sides, answers, None, t.in_force))
    assert again.world.holdings[t.ganger].text("fate") == "dead"


@pytest.mark.parametrize(("house", "cures"), [("escher", True), ("orlock", False)])
def test_only_eschers_cure_an_old_injury_and_only_instead_of_a_reroll(house, cures):
    t = DominionBench(house)
    t.battle(4, 6, out=[t.ganger])
    t.hold("a", "stinger-mould-sprawl")
    t.battle(6, 1, 1, 2, out=[t.leader])
    assert "cure" not in t.order_types("a")
    t.battle()
    assert ("cure" in t.order_types("a")) == cures
    if cures:
        t.take_order("a", "cure")
        assert (t.changes(t.ganger), t.fighter(t.ganger).scars) == ({}, 0)


def test_the_toll_reaches_an_orlock_whom_the_payer_cannot_see():
    t = DominionBench("escher", others=["orlock"])
    place = t.hold("b", "toll-crossing")
    assert "toll" not in t.order_types("a")
    t.move(place, "c")
    assert "toll" not in t.order_types("c")
    seen = Resolution(t.rules, t.world.around(["a"]), "look", events=t.in_force)
    assert "toll" in [available.verb for available in t.game_format.available_orders(seen, "a")]
    t.take_order("a", "toll")
    assert "A have paid the toll" in plan_text(t.prepare({}, 3, 3))
    t.battle()
    assert "paid the toll" not in plan_text(t.prepare({}, 3, 3))
    t.turn("takeover")
    assert [t.gain(gang) for gang in "abc"] == [-20, 0, 20]
    t.move(place, "b")
    assert "toll" not in t.order_types("a")


def test_tabletop_boons_are_announced_in_the_houses_own_form():
    t = DominionBench("delaque")
    for gang in "ab":
        t.hold(gang, "drinking-hole")
    t.hold("a", "bone-shrine")
    lines = dict(t.prepare({}, 3, 3).steps)["Remember"][1:]
    assert len(lines) == 2
    assert lines[0].startswith("A, Drinking Hole: Name three")
    assert "Cool" in lines[1]
