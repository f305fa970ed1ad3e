"""A Critical Injury is treated with what its own battle left, before the gang's next one."""

from dataclasses import replace
from random import Random

import pytest

from rules.engine.reports import Report, SideReport
from rules.engine.resolution import resolve_and_roll
from rules.games.catalogue import FORMATS
from tests.support.benches.rosters import RosterBench


@pytest.fixture
def t():
    t = RosterBench()
    t.equip(t.ganger, "autogun", value=10)
    t.battle(6, 1, 1, 1, out=[t.ganger], field="b")
    return t


def test_the_next_report_takes_them_to_the_doc_and_they_miss_that_battle(t):
    t.battle(3, 4, 2, 2)
    patient = t.fighter(t.ganger)
    assert (t.status(t.ganger), t.changes(t.ganger), t.gain("a")) == ("active", {"bs": 1}, -70)
    assert (patient["battles"], t.fighter(t.leader)["action:1"]) == (1, 1)


def test_the_next_battles_winnings_cannot_pay_the_fee(t):
    t.give("a", credits=-t["a"]["credits"])
    t.battle(1, 1, 6, 1, scenario="stand-off")
    assert (t.status(t.ganger), t["a"]["credits"]) == ("dead", 60)
    assert t.stash("a") == [("autogun", 10)]


def test_the_next_battles_actions_cannot_escort(t):
    for officer in (t.leader, t.champion):
        t.put(officer, "action:1", None)
    t.battle()
    assert (t.status(t.ganger), t.stash("a"), t.gain("a")) == ("dead", [], 0)


def test_the_player_may_let_them_die(t):
    t.battle(a={"aftermath": {f"doc.{t.ganger}": 0}})
    assert (t.status(t.ganger), t.stash("a"), t.gain("a")) == ("dead", [], 0)


def test_a_rolled_fee_cannot_be_taken_back(t):
    def resolve(own):
        sides = SideReport("a", "win", attacker=True, aftermath=own), SideReport("b", "loss")

        def step(dice_source):
            resolution = replace(t.resolution, dice_source=dice_source)
            return resolution, t.game_format.resolve(resolution, Report("r", "ambush", 1, sides))

        return step

    first, _, rolled = resolve_and_roll(resolve({}), {}, {}, Random(1))
    second, _, _ = resolve_and_roll(resolve({f"doc.{t.ganger}": 0}), rolled, {}, Random(2))
    assert second["a"]["credits"] == first["a"]["credits"] < t["a"]["credits"]


def test_a_late_report_of_an_earlier_cycle_leaves_them_alone():
    t = RosterBench(cycle=3)
    t.battle(6, 1, out=[t.ganger])
    t.cycle = 2
    t.battle()
    assert t.status(t.ganger) == "critical"


def test_a_corpse_farm_is_paid_once_for_one_who_dies_later():
    t = RosterBench(game_format=FORMATS["dominion"])
    t.do(lambda resolution: resolution.add("b", "territory", "corpse-farm", "Corpse Farm", ""))
    t.battle(6, 1, out=[t.ganger], rest=3)
    before = t["b"]["credits"]
    resolution = t.battle(a={"aftermath": {f"doc.{t.ganger}": 0}}, rest=3)
    name = t.fighter(t.ganger).name
    paid = [e.amount for e in resolution.effects if e.gang == "b" and name in e.reason]
    assert (paid, t["b"]["credits"] > before) == ([30], True)
