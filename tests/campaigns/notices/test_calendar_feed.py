from datetime import UTC, date, datetime
from urllib.parse import urlsplit

import pytest
import time_machine
from django.test import Client
from icalendar import Calendar

from battles.services import challenges
from campaigns.services import cycles, members
from tests.support.club import Club, api, browser, person


@pytest.fixture(autouse=True)
def _monday(db):
    with time_machine.travel(datetime(2027, 1, 4, 18, tzinfo=UTC), tick=False):
        yield


def address(user):
    return urlsplit(api(user).post("/api/v1/preferences/calendar/").json()["calendar"]).path


def read(path):
    answer = Client().get(path)
    assert answer["Content-Type"] == "text/calendar; charset=utf-8"
    return {str(event["summary"]): event for event in Calendar.from_ical(answer.content).events}


def test_cycles_fall_on_the_campaigns_own_days():
    club = Club(cycles=2, timezone="Pacific/Auckland")
    first, second, last = read(address(club.a.player)).values()
    assert (first.start, first.end) == (date(2027, 1, 5), date(2027, 1, 13))
    assert (second["summary"], second.start) == ("Test War: Cycle 2", date(2027, 1, 12))
    assert (first["status"], second["status"]) == ("CONFIRMED", "TENTATIVE")
    assert last["summary"] == "Test War: Showdown"
    assert "Tuesday 12 January at 07:00 NZDT" in first["description"]


def test_a_paused_campaign_foretells_nothing(club):
    cycles.pause(club.arbitrator)
    assert list(read(address(club.a.player))) == ["Test War: Cycle 1"]


def test_an_agreed_battle_keeps_its_uid_as_it_moves_and_is_fought(club):
    path, title = address(club.a.player), "Ash Rats v Bone Dogs"
    club.challenge(club.b, club.c)
    challenge = club.challenge(club.a, club.b, accept=False)
    before = read(path)
    assert not any(" v " in summary for summary in before)
    challenges.accept(club.viewer(club.b), challenge)
    undated = read(path)[title]
    assert (undated.start, undated["status"]) == (date(2027, 1, 11), "TENTATIVE")
    challenges.reschedule(club.viewer(club.a), challenge, date(2027, 1, 8))
    moved = read(path)[title]
    assert (moved.start, moved.end) == (date(2027, 1, 8), date(2027, 1, 9))
    club.play(club.a, club.b)
    club.next_cycle()
    after = read(path)
    assert after[title].start == date(2027, 1, 4)
    assert after[title]["uid"] == moved["uid"] == undated["uid"]
    assert all(after[summary]["uid"] == event["uid"] for summary, event in before.items())
    assert len({event["uid"] for event in after.values()}) == len(after)


def test_a_drawn_battle_is_there_and_names_stay_text():
    club = Club(format="tournament", name="A; B, \\ END:VEVENT")
    table = next(row for row in club.draw() if row.opponent)
    found = read(address(table.opponent.player))
    battle = f"{table.challenger} v {table.opponent}"
    assert list(found) == ["A; B, \\ END:VEVENT: Round 1", battle]
    assert "Table 1" in found[battle]["description"]


def test_leaving_empties_it_and_an_address_can_be_revoked(club):
    user = club.a.player
    club.challenge(club.a, club.b)
    first, second = address(user), address(user)
    assert Client().get(first).status_code == 404
    assert second in browser(user).get("/inbox/preferences/").text
    members.leave(club.viewer(user))
    assert read(second) == {}
    browser(user).post("/inbox/calendar/", {"revoke": ""})
    assert Client().get(second).status_code == 404


def test_a_calendar_with_no_entries_still_has_a_component():
    """RFC 5545, section 3.6."""
    calendar = Calendar.from_ical(Client().get(address(person())).content)
    assert (len(calendar.subcomponents), calendar.events) == (1, [])
