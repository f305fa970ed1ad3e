import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest.mock import Mock

import pytest
import time_machine
from django.core import mail
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from battles.services import approval, challenges, confirmation, draws, reporting
from battles.simulator.season import Season
from campaigns import tasks
from campaigns.models import Message
from campaigns.notices import preferences
from campaigns.notices.inbox import inbox
from campaigns.permissions import listed_notices
from campaigns.services import cycles, events, founding, members
from tests.support.club import Club, api, browser, person
from tests.support.nudges import FRIDAY, MONDAY, nudges, user_of, writes_in

pytestmark = pytest.mark.usefixtures("wait")


def texts(who):
    return [need.text for need in inbox(user_of(who))]


def test_a_club_night_in_two_campaigns_is_one_message(club, wait):
    other = Club(name="Other War")
    members.join(club.b.player, other.campaign.invite_code)
    second = founding.found_gang(other.viewer(club.b.player), "Dust Owls", "orlock", 900)
    club.report(club.a, club.b)
    wait(minutes=100)
    other.challenge(other.a, second, accept=False, message="<b>Tonight</b> & no later")
    wait(minutes=119)
    assert nudges(club.b) == []
    wait(minutes=1)
    wait(hours=12)
    [message] = nudges(club.b)
    html = message.alternatives[0].content
    assert message.subject == "Turfbook: 2 things need you"
    assert "Ash Rats beat Bone Dogs" in message.body
    assert "<b>Tonight</b> & no later" in message.body
    assert "&lt;b&gt;Tonight" in html
    assert Message.objects.get(recipient=club.b.player.email).campaign is None
    assert nudges(club.a) == nudges(club.host) == []
    assert listed_notices(club.b.player.pk).count() == len(texts(club.b)) == 2


def test_mail_waits_six_hours_at_most(club, wait):
    for n in range(4):
        assert nudges(club.b) == []
        club.report(club.a, club.b, ("win", "loss")[n % 2])
        wait(minutes=90)
    assert [each.subject for each in nudges(club.b)] == ["Test War: 4 things need you"]


def test_what_is_dealt_with_leaves_the_inbox_and_is_not_mailed(club, wait):
    battle = club.report(club.a, club.b)
    challenge = club.challenge(club.a, club.c, accept=False)
    wait(minutes=5)
    assert listed_notices(club.b.player.pk).count() == listed_notices(club.c.player.pk).count() == 1
    club.confirm(battle)
    challenges.withdraw(club.viewer(club.a), challenge)
    assert texts(club.b) == texts(club.c) == []
    wait(hours=7)
    assert (
        listed_notices(club.b.player.pk).count(),
        listed_notices(club.c.player.pk).count(),
        mail.outbox,
    ) == (0, 0, [])


def test_mail_is_checked_against_the_books_as_it_leaves(club):
    battle = club.report(club.a, club.b)
    tasks.tick()
    club.confirm(battle)
    with time_machine.travel(MONDAY + timedelta(hours=3)):
        tasks.nudge(club.b.player_id)
    assert not Message.objects.exists()


def test_a_challenge_its_answer_and_a_new_day(club, wait):
    challenge = club.challenge(club.a, club.b, accept=False)
    wait(hours=2)
    assert (texts(club.a), texts(club.b)) == ([], ["Ash Rats challenge you."])
    challenges.accept(club.viewer(club.b), challenge, FRIDAY)
    wait(hours=2)
    assert "Bone Dogs have accepted your challenge." in nudges(club.a)[0].body
    assert (len(nudges(club.a)), len(nudges(club.b))) == (1, 1)
    challenges.reschedule(club.viewer(club.a), challenge, FRIDAY + timedelta(days=1))
    wait(hours=2)
    club.adjust(club.a, credits=1)
    wait(hours=2)
    [_, moved] = nudges(club.b)
    assert "You fight Ash Rats on Saturday 9 January.\n  The day has changed." in moved.body
    challenges.withdraw(club.viewer(club.a), challenge)
    wait(hours=2)
    assert nudges(club.b)[2].subject == "Test War: Your battle with Ash Rats is called off."


def test_a_refusal_in_a_later_cycle_is_news_until_cleared_or_a_week_old(club, wait):
    sent = [club.challenge(gang, club.b, accept=False) for gang in (club.a, club.c)]
    wait(minutes=1)
    club.next_cycle()
    cycles.pause(club.arbitrator)
    for challenge in sent:
        challenges.decline(club.viewer(club.b), challenge)
    wait(hours=2)
    assert nudges(club.a)[0].subject == "Test War: Bone Dogs declined your challenge."
    client = api(club.a.player)
    [need] = client.get("/api/v1/inbox/").json()["results"]
    assert client.post(f"/api/v1/campaigns/{club.pk}/answer/", need).status_code == 204
    club.order(club.a, "accounts", spent=1)
    wait(days=6)
    assert (
        texts(club.a),
        listed_notices(club.a.player.pk).count(),
        listed_notices(club.c.player.pk).count(),
    ) == ([], 0, 1)
    wait(days=1)
    assert (texts(club.c), listed_notices(club.c.player.pk).count(), len(nudges(club.c))) == (
        [],
        0,
        1,
    )


def test_a_challenge_to_a_gang_with_no_player_goes_to_the_arbitrator(club):
    club.challenge(club.a, club.b, accept=False)
    members.leave(club.viewer(club.b))
    assert texts(club.host) == ["Ash Rats challenge Bone Dogs, who have no player."]


def test_a_report_is_disputed_sent_back_and_corrected(club, wait):
    battle = club.report(club.a, club.b)
    confirmation.dispute_report(club.viewer(club.b), battle, "We drew.")
    assert (texts(club.a), texts(club.b)) == (["Disputed: Ash Rats beat Bone Dogs."], [])
    approval.send_back(club.arbitrator, battle, "Sort it out.")
    wait(hours=2)
    assert "Sent back by the arbitrator" in nudges(club.a)[0].subject
    reporting.amend_report(club.viewer(club.a), battle, club.report_input(club.a, club.b, "draw"))
    wait(hours=2)
    assert "Ash Rats and Bone Dogs drew" in nudges(club.b)[1].subject
    assert texts(club.a) == []


def test_an_events_choice_and_a_decision(club, wait):
    offers = (event for event in club.campaign.rules.events if event.choice)
    event = next(event for event in offers if not event.choice.rosters_only)
    events.choose_event(club.arbitrator, next(filter(event.covers, range(11, 67))))
    [need] = inbox(club.a.player)
    assert (need.kind, need.text.startswith(event.name)) == ("event", True)
    wait(hours=2)
    assert event.name in nudges(club.a)[0].body
    club.order(club.a, "event", event.slug)
    assert (texts(club.a), len(texts(club.b))) == ([], 1)


def test_a_pressing_chore_is_a_decision(club, wait):
    gang = club.muster("Deep Moles", "orlock", "leader", "champion", "champion", *["ganger"] * 3)
    club.play(gang, club.a)
    club.order(gang, "retire", gang.crew[0])
    [need] = inbox(gang.player)
    assert (need.kind, need.text) == ("decision", "Several fighters have an equal claim to lead.")
    wait(hours=2)
    assert len(nudges(gang)) == 1


def test_a_table_in_a_live_draw_is_mailed_within_minutes(wait):
    club = Club(format="tournament")
    table, bye = sorted(club.draw(), key=lambda row: row.opponent is None)
    wait(minutes=2)
    assert f"You fight {table.opponent} at table 1." in nudges(table.challenger)[0].body
    assert "You have a bye in Round 1." in nudges(bye.challenger)[0].body
    draws.swap(club.arbitrator, table.opponent, bye.challenger)
    wait(minutes=2)
    assert f"You fight {bye.challenger} at table 1." in nudges(table.challenger)[1].body


def test_idle_gangs_are_warned_once_two_days_before_the_close(club, wait):
    club.play(club.a, club.b)
    wait(days=4, hours=23)
    assert texts(club.c) == []
    wait(hours=3)
    assert texts(club.c) == [
        "Cycle 1 closes on Monday 11 January at 18:00 UTC, and Cold Eels have not played."
    ]
    wait(days=1)
    assert (len(nudges(club.c)), nudges(club.a)) == (1, [])
    wait(days=1)
    assert (texts(club.c), listed_notices(club.c.player.pk).count()) == ([], 0)


def test_arbitrators_hear_of_a_report_that_has_waited_a_day(club, wait):
    battle = club.confirm(club.report(club.a, club.b))
    wait(hours=23)
    assert texts(club.host) == []
    wait(hours=3)
    wait(days=2)
    assert ["Ash Rats beat Bone Dogs (confirmed)" in m.body for m in nudges(club.host)] == [True]
    club.approve(battle)
    assert texts(club.host) == []


def test_tick_does_in_one_go_what_is_due_by_then(club):
    club.challenge(club.a, club.b, accept=False)
    call_command("tick", now="2027-01-04T19:59:00Z")
    assert mail.outbox == []
    club.report(club.a, club.c)
    call_command("tick", now="2027-01-06T00:00:00Z")
    call_command("tick", now="2027-01-06T00:00:00Z")
    assert [len(nudges(who)) for who in (club.a, club.b, club.c, club.host)] == [0, 1, 1, 1]


@pytest.mark.django_db(transaction=True)
def test_ticks_at_the_same_moment_mail_once(club):
    def tick(_):
        try:
            call_command("tick", now="2027-01-04T21:00:00Z")
        finally:
            connection.close()

    club.report(club.a, club.b)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(tick, range(4)))
    assert len(mail.outbox) == 1


def test_preferences_choose_the_kinds_and_the_pace(club, wait):
    browser(club.b.player).post("/inbox/preferences/", {"kinds": ["report"], "pace": "prompt"})
    club.challenge(club.c, club.b, accept=False)
    club.report(club.a, club.b)
    wait(minutes=2)
    [message] = nudges(club.b)
    assert "challenge you" not in message.body
    assert len(texts(club.b)) == 2
    client = api(club.b.player)
    assert client.patch("/api/v1/preferences/", {"kinds": ["gossip"]}).status_code == 400
    chosen = client.patch("/api/v1/preferences/", {"kinds": ["challenge"]}).json()
    assert chosen == {"by_email": True, "kinds": ["challenge"], "pace": "prompt", "calendar": None}
    wait(hours=7)
    assert len(nudges(club.b)) == 1


def test_one_click_unsubscribes_and_fetching_does_not(club, wait):
    club.report(club.a, club.b)
    wait(hours=2)
    headers, client = nudges(club.b)[0].extra_headers, Client(enforce_csrf_checks=True)
    assert headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = re.search(r"/inbox/[^>]+", headers["List-Unsubscribe"])[0]
    assert "Stop the nudges?" in client.get(link).text
    assert preferences.preferences_of(club.b.player).by_email is None
    assert "unsubscribed" in client.post(link, {"List-Unsubscribe": "One-Click"}).text
    club.challenge(club.c, club.b, accept=False)
    wait(hours=2)
    assert len(nudges(club.b)) == 1
    assert club.viewer(club.b).member.subscribed


def test_someone_who_stopped_the_newsletter_is_mailed_only_if_they_ask(club, wait):
    members.subscribe(club.viewer(club.b).member, False)
    club.report(club.a, club.b)
    wait(hours=2)
    assert nudges(club.b) == []
    assert "newsletter of Test War" in browser(club.b.player).get("/inbox/preferences/").text
    preferences.choose(club.b.player, by_email=True)
    club.challenge(club.c, club.b, accept=False)
    wait(hours=2)
    assert len(nudges(club.b)) == 1


def test_someone_who_has_left_hears_no_more(club, wait):
    club.report(club.a, club.b)
    wait(minutes=1)
    members.remove_member(club.arbitrator, club.viewer(club.b).member)
    assert (texts(club.b), listed_notices(club.b.player.pk).count()) == ([], 0)
    wait(hours=3)
    assert nudges(club.b) == []


def test_bots_and_their_arbitrator_cause_no_mail(wait):
    host, season = person(), Season(1, lambda line: None)
    with season.campaign("Bots", "turf-war", 2, 2, MONDAY, host):
        cycles.start(season.viewer)
        one, other = season.players
        challenges.accept(season.players[other], challenge := season.challenge(one, other))
        season.fight(challenge)
        wait(days=2)
        assert listed_notices(other.player.pk).count() == 0
    wait(days=2)
    assert min(listed_notices(other.player.pk).count(), listed_notices(host.pk).count()) > 0
    assert mail.outbox == []


def test_an_idle_sweep_costs_the_same_for_any_number_of_campaigns(club, monkeypatch):
    def idle_sweep():
        tasks.tick()
        with CaptureQueriesContext(connection) as queries:
            tasks.sweep()
        assert writes_in(queries) == []
        return len(queries)

    queued = Mock()
    for task in (tasks.advance, tasks.nudge, tasks.deliver):
        monkeypatch.setattr(task, "apply_async", queued)
    alone = idle_sweep()
    for other in (Club(), Club()):
        other.report(other.a, other.b)
        other.challenge(other.a, other.c)
    assert idle_sweep() == alone
    queued.assert_not_called()
    club.challenge(club.a, club.b, accept=False)
    tasks.sweep()
    assert [call.args[0] for call in queued.call_args_list] == [(club.pk,)]


def test_the_header_costs_one_query_and_the_inbox_writes_nothing(club):
    club.report(club.a, club.b)
    tasks.tick()
    client = browser(club.b.player)
    with CaptureQueriesContext(connection) as queries:
        assert "<b>1</b>" in client.get("/").text
    assert sum("campaigns_notice" in query["sql"] for query in queries) == 1
    club.challenge(club.c, club.b, accept=False)
    with CaptureQueriesContext(connection) as queries:
        assert "<b>2</b>" in client.get("/inbox/").text
    assert writes_in(queries) == []
