"""Who may join a gang, and at what price."""

import pytest

from rules.games.necromunda.roster import fighters, hiring
from tests.rules.games.necromunda.roster.recruiting import (
    CARDS,
    resolution_of,
    rich,
)
from tests.support.benches.base import Refused, RulesBench
from tests.support.benches.resolving import RULES

CLANS = ["cawdor", "delaque", "escher", "goliath", "orlock", "van-saar"]
LISTS = [(house, f"{house}-leader", f"{house}-champion", f"{house}-ganger") for house in CLANS] + [
    ("chaos-cult", "cult-demagogue", "cult-disciple", "helot-cultist"),
    ("genestealer-cult", "cult-adept", "hybrid-acolyte", "neophyte-hybrid"),
    ("venators", "hunt-leader", "hunt-champion", "hunter"),
]


@pytest.mark.parametrize(("house", "leader", "champion", "ganger"), LISTS)
def test_composition(house, leader, champion, ganger):
    bench = rich(house)
    for kind in (leader, champion, champion, ganger, ganger):
        bench.hire("a", kind)
    with pytest.raises(Refused, match="one Leader"):
        bench.hire("a", leader)
    with pytest.raises(Refused, match="only 2"):
        bench.hire("a", champion)
    assert [kept for kept, _ in hiring.advice(bench.resolution, "a")] == [True, True, False, True]
    bench.hire("a", ganger)
    assert all(kept for kept, _ in hiring.advice(bench.resolution, "a"))
    bench.give("a", wins=1, reputation=9)
    with pytest.raises(Refused, match="at least half"):
        bench.hire("a", champion)
    bench.hire("a", ganger)
    bench.hire("a", champion)
    with pytest.raises(Refused, match="only 3"):
        bench.hire("a", champion)


def test_every_type_can_be_hired_by_someone():
    hired = set()
    for house in RULES.house:
        bench = rich(house, reputation=20)
        start = bench.world
        for kind in (k for k in hiring.hireable(bench.resolution, "a") if k.slug not in hired):
            bench.world = start
            dice = {"faces": [1, 2, 3]} if kind.slug == "bounty-hunter" else {}
            bench.hire("a", kind.slug, **dice)
            assert resolution_of(bench) == (10_000 - kind.cost, kind.cost)
            assert (
                sum(card.cost for card in CARDS.roster(bench.resolution, "a").fighters) == kind.cost
            )
            hired.add(kind.slug)
    assert hired == {k.slug for k in RULES.fighter_types if k.rank not in ("beast", "spawn")}


@pytest.mark.parametrize(
    ("house", "kind"),
    [
        ("venators", "bounty-hunter"),
        ("orlock", "kria-kytoro"),
        ("escher", "slate-merdene"),
        ("orlock", "zerker"),
        ("orlock", "goliath-ganger"),
        ("orlock", "cyber-mastiff"),
        ("chaos-cult", "chaos-spawn"),
    ],
)
def test_who_cannot_be_hired(house, kind):
    with pytest.raises(Refused, match="cannot hire"):
        rich(house).hire("a", kind)


def test_a_venator_picks_a_profile_and_a_legacy():
    bench = RulesBench("venators")
    key = bench.hire("a", "hunter", "stub-cannon", profile="3", legacy="goliath")
    assert [bench.fighter(key).stat(stat) for stat in ("m", "ws", "bs")] == [4, 5, 3]
    assert resolution_of(bench) == (915, 85)
    with pytest.raises(Refused):
        bench.hire("a", "hunter", "stub-cannon")


def test_changes_are_free_until_the_first_battle():
    bench = RulesBench("chaos-cult")
    gear = "lasgun", "mono-sight", "flak-armour", "mesh-armour", "chaos-familiar"
    key = bench.hire("a", "cult-demagogue", *gear)
    assert resolution_of(bench) == (810, 190)
    start = bench.world
    bench.order("a", "dismiss", key)
    assert (resolution_of(bench), bench.world.holdings) == ((1000, 0), {})
    bench.world = start
    bench.give("a", wins=1)
    gun = bench.fighter(key).gear[0].key
    for verb, subject in (("dismiss", key), ("return", gun), ("stash", gun)):
        with pytest.raises(Refused):
            bench.order("a", verb, subject)


def test_a_copy_has_the_same_gear_on_the_same_weapons():
    bench = RulesBench()
    model = bench.hire("a", "orlock-ganger", "stub-gun", "autogun", "flak-armour")
    bench.buy(model, "telescopic-sight", weapon=bench.fighter(model).gear[1].key)
    asked = bench.order("a", "copy", model).asked
    first, second = CARDS.roster(bench.resolution, "a").fighters
    assert [g.name for g in second.gear] == [g.name for g in first.gear]
    assert (resolution_of(bench), [each.question.key for each in asked]) == ((780, 220), ["name"])


def test_a_copy_that_breaks_a_rule_is_barred():
    bench = RulesBench()
    model = bench.hire("a", "orlock-ganger", "flamer")
    bars = {
        available.verb: available.blocked_reason
        for available in CARDS.fighter_orders(bench.resolution, model)
    }
    assert "only one Ganger" in bars["copy"]


def test_suggested_names_never_repeat():
    bench = rich("chaos-cult")
    bench.hire("a", "cult-demagogue", "chaos-familiar", "chaos-familiar")
    for _ in range(30):
        bench.hire("a", "helot-cultist")
    assert len({each.name for each in fighters.roster(bench.resolution, "a")}) == 33


@pytest.mark.parametrize(
    ("event", "kind", "answers", "paid", "rated"),
    [
        ("hab-purge", "orlock-ganger", {}, 45, 55),
        ("hab-purge", "orlock-juve", {}, 20, 30),
        ("hab-purge", "orlock-champion", {}, 95, 95),
        ("scum-migration", "hive-scum", {}, 15, 30),
        ("head-hunters", "bounty-hunter", {"gratis": 1, "faces": [1, 2, 3]}, 0, 80),
    ],
)
def test_events_change_a_recruits_price_and_not_their_rating(event, kind, answers, paid, rated):
    bench = RulesBench(events=[event])
    for each in ("orlock-leader", "orlock-ganger", "orlock-ganger"):
        bench.hire("a", each)
    bench.give("a", wins=1)
    assert resolution_of(bench) == (770, 230)
    bench.hire("a", kind, **answers)
    assert resolution_of(bench) == (770 - paid, 230 + rated)


@pytest.mark.parametrize(
    ("event", "kind"), [("juve-harvest", "orlock-juve"), ("guilder-tithes", "hive-scum")]
)
def test_events_stop_recruiting_unless_the_arbitrator_overrules(event, kind):
    bench = RulesBench(events=[event])
    bench.hire("a", "orlock-ganger")
    bench.give("a", wins=1)
    with pytest.raises(Refused, match=RULES.event[event].name):
        bench.hire("a", kind)
    (flag,) = bench.order("a", "hire", kind, pinned={"overrule": "A story"}).flags
    assert flag.startswith("Overruled")
    assert flag.endswith("A story")
