"""Answers and dice whose questions have gone are carried by the page, and count for nothing."""

import pytest

from tests.support.benches.city import CityClub
from tests.support.club import browser

LEFT_OVER = {"d.gone/1": "5", "q.gone": "7", "q.likely": "1", "was.q.likely": "1"}


def carried(page):
    return page.text.partition('id="carried"')[2].partition("</div>")[0]


def report(club):
    sent = {"gang": club.a.key, "foes": club.b.key, "scenario": "stand-off"}
    return club.a.player, f"/campaigns/{club.pk}/report/", sent


def aftermath(club):
    return club.b.player, f"/sides/{club.side(club.report(club.a, club.b), club.b).pk}/", {}


def late_aftermath(club):
    return club.b.player, f"/sides/{club.side(club.play(club.a, club.b), club.b).pk}/", {}


def order(club):
    gang = club.muster("Moles", "orlock", "leader")
    return gang.player, f"/gangs/{gang.pk}/orders/buy/", {f"own.{gang.key}.item": "autogun"}


def preparation(club):
    begun = browser(club.a.player).post(
        f"/campaigns/{club.pk}/prepare/", {"gangs": [club.a.key, club.b.key]}
    )
    return club.a.player, begun.url, {}


@pytest.mark.parametrize("form", [report, aftermath, late_aftermath, order, preparation])
def test_what_is_left_over_is_carried_and_does_not_stop_the_form(club, form):
    user, address, sent = form(club)
    client = browser(user)
    kept = carried(client.post(address, sent | LEFT_OVER))
    assert ('name="d.gone/1" value="5"' in kept, 'name="q.gone" value="7"' in kept) == (True, True)
    assert "likely" not in kept
    assert client.post(address, sent | LEFT_OVER | {"do": "send"}).status_code == 302


def test_a_stage_carries_its_rulings(db):
    club = CityClub()
    page = browser(club.host).post(f"/campaigns/{club.pk}/stage/", LEFT_OVER)
    assert 'name="q.gone" value="7"' in carried(page)


@pytest.mark.parametrize("is_possible", [True, False])
def test_a_kept_report_stores_the_likely_answer_that_was_on_screen(club, is_possible):
    _user, address, sent = report(club)
    shown = (club.a if is_possible else club.c).key
    sent |= {"result": "loss", "q.most_points": shown, "was.q.most_points": shown}
    sent |= {"token": "abc", "author": club.a.player.pk}
    assert browser(club.a.player).post(f"{address}kept/", sent).status_code == 200
    assert club.campaign.battles.get().answers["most_points"] == (
        club.a.key if is_possible else club.b.key
    )
