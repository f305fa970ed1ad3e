"""The arbitrator's changes to the next issue, and when it goes."""

from datetime import UTC, datetime

import pytest

from battles.services import voiding
from campaigns.newsletter import issues
from campaigns.queries.newsletter import next_issue
from campaigns.services import cycles
from campaigns.tasks import tick
from gangs import clock
from rules.errors import Conflict, Invalid
from tests.support.club import Club, api, browser
from tests.support.forms import agree
from tests.support.newsletter import draft, pieces, send, tick_in, titles


def press(club, button, **more):
    form = {"do": button, "number": 1} | more
    return browser(club.host).post(f"/campaigns/{club.pk}/newsletter/next/", form, follow=True)


def edit(club, key, title="Our own headline", text="Our own words."):
    page = f"/campaigns/{club.pk}/newsletter/next/piece/?key={key}"
    return browser(club.host).post(page, {"title": title, "text": text, "number": 1}, follow=True)


def victory(battle):
    return f"victory:{battle.key}:{battle.gangs[0].key}"


def test_edits_order_and_drops_survive_new_results(club):
    battle = club.play(club.a, club.b, writings={"threat": "Rude."})
    story, threat = victory(battle), f"threat:{battle.key}:{club.a.key}"
    edit(club, story)
    for button in (f"1 {story}", f"drop {threat}", "drop notable", "restore notable"):
        press(club, button)
    club.adjust(club.a, rating=900)
    for foe in (club.a, club.b, club.a, club.b):
        club.play(club.c, foe)
    content = send(club)
    paper = pieces(content)
    assert (content["headline"], paper[story]["text"]) == ("Our own headline", "Our own words.")
    assert (threat in paper, "notable" in paper, len(paper["results"]["lines"])) == (False, True, 5)
    assert any(key.startswith("upset:") for key in paper)
    assert threat not in pieces(send(club))


def test_an_edit_is_pulled_with_its_battle_and_the_arbitrator_is_told(club, mailoutbox):
    club.play(club.a, club.b)
    battle = club.play(club.c, club.b)
    edit(club, victory(battle), "Eels triumphant")
    edit(club, "results", "Two fine wins")
    voiding.void_battle(club.arbitrator, battle, "Void")
    assert press(club, "save").text.count("Your edit will not be printed.") == 2
    assert "Results" in titles(draft(club).content["pieces"])
    edit(club, "results", "One fine win")
    tick_in(days=8)
    bodies = {mail.to[0]: mail.body for mail in mailoutbox}
    assert [who for who, body in bodies.items() if "Eels triumphant" in body] == [club.host.email]
    assert "One fine win" in bodies[club.a.player.email]


def test_an_edit_can_be_discarded_and_the_editorial_is_a_piece(club):
    issues.edit_issue(club.arbitrator, "First thoughts.")
    edit(club, "editorial", "Hear this", "Second thoughts.")
    press(club, "1 editorial", editorial="Third thoughts.")
    lead = draft(club).pieces[0]
    assert (lead.title, lead.text) == ("Hear this", "Third thoughts.")
    asked = press(club, "discard editorial", editorial="Third thoughts.")
    assert draft(club).content["headline"] == "Hear this"
    agree(asked.client, asked)
    assert draft(club).content["headline"] == "From the arbitrator"


def test_a_refused_edit_keeps_what_was_typed(club):
    battle = club.play(club.a, club.b)
    assert "Keep it to 4,000 characters" in edit(club, "results", text="x" * 4001).text
    voiding.void_battle(club.arbitrator, battle, "Void")
    page = edit(club, victory(battle), text="Hard work").text
    assert ("not in the next issue" in page, "Hard work" in page) == (True, True)
    send(club)
    for answer in (edit(club, "board:", text="Late"), press(club, "save", editorial="Late")):
        assert ("Issue 1 has already gone out" in answer.text, "Late<" in answer.text) == (
            True,
            True,
        )
    with pytest.raises(Invalid, match="position from 1 to 2"):
        issues.move_piece(club.arbitrator, "board:", 3)
    with pytest.raises(Conflict, match="not in the next issue"):
        issues.drop_piece(club.arbitrator, "nothing")


def test_a_new_editorial_is_printed_though_the_last_was_dropped(club):
    press(club, "drop editorial", editorial="First thoughts.")
    press(club, "save", editorial="First thoughts.")
    assert next_issue(club.campaign).dropped == ["editorial"]
    press(club, "save", editorial="Second thoughts.")
    assert next_issue(club.campaign).dropped == []


def test_an_issue_with_everything_dropped_still_goes(club):
    for key in ("quiet:week", "board:"):
        press(club, f"drop {key}")
    assert "Nothing to print" in press(club, "send").text


def test_a_test_goes_once_to_its_sender_and_prints_nothing(club, mailoutbox):
    club.play(club.a, club.b, writings={"story": "Ours."})
    for token in ("one", "one", "two"):
        press(club, "test", token=token)
    tick()
    assert [(mail.to, mail.subject[:5]) for mail in mailoutbox] == [
        ([club.host.email], "Test:")
    ] * 2
    assert "Ours." in mailoutbox[0].body
    assert "Ours." in [piece["text"] for piece in send(club)["pieces"]]


def test_the_desk_through_the_api(club):
    club.play(club.a, club.b)
    client, at = api(club.host), f"/api/v1/campaigns/{club.pk}/newsletters/"
    change = {"key": "results", "title": "Scores", "text": "", "position": 1}
    refused = client.post(f"{at}next/pieces/", change | {"position": 99})
    assert (refused.status_code, next(iter(draft(club).pieces)).key != "results") == (400, True)
    assert "Scores" not in titles(draft(club).content["pieces"])
    answer = client.post(f"{at}next/pieces/", change).json()
    assert (answer["headline"], "\n# Scores\n" in answer["markdown"]) == ("Scores", True)
    answer = client.post(f"{at}next/pieces/", {"key": "results", "dropped": True}).json()
    assert (answer["pieces"][0]["dropped"], answer["headline"] == "Scores") == (True, False)
    assert client.put(f"{at}press-day/", {"weekday": 4, "hour": 24}).status_code == 400
    assert client.put(f"{at}press-day/", {"weekday": 4, "hour": 0}).json()["hour"] == 0


def utc(month, day, hour):
    return datetime(2030, month, day, hour, tzinfo=UTC)


@pytest.fixture
def london(db):
    """Begun on Monday 18 March 2030 at 19:00. The clocks go forward on the 31st."""
    with clock.at(utc(3, 18, 19)):
        return Club(timezone="Europe/London")


def sent_by(club, moment):
    with clock.at(moment):
        tick()
    return club.campaign.issues.exclude(sent_at=None).count()


def test_the_press_day_keeps_its_hour_through_daylight_saving(london):
    assert london.campaign.newsletter_at == utc(3, 25, 19)
    with clock.at(utc(3, 19, 12)):
        form = {"weekday": 4, "hour": 8}
        browser(london.host).post(f"/campaigns/{london.pk}/newsletter/press-day/", form)
    moments = [utc(3, 22, 7), utc(3, 22, 8), utc(3, 29, 8), utc(4, 5, 6), utc(4, 5, 7)]
    assert [sent_by(london, moment) for moment in moments] == [0, 1, 2, 2, 3]
    with clock.at(utc(4, 5, 9)):
        issues.set_press_day(london.arbitrator, None, None)
    assert london.campaign.newsletter_at == utc(4, 8, 18)


def test_the_press_day_outlasts_a_pause_and_missed_weeks(london):
    with clock.at(utc(3, 19, 12)):
        issues.set_press_day(london.arbitrator, 4, 8)
        cycles.pause(london.arbitrator)
    assert sent_by(london, utc(3, 23, 12)) == 0
    with clock.at(utc(3, 24, 12)):
        cycles.resume(london.arbitrator)
    assert london.campaign.newsletter_at == utc(3, 29, 8)
    assert (sent_by(london, utc(4, 13, 12)), london.campaign.newsletter_at) == (1, utc(4, 19, 7))


@pytest.mark.parametrize(("weekday", "first"), [(None, utc(3, 25, 19)), (1, utc(3, 26, 8))])
def test_the_first_issue_never_follows_the_start_too_closely(db, weekday, first):
    with clock.at(utc(3, 1, 12)):
        club = Club(start=False)
        issues.set_press_day(club.arbitrator, weekday, 8)
        send(club)
    with clock.at(utc(3, 18, 19)):
        club.start()
    assert club.campaign.newsletter_at == first
