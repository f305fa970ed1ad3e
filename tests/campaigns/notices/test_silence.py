"""Silence confirms a report, and a confirmed report with no flag can approve itself."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from battles.services import approval, confirmation, reporting
from campaigns import tasks
from campaigns.models import Campaign
from campaigns.services import founding, members, setup
from campaigns.transfer.tables import CAMPAIGN
from gangs.models import Gang
from rules.errors import Forbidden
from tests.support.club import Club, api, browser, person
from tests.support.nudges import nudges, writes_in
from tests.support.transfer import export


@pytest.fixture
def club(wait):
    club = Club(cycle_days=60)
    yield club
    assert club.faults() == []


def see(battle, gang):
    answer = browser(gang.player).post(f"/battles/{battle.pk}/seen/", {"version": battle.version})
    assert answer.status_code == 204


def history(battle):
    return [(step.action, step.by) for step in battle.steps.all()][1:]


def test_three_days_after_the_mail_the_arbitrators_own_report_is_confirmed(club, wait, settings):
    settings.MAIL_IS_SENT = True
    own = founding.found_gang(club.arbitrator, "The Law", "escher", rating=900, credits=0)
    battle = club.report(own, club.b)
    wait(hours=3)
    assert "within three days, it counts as confirmed" in nudges(club.b)[0].body
    wait(days=3, minutes=-1)
    with pytest.raises(Forbidden):
        club.approve(battle)
    desk = browser(club.host).get(f"/campaigns/{club.pk}/dashboard/").text
    assert "their silence confirms it on Thursday 7 January, 21:00" in desk
    side = api(club.host).get(f"/api/v1/battles/{battle.pk}/").json()["sides"][1]
    assert side["silence_confirms_at"] == "2027-01-07T21:00:00Z"
    wait(minutes=1)
    wait(minutes=1)
    assert history(battle) == [
        ("Confirmed by silence: Bone Dogs did not answer in three days", None)
    ]
    assert club.fresh(battle).status == "confirmed"
    assert club.approve(battle).stage == "approved"


@pytest.mark.parametrize("mail", ["kept as a file", "refused"])
def test_nobody_is_told_by_mail_that_never_left_or_a_page_only_fetched(
    club, wait, settings, monkeypatch, mail
):
    settings.MAIL_IS_SENT = mail == "refused"
    if mail == "refused":
        monkeypatch.setattr("campaigns.delivery.outbox._send_mail", lambda _: ("No such box", True))
    battle = club.report(club.a, club.b)
    assert "data-seen" in browser(club.b.player).get(battle.get_absolute_url()).text
    for other in (club.a, club.c):
        see(battle, other)
    wait(hours=3)
    wait(days=4)
    assert club.fresh(battle).status == "submitted"
    assert (
        "Bone Dogs have not been told yet" in browser(club.host).get(battle.get_absolute_url()).text
    )


def test_a_new_version_starts_the_clock_again(club, wait):
    first = club.report(club.a, club.b)
    see(first, club.b)
    page = browser(club.b.player).get(first.get_absolute_url()).text
    assert "not answered by Thursday 7 January, 18:00, it counts as confirmed" in page
    wait(days=2)
    reporting.amend_report(club.viewer(club.a), first, club.report_input(club.a, club.b, "draw"))
    see(first, club.b)
    wait(days=4)
    second = club.fresh(first)
    assert second.status == "submitted"
    see(second, club.b)
    wait(days=2)
    see(second, club.b)
    wait(days=1)
    assert club.fresh(first).status == "confirmed"
    confirmation.dispute_report(club.viewer(club.b), first, "I was away")
    assert club.fresh(first).status == "disputed"


def test_what_silence_never_confirms(club, wait):
    others = [club.join(name) for name in ("Newts", "Owls", "Pigs", "Quails")]
    unmanned, handed_on, sent_back = (club.report(club.a, gang) for gang in others[:3])
    disputed = club.report(club.b, club.c, by=club.host)
    for battle in (unmanned, handed_on, sent_back, disputed):
        see(battle, battle.gangs[1])
    members.join(heir := person(), club.campaign.invite_code)
    Gang.objects.filter(pk=others[0].pk).update(player=None)
    Gang.objects.filter(pk=others[1].pk).update(player=heir)
    approval.send_back(club.arbitrator, sent_back, "Wrong day")
    confirmation.dispute_report(club.viewer(club.b), disputed, "Never played")
    wait(days=4)
    assert not club.campaign.battles.filter(sides__word="silent").exists()
    with CaptureQueriesContext(connection) as run:
        tasks.tick()
    assert [sql for sql in writes_in(run) if "jobrun" not in sql and "SAVEPOINT" not in sql] == []


def test_switching_it_off_stops_the_clock_and_on_starts_it_afresh(club, wait):
    see(battle := club.report(club.a, club.b), club.b)
    host, address = api(club.host), f"/api/v1/campaigns/{club.pk}/"
    assert host.get(address).json()["silence_confirms"] is True
    assert (
        host.patch(address, {"silence_confirms": False}, "json").json()["silence_confirms"] is False
    )
    wait(days=4)
    assert "counts as confirmed" not in browser(club.b.player).get(battle.get_absolute_url()).text
    setup.change_settings(club.arbitrator, {"silence_confirms": True})
    wait(minutes=1)
    assert club.fresh(battle).status == "submitted"


def test_only_exceptions_and_what_rests_on_them_wait_for_the_arbitrator(club, wait):
    setup.change_settings(club.arbitrator, {"approval": "unflagged"})
    newts, owls = club.join("Newts"), club.join("Owls")
    plain = club.confirm(club.report(club.a, club.b))
    assert history(plain)[-1] == (
        "Approved automatically, as it is confirmed and has no flag",
        None,
    )
    duplicate = club.confirm(club.report(club.a, club.b))
    behind, silent = club.confirm(club.report(club.b, club.c)), club.report(newts, owls)
    see(silent, owls)
    wait(days=2)
    assert not any("Newts" in mail.body for mail in nudges(club.host))
    wait(days=1)
    stages = [club.fresh(each).stage for each in (duplicate, behind, silent)]
    assert stages == ["pending", "pending", "approved"]
    club.approve(duplicate)
    assert club.fresh(behind).stage == "approved"


def test_both_settings_are_on_the_page_and_in_the_file(club):
    host, address = browser(club.host), f"/campaigns/{club.pk}/settings/"
    form = {
        name: value for name, value in host.get(address).context["form"].initial.items() if value
    }
    assert form["silence_confirms"] is True
    host.post(address, form | {"silence_confirms": "False", "approval": "unflagged"})
    stored = json.loads(export(club.campaign))["campaign"]
    assert (stored["silence_confirms"], stored["approval"]) == (False, "unflagged")
    assert "silence_confirms" in CAMPAIGN.optional
    assert Campaign().silence_confirms is False


def test_saving_the_setting_says_how_many_waiting_reports_it_will_approve(club):
    battle = club.confirm(club.report(club.a, club.b))
    club.report(club.a, club.c)
    host, address = browser(club.host), f"/campaigns/{club.pk}/settings/"

    def saved(**changes):
        form = {k: v for k, v in host.get(address).context["form"].initial.items() if v}
        return host.post(address, form | changes, follow=True).text

    assert "will be approved" not in saved(name="Renamed")
    assert "1 confirmed report will be approved in a few seconds" in saved(approval="players")
    approval.settle(club.arbitrator)
    assert club.fresh(battle).stage == "approved"
