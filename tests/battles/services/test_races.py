"""The same request from many threads at once, each with its own database connection."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection

from battles.services import approval, reporting
from campaigns.models import CycleEvent
from campaigns.services import setup
from campaigns.tasks import tick
from gangs import clock
from gangs.models import Roll
from tests.support.club import api
from tests.support.dice import rolling

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(act, threads=16):
    barrier = Barrier(threads)

    def run(_):
        try:
            barrier.wait(60)
            return act()
        finally:
            connection.close()

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(run, range(threads)))


def test_sixteen_approvals_take_effect_once(club):
    with rolling(4, 1):
        battle, viewer = club.report(club.a, club.b), club.arbitrator
    at_once(lambda: approval.approve_report(viewer, club.fresh(battle)))
    assert (club.approved(club.a)["credits"], club.approved(club.a)["wins"]) == (140, 1)
    assert battle.steps.filter(action="Approved").count() == 1


def test_two_ticks_roll_one_event_and_send_one_newsletter_each(club, mailoutbox):
    setup.change_settings(club.arbitrator, {"events": "roll"})
    next_week = clock.now() + timedelta(days=7, minutes=1)

    def tick_next_week():
        with clock.at(next_week), rolling(rest=2):
            return tick()

    assert at_once(tick_next_week, 2) == [[], []]
    assert (club.campaign.cycle, CycleEvent.objects.count()) == (2, 1)
    assert Roll.objects.filter(scope="c2").count() == 1
    assert sorted(mail.to[0] for mail in mailoutbox) == sorted(
        club.campaign.members.values_list("user__email", flat=True)
    )


def test_a_refund_sent_twice_is_paid_once(club):
    gang = club.muster("Deep Moles", "orlock", "leader")
    gun = club.add(gang, "buy", gang.crew[0], item="combat-shotgun")
    before, entries = club.approved(gang)["credits"], club.campaign.batches.count()
    at_once(lambda: club.order(gang, "return", gun, token="token"), 4)
    assert club.approved(gang)["credits"] == before + 55
    assert club.campaign.batches.count() == entries + 1


def test_a_report_sent_twice_is_one_battle(club):
    viewer, told = club.viewer(club.a), club.report_input(club.a, club.b)
    assert len(set(at_once(lambda: reporting.submit_report(viewer, told, token="t").pk, 4))) == 1


def test_an_idempotency_key_creates_once(club):
    clients = [api(club.host) for _ in range(4)]
    body, key = {"name": "Twice", "format": "turf-war"}, {"Idempotency-Key": "k"}
    answers = at_once(lambda: clients.pop().post("/api/v1/campaigns/", body, headers=key), 4)
    assert len({(answer.status_code, answer.json()["id"]) for answer in answers}) == 1
