"""What follows from the casualties that a report lists."""

import pytest

from rules.engine.reports import Report, SideReport
from tests.support.benches.base import RulesBench
from tests.support.benches.rosters import RosterBench


@pytest.fixture
def t():
    return RosterBench()


def keys(resolution, gang=None):
    return {asked.question.key for asked in resolution.asked if asked.question.gang == gang}


def melee(t, answers, results="wll", faces=(), **more):
    named = {"w": "win", "l": "loss", "d": "draw"}
    sides = tuple(
        SideReport(g, named[r], **more.get(g, {})) for g, r in zip("abc", results, strict=True)
    )
    report = Report("r", "free-form", 1, sides, answers)
    return t.do(lambda resolution: t.game_format.resolve(resolution, report), faces)


def sell(t, key):
    t.seize(key)
    t.battle()
    t.order("b", "sell-captives")


def test_a_freed_captive_takes_an_enemy_out_and_is_hurt(t):
    t.seize(t.ganger)
    before = t.fighter(t.ganger)["xp"]
    out = {t.ganger: t.boss, t.foe: t.ganger}
    t.battle(5, 2, 1, 2, scenario="rescue-mission", out=out)
    assert (t.status(t.ganger), t.changes(t.ganger)) == ("recovery", {"bs": 1})
    assert t.fighter(t.ganger)["xp"] - before == 1 + 1


@pytest.mark.parametrize(("faces", "status"), [((), "active"), ((3, 1), "recovery")])
def test_a_freed_captives_old_recovery_ends_and_a_new_one_stands(t, faces, status):
    t.battle(3, 1, 6, 6, out=[t.ganger], field="b")
    t.battle(*faces, scenario="rescue-mission", out=[t.ganger] if faces else [])
    assert t.status(t.ganger) == status


@pytest.mark.parametrize(("all_away", "xp"), [(1, 1 + 1), (0, 1)])
def test_a_captive_earns_the_point_for_getting_away_without_being_named_again(t, all_away, xp):
    t.seize(t.ganger)
    before = t.fighter(t.ganger)["xp"]
    t.battle(scenario="rescue-mission", answers={"all_away": all_away})
    assert t.fighter(t.ganger)["xp"] - before == xp


def test_a_freed_captive_can_be_taken_again(t):
    t.seize(t.ganger)
    t.battle(1, 2, 6, 6, scenario="rescue-mission", out=[t.ganger], field="b")
    assert (t.status(t.ganger), t.fighter(t.ganger)["forfeit"]) == ("captured", 0)


def test_the_sold_are_the_whole_crew_of_their_break_out(t):
    sell(t, t.ganger)
    sell(t, t.gangers[1])
    before = {key: t.fighter(key)["xp"] for key in (t.leader, t.ganger, t.boss)}
    told = {"escaped.a": 1, "freed.a": t.ganger, "hurt.a": t.ganger}
    out = {t.foe: t.ganger, t.gangers[1]: t.boss}
    t.battle(1, 5, 2, 1, 2, scenario="prison-break", out=out, answers=told, rest=1)
    assert (t.status(t.ganger), t.status(t.gangers[1])) == ("recovery", "sold")
    assert [t.fighter(key)["xp"] - xp for key, xp in before.items()] == [0, 1 + 1, 1 + 1]


def test_a_hired_gun_is_captured_and_sold_at_once(t):
    scum = t.add("a", "hive-scum")
    t.battle(6, 6, out=[scum], field="b")
    assert t.status(scum) == "captured"
    t.order("b", "sell-captives")
    assert (t.status(scum), t.gain("b")) == ("sold", 15)


def test_a_released_hired_gun_does_not_fight_again_for_free(t):
    scum = t.add("a", "hive-scum")
    t.battle(6, 6, out=[scum], field="b")
    t.order("b", "release", scum)
    assert (t.status(scum), t["a"].rating, t["a"].ties) == ("left", 380, set())


def test_nobody_left_in_the_dark_loses_the_gear_of_the_dead(t):
    t.equip(t.ganger, "autogun", value=10)
    t.battle(6, 6, scenario="in-the-dark", result="draw", out=[t.ganger])
    assert (t.status(t.ganger), t.stash("a")) == ("dead", [])


def test_a_drawn_pitfight_with_both_champions_down_leaves_nobody(t):
    t.equip(t.champion, "autogun", value=10)
    t.fight("pitfight", "draw", {"out.a": t.champion, "out.b": t.second}, faces=(6, 6, 1, 2))
    assert (t.status(t.champion), t.stash("a")) == ("dead", [])


@pytest.mark.parametrize(("left", "stash"), [("a,b", [("autogun", 10)]), ("b,c", [])])
def test_of_three_gangs_only_those_left_keep_their_gear(left, stash):
    t = RosterBench(others=["escher"], summary="c")
    t.equip(t.ganger, "autogun", value=10)
    melee(t, {"out.a": t.ganger, "held_field": "none", "on_field": left}, "ddd", (6, 6))
    assert t.stash("a") == stash


@pytest.fixture
def mixed():
    t = RulesBench(summary="b")
    t.gangers = [t.hire("a", "orlock-ganger") for _ in range(3)]
    return t


@pytest.mark.parametrize(("own", "count"), [({}, 2), ({"takedowns": 2}, 2), ({"takedowns": 3}, 3)])
def test_a_summary_gang_is_credited_with_the_listed_casualties(mixed, own, count):
    resolution = mixed.fight(
        "ambush", answers={"out.a": mixed.gangers[:2]}, b={"aftermath": own}, rest=2
    )
    assert (mixed["b"]["takedowns"], "takedowns" in keys(resolution, "b")) == (count, bool(own))


def test_a_casualty_counts_for_the_foe_with_no_fighter_named(t):
    t.battle(out=[t.foe, t.boss], rest=2)
    assert (t["a"]["takedowns"], t["b"]["takedowns"]) == (2, 0)


def test_among_several_foes_a_casualty_counts_for_the_one_named():
    t = RosterBench(others=["escher"], summary="c")
    told = {"out.a": t.gangers, f"by.{t.gangers[0]}": "c", f"by.{t.gangers[1]}": t.foe}
    melee(t, told, faces=(1, 2) * 3)
    assert (t["b"]["takedowns"], t["c"]["takedowns"]) == (1, 1)


@pytest.mark.parametrize(
    ("fallen", "told", "reputations"),
    [
        ("", {}, (1 + 3, 1)),
        ("b", {}, (1 + 2 + 3, 1)),
        ("a", {}, (1, 1 + 2 + 3)),
        ("ab", {}, (1 + 2, 1 + 2)),
        ("ab", {"last_leader": "a"}, (1 + 2 + 3, 1 + 2)),
    ],
)
def test_a_moots_honours_follow_its_casualties(t, fallen, told, reputations):
    blows = {"a": (t.leader, t.foe), "b": (t.boss, t.ganger)}
    out = dict(blows[gang] for gang in fallen)
    resolution = t.battle(scenario="gang-moot", out=out, answers=told, rest=2)
    assert (t["a"]["reputation"] - 1, t["b"]["reputation"] - 1) == reputations
    assert "felled_leader.a" not in keys(resolution)


def test_the_gauntlets_bets_are_counted_from_the_casualties(t):
    out = [t.boss, t.second, *t.foes[:2], t.ganger]
    resolution = t.battle(scenario="the-gauntlet", result="loss", out=out, rest=2)
    assert (t.gain("a"), t.gain("b")) == (40 + 20 + 2 * 10, 10)
    assert "gangers.a" not in keys(resolution)


def test_a_count_that_is_given_overrules_the_casualties(t):
    t.battle(scenario="the-gauntlet", result="loss", answers={"gangers.a": 3})
    assert t.gain("a") == 30


def test_the_hit_knows_that_the_leader_fell(t):
    t.put(t.leader, "worth", 175)
    resolution = t.battle(1, 2, 5, scenario="the-hit", result="loss", out=[t.boss])
    assert (t["a"]["reputation"], "fate" in keys(resolution)) == (1 + 5, False)


def test_only_freed_captives_are_offered_as_having_got_off_the_field(t):
    t.seize(t.ganger)
    resolution = t.battle(scenario="rescue-mission")
    (asked,) = [a.question for a in resolution.asked if "Which captives got" in a.question.label]
    assert [key for key, _ in asked.options] == [t.ganger]
