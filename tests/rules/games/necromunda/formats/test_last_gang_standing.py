import pytest

from rules.engine.contest import Terms
from rules.games.necromunda.formats.last_gang_standing import LastGangStanding
from tests.support.benches.base import Refused
from tests.support.benches.resolving import notes
from tests.support.benches.wars import WarBench

LAST = LastGangStanding()
THREE = ("orlock", "goliath", "escher")


def winners(t):
    return t.honours()["Last Gang Standing"]


def fall(t, *keys):
    return t.fight("free-form", "loss", {"out.a": list(keys), "held_field": "none"})


def test_it_lasts_one_cycle_with_no_showdown():
    (phase,) = LAST.calendar.schedule(6)
    assert WarBench(LAST).rules.phase[phase].ends_early


def test_no_turf_or_territory_comes_from_a_battle_or_a_quake():
    t = WarBench(LAST)
    t.event("hive-quake")
    t.fight("downtown-dust-up", rest=6)
    assert (t.figures("turf"), t.world.places) == ([0, 0], [])


def test_the_fallen_die_without_a_roll_and_the_last_death_ends_the_gang():
    t = WarBench(LAST, rosters="a")
    leader, ganger = t.enlist("a", "orlock-leader"), t.enlist("a", "orlock-ganger")
    t.enlist("a", "rogue-doc")
    assert "is dead" in notes(fall(t, leader), "b")
    assert (t.fighter(leader).fate, t.labels(), t.is_over) == ("dead", ["", ""], False)
    fall(t, ganger)
    assert (t.labels(), t.is_over, winners(t)) == (["Wiped out", ""], True, ("b",))


def test_a_gang_can_be_wiped_out_in_its_first_battle():
    t = WarBench(LAST, rosters="a")
    fall(t, t.enlist("a", "orlock-leader"))
    assert t.labels() == ["Wiped out", ""]


def test_nobody_is_hired_after_the_founding_but_gear_is_sold():
    t = WarBench(LAST, rosters="a")
    leader = t.hire("a", "orlock-leader")
    for verb, subject in (("hire", "bounty-hunter"), ("petition", "")):
        with pytest.raises(Refused, match="Last Gang Standing"):
            t.order("a", verb, subject)
    fall(t)
    with pytest.raises(Refused, match="nobody to hire"):
        t.hire("a", "orlock-ganger")
    t.buy(leader, "autogun")
    assert "autogun" in [item.slug for item in t.fighter(leader).gear]


def test_a_summary_gang_says_so_where_its_opponent_confirms_it():
    t = WarBench(LAST, *THREE)
    asked = {each.question.key: each.question for each in t.turf(answers={"wiped.b": 1}).asked}
    assert asked["wiped.b"].gang is None
    assert (t.labels(), t.is_over) == (["", "Wiped out", ""], False)


def test_the_wiped_out_rank_last_and_cannot_fight():
    t = WarBench(LAST, *THREE)
    t.give("b", reputation=20)
    t.turf(answers={"wiped.b": 1})
    assert (
        LAST.standings.sort_key(t["b"])
        < LAST.standings.sort_key(t["c"])
        < LAST.standings.sort_key(t["a"])
    )
    assert winners(t) == ("a",)
    with pytest.raises(Refused, match="B are wiped out"):
        t.turf()
    with pytest.raises(Refused, match="B are wiped out"):
        t.do(lambda resolution: LAST.prepare(resolution, Terms(("b", "c")), {}))


def test_it_never_ends_before_a_battle():
    t = WarBench(LAST, rosters="ab")
    t.change("b", contends=False)
    t.deal()
    assert (t.labels(), t.is_over) == (["", ""], False)


def test_nobody_wins_a_dead_heat_or_when_all_are_dead():
    t = WarBench(LAST)
    assert winners(t) == ()
    t.turf(answers={"wiped.a": 1, "wiped.b": 1})
    assert (t.is_over, winners(t)) == (True, ())
