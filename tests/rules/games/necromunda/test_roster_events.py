import pytest

from rules.engine.reports import InForce
from rules.games.necromunda.roster import fighters
from tests.support.benches.base import Refused
from tests.support.benches.resolving import RULES
from tests.support.benches.rosters import RosterBench

TITHE = InForce("guilder-tithes", cost=120)


def under(event, **more):
    return RosterBench(events=[event], **more)


def begin(t, slug, *faces, rest=None):
    begun = []
    t.do(lambda resolution: begun.append(t.game_format.events.begin(resolution, slug)), faces, rest)
    t.events = begun[-1:]


@pytest.mark.parametrize("slug", sorted(RULES.event))
def test_every_event_begins_is_fought_under_and_leaves_nothing_undecided(slug):
    t = RosterBench(cycle=2)
    t.put(t.gangers[2], "injury:hobbled", 1)
    begin(t, slug, rest=2)
    t.battle(out=[t.foe], rest=3)
    t.close()
    t.cycle = 2
    assert not any(
        available.pressing
        for gang in "ab"
        for available in t.game_format.available_orders(t.resolution, gang)
    )


def test_an_uprising_stops_all_work_and_trade():
    t = under("worker-uprising", cycle=2)
    t.hold("a", "chem-pit")
    t.battle()
    assert (t.gain("a"), {"work", "trade"} & set(t.order_types("a"))) == (0, set())


def test_the_tithe_is_refused_by_default_and_bars_even_a_free_recruit():
    t = under(TITHE, cycle=2)
    place = t.hold("a", "settlement")
    t.battle()
    with pytest.raises(Refused, match="Tithes"):
        t.order("a", "recruit", place)
    t.order("a", "event", TITHE.slug, answer="accept")
    t.order("a", "recruit", place)
    t.close()
    assert (t.gain("a"), t.gain("b")) == (10 - 120, 10)


def test_the_juve_harvest():
    t = under("juve-harvest")
    juve = t.add("a", "orlock-juve", worth=50)
    t.equip(juve, "stub-gun", value=5)
    t.battle(5, 4, out=[juve])
    t.order("a", "sell-fighter", juve)
    assert (t.gain("a"), t.stash("a"), t["a"].rating) == (55, [("stub-gun", 5)], 380)
    with pytest.raises(Refused):
        t.order("a", "sell-fighter", t.ganger)


def test_the_imperial_tithe():
    t = under("imperial-tithe")
    t.equip(t.ganger, "autogun", value=15)
    with pytest.raises(Refused):
        t.order("a", "sell-fighter", t.ganger)
    t.battle()
    t.order("a", "sell-fighter", t.ganger)
    assert (t.gain("a"), t.stash("a"), t["a"].rating) == (70, [], 325)


def test_the_wanted_are_arrested_and_sell_at_full_value():
    t = under("enforcer-sanction")
    t.battle(1, 2, out={t.foe: t.ganger}, answers={"arrested.b": t.foe})
    t.battle()
    t.order("a", "sell-captives")
    assert t.gain("a") == 60


def test_head_hunters_pick_one_fighter_of_each_gang():
    t = RosterBench()
    begin(t, "head-hunters", 2, 3)
    assert [key for key, h in t.world.holdings.items() if h.count("hunted:1")] == [
        t.champion,
        t.foe,
    ]


@pytest.mark.parametrize(("face", "status"), [(3, "recovery"), (4, "active")])
def test_a_shortage_slows_recovery(face, status):
    t = under("corpse-starch-shortage")
    t.battle(3, 1, out=[t.ganger])
    t.battle(face)
    assert t.status(t.ganger) == status


@pytest.mark.parametrize(("faces", "status"), [((4, 5), "active"), ((4, 6, 3, 1), "recovery")])
def test_the_safari(faces, status):
    t = under("spire-safari")
    t.battle()
    t.order("a", "work", "job.safari", faces)
    assert (t.gain("a"), t.status(t.ganger)) == (40, status)


def test_a_ganger_takes_one_action():
    t = RosterBench(events=["spire-safari", "mutie-cull"])
    t.battle()
    t.order("a", "work", "job.safari", (4, 1))
    t.order("a", "work", "job.cull")
    assert t.gain("a") == 40 + 20


@pytest.mark.parametrize(
    ("event", "faces", "gain"),
    [("cred-for-the-dead", (), 55), ("mutie-cull", (5, 3), 30), ("mutie-cull", (6, 3), -30)],
)
def test_a_body_sells_once(event, faces, gain):
    t = under(event)
    t.put(t.ganger, "worth", 75)
    t.battle(6, 6, out=[t.ganger])
    t.order("a", "sell-corpse", t.ganger, faces)
    assert (t.gain("a"), "sell-corpse" in t.order_types("a")) == (gain, False)


@pytest.mark.parametrize(
    ("slopper", "face", "status"), [(0, 5, "recovery"), (0, 6, "active"), (1, 5, "active")]
)
def test_the_feast(slopper, face, status):
    t = under("imperium-holy-day")
    if slopper:
        t.add("a", "slopper")
    t.battle(3, 1, out=[t.ganger])
    t.order("a", "feed", faces=[face])
    assert t.status(t.ganger) == status


@pytest.mark.parametrize("face", [5, 6])
def test_a_prayer_lasts_one_battle(face):
    t = under("imperium-holy-day")
    t.battle()
    t.order("a", "pray", faces=[face])
    assert (t.fighter(t.leader)["inspired"], "pray" in t.order_types("a")) == (face == 6, False)
    t.battle()
    assert not t.fighter(t.leader)["inspired"]


def test_green_hivers_keep_a_fighter_for_the_whole_cycle():
    t = under("green-hivers")
    t.order("a", "event", "green-hivers", answer="accept", fighter=t.ganger)
    t.battle()
    assert (t.status(t.ganger), len(t.world.held("a", "territory"))) == ("away", 1)
    with pytest.raises(Refused, match="first battle"):
        t.order("b", "event", "green-hivers", answer="accept")
    t.close()
    assert (t.status(t.ganger), t.world.held("b", "territory")) == ("active", [])


def test_the_vault_is_a_voucher():
    t = under("lost-vault")
    t.do(
        lambda resolution: t.game_format.close_cycle(
            resolution, {"a": {"reputation": 1}, "b": {}}, "war"
        ),
        [3],
    )
    (voucher,) = t.resolution.world.marks("a", "voucher")
    assert (voucher.count("items"), voucher.count("credits")) == (4, 250)


def test_new_blood_retires_the_most_scarred_and_spares_the_gang_that_had_none():
    t = RosterBench()
    t.put(t.ganger, "injury:hobbled", 1)
    t.put(t.champion, "injury:hobbled", 2)
    begin(t, "new-blood")
    t.battle(5, 4, out=[t.foe])
    t.close()
    (juve,), (kit,) = (
        fighters.roster(t.resolution, "a", "juve"),
        t.resolution.world.marks("a", "voucher"),
    )
    assert (t.status(t.champion), t.status(t.foe)) == ("retired", "recovery")
    assert (kit.text("fighter"), kit.count("credits")) == (juve.key, 20)


@pytest.mark.parametrize(
    ("face", "status"), [(1, "recovery"), *((n, "active") for n in range(2, 6)), (6, "left")]
)
def test_the_chirurgeon(face, status):
    t = under("wandering-chirurgeon")
    t.battle(6, 1, 6, 1, out=t.gangers[:2])
    t.order("a", "escort", t.ganger, [face], stranger="yes")
    patient = t.fighter(t.ganger)
    assert (t.status(t.ganger), patient["boosted"], t.gain("a")) == (status, status == "active", 0)
    t.order("a", "escort", t.gangers[1], stranger="yes", rest=2)
    assert t.gain("a") == -40 * (face == 6)


@pytest.mark.parametrize(
    ("faces", "status", "xp", "gain"),
    [
        ((4, 4, 4, 3, 3), "left", 0, 55),
        ((3, 4, 4, 3, 3, 2, 3, 4), "active", 7, 0),
        ((4, 4, 4, 4, 3, 3, 5, 3, 4), "active", 7, 0),
        ((4, 4, 4, 3, 4, 3, 4, 2, 3, 4), "active", 7, 0),
        ((4, 4, 3, 3, 3, 3, 4, 3, 3, 1, 3, 4), "recovery", 7, 0),
        ((4, 3, 4, 3, 3, 3, 4, 6, 6, 6), "dead", 0, 0),
        ((1, 1, 1, 3, 3, 3, 1, 1, 2, 1, 1, 2, 1, 1, 6, 6), "dead", 0, 0),
    ],
)
def test_the_initiation(faces, status, xp, gain):
    """Five tests. Then each hit rolls to wound, to save, and an Injury die."""
    t = under("initiation")
    t.order("a", "event", "initiation", faces, answer="accept", fighter=t.ganger, save="5")
    assert (t.status(t.ganger), t.fighter(t.ganger)["xp"], t.gain("a")) == (status, xp, gain)


@pytest.mark.parametrize(("faces", "gain"), [((3, 3), 0), ((3, 4, 2, 3), 50)])
def test_scrutiny_halves_one_gangs_work_and_pays_informers(faces, gain):
    t = under(InForce("guilder-scrutiny", gangs=("a",)))
    t.battle()
    t.order("a", "work", "job.work-turf", (2, 3))
    t.order("b", "work", "job.inform", faces)
    assert (t.gain("a"), t.gain("b"), t.fighter(t.boss)["action:1"]) == (25, gain, 0)


def test_the_shivers_test_toughness():
    t = RosterBench()
    begin(t, "grey-shivers", 1, 1, 3, 1, 4, 1, 1, 4, 1, 5)
    keys = (t.leader, t.champion, t.boss, t.second)
    assert [t.status(key) for key in keys] == ["active", "away", "active", "away"]
    t.close()
    assert t.status(t.champion) == "active"


def test_crude_weapons_fall_apart():
    t = under("promethium-excess")
    t.equip(t.ganger, "scrap-flamer", value=60, perishes=1)
    t.close()
    assert (t["a"].rating, t.stash("a")) == (380, [])
