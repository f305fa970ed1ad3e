from contextlib import nullcontext
from datetime import timedelta

import pytest

from battles.queries.preview import ReportInput, SideInput, preview
from battles.queries.review import DashboardState
from battles.services import aftermath, approval, confirmation, reporting, voiding
from campaigns.queries.calendar import today
from campaigns.services import adjustments, cycles, events, founding, members, setup
from gangs import clock
from gangs.models import Batch, Roll
from gangs.services.undo import UndoBlocked
from rules.errors import Conflict, Forbidden, Invalid
from tests.support.club import Club
from tests.support.dice import rolling


def purse(state):
    return state["credits"], state["reputation"]


def test_the_worked_example(club):
    with rolling(4, 3):
        battle = club.report(club.a, club.b, bottled=True)
    assert purse(club.approved(club.a)) == purse(club.approved(club.b)) == (100, 1)
    assert purse(club.provisional(club.a)) == (140, 4)
    club.approve(club.confirm(battle))
    assert (purse(club.approved(club.a)), purse(club.approved(club.b))) == ((140, 4), (115, 1))
    voiding.void_battle(club.arbitrator, battle, "Wrong crews")
    assert purse(club.approved(club.a)) == purse(club.approved(club.b)) == (100, 1)
    assert (club.fresh(battle).status, club.approved(club.a)["wins"]) == ("void", 0)


def test_a_preview_rolls_and_stores_nothing(club):
    resolution = preview(club.campaign, club.report_input(club.a, club.b)).resolution
    assert [str(roll.dice) for roll in resolution.needed] == ["D6×10", "D3×5"]
    assert not Roll.objects.exists()


def test_table_dice_are_used_and_marked(club):
    with rolling(1):
        battle = club.play(club.a, club.b, dice={"g1/credits-D6/1": "6"})
    assert [(r["total"], r["origin"]) for r in battle.batch.rolls] == [(60, "table"), (5, "server")]


def test_an_impossible_die_refuses_the_report_before_anything_is_rolled(club):
    with pytest.raises(Invalid, match="from 1 to 6"):
        club.report(club.a, club.b, dice={"g1/credits-D6/1": "7"})
    assert (Roll.objects.count(), club.campaign.battles.count()) == (0, 0)


def test_neither_amending_nor_withdrawing_rerolls(club):
    viewer = club.viewer(club.a)
    with rolling(1, 1, rest=6):
        battle = club.report(club.a, club.b)
        reporting.amend_report(viewer, battle, club.report_input(club.a, club.b, "loss"))
        reporting.amend_report(viewer, battle, club.report_input(club.a, club.b))
        assert club.provisional(club.a)["credits"] == 110
        reporting.withdraw_report(viewer, battle)
        assert club.provisional(club.a)["credits"] == 100
        again = club.report(club.a, club.b, dice={"g1/credits-D6/1": "6"})
    assert (again.pk, again.version, club.provisional(club.a)["credits"]) == (battle.pk, 4, 110)


def test_a_new_version_needs_a_new_confirmation_but_shopping_does_not(club):
    battle = club.confirm(club.report(club.a, club.b))
    aftermath.give_aftermath(club.viewer(club.a), club.side(battle, club.a), {"spent": 50})
    reporting.amend_report(club.viewer(club.a), battle, club.report_input(club.a, club.b))
    assert (club.fresh(battle).status, club.fresh(battle).version) == ("confirmed", 1)
    reporting.amend_report(club.viewer(club.b), battle, club.report_input(club.a, club.b, "draw"))
    assert club.fresh(battle).unconfirmed == [club.a]
    with pytest.raises(Conflict, match="changed"):
        confirmation.confirm_report(club.viewer(club.a), battle, version=1)
    assert club.confirm(battle, club.a).status == "confirmed"


def test_only_an_opponent_confirms_or_disputes(club):
    battle = club.report(club.a, club.b)
    for gang in (club.a, club.c):
        with pytest.raises(Forbidden):
            club.confirm(battle, gang)
    confirmation.dispute_report(club.viewer(club.b), battle, "We drew")
    assert DashboardState(club.arbitrator).reviews[0].flags == ["Disputed by Bone Dogs: We drew"]
    assert club.confirm(battle).status == "confirmed"


def test_a_battle_of_three_needs_both_opponents(club):
    sides = [SideInput(club.a, "win"), SideInput(club.b, "loss"), SideInput(club.c, "loss")]
    battle = reporting.submit_report(club.viewer(club.a), ReportInput("stand-off", sides))
    assert club.confirm(battle, club.b).status == "submitted"
    assert club.confirm(battle, club.c).status == "confirmed"


@pytest.mark.parametrize("results", [("win", "win"), ("loss", "loss"), ("win", "draw")])
def test_results_must_fit(club, results):
    sides = [
        SideInput(gang, result) for gang, result in zip((club.a, club.b), results, strict=True)
    ]
    with pytest.raises(Invalid, match="do not fit"):
        reporting.submit_report(club.viewer(club.a), ReportInput("stand-off", sides))


def test_nobody_approves_their_own_battle_unconfirmed(club):
    own = founding.found_gang(club.arbitrator, "Host Gang", "cawdor")
    battle = club.report(own, club.b)
    with pytest.raises(Forbidden, match="opponent must confirm"):
        club.approve(battle)
    with pytest.raises(Forbidden):
        confirmation.confirm_report(club.arbitrator, battle, club.b)
    club.confirm(battle)
    reporting.amend_report(club.arbitrator, battle, club.report_input(own, club.b, bottled=True))
    with pytest.raises(Forbidden):
        club.approve(battle)
    assert club.approve(club.confirm(battle)).status == "approved"


@pytest.mark.parametrize("how", ["setting", "departure"])
def test_without_an_arbitrator_confirming_approves(club, how):
    if how == "setting":
        setup.change_settings(club.arbitrator, {"approval": "players"})
    else:
        members.leave(club.arbitrator)
    first, second = club.report(club.a, club.b), club.report(club.a, club.c)
    assert club.confirm(second).status == "confirmed"
    club.confirm(first)
    assert [club.fresh(battle).status for battle in (first, second)] == ["approved"] * 2


def test_two_games_in_one_evening(club):
    club.next_cycle()
    with rolling(rest=3):
        first = club.report(club.a, club.b)
        second = club.report(club.a, club.b, aftermath={"spent": 170})
    assert purse(club.provisional(club.a)) == (100 + 10 + 30 + 30 - 170, 1 + 3 + 2)
    with pytest.raises(Conflict, match="earlier report"):
        club.approve(second)
    with rolling():
        approval.reject_report(club.arbitrator, first, "A practice game")
    assert (
        "cannot spend 170 credits: they have 140"
        in DashboardState(club.arbitrator).reviews[0].flags[1]
    )
    with pytest.raises(Conflict):
        club.approve(second)
    aftermath.give_aftermath(club.viewer(club.a), club.side(second, club.a), {"spent": 140})
    club.approve(second)
    assert purse(club.approved(club.a)) == (0, 4)


def test_approval_is_refused_if_the_preview_is_stale(club):
    battle = club.report(club.a, club.b)
    shown = club.pending(battle).digest
    club.order(club.b, "accounts", gained=500)
    with pytest.raises(Conflict, match="has changed"):
        club.approve(battle, shown)
    assert club.approve(battle, club.pending(battle).digest).status == "approved"


def test_approving_all_takes_confirmed_reports_in_order(club):
    d = club.join("Dust Bats")
    battles = [club.report(*pair) for pair in [(club.a, club.b)] * 2 + [(club.c, d)] * 2]
    for battle in (battles[0], battles[1], battles[3]):
        club.confirm(battle)
    digests = DashboardState(club.arbitrator).ready
    assert list(approval.approve_in_turn(club.arbitrator, digests)) == [
        battles[0].pk,
        battles[1].pk,
    ]


def test_a_report_sent_back_holds_its_place_until_corrected(club):
    battle = club.report(club.a, club.b)
    approval.send_back(club.arbitrator, battle, "Check who bottled")
    with pytest.raises(Conflict, match="sent back"):
        club.approve(battle)
    reporting.amend_report(club.viewer(club.a), battle, club.report_input(club.a, club.b))
    assert club.approve(battle).order == 1


def test_a_late_report_counts_in_the_cycle_it_was_played(club):
    day = today(club.campaign)
    with clock.at(clock.now() + timedelta(days=8)):
        cycles.catch_up(club.arbitrator)
        events.choose_event(club.arbitrator, 14)
    with clock.at(clock.now() + timedelta(days=16)):
        uprising = club.play(club.a, club.b, scenario="ambush", played_on=day + timedelta(days=9))
        opening = club.play(club.a, club.b, scenario="ambush", played_on=day)
        assert club.approved(club.a)["credits"] == 100
        shared = club.play(club.a, club.b, scenario="ambush", played_on=day + timedelta(days=14))
    assert [battle.cycle.number for battle in (uprising, opening, shared)] == [2, 1, 3]
    assert club.approved(club.a)["credits"] == 110


@pytest.mark.parametrize(("days", "why"), [(-1, "only began"), (1, "not come yet")])
def test_the_day_must_be_one_of_the_campaign(club, days, why):
    with pytest.raises(Invalid, match=why):
        club.report(club.a, club.b, played_on=today(club.campaign) + timedelta(days=days))


def test_no_report_before_the_start(db):
    club = Club(start=False)
    with pytest.raises(Conflict, match="not started"):
        club.report(club.a, club.b)


def test_a_report_keeps_the_rules_and_events_it_was_sent_under(db):
    club = Club(zones=["North", "South"], zoning="hand")
    battle = club.report(club.a, club.b)
    setup.change_settings(club.arbitrator, {"across_zones": "full"})
    events.choose_event(club.arbitrator, 14)
    assert [event["slug"] for event in club.fresh(battle).events] == ["war"]
    club.approve(battle)
    assert club.approved(club.a)["reputation"] == 2


def test_a_voided_battle_is_no_meeting_and_collects_no_income(club):
    club.next_cycle()
    with rolling(rest=1):
        voiding.void_battle(club.arbitrator, club.play(club.a, club.b), "Void")
        club.play(club.a, club.b)
    assert purse(club.approved(club.a)) == (120, 4)


def test_voiding_names_what_is_in_the_way_and_can_undo_that_too(club):
    with rolling(rest=2):
        battle = club.play(club.a, club.b)
        later = club.play(club.a, club.c, aftermath={"spent": 140})
    with pytest.raises(UndoBlocked, match="Ash Rats beat Cold Eels"):
        voiding.void_battle(club.arbitrator, battle, "Void")
    assert (club.fresh(battle).status, purse(club.approved(club.a))) == ("approved", (0, 7))
    voiding.void_battle(club.arbitrator, battle, "Void", [later.batch_id])
    assert (club.fresh(later).status, purse(club.approved(club.a))) == ("void", (100, 1))


def test_the_aftermath_can_be_given_after_approval_once(club):
    adjustments.grant_territory(club.arbitrator, club.b, "spore-cave", "A gift")
    cave = club.campaign.holdings.get()
    club.next_cycle()
    with rolling(5):
        battle = club.play(club.a, club.b, scenario="ambush")
        answers = {f"job.{cave.key}": 1, "takedowns": 2, "spent": 60, "rating": 960}
        for _ in range(2):
            aftermath.give_aftermath(club.viewer(club.b), club.side(battle, club.b), answers)
    state = club.approved(club.b)
    assert (state["credits"], state["takedowns"], state.rating) == (100 + 10 + 50 - 60, 2, 960)
    voiding.void_battle(club.arbitrator, battle, "Void")
    assert (club.approved(club.b)["credits"], club.approved(club.b).rating) == (100, 900)


@pytest.mark.parametrize("approved", [False, True])
def test_a_bad_roll_cannot_be_dodged_by_overspending(club, approved):
    battle = (club.play if approved else club.report)(club.a, club.b, scenario="ambush")
    with rolling(1), pytest.raises(Conflict, match="they have 110"):
        aftermath.give_aftermath(
            club.viewer(club.a), club.side(battle, club.a), {"job.work-turf": 1, "spent": 160}
        )
    with rolling(), pytest.raises(Conflict, match="already") if approved else nullcontext():
        aftermath.give_aftermath(
            club.viewer(club.a), club.side(battle, club.a), {"job.work-turf": 3}
        )
    assert club.provisional(club.a)["credits"] == 110


def test_spending_joins_a_pending_report(club):
    with rolling(6, 1):
        battle = club.report(club.a, club.b)
    for spent, token in ((100, "x"), (100, "x"), (60, "y")):
        club.order(club.a, "accounts", token=token, spent=spent)
    assert (club.approved(club.a)["credits"], club.provisional(club.a)["credits"]) == (100, 0)
    club.approve(battle)
    assert (club.approved(club.a)["credits"], Batch.objects.filter(kind="order").count()) == (0, 2)
