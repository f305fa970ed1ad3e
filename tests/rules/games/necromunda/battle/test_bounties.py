"""Bounties on the dead, and how long a Bounty Hunter stays."""

import pytest

from tests.support.benches.base import Refused
from tests.support.benches.dominion import DominionBench
from tests.support.benches.rosters import RosterBench

CRITICAL, OUT_COLD, KILLED, NO_CAPTURE, CAPTURE = (6, 1), (1, 2), (6, 6), (1, 1), (6, 6)


def hunting(bench=RosterBench, **more):
    t = bench(**more)
    return t, t.add("a", "bounty-hunter")


def let_die(t, patient, *faces):
    t.order("b", "escort", patient, faces, escort="none")


@pytest.mark.parametrize(("face", "status"), [(3, "left"), (4, "active")])
def test_a_hunter_paid_for_a_later_death_stays_on_four(face, status):
    t, hunter = hunting()
    t.battle(*CRITICAL, out=[t.foe])
    assert (t.gain("a"), t.status(hunter)) == (0, "active")
    let_die(t, t.foe, face)
    assert (t.gain("a"), t.status(hunter)) == (30, status)


def test_a_hunter_stays_if_the_doc_saves_the_patient():
    t, hunter = hunting()
    t.battle(*CRITICAL, out=[t.foe])
    t.order("b", "escort", t.foe, (1, 1, 6))
    assert (t.gain("a"), t.status(hunter)) == (0, "active")
    assert not t.fighter(hunter).state.tallies("awaits")


def test_a_hunter_rolls_once_however_many_die():
    t, hunter = hunting()
    t.battle(*CRITICAL, *CRITICAL, out=t.foes[:2])
    let_die(t, t.foes[0], 4)
    let_die(t, t.foes[1])
    assert (t.gain("a"), t.status(hunter)) == (60, "active")


def test_a_hunter_who_rolled_for_one_death_does_not_roll_for_a_later_one():
    t, hunter = hunting()
    t.battle(*KILLED, *CRITICAL, 4, out=t.foes[:2])
    let_die(t, t.foes[1])
    assert (t.gain("a"), t.status(hunter)) == (60, "active")


def test_a_hunter_with_an_outlaw_leaves_when_a_death_pays_too():
    t, hunter = hunting()
    t.battle(*CRITICAL, *OUT_COLD, *CAPTURE, 3, 4, out=t.foes[:2], field="a")
    assert (t.status(t.foes[1]), t.status(hunter)) == ("captured", "active")
    let_die(t, t.foes[0])
    assert t.status(hunter) == "left"


def test_a_death_that_pays_no_bounty_does_not_send_a_hunter_away():
    t, hunter = hunting(DominionBench, phase="downtime")
    t.battle(*KILLED, out=[t.foe])
    assert (t.gain("a"), t.status(hunter)) == (0, "active")


class AgainstPaper(RosterBench):
    def muster(self, gang):
        return super().muster(gang) if self[gang].has_roster else [None] * 5


DEAD = {"dead.b": 2, "dead.b.1": 65, "dead.b.2": 105}


@pytest.mark.parametrize("summary", ["b", "ab"])
def test_venators_claim_half_of_each_dead_fighter_of_a_summary_gang(summary):
    t = AgainstPaper("venators", summary=summary)
    before = t["a"]["credits"]
    t.battle(answers=DEAD)
    assert t["a"]["credits"] - before == 35 + 55


@pytest.mark.parametrize(
    ("answers", "faces", "bounty", "status"),
    [({}, (), 0, "active"), (DEAD, (3,), 90, "left"), (DEAD, (4,), 90, "active")],
)
def test_a_hunter_claims_the_dead_of_a_summary_gang(answers, faces, bounty, status):
    t, hunter = hunting(AgainstPaper, summary="b")
    t.battle(*faces, answers=answers)
    assert (t.gain("a"), t.status(hunter)) == (bounty, status)


def test_the_dead_are_asked_for_in_the_open_and_only_when_a_bounty_is_due():
    def asked(t):
        return [each.question for each in t.battle().asked if each.question.key == "dead.b"]

    (question,) = asked(AgainstPaper("venators", summary="b"))
    assert (question.minor, question.gang) == (False, None)
    assert not asked(AgainstPaper(summary="b"))
    assert not asked(DominionBench("venators", summary="b", phase="downtime"))


def test_each_dead_fighter_needs_a_value():
    with pytest.raises(Refused, match="value"):
        AgainstPaper("venators", summary="b").battle(answers={"dead.b": 2, "dead.b.1": 65})
