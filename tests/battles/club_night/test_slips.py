from datetime import timedelta

import pytest

from battles.club_night import seating, slips
from battles.services import approval, confirmation, reporting
from campaigns.services import setup
from campaigns.services.offers import posting
from gangs import clock
from rules.errors import Conflict, Forbidden
from tests.support.benches.city import CityClub, block
from tests.support.club import Club, browser
from tests.support.club_night import hold_night, pair_night, slip_form
from tests.support.transfer import export

pytestmark = pytest.mark.django_db

SENT = {"do": "send", "token": "a" * 32, "result": "win", "scenario": "stand-off"}


def test_a_slip_reports_its_own_table_once_and_signs_nobody_in(club):
    setup.change_settings(club.arbitrator, {"approval": "players"})
    day = hold_night(club)
    (table,) = pair_night(club, club.a, club.b)
    url, phone = f"/slip/{table.code}/", browser(None)
    assert "Cold Eels" not in phone.get(url).text
    first = table.challenge.gangs[0]
    assert f"Say how {first} did." in phone.post(url, SENT | {"result": ""}).text
    assert f"<strong>{first} won.</strong>" in phone.post(url, SENT | {"do": ""}).text
    assert browser(club.b.player).get(url).url.endswith(f"?challenge={table.challenge_id}")
    forged = SENT | {
        "foes": club.c.key,
        "gang": club.c.key,
        "story": "Hi",
        "played_on": "2027-01-08",
    }
    with clock.at(clock.now() + timedelta(days=1)):
        for _tap in range(2):
            page = phone.post(url, forged, follow=True).text
            assert "waits for approval" in page
            assert "yours was not kept" not in page
    battle = club.fresh(club.campaign.battles.get())
    assert (set(battle.gangs), battle.played_on) == ({club.a, club.b}, day)
    assert (battle.status, len(battle.unconfirmed)) == ("submitted", 2)
    assert not any(side.story for side in battle.sides.all())

    rolls = list(club.campaign.rolls.values_list("key", "faces"))
    assert rolls
    second = phone.post(url, SENT | {"token": "b" * 32, "result": "loss"}, follow=True)
    assert "yours was not kept" in second.text
    assert "sent from a table" in browser(club.host).get(f"/campaigns/{club.pk}/dashboard/").text
    again = club.report_input(club.b, club.a)
    assert slips.send(slips.bearer(table), table.code, again, "another") == battle
    assert club.campaign.battles.get().version == 1
    assert list(club.campaign.rolls.values_list("key", "faces")) == rolls

    assert "sessionid" not in phone.cookies
    assert "/login/" in phone.get(battle.get_absolute_url()).url
    for forbidden in (
        lambda viewer: confirmation.confirm_report(viewer, battle),
        lambda viewer: reporting.amend_report(viewer, battle, again),
        lambda viewer: reporting.submit_report(viewer, club.report_input(club.a, club.c)),
    ):
        with pytest.raises(Forbidden):
            forbidden(slips.bearer(table))
    assert table.code not in str(export(club.campaign))

    approval.reject_report(club.arbitrator, battle, "Wrong way round")
    assert phone.get(url).context["form"]


def test_a_slip_ends_with_its_table_or_after_three_days(club):
    day = hold_night(club)
    d = club.join("Dust")
    old = pair_night(club)
    other = next(gang for gang in (club.a, club.b) if d not in _table_of(old, gang))
    new = seating.swap(club.arbitrator, day, d, other)
    assert browser(None).get(f"/slip/{old[0].code}/").status_code == 410
    for days, status in ((3, 200), (4, 410)):
        with clock.at(clock.now() + timedelta(days=days)):
            assert browser(None).get(f"/slip/{new[0].code}/").status_code == status
    assert browser(None).post(f"/slip/{old[0].code}/", SENT).status_code == 410
    assert not club.campaign.battles.exists()


def _table_of(tables, gang):
    return next(table.challenge.gangs for table in tables if gang in table.challenge.gangs)


def test_a_slip_cannot_change_an_agreed_stake_and_so_report_twice():
    club = Club(format="dominion")
    agreed, other = club.places()[:2]
    club.challenge(club.a, club.b, agreed.key)
    hold_night(club)
    (table,) = pair_night(club, club.a, club.b)
    told = club.report_input(club.a, club.b, stake=other.key)
    with pytest.raises(Conflict, match="the stake that was agreed"):
        slips.send(slips.bearer(table), table.code, told, "x")


def test_under_the_fog_the_screen_is_the_same_for_all_and_a_table_is_its_own_gangs_secret():
    club = CityClub(visibility="public")
    club.order(club.a, "rob", block("c1"))
    club.deadline()
    hold_night(club)
    (table,) = pair_night(club, *club.campaign.gangs.filter(retired=False))
    home, link = f"/campaigns/{club.pk}/", table.challenge.get_absolute_url()
    screens = {
        browser(user).get(f"{home}screen/").text for user in (None, club.a.player, club.host)
    }
    assert len(screens) == 1
    assert link not in screens.pop()
    assert link in browser(club.a.player).get(f"{home}night/").text
    bystander = browser(club.c.player).get(f"{home}night/").text
    assert link not in bystander
    assert "Sitting out" not in bystander
    shown = slip_form(table).shown
    assert shown.challenge == table.challenge
    assert not [line for line in shown.resolution.lines if line.effect.gang]


def test_a_slip_names_the_open_bounties_of_its_table_and_no_secret(club):
    hold_night(club)
    pair_night(club, club.a, club.b)
    posting.post_bounty(club.arbitrator, club.b, {"credits": 75})
    posting.post_bounty(club.arbitrator, club.c, {"credits": 90})
    posting.set_mission(club.arbitrator, club.a, "Pinch the mace", secret=True)
    page = browser(club.host).get(f"/campaigns/{club.pk}/night/print/").text
    found = [words in page for words in ("It pays 75 credits.", "It pays 90", "Pinch the mace")]
    assert found == [True, False, False]
