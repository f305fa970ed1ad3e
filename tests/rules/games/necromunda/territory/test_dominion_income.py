"""What each Territory pays. Battles are Ambushes, which roll no rewards."""

import pytest

from rules.engine.reports import SideReport
from rules.games.necromunda.roster import fighters
from tests.support.benches.base import Refused
from tests.support.benches.dominion import DominionBench, own
from tests.support.benches.resolving import notes


@pytest.mark.parametrize(
    ("house", "held", "faces", "credits"),
    [
        ("orlock", ["old-ruins"], [3], 30),
        ("orlock", ["settlement"], [4, 1, 2], 40),
        ("orlock", ["refuse-drift"], [3, 4], 35),
        ("cawdor", ["refuse-drift"], [3, 3], 30),
        ("orlock", ["bone-shrine"], [3, 4], 35),
        ("cawdor", ["bone-shrine"], [3, 4, 5, 6], 90),
        ("chaos-cult", ["bone-shrine"], [1, 1, 1, 1], 20),
        ("orlock", ["narco-den", "synth-still"], [5], 25),
        ("escher", ["narco-den"], [5], 25),
        ("escher", ["narco-den", "synth-still"], [5], 50),
        ("orlock", ["smelting-works", "slag-furnace"], [5, 1], 30),
        ("goliath", ["smelting-works"], [5], 25),
        ("goliath", ["smelting-works", "slag-furnace"], [5, 1, 2, 2], 55),
        ("orlock", ["mine-workings"], [1], 10),
        ("orlock", ["toll-crossing"], [3], 15),
        ("orlock", ["tech-bazaar", "archaeotech-device"], [3], 30),
        ("van-saar", ["tech-bazaar"], [3], 30),
        ("van-saar", ["tech-bazaar", "archaeotech-device"], [3, 6], 90),
        ("orlock", ["corpse-farm", "collapsed-dome", "wastes", "tunnels", "workshop"], [], 0),
    ],
)
def test_income_after_every_battle(house, held, faces, credits):
    t = DominionBench(house)
    for slug in held:
        t.hold("a", slug)
    t.battle(*faces)
    t.battle(*faces, result="loss")
    assert (t.gain("a"), t.gain("b")) == (2 * credits, 0)


def test_the_stake_pays_its_winner_at_once():
    t = DominionBench()
    t.battle(4, stake=t.hold("b", "narco-den"))
    assert (t.gain("a"), t.gain("b")) == (20, 0)


def test_a_dome_runner_adds_one_in_the_old_ruins():
    t = DominionBench(summary="b")
    t.hold("a", "old-ruins")
    ruins = t.hold("b", "old-ruins")
    t.add("a", "dome-runner")
    t.battle(2, 3, b=own(**{f"guides.{ruins}": 1}))
    assert (t.gain("a"), t["b"]["credits"]) == (30, 140)


def test_a_double_in_the_refuse_drift_pays_and_costs_a_battle():
    t = DominionBench()
    t.hold("a", "refuse-drift")
    t.battle(4, 4, 2)
    assert (t.gain("a"), t.status(t.champion)) == (40, "recovery")
    t.battle(1, 2)
    assert t.status(t.champion) == "active"


def test_the_collapsed_dome():
    t = DominionBench()
    key = f"takings.{t.hold('a', 'collapsed-dome')}"
    t.battle(1, 2, 4, 6, a=own(**{key: 4}))
    assert t.gain("a") == 130
    t.battle(5, 2, 5, 3, 5, 4, a=own(**{key: 3}))
    assert (t.gain("a"), t.changes(t.ganger)) == (130, {"m": -1})
    for dice in (1, 7):
        with pytest.raises(Refused, match="from 2 to 6"):
            t.battle(a=own(**{key: dice}))


def test_the_dome_can_be_left_until_after_approval():
    t = DominionBench(summary="a")
    key = f"takings.{t.hold('a', 'collapsed-dome')}"
    assert [a.question.can_wait for a in t.battle().asked if a.question.key == key] == [True]
    side = SideReport("a", "win", aftermath={key: 2})
    t.do(lambda resolution: t.game_format.resolve_late(resolution, side, [key]), [6, 5])
    assert t["a"]["credits"] == 210


@pytest.mark.parametrize(
    ("card", "name", "credits"),
    [
        (1, "2 of Spades", 20),
        (10, "Jack of Spades", 110),
        (13, "Ace of Spades", 140),
        (25, "King of Clubs", 65),
        (27, "2 of Hearts", 0),
        (52, "Ace of Diamonds", 0),
    ],
)
def test_the_gambling_den(card, name, credits):
    t = DominionBench()
    t.hold("a", "gambling-den")
    assert name in notes(t.battle(card), "a")
    assert t.gain("a") == credits


def test_a_joker_sends_the_income_but_not_the_rewards_to_a_random_rival():
    t = DominionBench(others=["escher"])
    t.hold("a", "bone-shrine")
    t.hold("a", "gambling-den")
    t.battle(54, 3, 5, scenario="free-form", answers={"credits.a": 70})
    assert [t.gain(gang) for gang in "abc"] == [70, 0, 0]
    t.turn("takeover", 2)
    t.turn("takeover")
    assert [t.gain(gang) for gang in "abc"] == [70, 0, 40]


def test_the_corpse_farm_pays_for_the_dead_of_both_sides():
    t = DominionBench("cawdor")
    t.hold("a", "corpse-farm")
    t.battle(6, 6, 6, 6, 1, 2, 3, 4, out=[t.ganger, t.foe])
    assert t.gain("a") == 100


@pytest.mark.parametrize(("doc", "credits"), [(1, 50), (6, 0)])
def test_the_corpse_farm_waits_for_the_doc(doc, credits):
    t = DominionBench()
    t.hold("a", "corpse-farm")
    t.battle(6, 1, 5, out=[t.foe])
    assert t.gain("a") == 0
    t.order("b", "escort", t.foe, [1, 1, doc])
    assert (t.gain("a"), t["a"].ties) == (credits, set())


def test_the_corpse_farm_asks_for_the_dead_on_paper():
    t = DominionBench(summary="b")
    t.battle(2, 6, a=own(**{f"takings.{t.hold('a', 'corpse-farm')}": 2}))
    assert t.gain("a") == 80


def mining():
    t = DominionBench(others=["escher"])
    t.seize(t.foe)
    t.battle()
    mine = t.hold("a", "mine-workings")
    t.take_order("a", "mine")
    return t, mine


def test_miners_and_an_ambot_each_add_a_die():
    t, _ = mining()
    t.add("a", "ambot")
    t.battle(1, 2, 4)
    assert t.gain("a") == 70
    assert "sell-captives" not in t.order_types("a")


def test_miners_stay_with_the_mine_until_their_own_gang_takes_it():
    t, mine = mining()
    t.move(mine, "c")
    assert [f.key for f in fighters.captives_of(t.resolution, "c")] == [t.foe]
    assert (t["a"].ties, t["b"].ties) == (set(), {"c"})
    t.move(mine, "b")
    assert (t.status(t.foe), t["b"].ties) == ("active", set())


@pytest.mark.parametrize(
    ("house", "faces", "joined", "rating"),
    [
        ("orlock", [6, 2], ["orlock-juve"], 30),
        ("orlock", [6, 6], ["orlock-ganger"], 55),
        ("chaos-cult", [1, 6], ["helot-cultist"], 35),
        ("chaos-cult", [6, 6], ["helot-cultist"] * 2, 70),
        ("genestealer-cult", [6, 5], ["neophyte-hybrid"], 45),
        ("genestealer-cult", [6, 6], ["neophyte-hybrid"], 90),
        ("venators", [6, 6], ["hunter"], 45),
    ],
)
def test_a_settlements_volunteers(house, faces, joined, rating):
    t = DominionBench(house)
    t.hold("a", "settlement")
    t.battle(1, *faces)
    known, before = set(t.roster("a")), t["a"].rating
    t.take_order("a", "volunteers")
    assert [f.kind.slug for f in t.roster("a") if f not in known] == joined
    assert (t["a"].rating - before, t.gain("a")) == (rating, 10)
    assert "volunteers" not in t.order_types("a")


def test_only_goliaths_recruit_at_the_slag_furnace_and_a_summary_gang_is_told():
    t = DominionBench(summary="b")
    t.hold("a", "slag-furnace")
    t.hold("b", "slag-furnace")
    assert "add a free Juve" in notes(t.battle(6, 6, 6, 1), "b")
    assert "volunteers" not in t.order_types("a")


def test_events_that_name_territories():
    t = DominionBench(events=["worker-uprising"], homes=True)
    t.battle()
    assert (t.gain("a"), t["b"]["reputation"]) == (0, 2)
    t.events[1] = "juve-harvest"
    t.battle(3, 6, 1, 1, 1, 1)
    assert t.gain("a") == 30
    assert "volunteers" not in t.order_types("a")
