"""The link in a nudge, which does one thing in one tap."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from battles.services import challenges, reporting
from campaigns.services import members
from tests.support.nudges import FRIDAY, nudges, writes_in

pytestmark = pytest.mark.usefixtures("wait")


def tap_link(who):
    return re.search(r"/tap/\S+", nudges(who)[-1].body)[0]


def test_a_link_confirms_without_signing_in_and_a_get_writes_nothing(club, wait):
    battle = club.report(club.a, club.b, bottled=True)
    wait(hours=2)
    link, client = tap_link(club.b), Client(enforce_csrf_checks=True)
    with CaptureQueriesContext(connection) as queries:
        page = client.get(link)
    assert writes_in(queries) == []
    assert "Bone Dogs bottled out." in page.text
    assert page.text.count("<button") == 1
    assert not any(secret in page.text for secret in ("Cold Eels", "@example.org"))
    assert "You have confirmed it" in client.post(link).text
    assert club.fresh(battle).status == "confirmed"
    assert battle.steps.last().by == club.b.player
    assert client.post(link).status_code == 410
    assert client.get(battle.get_absolute_url()).status_code == 302


def test_a_link_accepts_only_the_terms_that_were_mailed(club, wait):
    challenge = club.challenge(club.a, club.b, accept=False)
    wait(hours=2)
    first = tap_link(club.b)
    challenges.reschedule(club.viewer(club.a), challenge, FRIDAY)
    assert Client().post(first).status_code == 410
    wait(hours=2)
    assert "On Friday 8 January." in Client().get(tap_link(club.b)).text
    Client().post(tap_link(club.b))
    challenge.refresh_from_db()
    assert challenge.state == "accepted"


@pytest.mark.parametrize("why", ["amended", "expired", "left", "new address", "altered"])
def test_a_link_goes_stale_and_then_tells_nothing(club, wait, why):
    battle = club.report(club.a, club.b)
    wait(hours=2)
    link = tap_link(club.b)
    if why == "amended":
        told = club.report_input(club.a, club.b, bottled=True)
        reporting.amend_report(club.viewer(club.a), battle, told)
    elif why == "expired":
        wait(days=7, seconds=1)
    elif why == "left":
        members.leave(club.viewer(club.b))
    elif why == "new address":
        club.b.player.email = "new@example.org"
        club.b.player.save()
    else:
        link = link.replace("/tap/", "/tap/x")
    for answer in (Client().get(link), Client().post(link)):
        assert answer.status_code == (404 if why == "altered" else 410)
        assert not any(name in answer.text for name in ("Ash Rats", "Test War"))
    assert club.fresh(battle).status == "submitted"
