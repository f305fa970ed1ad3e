from dataclasses import replace

import pytest

from rules.engine.reports import Report, SideReport
from rules.engine.state import TERRITORY
from rules.games.necromunda import downtime
from rules.games.necromunda.battle import captives
from rules.games.necromunda.roster import fighters
from tests.support.benches.base import Refused
from tests.support.benches.rosters import RosterBench


@pytest.fixture
def t():
    return RosterBench()


def deal(t, gang):
    return t.resolution.world.marks(gang, "deal")[0].key


@pytest.mark.parametrize(("faces", "status"), [((5, 5), "active"), ((5, 6, 2), "captured")])
def test_capture_needs_thirteen_counting_those_who_succumbed(t, faces, status):
    t.battle(1, 1, 2, 1, 2, *faces, out=[t.boss], answers={"hurt.b": t.foe}, field="a")
    assert (t.status(t.foe), t["b"].rating) == (status, 435)


def test_the_critical_the_dead_and_cyberachnids_are_not_taken(t):
    spider = t.add("b", "cyberachnid", owner=t.boss)
    t.battle(6, 1, 6, 6, 1, 2, 1, 2, 6, 6, out=[*t.foes, spider], field="a")
    assert [t.status(key) for key in t.foes] == ["critical", "dead", "captured"]


@pytest.mark.parametrize(
    ("skill", "faces", "status"),
    [
        ("", (2,), "captured"),
        ("", (3, 3, 1), "recovery"),
        ("", (4, 3, 1), "recovery"),
        ("", (5,), "active"),
        ("escape-artist", (4,), "active"),
    ],
)
def test_a_skinblade(t, skill, faces, status):
    blade = t.equip(t.foe, "skinblade")
    if skill:
        t.teach(t.foe, skill)
    t.seize(t.foe, *faces)
    assert (t.status(t.foe), blade in t.world.holdings) == (status, status == "captured")


def test_a_sale_waits_for_the_chance_of_a_rescue_and_the_rating_falls_once(t):
    t.equip(t.foe, "autogun", value=40)
    t.seize(t.foe)
    with pytest.raises(Refused, match="rescue"):
        t.order("a", "sell-captives")
    t.battle()
    assert t["b"].rating == 535 - 60
    t.order("a", "sell-captives")
    assert (t.status(t.foe), t.gain("a"), t["b"].rating, t.stash("b")) == ("sold", 50, 375, [])
    t.battle()
    assert (t["b"].rating, t["a"].ties) == (375, set())


@pytest.mark.parametrize(
    ("victims", "has", "price"),
    [
        ("orlock", "", 30),
        ("orlock", "guilder-contact", 55),
        ("orlock", "non-sanctioned-psyker", 55),
        ("genestealer-cult", "", 45),
    ],
)
def test_what_a_captive_fetches(victims, has, price):
    t = RosterBench("orlock", victims)
    t.seize(t.foe)
    if has == "guilder-contact":
        t.hold("a", has)
    elif has:
        t.teach(t.foe, has)
    t.battle()
    t.order("a", "sell-captives")
    assert t.gain("a") == price


@pytest.mark.parametrize(("face", "status"), [(3, "sold"), (4, "active")])
def test_a_guilder_contact_sends_them_home(t, face, status):
    t.hold("b", "guilder-contact")
    t.seize(t.foe)
    t.battle()
    t.order("a", "sell-captives", faces=[face])
    assert (t.status(t.foe), t.gain("a")) == (status, 30)


@pytest.mark.parametrize("house", ["chaos-cult", "genestealer-cult"])
def test_cults_cannot_sell(house):
    t = RosterBench(house)
    t.seize(t.foe)
    t.battle()
    with pytest.raises(Refused, match="Cults"):
        t.order("a", "sell-captives")


@pytest.mark.parametrize(("result", "status"), [("win", "active"), ("loss", "captured")])
def test_a_rescue(t, result, status):
    t.seize(t.ganger)
    t.battle(scenario="rescue-mission", result=result)
    assert (t.status(t.ganger), "sell-captives" in t.order_types("b")) == (status, result == "loss")


def test_a_sold_leader_breaks_out_and_serves_the_new_one(t):
    t.seize(t.leader)
    t.battle()
    t.order("b", "sell-captives")
    before = t.fighter(t.leader)["xp"]
    own = {"aftermath": {"feat-1": t.leader}}
    t.battle(scenario="prison-break", answers={"freed.a": t.leader}, a=own)
    back = t.fighter(t.leader)
    assert (t.status(t.leader), back.rank, back["xp"] - before) == ("active", "champion", 3)
    assert (t.fighter(t.champion).rank, t["a"].rating) == ("leader", 380)


def test_a_ransom_of_everything(t):
    t.seize(t.foe)
    t.battle(1, 2, 6, 6, out=[t.ganger], field="b")
    place, gun = t.hold("b", "workshop"), t.equip(t.boss, "autogun", value=10)
    t.put(gun, "bearer", None)
    t.order("a", "offer", t.foe, credits=40, **{"also-0": t.ganger, "also-1": place, "also-2": gun})
    t.order("b", "deal", deal(t, "b"))
    assert (t.status(t.foe), t.status(t.ganger), t["a"].ties) == ("active", "active", set())
    assert (t.gain("a"), t.gain("b"), t.stash("a")) == (40, -40, [("autogun", 10)])
    assert [held.key for held in t.world.held("a", TERRITORY)] == [place]


def test_an_offer_can_be_refused_or_be_beyond_the_purse(t):
    t.seize(t.foe)
    t.order("a", "offer", t.foe, credits=1001)
    with pytest.raises(Refused, match="only 1,000"):
        t.order("b", "deal", deal(t, "b"), accept="yes")
    t.order("b", "deal", deal(t, "b"))
    assert (t.status(t.foe), "deal" in t.order_types("b")) == ("captured", False)


def test_an_offer_ends_with_its_captivity(t):
    t.seize(t.foe)
    t.order("a", "offer", t.foe, credits=5)
    with pytest.raises(Refused):
        t.order("b", "release", t.foe)
    t.order("a", "release", t.foe)
    t.seize(t.foe)
    with pytest.raises(Refused, match="no longer held"):
        t.order("b", "deal", deal(t, "b"), accept="yes")


def test_nobody_is_paid_in_a_territory_they_cannot_hold():
    t = RosterBench("genestealer-cult")
    contact, _ = t.hold("b", "guilder-contact"), t.hold("b", "workshop")
    t.seize(t.foe)
    with pytest.raises(Refused):
        t.order("a", "offer", t.foe, **{"also-1": contact})


def test_an_ambot_can_be_kept(t):
    ambot = t.add("b", "ambot")
    t.seize(ambot)
    t.battle()
    t.order("a", "keep-captive", ambot)
    assert (t["a"].rating, t["b"].rating) == (380 + 215, 435)
    assert len(fighters.available(t.resolution, "a", "brute")) == 1


def test_venators_sell_at_once_and_in_full():
    t = RosterBench("venators", "orlock")
    t.seize(t.foe)
    assert t.gain("a") == 0
    t.battle()
    assert (t.status(t.foe), t.gain("a")) == ("sold", 55)


@pytest.mark.parametrize(("treatment", "bounty"), [(1, 50), (6, 0)])
def test_venators_wait_on_the_doc_for_their_bounty(treatment, bounty):
    t = RosterBench("venators", "orlock")
    t.battle(6, 1, out=[t.second])
    t.order("b", "escort", t.second, (1, 1, treatment))
    assert (t.gain("a"), t["a"].ties) == (bounty, set())


def test_a_psyker_has_a_price(t):
    t.teach(t.foe, "non-sanctioned-psyker")
    t.battle(3, 1, 2, out=[t.foe])
    assert t.gain("a") == 30


@pytest.mark.parametrize(
    ("faces", "bounty", "status"),
    [
        ((1, 2, 1, 2, 1, 1), 0, "active"),
        ((1, 2, 1, 2, 6, 6, 1, 2), 0, "active"),
        ((1, 2, 1, 2, 6, 6, 1, 3, 3), 0, "left"),
        ((6, 6, 1, 2, 1, 1, 3), 30, "left"),
        ((6, 6, 1, 2, 1, 1, 4), 30, "active"),
        ((6, 6, 1, 2, 6, 6, 3), 30, "left"),
    ],
)
def test_a_bounty_hunter_stays_until_paid(t, faces, bounty, status):
    hunter = t.add("a", "bounty-hunter")
    t.battle(*faces, out=t.foes[:2], field="a")
    assert (t.gain("a"), t.status(hunter), t.fighter(hunter)["xp"]) == (bounty, status, 0)


def test_an_outlaw_sells_for_more_and_an_idle_hunter_leaves(t):
    hunter = t.add("a", "bounty-hunter")
    t.seize(t.foe, 3, 4)
    t.battle(a={"aftermath": {"crew": t.leader}})
    t.order("a", "sell-captives", faces=[5])
    assert (t.gain("a"), t.status(hunter)) == (30 + 50, "left")


@pytest.fixture
def owner(t):
    """The Goliath Leader, worth 145, has a beast worth 200 and is a captive who can be sold."""
    t.beast = t.add("b", "sumpkroc", worth=200, owner=t.boss)
    t.seize(t.boss)
    t.battle()
    return t.boss


def test_a_sold_captives_beast_is_part_of_the_price(t, owner):
    t.order("a", "sell-captives")
    assert (t.gain("a"), t.status(owner), t.status(t.beast)) == (175, "sold", "left")


def test_a_beast_is_part_of_its_owners_ransom(t, owner):
    t.do(lambda resolution: downtime.rest(resolution, "b"))
    assert (t.gain("a"), t.status(t.beast)) == (175, "active")


@pytest.mark.parametrize(
    ("both", "paid", "status"), [(True, 75 + 100, "sold"), (False, 75, "captured")]
)
def test_a_beast_that_is_a_captive_itself_is_sold_by_itself(t, owner, both, paid, status):
    t.do(lambda resolution: captives.capture(resolution, t.fighter(t.beast), "a"))
    t.put(t.beast, "forfeit", 1)
    t.order("a", "sell-captives", captives=[owner, t.beast] if both else [owner])
    assert (t.gain("a"), t.status(t.beast)) == (paid, status)


def test_a_beast_comes_back_with_an_owner_who_is_broken_out_of_prison(t, owner):
    t.order("a", "sell-captives")
    sides = {"a": {"attacker": False}, "b": {"attacker": True}}
    answers = {"escaped.b": 1, "freed.b": owner}
    report = Report("", "prison-break", 1, tuple(SideReport(g, "draw", **sides[g]) for g in "ab"))
    t.do(
        lambda resolution: t.game_format.resolve(
            resolution, replace(report, key=resolution.key, answers=answers)
        ),
        rest=3,
    )
    assert (t.status(owner), t.status(t.beast)) == ("active", "active")
