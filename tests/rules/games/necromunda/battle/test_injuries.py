import pytest

from rules.editing.amending import edit
from rules.errors import Invalid
from tests.support.benches.base import Refused
from tests.support.benches.rosters import RosterBench

D66 = [(tens, units) for tens in range(1, 7) for units in range(1, 7)]
MAIMINGS = {
    46: {"ld": 1, "cl": 1},
    51: {"int": 1, "wil": 1},
    52: {"bs": 1},
    53: {"ws": 1},
    54: {"m": -1},
    55: {"s": -1},
    56: {"t": -1},
}


@pytest.fixture
def t():
    return RosterBench()


@pytest.mark.parametrize(("tens", "units"), D66)
def test_every_lasting_injury(t, tens, units):
    roll = 10 * tens + units
    t.battle(tens, units, *[3] * (roll == 11), out={t.ganger: t.foe})
    status = "recovery" if roll < 61 else "critical" if roll < 66 else "dead"
    assert t.status(t.ganger) == ("active" if 12 <= roll <= 26 else status)
    assert t.changes(t.ganger) == MAIMINGS.get(roll, {})
    assert t.fighter(t.ganger)["xp"] == 1 + 3 * (roll == 11)
    assert t.fighter(t.foe)["xp"] == 2 + (roll == 66)
    assert t["a"].rating == 380 - 55 * (roll == 66)


def test_two_results_roll_twice_and_a_characteristic_has_a_floor(t):
    juve = t.add("a", "orlock-juve")
    t.battle(5, 3, 5, 3, out=[juve], answers={"twice.a": juve})
    assert (t.profile(juve)["ws"], t.fighter(juve).scars) == (6, 2)


def test_a_turbine_makes_three_rolls(t):
    told = {"twice.a": t.ganger, f"rolls.{t.ganger}": 3}
    t.battle(5, 2, 5, 3, 5, 4, out=[t.ganger], answers=told)
    assert t.changes(t.ganger) == {"bs": 1, "ws": 1, "m": -1}


def test_a_furnace_is_critical_with_no_roll(t):
    scum = t.add("a", "hive-scum")
    told = {"critical.a": [t.ganger, scum], "twice.a": t.ganger}
    t.battle(1, 2, out=[t.champion, t.ganger, scum], answers=told)
    assert [t.status(key) for key in (t.champion, t.ganger, scum)] == ["active", "critical", "left"]


@pytest.mark.parametrize(("faces", "status"), [((2, 3, 1), "recovery"), ((3,), "active")])
def test_succumbing(t, faces, status):
    t.battle(*faces, answers={"hurt.a": t.ganger})
    assert t.status(t.ganger) == status


def test_the_webbed_roll_nothing_and_can_be_captured(t):
    t.equip(t.foe, "web-gun")
    told = {"hurt.a": t.ganger, "webbed.a": f"{t.ganger},{t.champion}"}
    t.battle(6, 5, 2, out=[t.champion], answers=told, field="b")
    assert (t.status(t.champion), t.status(t.ganger)) == ("active", "captured")


def test_last_stand_spares_the_attackers(t):
    t.battle(out=[t.ganger, t.foe], scenario="last-stand", rest=3)
    assert (t.status(t.ganger), t.status(t.foe)) == ("active", "recovery")


@pytest.mark.parametrize(("option", "acts"), [("book", 0), ("house", 1)])
def test_recovery_lasts_one_battle(option, acts):
    t = RosterBench(recovery=option)
    t.teach(t.leader, "fixer")
    t.battle(3, 1, out=[t.leader])
    assert (t.status(t.leader), t.fighter(t.leader)["action:1"], t.gain("a")) == ("recovery", 0, 0)
    t.battle(*[2] * acts)
    leader = t.fighter(t.leader)
    assert (t.status(t.leader), leader["battles"]) == ("active", 1)
    assert (leader["action:1"], t.gain("a")) == (acts, 20 * acts)


@pytest.mark.parametrize(("face", "status"), [(5, "recovery"), (6, "active")])
def test_the_slopper_feeds_once_before_each_battle(t, face, status):
    t.add("a", "slopper")
    t.battle(3, 1, out=[t.ganger])
    t.order("a", "feed", faces=[face])
    assert t.status(t.ganger) == status
    with pytest.raises(Refused):
        t.order("a", "feed")


@pytest.mark.parametrize(
    ("faces", "status", "changes"),
    [
        ((1,), "dead", {}),
        *(((2 + die % 4, die), "recovery", MAIMINGS[50 + die]) for die in range(1, 7)),
        ((6,), "recovery", {}),
    ],
)
def test_the_docs_table(t, faces, status, changes):
    t.battle(6, 1, out=[t.ganger])
    t.order("a", "escort", t.ganger, (3, 4, *faces))
    assert (t.status(t.ganger), t.changes(t.ganger), t.gain("a")) == (status, changes, -70)
    assert t.fighter(t.leader)["action:1"] == 0


@pytest.mark.parametrize(
    ("house", "has", "answers", "faces", "fee"),
    [
        ("genestealer-cult", "", {}, (1, 2, 3), 60),
        ("orlock", "friendly-doc", {}, (1, 2), 20),
        ("orlock", "opulent-jewellery", {"haggle": 70}, (4, 4, 6, 5), 110),
        ("orlock", "opulent-jewellery", {"haggle": 70}, (4, 3), 70),
    ],
)
def test_the_docs_fee(house, has, answers, faces, fee):
    t = RosterBench(house)
    if has == "friendly-doc":
        t.hold("a", has)
    elif has:
        t.equip(t.leader, has)
    t.battle(6, 1, out=[t.ganger])
    t.order("a", "escort", t.ganger, (*faces, 6), **answers)
    assert (t.gain("a"), t.status(t.ganger)) == (-fee, "recovery")


@pytest.mark.parametrize("outcome", ["death", "critical"])
def test_no_injury_table_can_stabilise_a_fighter_to_death(t, outcome):
    t.rules = edit(t.rules, {"careers": {"injuries": [{"slug": "enfeebled", "outcome": outcome}]}})
    t.battle(6, 1, out=[t.ganger])
    t.order("a", "escort", t.ganger, (1, 1, 3, 6))
    assert (t.status(t.ganger), t.changes(t.ganger)) == ("recovery", {})


def test_the_docs_table_and_the_thresholds_are_data(t):
    doc = [{"roll": "1-6", "name": "Patched up", "injury": "D3+53"}]
    t.rules = edit(t.rules, {"careers": {"doc": doc, "succumbs_on": 4, "capture_on": 3}})
    t.battle(4, 6, 1, answers={"hurt.a": t.ganger})
    t.order("a", "escort", t.ganger, (1, 1, 1, 2))
    assert t.changes(t.ganger) == {"s": -1}
    t.battle(1, 2, 1, 1, out=[t.champion], field="b")
    assert t.status(t.champion) == "captured"


def test_a_treatment_must_land_on_the_injury_table(t):
    doc = [{"roll": "1-6", "name": "Patched up", "injury": "D6+66"}]
    with pytest.raises(Invalid, match="no row for a roll of 67"):
        edit(t.rules, {"careers": {"doc": doc}})


def test_a_rogue_doc_is_free_and_only_stabilises(t):
    t.add("a", "rogue-doc")
    t.battle(6, 1, 6, 1, out=t.gangers[:2])
    t.order("a", "escort", t.ganger, (6, 2))
    assert (t.gain("a"), t.changes(t.ganger)) == (0, {"bs": 1})
    t.order("a", "escort", t.gangers[1], (1, 1, 6))
    assert t.gain("a") == -20


@pytest.mark.parametrize(
    ("field", "injury", "doc", "faces", "recovered"),
    [
        ("a", 6, None, (), True),
        ("b", 6, None, (), False),
        ("none", 6, None, (), True),
        ("neither", 6, None, (), False),
        ("neither", 1, {"escort": "none"}, (), False),
        ("b", 1, {"escort": "none"}, (), False),
        ("a", 1, {"escort": "none"}, (), True),
        ("b", 1, {"limit": 20}, (1, 2), True),
        ("b", 1, {}, (1, 2, 1), True),
    ],
)
def test_the_dead_leave_their_gear_but_not_their_armour(t, field, injury, doc, faces, recovered):
    t.equip(t.ganger, "autogun", value=10)
    t.battle(6, injury, *[1, 1] * (field == "b"), out=[t.ganger], field=field)
    if doc is not None:
        t.order("a", "escort", t.ganger, faces, **doc)
    assert (t.status(t.ganger), t.stash("a")) == ("dead", [("autogun", 10)] * recovered)
    assert t["a"].wealth == 325 + t["a"]["credits"] + 10 * recovered


def test_a_death_takes_advancements_off_the_rating(t):
    t.put(t.ganger, "worth", 100 + 20)
    t.add("a", "orlock-ganger", worth=1000 - t["a"].rating)
    assert t["a"].rating == 1000
    t.battle(6, 6, out=[t.ganger])
    assert t["a"].rating == 880


def test_the_untreated_die_when_the_next_cycle_closes(t):
    t.battle(6, 1, out=[t.leader])
    t.close()
    assert t.status(t.leader) == "critical"
    t.close()
    assert (t.status(t.leader), t.fighter(t.champion).rank) == ("dead", "leader")


def test_retiring_keeps_even_the_armour(t):
    t.equip(t.ganger, "autogun", value=10)
    t.battle()
    t.order("a", "retire", t.ganger)
    assert (t.stash("a"), t["a"].rating) == ([("mesh-armour", 15), ("autogun", 10)], 325)


@pytest.mark.parametrize(
    ("faces", "skill", "kept"), [((3,), 5, True), ((4, 2), 4, True), ((4, 1), 6, False)]
)
def test_bionics(t, faces, skill, kept):
    t.put(t.ganger, "lowered:bs", 1)
    eye = t.equip(t.ganger, "bionic-eye", **{"mends:bs": 1})
    t.battle(5, 2, *faces, out=[t.ganger])
    assert (t.profile(t.ganger)["bs"], eye in t.world.holdings) == (skill, kept)


@pytest.mark.parametrize(
    ("kind", "faces", "status"),
    [
        ("dome-runner", (3, 1), "recovery"),
        ("dome-runner", (5, 4), "left"),
        ("ambot", (5, 4), "recovery"),
        ("hive-scum", (), "left"),
    ],
)
def test_who_stays_after_an_injury(t, kind, faces, status):
    key = t.add("a", kind)
    t.battle(*faces, out=[key])
    assert (t.status(key), t.fighter(key)["xp"]) == (status, kind == "ambot")


def test_the_best_leadership_succeeds_and_then_the_most_advanced(t):
    steady, seasoned = (t.add("a", "orlock-champion", **{"raised:ld": 1}) for _ in range(2))
    t.put(seasoned, "advancements", 2)
    t.put(t.champion, "advancements", 5)
    before = t.profile(seasoned)
    t.battle(6, 6, out=[t.leader])
    ranks = [t.fighter(key).rank for key in (t.champion, steady, seasoned)]
    assert (ranks, t.profile(seasoned)) == (["champion", "champion", "leader"], before)


def test_a_juve_succeeds_before_a_ganger(t):
    juve = t.add("a", "orlock-juve")
    t.battle(6, 6, 6, 6, out=[t.leader, t.champion])
    assert t.fighter(juve).rank == "leader"


def test_the_player_breaks_a_tie_and_the_witch_never_leads():
    t = RosterBench("chaos-cult")
    witch = t.add("a", "cult-witch")
    t.battle(6, 6, 6, 6, out=[t.leader, t.champion])
    with pytest.raises(Refused):
        t.order("a", "crown", heir=witch)
    t.order("a", "crown", heir=t.gangers[1])
    assert t.fighter(t.gangers[1]).kind.slug == "cult-demagogue"


@pytest.mark.parametrize(("arm", "kind"), [(0, "cult-adept"), (1, "cult-alpha")])
def test_a_three_armed_heir_becomes_an_alpha(arm, kind):
    t = RosterBench("genestealer-cult")
    t.put(t.champion, "third_arm", arm)
    t.battle(6, 6, out=[t.leader])
    assert t.fighter(t.champion).kind.slug == kind


def test_hangers_on_beyond_the_limit_leave_when_the_cycle_closes(t):
    doc, runner = t.add("a", "rogue-doc"), t.add("a", "dome-runner")
    t.close()
    assert (t.status(doc), t.status(runner)) == ("active", "left")
