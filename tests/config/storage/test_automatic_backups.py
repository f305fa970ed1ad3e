"""The backups that a site takes by itself."""

import gzip
import json
import shutil
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
import time_machine
from django.core.management import CommandError, call_command

from campaigns.queries.health import SiteHealth
from campaigns.services import job_runs
from config.storage import automatic_backups, backups, schema
from rules.errors import Conflict
from tests.support.club import person

pytestmark = pytest.mark.django_db(transaction=True)

MONDAY = datetime(2027, 1, 4, 12, tzinfo=UTC)


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.AUTOMATIC_BACKUPS, settings.BACKUP_DIR = True, tmp_path / "backups"
    return settings.BACKUP_DIR


def take_at(**later):
    with time_machine.travel(MONDAY + timedelta(**later), tick=False):
        return automatic_backups.take_daily()


def names(folder):
    return sorted(path.name for path in folder.glob("*"))


def backup_problems():
    return [problem.text for problem in SiteHealth().problems if problem.check == "backup"]


def test_one_is_taken_each_day_once_there_is_something_to_lose(folder):
    take_at(hours=-1)
    person()
    for hours in (0, 5, 12, 13):
        take_at(hours=hours)
    assert names(folder) == ["daily-20270104-120000.backup", "daily-20270105-000000.backup"]
    assert SiteHealth().last_backup_at == MONDAY + timedelta(hours=12)
    assert folder.stat().st_mode & 0o077 == 0


def test_seven_days_and_four_weeks_are_kept_and_nothing_else_is_touched(folder, monkeypatch):
    monkeypatch.setattr(backups, "back_up", lambda path: path.write_text("backup"))
    person()
    folder.mkdir()
    others = ["daily-20990101-000000.backup", "daily-mine.backup"]
    for name in others:
        (folder / name).touch()
    for days in range(49):
        take_at(days=days)
    days = ["0118", "0125", "0201", "0208", *(f"02{day}" for day in range(15, 22))]
    assert names(folder) == [f"daily-2027{day}-120000.backup" for day in days] + others
    take_at(days=400)
    assert len(names(folder)) == 7 + 4 + len(others)


def test_a_failure_is_shown_and_tried_again_in_an_hour(folder, tmp_path):
    person()
    folder.write_text("in the way")
    with time_machine.travel(MONDAY), pytest.raises(CommandError, match="daily backup failed"):
        call_command("tick")
    call_command("backup", tmp_path / "by-hand")
    assert "File exists" in backup_problems()[0]
    folder.unlink()
    take_at(minutes=59)
    assert names(folder) == []
    take_at(minutes=61)
    assert (len(names(folder)), backup_problems()) == (1, [])


def test_one_process_takes_it_and_another_if_that_one_is_killed(folder):
    person()
    with time_machine.travel(MONDAY):
        assert [job_runs.claim_backup(), job_runs.claim_backup()] == [True, False]
    assert backup_problems() == []
    with time_machine.travel(MONDAY + timedelta(minutes=61)):
        assert job_runs.claim_backup()
    assert "cut off" in backup_problems()[0]
    take_at(minutes=122)
    assert (len(names(folder)), backup_problems()) == (1, [])


def test_a_backup_is_not_what_fills_the_disk(folder, monkeypatch):
    person()
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=100))
    assert "too little room" in take_at()
    assert names(folder) == []


def test_a_migration_is_preceded_by_a_backup_or_does_not_happen(folder):
    person()
    latest = schema.applied()
    call_command("migrate", verbosity=0)
    assert not folder.exists()
    call_command("migrate", "sessions", "zero", verbosity=0, backup=False)
    older = schema.applied()
    folder.write_text("in the way")
    with pytest.raises(Conflict, match="Nothing was migrated"):
        call_command("migrate", verbosity=0)
    assert schema.applied() == older != latest
    folder.unlink()
    call_command("migrate", verbosity=0)
    [taken] = folder.glob("before-migration-*.backup")
    header = json.loads(gzip.decompress(taken.read_bytes()).splitlines()[0])
    assert ({tuple(each) for each in header["migrations"]}, schema.applied()) == (older, latest)
