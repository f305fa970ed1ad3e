"""A refereed turn through the real services: the deadline, its stages, overruling and undoing."""

from datetime import timedelta

import pytest

from battles.queries import turn_progress as queries
from battles.services import approval, challenges, turn_rulings, voiding
from campaigns.services import adjustments, cycles
from campaigns.tasks import run_due_work, tick
from campaigns.transfer.importing import import_campaign
from gangs import clock
from rules.engine.resolution import digest
from rules.errors import Conflict, Forbidden, Invalid
from tests.support.benches.city import CityClub, block
from tests.support.dice import rolling
from tests.support.transfer import export

pytestmark = pytest.mark.django_db


@pytest.fixture
def club(request):
    club = CityClub(**getattr(request, "param", {}))
    yield club
    assert club.faults() == []


def given(**settings):
    return pytest.mark.parametrize("club", [settings], indirect=True)


def done(club):
    return club.campaign.cycle, [stage.slug for stage, _ in club.progress.done]


def undo(club, **more):
    turn_rulings.undo_stage(club.arbitrator, queries.last_stage(club.campaign), "A slip", **more)


def attack(club):
    club.order(club.a, "attack", block("b1"))
    club.order(club.b, "build", block("b1"), business="drinking-den")
    club.deadline()
    (table,) = club.draw()
    return table


def test_the_job_resolves_at_the_deadline_and_income_waits_for_approval(club):
    club.order(club.a, "attack", block("b1"))
    club.order(club.b, "build", block("b1"), business="drinking-den")
    deadline = club.campaign.turns_at
    with clock.at(deadline):
        with pytest.raises(Conflict, match="closed"):
            club.order(club.c, "move", block("e4"))
        assert run_due_work(club.pk)
        assert run_due_work(club.pk)
        assert (done(club), club.approved(club.b)["credits"]) == (
            (1, ["spending", "movement"]),
            950,
        )
        (table,) = club.progress.awaited
        assert (table.gangs, table.stake) == ([club.a, club.b], block("b1"))
    with clock.at(deadline + timedelta(days=2)):
        battle = club.report_table(table)
        assert done(club) == (1, ["spending", "movement"])
        club.approve(battle)
    assert done(club) == (2, [])
    assert club.campaign.turns_at == club.campaign.days_after(deadline, 9)
    told = {
        gang: " ".join(c.changes.gist for c in queries.turn_report(club.campaign, gang, 1).chapters)
        for gang in (club.b, club.c)
    }
    assert "begun in B1" in told[club.b]
    assert "Ash Rats" in told[club.b]
    assert "B1" not in told[club.c]


def test_there_are_no_challenges_and_no_battles_but_the_turns(club):
    with pytest.raises(Conflict, match="no challenges"):
        club.challenge(club.a, club.b)
    with pytest.raises(Invalid, match="no such battle"):
        club.report(club.a, club.b, scenario="street-fight")


def test_two_battles_of_one_pair_are_told_apart_by_their_block(club):
    for gang in (club.a, club.b):
        hired = [club.add(gang, "hire") for _ in range(2)]
        club.order(gang, "attack", block("a2"), figures=hired)
        club.order(gang, "attack", block("b2"))
    club.deadline()
    first, second = club.draw()
    club.approve(club.report_table(second))
    assert club.progress.awaited == [first]
    challenges.forfeit(club.viewer(club.b), first)
    assert (done(club), club.approved(club.a)["wins"]) == ((2, []), 2)


def test_a_robbery_is_fought_against_the_arbitrators_police(club):
    club.order(club.a, "rob", block("a3"))
    club.deadline()
    (table,) = club.draw()
    assert (table.opponent.name, table.opponent.arbitrated) == ("Police", True)
    battle = club.report_table(table)
    with rolling(3, 4):
        club.approve(battle)
    assert club.approved(club.a)["credits"] == 1500
    assert queries.turn_report(club.campaign, None, 1).news == ["The bank has been robbed."]


@given(stages="arbitrator")
def test_a_held_stage_is_previewed_whole_and_overruled(club):
    host = club.arbitrator
    club.order(club.a, "gamble", block("c3"), stake=100)
    club.deadline()
    assert (done(club), club.progress.is_held) == ((1, []), True)
    club.order(club.b, "move", block("b2"), by=club.host)
    with pytest.raises(Forbidden):
        turn_rulings.run_stage(club.viewer(club.a), 1, "spending")
    with pytest.raises(Conflict, match="comes next"):
        turn_rulings.run_stage(host, 1, "income")
    with rolling(1):
        turn_rulings.run_stage(host, 1, "spending")
    turn_rulings.run_stage(host, 1, "spending")
    with pytest.raises(Conflict, match="closed"):
        club.order(club.b, "move", block("a2"), by=club.host)
    shown = queries.preview(club.campaign)
    assert shown[club.a.key]["credits"] == 1000
    dice = {shown.dice_source.rolls[0].key: "6"}
    with pytest.raises(Invalid, match="reason"):
        turn_rulings.run_stage(host, 1, "movement", dice=dice)
    with pytest.raises(Conflict, match="has changed"):
        turn_rulings.run_stage(
            host, 1, "movement", dice=dice, reason="Why not", digest=digest([shown])
        )
    seen = digest([queries.preview(club.campaign, dice=dice)])
    turn_rulings.run_stage(host, 1, "movement", dice=dice, reason="Rolled at the club", digest=seen)
    assert club.approved(club.a)["credits"] == 1300
    assert queries.last_stage(club.campaign).flags == ["Overruled. The fixer's dice: 6"]


def test_a_whole_turn_is_undone_last_first_and_its_orders_reopened(club):
    battle = club.approve(club.report_table(attack(club)))
    club.order(club.c, "move", block("e4"))
    with pytest.raises(Conflict, match="income"):
        voiding.void_battle(club.arbitrator, battle, "Wrong")
    undo(club)
    assert (done(club), club.campaign.takes_orders) == ((1, ["spending", "movement"]), False)
    with pytest.raises(Conflict):
        undo(club)
    undo(club, also=[battle.batch_id])
    assert (club.fresh(battle).stage, club.draw()) == ("void", [])
    with pytest.raises(Conflict, match="carried out"):
        cycles.extend(club.arbitrator, clock.now() + timedelta(days=1))
    undo(club)
    assert (done(club), club.approved(club.b)["credits"]) == ((1, []), 1100)
    cycles.extend(club.arbitrator, clock.now() + timedelta(days=1))
    club.order(club.a, "patrol", block("a1"))
    for stage in ("spending", "movement", "income"):
        turn_rulings.run_stage(club.arbitrator, 1, stage)
    club.deadline()
    assert done(club) == (3, [])
    assert [each.name for each in club.board(club.c).squares if each.units] == ["E4"]


def test_an_undone_stage_keeps_its_dice(club):
    club.order(club.a, "mug", block("c2"))
    with rolling(5, 6):
        club.deadline()
    undo(club)
    club.settle()
    assert club.approved(club.a)["credits"] == 1100
    with rolling():
        turn_rulings.run_stage(club.arbitrator, 1, "income")
    assert club.approved(club.a)["credits"] == 1210


@given(stages="arbitrator")
def test_an_undone_stage_keeps_its_overruled_dice(club):
    host = club.arbitrator
    club.order(club.a, "gamble", block("c3"), stake=100)
    with rolling(1):
        turn_rulings.run_stage(host, 1, "spending")
    (roll,) = queries.preview(club.campaign).dice_source.rolls
    turn_rulings.run_stage(host, 1, "movement", dice={roll.key: "6"}, reason="Rolled at the club")
    undo(club)
    assert queries.preview(club.campaign)[club.a.key]["credits"] == 1300
    turn_rulings.run_stage(club.arbitrator, 1, "movement")
    assert club.approved(club.a)["credits"] == 1300
    assert queries.last_stage(club.campaign).flags == ["Overruled. The fixer's dice: 6"]
    undo(club)
    turn_rulings.run_stage(
        club.arbitrator, 1, "movement", dice={roll.key: "5"}, reason="It was cocked"
    )
    undo(club)
    assert queries.preview(club.campaign)[club.a.key]["credits"] == 1200


def test_a_waiting_report_stops_an_undo_and_an_unfought_battle_can_be_called_off(club):
    battle = club.report_table(attack(club))
    with pytest.raises(Conflict, match="reject"):
        undo(club)
    with pytest.raises(Conflict, match="settled first"):
        turn_rulings.run_stage(club.arbitrator, 1, "income")
    approval.reject_report(club.arbitrator, battle, "Never played")
    turn_rulings.run_stage(club.arbitrator, 1, "income")
    assert (done(club), club.campaign.challenges.get().state) == ((2, []), "lapsed")
    undo(club)
    assert len(club.progress.awaited) == 1


@given(victory="money")
def test_a_winner_ends_it_and_undoing_that_goes_on(club):
    club.adjust(club.b, credits=8900)
    club.deadline()
    assert (club.campaign.status, club.honours()) == ("finished", {"Masters of the city": [club.b]})
    with pytest.raises(Conflict, match="over"):
        club.order(club.a, "move", block("a2"))
    undo(club)
    club.adjust(club.b, credits=-1)
    turn_rulings.run_stage(club.arbitrator, 1, "income")
    assert (club.campaign.status, done(club)) == ("running", (2, []))


def test_a_pause_holds_the_stages(club):
    cycles.pause(club.arbitrator)
    club.deadline()
    assert done(club) == (1, [])
    cycles.resume(club.arbitrator)
    assert run_due_work(club.pk)
    assert done(club) == (2, [])


def test_the_arbitrator_edits_the_city(club):
    host = club.arbitrator
    with pytest.raises(Forbidden):
        turn_rulings.edit_board(club.viewer(club.a), block("a2"), {"plots": 5})
    with pytest.raises(Invalid, match="home or a business"):
        turn_rulings.edit_board(host, block("a1"), {"landmark": "bank"})
    club.order(club.a, "move", block("a2"))
    turn_rulings.edit_board(host, "", {"rows": 3, "columns": 4})
    assert not club.campaign.holdings.filter(kind="plan", in_play=True).exists()
    turn_rulings.edit_board(host, block("d3"), {"title": "The Docks", "plots": 8})
    last = club.board(club.a).squares[-1]
    assert (last.name, last.landmark, last.plots) == ("D3", "The Docks", 8)
    club.deadline()
    with pytest.raises(Conflict, match="has begun"):
        turn_rulings.edit_board(host, "", {})


def test_a_latecomer_gets_a_home_and_a_rival(club):
    club.deadline()
    late = club.join("Late Larks")
    assert sum(bool(square.units) for square in club.board(late).squares) == 1
    assert late.holdings.filter(slug="rival").count() == 1
    assert club.approved(late)["credits"] == 1100


def test_nobody_founds_the_police_or_gives_a_block_away(club):
    with pytest.raises(Invalid, match="by itself"):
        club.join("Bent Coppers", "police")
    with pytest.raises(Conflict, match="cannot be given"):
        adjustments.move_territory(club.arbitrator, club.places()[0], club.a, "A gift")


def test_a_turn_in_progress_travels_in_the_campaigns_file(club):
    attack(club)
    copy = CityClub.__new__(CityClub)
    copy.host, copy.pk = club.host, import_campaign(club.host, export(club.campaign)).pk
    assert copy.faults() == []
    assert (done(copy), len(copy.progress.awaited)) == ((1, ["spending", "movement"]), 1)
    turn_rulings.run_stage(copy.arbitrator, 1, "income")
    assert done(copy) == (2, [])


def test_the_jobs_end_a_turn_that_a_pause_held_up(club):
    cycles.pause(club.arbitrator)
    while stage := club.progress.coming:
        turn_rulings.run_stage(club.arbitrator, 1, stage.slug)
    assert club.campaign.cycle == 1
    cycles.resume(club.arbitrator)
    tick()
    assert (club.campaign.cycle, club.campaign.takes_orders) == (2, True)
