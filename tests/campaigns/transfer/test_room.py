"""Play stops short of the campaign file's limits."""

import pytest

from battles.services import approval
from campaigns.services import setup
from campaigns.transfer import room
from gangs.models import Entry
from rules.errors import Conflict


def test_a_report_is_refused_while_too_many_wait(club, monkeypatch):
    monkeypatch.setitem(room.MOST, room.WAITING, 1)
    first = club.report(club.a, club.b)

    with pytest.raises(Conflict, match="1 reports are waiting"):
        club.report(club.b, club.c)
    approval.reject_report(club.arbitrator, first, "Never played.")
    club.report(club.b, club.c)

    assert club.campaign.battles.count() == 2


def test_a_campaign_that_is_past_a_limit_is_refused_only_what_adds_to_that_list(club, monkeypatch):
    monkeypatch.setitem(room.MOST, "gangs", 2)

    with pytest.raises(Conflict, match="at most 2 gangs"):
        club.join("Fourth")
    club.adjust(club.a, credits=5)

    assert club.campaign.gangs.count() == 3


def test_people_leave_a_tenth_of_the_ledger_to_the_jobs(club, monkeypatch):
    monkeypatch.setitem(room.MOST, "entries", Entry.objects.count() + 1)

    with pytest.raises(Conflict, match="entries"):
        club.adjust(club.a, credits=5)


def test_rules_cannot_change_once_more_than_a_file_has_room_for(club, monkeypatch):
    monkeypatch.setitem(room.MOST, "rules", 1)
    club.report(club.a, club.b)
    before = club.campaign.snapshot_id

    with pytest.raises(Conflict, match="sets of rules"):
        setup.change_settings(club.arbitrator, {"equipment_sets": "all"})

    assert club.campaign.snapshot_id == before
