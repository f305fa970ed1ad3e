from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import time_machine

from battles.queries.review import DashboardState
from battles.services import voiding
from campaigns import tasks
from campaigns.queries.events import active_events
from campaigns.services import cycles, events, setup
from gangs import clock
from rules.errors import Conflict, Invalid
from tests.support.club import Club
from tests.support.dice import rolling

LONDON = ZoneInfo("Europe/London")


@pytest.fixture(autouse=True)
def _in_march():
    with time_machine.travel(datetime(2027, 3, 15, 12, tzinfo=UTC)):
        yield


def later(**span):
    return clock.at(clock.now() + timedelta(**span))


def in_force(club):
    return [happening.event.roll for happening in active_events(club.campaign)]


def test_cycles_keep_the_wall_clock_and_catch_up_after_downtime(db):
    start = datetime(2027, 3, 18, 19, tzinfo=LONDON)
    club = Club(start=False, starts_at=start, timezone="Europe/London", events="roll")
    tasks.tick()
    assert club.campaign.status == "setup"
    with later(days=25), rolling(rest=2):
        tasks.tick()
    opened = [cycle.opened_at.astimezone(UTC) for cycle in club.campaign.cycle_set.all()]
    assert [f"{moment:%d %H}" for moment in opened] == ["18 19", "25 19", "01 18", "08 18"]
    assert [cycle.events.count() for cycle in club.campaign.cycle_set.all()] == [1, 1, 1, 1]
    assert club.campaign.issues.count() == 1


def test_an_hour_that_does_not_exist_shifts_one_turn_only(db):
    start = datetime(2027, 3, 21, 1, 30, tzinfo=LONDON)
    club = Club(start=False, starts_at=start, timezone="Europe/London")
    with later(days=14):
        tasks.tick()
    assert club.campaign.turns_at == datetime(2027, 4, 4, 1, 30, tzinfo=LONDON)


def test_the_campaign_ends_and_late_reports_still_count(club):
    day = clock.now().date()
    with later(days=57):
        tasks.tick()
        assert (club.campaign.status, club.campaign.cycle_set.last().name) == (
            "finished",
            "Showdown",
        )
        assert club.play(club.a, club.b, played_on=day).cycle.number == 1
        with pytest.raises(Invalid, match="ended on"):
            club.report(club.a, club.b)


def test_closing_a_named_cycle_twice_closes_one(club):
    for _ in range(2):
        cycles.next_cycle(club.arbitrator, 1)
    assert club.campaign.cycle == 2
    with pytest.raises(Conflict):
        cycles.next_cycle(club.arbitrator, 3)


def test_extending(club):
    cycles.extend(club.arbitrator, clock.now() + timedelta(days=10))
    for days, cycle in ((9, 1), (11, 2)):
        with later(days=days):
            tasks.tick()
        assert club.campaign.cycle == cycle


def test_a_pause_gives_its_days_back(club, mailoutbox):
    closes = club.campaign.turns_at
    cycles.pause(club.arbitrator)
    with later(days=20):
        tasks.tick()
        cycles.resume(club.arbitrator)
    assert (club.campaign.cycle, mailoutbox) == (1, [])
    assert club.campaign.turns_at == closes + timedelta(days=20)


def test_helmawr_brings_two_more_events(club):
    setup.change_settings(club.arbitrator, {"events": "roll"})
    with rolling(6, 6, 1, 2, 1, 3):
        club.next_cycle()
    assert in_force(club) == ["66", "12", "13"]


def test_an_event_is_applied_once_and_can_be_lifted_without_a_reroll(club):
    with rolling(rest=5):
        for _ in range(2):
            events.choose_event(club.arbitrator, 11)
    assert (club.approved(club.a)["turf"], club.a.holdings.filter(in_play=True).count()) == (4, 3)
    voiding.undo_entry(club.arbitrator, active_events(club.campaign)[0].batch, "Too wild")
    assert (in_force(club), club.approved(club.a)["turf"]) == ([], 1)
    with rolling():
        events.choose_event(club.arbitrator, 11)
    assert club.approved(club.a)["turf"] == 4


def test_a_choice_is_made_once_and_silence_declines(club):
    with rolling(1, 1, 1):
        events.choose_event(club.arbitrator, 15)
    club.order(club.a, "event", "guilder-tithes", answer="accept")
    with pytest.raises(Conflict, match="not waiting"):
        club.order(club.a, "event", "guilder-tithes", answer="accept")
    assert [club.available_orders(gang) for gang in (club.a, club.b)] == [[], ["event"]]
    club.next_cycle()
    assert [club.approved(gang)["credits"] for gang in (club.a, club.b)] == [40, 100]
    assert "Marked" in club.b.entries.last().effect["reason"]


def test_the_vault_waits_for_the_cycles_pending_reports(club):
    events.choose_event(club.arbitrator, 52)
    battle = club.report(club.b, club.a)
    club.next_cycle()
    tasks.tick()
    prizes = club.campaign.batches.filter(kind="closing")
    assert not prizes.exists()
    club.approve(battle)
    assert prizes.get().entries.get().gang == club.b


def test_a_failed_job_is_shown_and_tried_again(club, monkeypatch):
    with later(days=8):
        with monkeypatch.context() as patch:
            patch.setattr(cycles, "turn", lambda viewer: 1 / 0)
            assert tasks.tick() == ["Test War"]
        assert "ZeroDivisionError" in club.campaign.job_error
        with later(minutes=2):
            tasks.tick()
    assert (club.campaign.cycle, club.campaign.job_error) == (2, "")


def test_the_dashboard_notices_that_no_job_runs(club):
    assert not DashboardState(club.arbitrator).jobs_are_late
    with later(days=7, minutes=10):
        assert DashboardState(club.arbitrator).jobs_are_late


def test_an_idle_tick_is_fourteen_queries(club, django_assert_num_queries):
    tasks.tick()
    with django_assert_num_queries(14):
        tasks.tick()
