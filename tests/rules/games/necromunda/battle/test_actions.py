import pytest

from rules.games.necromunda.roster import fighters
from tests.support.benches.base import Refused
from tests.support.benches.rosters import RosterBench


@pytest.fixture
def t():
    return RosterBench()


def collecting(*slugs, **more):
    """A has just collected 10 credits from its Turf. Also return each territory's job."""
    t = RosterBench(cycle=2, **more)
    jobs = [f"job.{t.hold('a', slug)}" for slug in slugs]
    t.battle()
    return t, *jobs


def visit(t):
    return t.resolution.world.marks("a", "visit")[0]


def test_each_officer_has_one_action(t):
    t.battle()
    t.order("a", "work", "job.work-turf", (2, 5))
    assert (t.gain("a"), {"work", "trade"} & set(t.order_types("a"))) == (70, set())


def test_actions_lapse_when_the_next_cycle_closes(t):
    t.battle()
    t.close()
    assert "work" in t.order_types("a")
    t.close()
    assert "work" not in t.order_types("a")


@pytest.mark.parametrize(("face", "paid"), [(1, 0), (2, 20)])
def test_venators_draw_a_retainer_and_only_the_leader_appeals(face, paid):
    t = RosterBench("venators", cycle=2)
    t.give("a", reputation=3)
    t.battle()
    t.order("a", "work", "job.work-turf", [face])
    assert (t.gain("a"), "work" in t.order_types("a")) == (40 + paid, False)


@pytest.mark.parametrize(
    ("slug", "hands", "faces", "earned", "status"),
    [
        ("chem-pit", None, (3, 4), 70, "active"),
        ("chem-pit", None, (4, 4, 6, 6), 0, "dead"),
        ("mine-workings", None, (2, 3, 6), 110, "active"),
        ("mine-workings", None, (1, 3, 6), 90, "recovery"),
        ("spore-cave", None, (2,), 20, "active"),
        ("spore-cave", None, (1,), 0, "recovery"),
        ("gambling-den", 5, (1, 2, 4, 5, 6), 70, "active"),
    ],
)
def test_territories_are_worked_once(slug, hands, faces, earned, status):
    t, job = collecting(slug)
    t.order("a", "work", job, faces, hands=hands)
    assert (t.gain("a"), t.status(t.ganger)) == (10 + earned, status)
    t.battle(rest=4)
    with pytest.raises(Refused):
        t.order("a", "work", job)


def test_the_patrons_catch_on():
    t, job = collecting("gambling-den")
    t.order("a", "work", job, (5, 6, 5, 3), hands=4)
    assert (t.gain("a"), t.world.held("a", "territory")) == (40, [])


@pytest.mark.parametrize(("face", "status"), [(3, "recovery"), (4, "active")])
def test_spore_sickness_lingers(face, status):
    t, job = collecting("spore-cave")
    t.order("a", "work", job, [1])
    t.battle(face)
    assert t.status(t.ganger) == status


def test_a_ganger_works_one_territory():
    t, pit, cave = collecting("chem-pit", "spore-cave")
    t.order("a", "work", pit, (1, 2), hands=t.ganger)
    with pytest.raises(Refused):
        t.order("a", "work", cave, rest=2, hands=t.ganger)


@pytest.mark.parametrize(("option", "diggers"), [("book", 2), ("house", 3)])
def test_income_comes_before_recovery_ends(option, diggers):
    t = RosterBench(recovery=option)
    mine = t.hold("a", "mine-workings")
    t.battle(3, 1, out=[t.ganger])
    t.cycle = 2
    t.battle()
    t.order("a", "work", f"job.{mine}", [2] * diggers)
    assert t.gain("a") == 10 + 20 * diggers


def test_a_captive_digs_one_mine_unharmed_and_an_ambot_adds_a_die():
    t = RosterBench(cycle=2)
    first, second = (f"job.{t.hold('a', 'mine-workings')}" for _ in range(2))
    t.add("a", "ambot")
    t.seize(t.foe)
    t.order("a", "work", first, (1, 4), hands=t.foe)
    assert (t.gain("a"), t.fighter(t.foe).state.text("recovery")) == (50, "")
    with pytest.raises(Refused):
        t.order("a", "work", second, rest=2, hands=t.foe)


@pytest.mark.parametrize(
    ("house", "kind"), [("orlock", "orlock-juve"), ("genestealer-cult", "neophyte-hybrid")]
)
def test_a_settlement_gives_a_recruit_or_the_fee(house, kind):
    t = RosterBench(house, cycle=2)
    place = t.hold("a", "settlement")
    t.battle()
    assert t.gain("a") == 20
    t.order("a", "recruit", place, name="Newt")
    named = [f.kind.slug for f in fighters.roster(t.resolution, "a") if f.name == "Newt"]
    assert (named, t.gain("a"), "recruit" in t.order_types("a")) == ([kind], 10, False)


def test_a_settlements_juve_cannot_outnumber_the_gangers():
    t, job = collecting("settlement")
    t.add("a", "orlock-juve")
    with pytest.raises(Refused, match="at least half the gang"):
        t.order("a", "recruit", job.removeprefix("job."))


def test_a_drinking_hole_pays_on_reputation_before_the_rewards():
    t, _ = collecting("drinking-hole")
    assert (t.gain("a"), t["a"]["reputation"]) == (20, 2)


def test_a_fixer_earns_each_battle_and_raiments_each_income():
    t = RosterBench(cycle=2)
    t.teach(t.champion, "fixer")
    t.equip(t.leader, "uphive-raiments")
    t.battle(3, 2)
    t.battle(1)
    assert t.gain("a") == 10 + 30 + 20 + 10
    t.seize(t.champion)
    assert t.gain("a") == 70


def test_availability(t):
    t.give("a", reputation=23)
    t.hold("a", "workshop")
    t.battle()
    t.order("a", "trade", faces=(3, 4), traders=[f"action.{t.leader}", f"action.{t.champion}"])
    assert [visit(t).count(f) for f in ("level", "buys", "reach")] == [7 + 2 + 1 + 2, 2, 2]


def test_a_connected_savvy_trader_in_furs(t):
    t.teach(t.champion, "connected")
    t.teach(t.champion, "savvy-trader")
    t.equip(t.champion, "exotic-furs")
    t.battle()
    both = [f"action.{t.champion}", f"connection.{t.champion}"]
    t.order("a", "trade", faces=(3, 4), traders=both)
    found = [visit(t).count(f) for f in ("level", "buys", "discounts", "discount")]
    assert (found, "trade" in t.order_types("a")) == ([7 + 1 + 1 + 1, 2, 1, 20], False)


@pytest.mark.parametrize(("faces", "bonded"), [((6, 5), 0), ((6, 6, 4, 5), 0), ((6, 6, 5, 5), 1)])
def test_a_caryatid_chooses_the_leader(t, faces, bonded):
    t.give("a", reputation=8)
    t.battle()
    t.order("a", "trade", faces=faces)
    assert (len(fighters.roster(t.resolution, "a", "beast")), t["a"]["reputation"]) == (
        bonded,
        10 + bonded,
    )


@pytest.mark.parametrize(
    ("lost", "face", "status"), [(1, 2, "left"), (1, 3, "active"), (5, 6, "active")]
)
def test_a_caryatid_abandons_a_fading_gang(t, lost, face, status):
    t.give("a", reputation=9)
    pet = t.add("a", "caryatid", owner=t.leader)
    t.battle(face, scenario="free-form", answers={"reputation.a": -lost})
    assert (t.status(pet), t["a"]["reputation"]) == (status, 10 - lost - 2 * (status == "left"))
