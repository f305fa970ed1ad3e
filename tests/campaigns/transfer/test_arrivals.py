"""An import is checked out of sight and outside any lock. It appears whole, or not at all."""

import json
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from campaigns import tasks
from campaigns.accounts.directory import all_campaigns
from campaigns.models import Arrival, Campaign
from campaigns.transfer import arrivals, importing, trial
from tests.support.club import api, browser, person
from tests.support.transfer import encoded, export


def upload(content):
    return {"file": SimpleUploadedFile("war.json", content)}


def census():
    return {model: model.objects.count() for model in apps.get_app_config("gangs").get_models()}


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(importing, "PATIENCE_SECONDS", 0)


def test_a_long_import_shows_its_progress_and_appears_when_the_job_is_done(club, impatient):
    client, content = browser(user := person()), export(club.campaign)
    address = client.post("/campaigns/import/", upload(content) | {"token": "t"}).url

    assert "<progress" in client.get(address).text
    assert client.post("/campaigns/import/", upload(content) | {"token": "t"}).url == address
    assert "<progress" not in browser(person()).get(address, follow=True).text
    assert (list(user.memberships.all()), list(all_campaigns())) == ([], [club.campaign])
    assert client.get(Arrival.objects.get().campaign.get_absolute_url()).status_code == 404

    tasks.tick()

    assert list(Arrival.objects.values_list("error")) == []
    campaign = user.memberships.get(role="arbitrator").campaign
    assert client.get(address).url == f"/campaigns/{campaign.pk}/members/"
    assert (campaign.on_clock, campaign.gangs.count(), campaign.members.count()) == (True, 3, 1)


def test_the_job_removes_a_damaged_import_and_says_why(club, impatient, monkeypatch):
    def fail(viewer, *page):
        raise KeyError("turf")

    monkeypatch.setattr(trial, "_open", fail)
    client, before = browser(person()), census()
    address = client.post("/campaigns/import/", upload(export(club.campaign))).url

    tasks.tick()

    assert "The file is damaged" in client.get(address).text
    assert (census(), Campaign.objects.count()) == (before, 1)


def test_what_a_killed_request_left_is_cleared_away_once_its_lease_is_over(club, monkeypatch):
    data, before = json.loads(export(club.campaign)), census()
    with monkeypatch.context() as killed:
        killed.setattr(arrivals, "try_out", lambda arrival: None)
        killed.setattr(arrivals, "discard", lambda arrival: None)
        with importing.checked(person(), encoded(data)):
            pass
    tasks.tick()
    assert Campaign.objects.count() == 2

    Arrival.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    tasks.tick()

    assert (census(), Campaign.objects.count(), Arrival.objects.count()) == (before, 1, 0)


def test_the_api_checks_outside_its_receipts_transaction_and_imports_once(club, monkeypatch):
    depths, outside = [], len(connection.atomic_blocks)
    monkeypatch.setattr(trial, "_open", lambda *page: depths.append(len(connection.atomic_blocks)))
    client, content = api(person()), export(club.campaign)

    first, second = (
        client.post(
            "/api/v1/campaigns/import/", upload(content), "multipart", HTTP_IDEMPOTENCY_KEY="k"
        )
        for _ in range(2)
    )

    assert (first.status_code, second.status_code, second.json()) == (201, 201, first.json())
    assert (set(depths), Campaign.objects.count()) == ({outside}, 2)
