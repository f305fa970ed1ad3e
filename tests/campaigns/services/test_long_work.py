"""Long work is done in several transactions, and any process can finish it."""

from datetime import timedelta

from campaigns import locking, tasks
from campaigns.models import Message
from campaigns.newsletter import issues, mailing
from campaigns.services import cycles
from gangs import clock
from tests.support.club import Club, browser


def test_many_missed_cycles_are_caught_up_a_few_at_a_time(db):
    club, committed = Club(cycles=10), []
    going = club.campaign.cycle_set.filter(set_going=True)

    def note(write, **signal):
        committed.append((write.campaign.cycle, going.count()))

    locking.committing.connect(note)
    with clock.at(clock.now() + timedelta(weeks=20)):
        assert tasks.tick() == []
    locking.committing.disconnect(note)

    assert committed[:6] == [(5, 1), (9, 1), (11, 1), (11, 3), (11, 6), (11, 9)]
    assert (club.campaign.status, club.campaign.unsettled) == ("finished", False)
    assert not club.campaign.cycle_set.filter(wound_up=False).exists()


def test_closing_a_cycle_that_is_long_overdue_closes_no_other(db):
    club = Club(cycles=10)

    with clock.at(clock.now() + timedelta(weeks=8, days=1)):
        cycles.next_cycle(club.arbitrator)

    assert club.campaign.cycle == 9


def test_the_job_writes_the_copies_of_a_large_mailing_once_each(club, monkeypatch):
    monkeypatch.setattr(mailing, "COPIES_AT_ONCE", 2)
    copies = Message.objects.filter(key=f"issue:{club.pk}:1").values_list("recipient", flat=True)

    issues.send_issue(club.arbitrator)
    assert list(copies.all()) == []
    tasks.tick()

    assert sorted(copies.all()) == sorted(m.user.email for m in club.campaign.members.all())
    assert club.campaign.issues.get(number=1).mailed_to is None


def test_a_large_grid_has_the_chosen_gangs_and_those_they_have_met(club, monkeypatch):
    monkeypatch.setattr("campaigns.web.views.charts.MOST_IN_GRID", 2)
    club.play(club.a, club.b)

    page = browser(club.host).get(f"/campaigns/{club.pk}/charts/?gangs={club.a.key}")

    assert [(gang, [foe for foe, _ in cells]) for gang, cells in page.context["grid"]] == [
        (club.a, [club.b])
    ]
