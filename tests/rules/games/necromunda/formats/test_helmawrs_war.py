"""Gang A is an outlaw and B a deputy, unless a test changes sides."""

import pytest

from rules.engine.contest import Terms
from rules.games.necromunda import event_choices
from rules.games.necromunda.formats.helmawrs_war import HelmawrsWar
from tests.support.benches.base import Refused
from tests.support.benches.resolving import notes
from tests.support.benches.wars import WarBench

PURGE = HelmawrsWar()
OUTLAW, DEPUTY = "Outlaw", "Deputised"


def purge(turf=10, **more):
    t = WarBench(PURGE, **more)
    t.give("a", turf=turf - 10)
    return t


def test_sides_stay_even_and_the_odd_gang_is_an_outlaw():
    t = WarBench(PURGE, *["orlock"] * 5, rosters="cd")
    assert t.labels() == [OUTLAW, DEPUTY, OUTLAW, DEPUTY, OUTLAW]
    assert t.figures("turf") == [10, 1, 10, 1, 10]
    assert t.figures("credits") == [100, 350, 1000, 1250, 100]
    assert [len(t.held(gang)) for gang in "abcde"] == [1, 0, 1, 0, 1]
    terms = Terms(("a", "b"), t.places("a")[0].key)
    assert "never be staked" in PURGE.stakes.objection(t.resolution, terms, None)


def test_venators_and_the_arbitrators_gangs_are_deputised():
    t = WarBench(PURGE, "venators", "orlock")
    t.join("c", contends=False)
    t.join("d", contends=True)
    t.join("e", contends=True)
    assert t.labels() == [DEPUTY, OUTLAW, DEPUTY, OUTLAW, DEPUTY]
    with pytest.raises(Refused, match="holds no Turf"):
        t.order("a", "change-side")


@pytest.mark.parametrize(
    ("stated", "figures", "flagged"),
    [
        ((1000, 0), (1000, 250), False),
        ((1100, 0), (1100, 150), False),
        ((1200, 50), (1200, 50), False),
        ((0, 1250), (0, 1250), False),
        ((1255, 0), (1255, 0), True),
    ],
)
def test_a_deputy_has_1250_however_it_is_stated(stated, figures, flagged):
    t = WarBench(PURGE, *["orlock"] * 3)
    resolution = t.join("d", "escher", *stated)
    assert ((t["d"].rating, t["d"]["credits"]), bool(resolution.flags)) == (figures, flagged)


def test_an_outlaw_has_only_the_usual_budget():
    assert "budget is 1,000" in purge().join("c", rating=1250, credits=0).flags[0]


def test_the_arbitrator_changes_a_side_before_the_gang_fights():
    t = purge()
    t.order("a", "change-side")
    t.order("b", "change-side", faces=(5, 4))
    assert (t.labels(), t.held("a"), t.held("b")) == ([DEPUTY, OUTLAW], [], ["workshop"])
    assert (t.figures("turf"), t.figures("credits")) == ([1, 10], [350, 100])
    assert PURGE.order_types["change-side"].arbitrator_only
    t.give("a", credits=-105)
    with pytest.raises(Refused, match="give back"):
        t.order("a", "change-side")
    t.turf()
    with pytest.raises(Refused, match="has fought"):
        t.order("b", "change-side")


def test_an_outlaw_gains_no_turf_against_a_deputy_but_a_deputy_does():
    t = purge(5)
    assert "against deputies" in notes(t.turf(6, 5, 4, a=1, b=1), "a")
    assert (t.figures("turf"), t.held("b")) == ([5, 2], ["workshop"])


@pytest.mark.parametrize(("gain", "event", "turf"), [(2, "", 7), (2, "hab-purge", 8), (9, "", 10)])
def test_against_an_outlaw_it_gains_up_to_ten_and_finds_nothing(gain, event, turf):
    t = purge(5)
    t.order("b", "change-side", rest=2)
    t.events += [event] * bool(event)
    t.turf(a=gain)
    assert (t["a"]["turf"], len(t.held("a"))) == (turf, 1)


def test_no_scenario_event_or_stake_gives_an_outlaw_a_territory():
    t = purge()
    t.event("green-hivers")
    assert [len(event_choices.undecided(t.resolution, gang)) for gang in "ab"] == [0, 1]
    t.order("b", "event", "green-hivers", answer="accept")
    t.turf(stake=t.places("b")[0].key)
    t.fight("downtown-dust-up", rest=1)
    assert len(t.held("a")) == 1


def test_the_hideout_goes_with_the_last_turf_and_the_outlaw_is_deputised():
    t = purge()
    t.turf(a=-9)
    assert (t["a"]["turf"], len(t.held("a")), t.labels()[0]) == (1, 1, OUTLAW)
    t.turf(a=-1)
    assert (t["a"]["turf"], t.held("a"), t.labels()[0]) == (1, [], DEPUTY)
    t.turf(6, 5, 4, a=11)
    assert (t["a"]["turf"], t.held("a"), t["a"]["credits"]) == (12, ["workshop"], 100)


@pytest.mark.parametrize("rule", ["book", "house"])
@pytest.mark.parametrize("turf", [1, 2])
def test_consolidation_never_takes_the_last_turf(turf, rule):
    t = purge(turf, phase="apotheosis", scenario_choice=rule)
    t.turf(result="loss")
    assert (t["a"]["turf"], t.labels()[0]) == (1, OUTLAW)


def test_a_sabotaged_hideout_ends_an_outlaw():
    t = purge()
    t.order("b", "change-side", rest=2)
    t.fight("sabotage", answers={"target": t.places("b")[0].key}, faces=(1, 2))
    assert (t.labels(), t["b"]["turf"]) == ([OUTLAW, DEPUTY], 10)


@pytest.mark.parametrize(
    ("turf", "dice", "after", "side"),
    [(8, (6, 6), 10, OUTLAW), (6, (1, 1), 1, OUTLAW), (5, (1, 1), 1, DEPUTY)],
)
def test_a_quake_moves_only_an_outlaws_turf(turf, dice, after, side):
    t = purge(turf)
    t.event("hive-quake", *dice, rest=6)
    assert (t["a"]["turf"], t.labels()[0], len(t.held("a"))) == (after, side, side == OUTLAW)
    assert (t["b"]["turf"], len(t.held("b"))) == (6, 3)


def test_the_purge_fails_while_any_outlaw_is_left():
    t = purge()
    t.give("b", reputation=4)

    def table():
        return [
            (r.rank, r.name, r.gangs, r.figures)
            for r in PURGE.standings.team_table(t.resolution).rows
        ]

    assert t.honours() == {"Outlasted the Purge": ("a",), "Overlord": ("b",)}
    assert table() == [(1, "Outlaws", ("a",), (1, 10, 1, 0)), (2, DEPUTY, ("b",), (1, 1, 5, 0))]
    t.turf(a=-10)
    assert t.honours() == {"Carried Out the Purge": ("b",), "Overlord": ("b",)}
    assert table() == [(1, DEPUTY, ("a", "b"), (2, 2, 6, 1)), (2, "Outlaws", (), (0, 0, 0, 0))]
