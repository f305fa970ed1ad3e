import json
import re
from html import escape
from random import Random
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from markdown_it import MarkdownIt

from battles.models import Side
from battles.queries.review import DashboardState
from battles.services import aftermath, voiding
from campaigns.delivery import outbox
from campaigns.newsletter import issues
from campaigns.newsletter.mailing import mail_the_rest
from campaigns.newsletter.markdown import as_markdown
from campaigns.newsletter.pieces import OBITUARIES, VOICES
from campaigns.notices import preferences
from campaigns.services import events, founding, setup
from campaigns.tasks import tick
from gangs import clock
from tests.support.club import Club, browser
from tests.support.newsletter import draft, photo, pieces, send, tick_in, titles


@pytest.fixture
def smtp(settings, mailbox):
    settings.EMAIL_BACKEND = "config.mail.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mailbox.port
    return mailbox


def voices(paper):
    return [p["text"] for p in paper.values() if p["section"] in (VOICES, OBITUARIES)]


def test_an_issue_tells_the_week(club):
    club.play(club.b, club.a, writings={"story": "We won."}, aftermath={"takedowns": 4})
    club.report(club.a, club.c, writings={"threat": "Not approved yet."})
    events.choose_event(club.arbitrator, 12)
    club.challenge(club.c, club.b)
    paper = pieces(send(club))
    assert titles(paper["results"]["lines"]) == ["Bone Dogs beat Ash Rats"]
    assert paper["results"]["text"] == "1 report awaits approval."
    assert voices(paper) == ["We won."]
    assert "Bone Dogs put 4 out of action." in [note["text"] for note in paper["notable"]["lines"]]
    assert "Rising Sump" in titles(paper.values())
    assert titles(paper["fixtures"]["lines"]) == ["Cold Eels meet Bone Dogs"]


def test_the_next_issue_has_movement_corrections_and_late_stories(club):
    struck, kept = club.play(club.b, club.a), club.play(club.c, club.a, writings={"story": "Old"})
    send(club)
    voiding.void_battle(club.arbitrator, struck, "Void")
    aftermath.write_up(club.viewer(club.a), club.side(kept, club.a), {"obituary": "Late"})
    paper = pieces(send(club))
    moves = {row["name"]: row["move"] for row in paper["board:"]["rows"]}
    assert (moves["Ash Rats"], "results" in paper) == (1, False)
    assert titles(paper["corrections"]["lines"]) == ["Bone Dogs beat Ash Rats"]
    assert voices(paper) == ["Late"]
    assert list(pieces(send(club))) == ["quiet:week", "board:"]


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
    assert club.viewer(club.a).member.subscribed
    assert client.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    tick_in(days=15)
    assert [len(smtp.to(gang.player.email)) for gang in (club.a, club.b)] == [1, 2]


def test_players_text_stays_text_and_the_button_has_a_plain_link(club, mailoutbox):
    founding.restyle_gang(club.viewer(club.a), club.a, "<i>Rats & Co", "rust", "skull")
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
    failures = {mail.recipient: mail.state for mail in DashboardState(club.arbitrator).failed_mail}
    assert (failures, len(smtp.received)) == ({busy: "waiting", gone: "failed"}, 2)
    smtp.refusing = {}
    tick_in(minutes=1)
    assert (len(smtp.to(busy)), smtp.to(gone)) == (1, [])
    outbox.retry_mail(club.arbitrator)
    tick()
    assert (len(smtp.received), DashboardState(club.arbitrator).failed_mail) == (4, [])


def test_each_reader_has_a_box_that_is_never_stored(club, mailoutbox):
    club.play(club.a, club.b, writings={"story": "Ours."})
    challenge = club.challenge(club.c, club.b, accept=False)
    tick_in(days=8)
    mails = {mail.to[0]: mail for mail in mailoutbox if ", issue 1:" in mail.subject}
    theirs, others = mails[club.b.player.email], mails[club.a.player.email]
    for body in (theirs.body, theirs.alternatives[0].content):
        assert "Cold Eels challenge you." in body
        assert challenge.get_absolute_url() in body
    assert "Ash Rats: 1st of 3." in others.body
    assert "challenge you" not in others.body + others.alternatives[0].content
    assert "challenge you" in browser(club.b.player).get(f"/campaigns/{club.pk}/newsletter/1/").text
    stored = json.dumps(club.campaign.issues.get().content)
    assert not re.search(r'challenge you|Rats player|Host|@|/campaigns/|"(\w+_)?(id|pk)"', stored)


def test_two_campaigns_with_one_history_store_the_same_issue(db):
    """So nothing in it can be a database id."""
    contents = []
    for _ in range(2):
        with clock.rolling_with(Random(1)):
            club = Club(zones=["Irontree"])
            club.play(club.a, club.b, writings={"story": "Ours."})
            events.choose_event(club.arbitrator, 12)
        contents.append(send(club))
    assert contents[0] == contents[1]


@pytest.mark.parametrize("visibility", ["private", "public"])
def test_a_photo_is_printed_once_and_embedded_only_when_public(club, mailoutbox, visibility):
    setup.change_settings(club.arbitrator, {"visibility": visibility})
    picture = photo(club, club.play(club.a, club.b), "f1", "The gantry")
    photo(club, club.report(club.b, club.c), "f2", "Not approved")
    tick_in(days=8)
    html, address = mailoutbox[0].alternatives[0].content, picture.get_absolute_url()
    assert f'{address}"' in html
    assert (
        ('<img src="http' in html)
        == (Client().get(address).status_code == 200)
        == (visibility == "public")
    )
    assert address in mailoutbox[0].body
    page, client = f"/campaigns/{club.pk}/newsletter/1/", browser(club.host)
    assert f'<img src="{address}"' in client.get(page).text
    assert voices(pieces(draft(club).content)) == []
    picture.delete()
    assert not re.search("/pictures/|The gantry", client.get(page).text)


def test_markdown_keeps_what_people_typed_as_text(club):
    name = "*[x](y)* <b> @everyone _"
    story = "# Big\n1. one\n- two\n\n    code\n===\n![a](http://x.example) `c` ~~d~~ &amp; \\"
    founding.restyle_gang(club.viewer(club.a), club.a, name, "rust", "skull")
    club.play(club.a, club.b, writings={"story": story})
    markdown = as_markdown(send(club))
    html = MarkdownIt("commonmark").enable(["strikethrough", "table"]).render(markdown)
    assert set(re.findall(r"<(\w+)", html)) <= {
        "h1",
        "h2",
        "h3",
        "p",
        "br",
        "em",
        "strong",
        "ul",
        "li",
    }
    assert f"<strong>{escape(name)} beat Bone Dogs</strong>" in html
    assert all(escape(line.strip()) in html for line in story.splitlines())
    assert (html.count("<h1>"), " @everyone" in markdown) == (1, False)


def test_a_name_written_right_to_left_keeps_to_itself(club):
    founding.restyle_gang(club.viewer(club.a), club.a, "ذئاب {0}", "rust", "skull")
    club.play(club.a, club.b)
    paper = send(club)
    assert titles(pieces(paper)["results"]["lines"]) == ["\u2068ذئاب {0}\u2069 beat Bone Dogs"]
    assert "\u2068ذئاب {0}\u2069" in paper["pieces"][0]["text"]


def test_a_busy_week_of_32_gangs_is_under_80_kb_and_whole_in_plain_text(db):
    club = Club(zones=["Irontree", "Chem Falls", "Old Bay", "Steelgate"], start=False)
    joined = [club.join(f"{n} Сёстры Ржавого Колодца of the Long Drop"[:60]) for n in range(29)]
    gangs = [club.a, club.b, club.c, *joined]
    club.start()
    for n, (one, other) in enumerate([*zip(gangs, gangs[1:] + gangs[:1], strict=True)]):
        writings = {kind: f"{'Smoke & «ash». ' * 130}{kind} {n}." for kind in Side.WRITINGS}
        photo(club, club.play(one, other, writings=writings), f"f{n}", "A caption. " * 18)
    for one, other in zip(gangs[:16], gangs[16:], strict=True):
        club.challenge(one, other)
    with CaptureQueriesContext(connection) as queries:
        send(club)
        mail_the_rest(club.arbitrator)
    mails = list(club.campaign.messages.filter(key__startswith="issue:"))
    assert len(mails) == 33
    assert len(queries) < 150 + 10 * len(mails)
    sent = [outbox._mail(mail).alternatives[0].content for mail in mails]
    assert max(len(html.encode()) for html in sent) < 80_000
    assert all(f'<b dir="auto">{gang}</b>' in mails[0].html for gang in gangs)
    assert mails[0].html.count(" beat ") >= 32
    assert "more on the web" in mails[0].html
    assert all(f"{kind} {n}." in mails[0].text for kind in Side.WRITINGS for n in range(32))


def test_the_last_issue_is_a_yearbook(club):
    club.play(club.a, club.b)
    struck = club.play(club.c, club.b)
    send(club)
    voiding.void_battle(club.arbitrator, struck, "Void")
    club.play(club.a, club.b)
    second = send(club)
    club.finish()
    content = send(club)
    paper = pieces(content)
    assert (content["stage"], club.campaign.newsletter_at) == ("The yearbook", None)
    assert "Ash Rats" in content["headline"]
    assert "2 battles" in content["pieces"][0]["text"]
    assert titles(paper["honours"]["lines"]) == list(club.honours())
    assert [line["text"] for line in paper["records"]["lines"]] == [
        "Ash Rats: 2 battles.",
        "Ash Rats and Bone Dogs met 2 times.",
    ]
    assert titles(paper["fronts"]["lines"])[-1] == second["headline"]
    assert paper["board:"]["title"] == "Final standings"


def test_a_face_down_stake_is_not_named(db):
    club = Club(format="into-the-unknown")
    place = club.places()[0]
    club.challenge(club.a, club.b, place.key, accept=False)
    content = send(club)
    assert pieces(content)["fixtures"]["lines"][0]["text"] == "No answer yet."
    assert place.name not in json.dumps(content)
