import re
from datetime import UTC, date, datetime, time, timedelta

import pytest
from icalendar import Calendar

from battles.club_night import nights, scheduling
from campaigns.notices.calendar_feed import feed
from campaigns.tasks import tick
from gangs import clock
from rules.errors import Invalid
from tests.support.club import Club, browser
from tests.support.club_night import hold_night, pair_night
from tests.support.forms import agree
from tests.support.nudges import nudges

pytestmark = pytest.mark.django_db

WEDNESDAY = date(2027, 1, 13)


def sweep(**later):
    moment = clock.now() + timedelta(**later)
    for hours in (0, 7):
        with clock.at(moment + timedelta(hours=hours)):
            assert tick() == []


def about_nights(gang):
    return [mail.body for mail in nudges(gang) if "lub night" in mail.body]


def test_a_mail_asks_once_and_only_a_press_answers(club):
    scheduling.set_regular(club.arbitrator, WEDNESDAY.weekday(), time(19), "The Sump Tap")
    sweep(days=2)
    assert about_nights(club.a) == []
    sweep(days=3, hours=8)
    sweep(days=4)
    (body,) = about_nights(club.a)
    assert "Wednesday 13 January at 19:00" in body
    link = re.search(r"I'm coming: \S+?(/tap/\S+)", body)[1]
    with clock.at(clock.now() + timedelta(days=4)):
        assert browser(None).get(link).status_code == 200
        assert nights.gangs_here(nights.next_night(club.campaign)) == []
        assert "You are down for" in browser(None).post(link).text
        assert "You are down for Wednesday 13 January at 19:00" in browser(None).get(link).text
        assert nights.gangs_here(nights.next_night(club.campaign)) == [club.a]
        scheduling.change(club.arbitrator, WEDNESDAY, at=time(20))
    sweep(days=4, hours=8)
    assert "is now on Wednesday 13 January at 20:00" in about_nights(club.a)[-1]
    scheduling.change(club.arbitrator, WEDNESDAY, skipped=True)
    sweep(days=5)
    assert "no club night on Wednesday 13 January" in about_nights(club.a)[-1]
    assert len(about_nights(club.a)) == 3


def test_pairing_on_the_night_mails_nobody(club):
    hold_night(club)
    pair_night(club, club.a, club.b)
    pair_night(club)
    sweep()
    assert [mail.body for mail in nudges(club.a) if "Bone Dogs" in mail.body] == []


def test_the_calendar_keeps_the_wall_clock_and_follows_a_move():
    club = Club(timezone="Europe/London")
    scheduling.set_regular(club.arbitrator, 3, time(19), "Upstairs")

    def events():
        found = Calendar.from_ical(feed(club.a.player)).walk("VEVENT")
        return {str(e["uid"]): e["dtstart"].dt for e in found if e.get("location") == "Upstairs"}

    with clock.at(datetime(2027, 3, 24, tzinfo=UTC)):
        before = events()
        # The clocks go forward on 28 March.
        assert [(at.day, at.hour) for at in before.values()][:3] == [(25, 19), (1, 18), (8, 18)]
        scheduling.change(club.arbitrator, date(2027, 3, 25), skipped=True)
        scheduling.change(club.arbitrator, date(2027, 4, 1), date(2027, 4, 2))
        uid, at = next(iter(events().items()))
        assert (before[uid].day, at.day) == (1, 2)
        for day in (date(2027, 4, 2), date(2027, 4, 15)):
            with pytest.raises(Invalid):
                scheduling.change(club.arbitrator, date(2027, 4, 8), day)


def test_moving_a_night_that_has_answers_asks_first(club):
    day, home = hold_night(club), f"/campaigns/{club.pk}/"
    player, host = browser(club.a.player), browser(club.host)
    player.post(f"{home}night/answer/", {"night": day, "coming": "yes"})
    assert "You are coming" in player.get(home).text
    asked = host.post(f"{home}night/on/{day}/", {"day": "2027-01-08", "at": "19:00"})
    assert nights.next_night(club.campaign).day == day
    agree(host, asked)
    assert "Friday 8 January at 19:00" in (page := player.get(home).text)
    assert "You are coming" not in page
