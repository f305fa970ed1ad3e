"""What the site says of its own state."""

import shutil
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.db import OperationalError, connection
from django.utils import timezone

from campaigns import tasks
from campaigns.models import Campaign, JobRun, Message
from campaigns.queries.health import SiteHealth


def checks():
    return [problem.check for problem in SiteHealth().problems]


@pytest.fixture(autouse=True)
def disk(monkeypatch):
    usage = SimpleNamespace(free=10 * 1024**3)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    return usage


@pytest.mark.parametrize("minutes", [-6, 60], ids=["long ago", "before the clock was set back"])
def test_jobs_are_stalled_until_they_run(db, minutes):
    assert checks() == ["jobs"]
    tasks.tick()
    assert checks() == []
    JobRun.objects.update(succeeded_at=timezone.now() + timedelta(minutes=minutes))
    assert SiteHealth().jobs_are_stalled
    tasks.sweep()
    assert checks() == []


def test_each_trouble_is_named(club, disk, settings):
    settings.AUTOMATIC_BACKUPS = True
    tasks.tick()
    disk.free = 3 * 1024**2
    JobRun.objects.create(job="backup", succeeded_at=timezone.now() - timedelta(days=3))
    Message.objects.create(key="a", recipient="a@example.org", attempts=5, error="Refused")
    Message.objects.create(key="b", recipient="b@example.org", state="failed", error="No such")
    Campaign.objects.update(job_error="KeyError: 'x'")
    health = SiteHealth()
    assert checks() == ["disk", "backup", "mail", "campaigns"]
    assert "3 MB are free" in health.problems[0].text
    assert (health.waiting_mail, health.failed_mail) == (1, 1)
    assert health.damaged_campaigns == [club.campaign]


def test_monitors_are_told_what_fails_while_healthz_keeps_its_meaning(club, client, disk):
    disk.free = 0
    Campaign.objects.update(job_error="A secret")
    answer = client.get("/statusz")
    assert answer.json() == {"ok": False, "failing": ["campaigns", "disk", "jobs"]}
    assert (answer.status_code, client.get("/healthz").status_code) == (503, 200)
    disk.free = 10 * 1024**3
    tasks.tick()
    answer = client.get("/statusz")
    assert (answer.status_code, answer.json()) == (200, {"ok": True, "failing": []})


def test_monitors_are_told_when_the_database_is_away(db, client):
    def away(*query):
        raise OperationalError

    with connection.execute_wrapper(away):
        answer = client.get("/statusz")
    assert (answer.status_code, answer.json()["failing"]) == (503, ["database"])


def test_a_site_that_has_just_started_has_a_minute_for_its_first_sweep(db, client):
    call_command("prepare")
    assert client.get("/statusz").status_code == 200
    JobRun.objects.update(started_at=timezone.now() - timedelta(seconds=61))
    assert checks() == ["jobs"]
