import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.test import Client

from battles.queries.review import desk
from battles.services import aftermath, voiding
from campaigns.newsletter.mailing import write_issue
from campaigns.services import events, founding, issues, outbox, preferences, setup
from campaigns.tasks import tick
from gangs import clock
from tests.support.club import browser


@pytest.fixture
def smtp(settings, mailbox):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mailbox.port
    return mailbox


def tick_in(**span):
    with clock.at(clock.now() + timedelta(**span)):
        tick()


def send(club):
    issues.send_issue(club.arbitrator, write_issue)
    return club.campaign.issues.latest("number").content


def test_an_issue_tells_the_week(club):
    club.play(club.b, club.a, writings={"story": "We won."}, aftermath={"takedowns": 4})
    club.report(club.a, club.c, writings={"threat": "Not approved yet."})
    events.choose_event(club.arbitrator, 12)
    paper = send(club)
    assert [result["title"] for result in paper["results"]] == ["Bone Dogs beat Ash Rats"]
    assert [writing["text"] for writing in paper["writings"]] == ["We won."]
    assert "Bone Dogs put 4 out of action." in [note["text"] for note in paper["notable"]]
    assert (paper["events"][0]["name"], paper["waiting"]) == ("Rising Sump", 1)


def test_the_next_issue_has_movement_corrections_and_late_stories(club):
    struck, kept = club.play(club.b, club.a), club.play(club.c, club.a, writings={"story": "Old"})
    send(club)
    voiding.void_battle(club.arbitrator, struck, "Void")
    aftermath.write_up(club.seat(club.a), club.side(kept, club.a), {"obituary": "Late"})
    paper = send(club)
    moves = {row["gang"]["name"]: row["move"] for row in paper["boards"][0]["rows"]}
    assert (moves["Ash Rats"], paper["results"]) == (1, [])
    assert paper["corrections"] == ["Struck from the record: Bone Dogs beat Ash Rats."]
    assert [writing["text"] for writing in paper["writings"]] == ["Late"]


def test_it_goes_weekly_unless_held(club, mailoutbox):
    for member in club.campaign.members.all():
        preferences.choose(member.user, by_email=False)
    tick_in(days=6)
    issues.edit_issue(club.arbitrator, "Paint your models.", held=True)
    tick_in(days=8)
    assert mailoutbox == []
    issues.edit_issue(club.arbitrator, held=False)
    tick_in(days=8)
    assert ["Paint your models." in mail.body for mail in mailoutbox] == [True] * 4
    tick_in(days=15)
    assert len(mailoutbox) == 8


def test_sending_twice_from_the_desk_sends_once(club):
    form = {"do": "send", "number": 1, "editorial": "Hello"}
    for _ in range(2):
        browser(club.host).post(f"/campaigns/{club.pk}/newsletter/next/", form)
    assert (club.campaign.issues.count(), club.campaign.messages.count()) == (1, 4)


def test_on_the_wire_and_one_click_unsubscribe(club, smtp, settings):
    settings.SITE_URL = "https://campaigns.a-club-with-a-rather-long-name.example.org"
    setup.change_settings(club.arbitrator, {"name": "Válka\r\nBcc: x@example.org"})
    tick_in(days=8)
    (mail,) = smtp.to(club.a.player.email)
    assert (mail.recipients, mail["Bcc"]) == ([club.a.player.email], None)
    assert [part.get_content_type() for part in mail.iter_parts()] == ["text/plain", "text/html"]
    assert b"\r\nList-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n" in mail.wire
    link = re.search(rb"\r\nList-Unsubscribe:\s+<(https://[!-~]+)>\r\n", mail.wire)[1].decode()
    client, path = Client(enforce_csrf_checks=True), urlsplit(link).path
    client.get(path)
    assert club.seat(club.a).member.subscribed
    assert client.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    tick_in(days=15)
    assert [len(smtp.to(gang.player.email)) for gang in (club.a, club.b)] == [1, 2]


def test_players_text_stays_text_and_the_button_has_a_plain_link(club, mailoutbox):
    founding.restyle_gang(club.seat(club.a), club.a, "<i>Rats & Co", "rust", "skull")
    club.play(club.a, club.b, writings={"story": "<script>{{ 7 }}</script>"})
    tick_in(days=8)
    html = mailoutbox[0].alternatives[0].content
    page = browser(club.host).get(f"/campaigns/{club.pk}/newsletter/1/").text
    for markup in (html, page):
        assert "&lt;script&gt;{{ 7 }}" in markup
        assert "<i>" not in markup
    assert "<i>Rats & Co beat" in mailoutbox[0].body
    button, style = re.search(r'<a class="button" href="(.+?)" style="(.+?)"', html).groups()
    assert all(rule in style for rule in ("background-color", "border", "color: #ffffff"))
    assert f">{button}</a>" in html


def test_refused_mail_is_retried_or_given_up_and_shown(club, smtp):
    busy, gone = club.a.player.email, club.b.player.email
    smtp.refusing = {busy: "451 Try later", gone: "550 No such user"}
    send(club)
    tick()
    failures = {mail.recipient: mail.state for mail in desk(club.arbitrator).failed_mail}
    assert (failures, len(smtp.received)) == ({busy: "waiting", gone: "failed"}, 2)
    smtp.refusing = {}
    tick_in(minutes=1)
    assert (len(smtp.to(busy)), smtp.to(gone)) == (1, [])
    outbox.retry_mail(club.arbitrator)
    tick()
    assert (len(smtp.received), desk(club.arbitrator).failed_mail) == (4, [])
