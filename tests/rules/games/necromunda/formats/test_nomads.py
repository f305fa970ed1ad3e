import pytest

from rules.games.necromunda.battle import jobs
from rules.games.necromunda.formats.nomads import Nomads
from tests.support.benches.base import Refused
from tests.support.benches.wars import WarBench

NOMADS = Nomads()
WORKSHOP, DRINKING_HOLE, DOC = "workshop", "drinking-hole", "friendly-doc"


def nomads(*houses):
    """The gangs hold a Workshop, a Drinking Hole and a Friendly Doc, in that order."""
    t = WarBench(NOMADS, *houses)
    t.deal(*(5, 4, 4, 1, 5, 1)[: 2 * len(t.world.gangs)])
    return t


def winners(t):
    return t.honours()["Holder of the Last Territory"]


def available_orders(t, gang):
    return [
        (available.verb, available.pressing)
        for available in NOMADS.available_orders(t.resolution, gang)
    ]


def test_each_gang_has_one_territory_and_no_turf_to_work():
    t = nomads("orlock", "venators")
    assert (t.held("a"), t.held("b")) == ([WORKSHOP], [DRINKING_HOLE])
    assert (t.figures("turf"), t.figures("territories")) == ([0, 0], [1, 1])
    assert jobs.open_jobs(t.resolution, "a") == jobs.open_jobs(t.resolution, "b") == []


@pytest.mark.parametrize("house", ["goliath", "venators"])
def test_a_territory_yields_d6_times_twenty_at_income_besides_its_own_pay(house):
    t = nomads("orlock", house)
    t.turf()
    assert t.figures("credits") == [100, 100]
    t.open()
    t.turf(3, 6)
    t.turf()
    assert t.figures("credits") == [100 + 60, 100 + 120 + 10]


def test_a_closed_territory_yields_nothing():
    t = nomads()
    t.open()
    t.event("grey-shivers")
    t.turf(1)
    assert t.figures("credits") == [120, 100]


def test_a_gain_of_turf_captures_and_the_landless_scavenge_after_every_game():
    t = nomads()
    t.fight("border-dispute", faces=(1, 1, 4))
    assert (t.held("a"), t.figures("territories")) == ([WORKSHOP, DRINKING_HOLE], [2, 0])
    t.turf(2, a=1)
    assert (t.figures("credits"), t.figures("turf")) == ([110, 110 + 40 + 20], [0, 0])


def test_nobody_scavenges_after_a_battle_beyond_the_rewarded_ones():
    t = WarBench(NOMADS, rewarded_battles=1)
    t.turf(rest=3)
    t.turf(rest=3)
    assert t.figures("credits") == [100 + 30, 100 + 30]


def test_a_loss_of_turf_or_a_quake_takes_nothing():
    t = nomads()
    t.turf(b=-3)
    t.event("hive-quake")
    assert (t.held("a"), t.held("b")) == ([WORKSHOP], [DRINKING_HOLE])


def test_two_gains_make_a_swap():
    t = nomads()
    t.turf(a=1, b=1)
    assert (t.held("a"), t.held("b")) == ([DRINKING_HOLE], [WORKSHOP])


def test_the_captor_picks_one_of_several():
    t = nomads()
    t.turf(1, a=1)
    t.turf(b=3, answers={"capture.b": t.places("a")[1].key})
    assert (t.held("a"), t.held("b")) == ([WORKSHOP], [DRINKING_HOLE])


def test_all_but_the_chosen_territory_go_as_the_next_cycle_opens():
    t = nomads("orlock", "goliath", "escher")
    with pytest.raises(Refused, match="no Territory to give up"):
        t.order("a", "keep-territory")
    t.turf(1, a=1)
    assert available_orders(t, "a") == [("keep-territory", True)]
    before = t.world.holdings
    t.order("a", "keep-territory", territory=t.places("a")[1].key)
    assert (available_orders(t, "a"), t.world.holdings) == ([("keep-territory", False)], before)
    t.order("a", "keep-territory")
    t.close()
    t.open()
    assert [t.held(gang) for gang in "abc"] == [[DRINKING_HOLE], [], [DOC]]
    assert (available_orders(t, "a"), t.is_over) == ([], False)


def test_a_gang_that_loses_its_choice_keeps_what_is_left():
    t = nomads()
    t.turf(1, a=1)
    chosen = t.places("a")[0].key
    t.order("a", "keep-territory", territory=chosen)
    t.turf(b=1, answers={"capture.b": chosen})
    t.open()
    assert (t.held("a"), t.held("b")) == ([DRINKING_HOLE], [WORKSHOP])
    t.turf(1, 1, 1, a=1)
    assert available_orders(t, "a") == [("keep-territory", True)]


def test_the_holder_of_the_last_territory_wins():
    t = nomads()
    t.give("b", reputation=20)
    t.turf(1, a=1)
    assert not t.is_over
    t.close()
    t.open()
    assert (t.held("a"), t.is_over, winners(t)) == ([WORKSHOP], True, ("a",))


def test_at_the_end_the_best_holder_wins():
    t = nomads("orlock", "goliath", "escher")
    assert winners(t) == ()
    t.give("b", reputation=20)
    t.give("c", reputation=5)
    t.turf(1, a=1)
    assert winners(t) == ("a",)
    t.open()
    assert winners(t) == ("c",)


def test_a_lone_gang_has_not_won_and_only_latecomers_are_dealt_more():
    t = WarBench(NOMADS)
    t.change("b", contends=False)
    t.deal(5, 4)
    assert not t.is_over
    t.turf(1, b=1)
    t.join("c")
    t.deal(5, 1)
    assert [t.held(gang) for gang in "abc"] == [[], [WORKSHOP], [DOC]]
