"""Wrong settings, kills, signals and a full disk, against real processes on SQLite."""

import gzip
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import psutil
import pytest
from django.core.mail import EmailMessage

from config.mail.files import EmailBackend
from tests.support.paths import ROOT
from tests.support.processes import is_alive
from tests.support.site import BIN, Site, eventually

pytestmark = pytest.mark.processes

RELEASE = ROOT / "tests/releases/1"

KILLED_MIGRATION = """
import os, signal, sys
from django.db.migrations.recorder import MigrationRecorder

record = MigrationRecorder.record_applied

def die_instead(self, app, name):
    if (app, name) == ("gangs", "0001_initial"):
        os.kill(os.getpid(), signal.SIGKILL)
    record(self, app, name)

MigrationRecorder.record_applied = die_instead
sys.argv = ["turfbook", "migrate"]
"""
OURS = "from config.cli import main; main()"
DJANGOS = """
import django
from django.core.management.commands.migrate import Command
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()
django.core.management.call_command(Command())
"""


def embedded(folder):
    folder.mkdir(exist_ok=True)
    return Site(folder, DATABASE_URL="", REDIS_URL="")


def query(site, statement):
    with closing(sqlite3.connect(site.folder / "data/turfbook.sqlite3")) as database:
        return database.execute(statement).fetchall()


@pytest.fixture(scope="module")
def one_account(tmp_path_factory):
    site = embedded(tmp_path_factory.mktemp("site"))
    site.run("token", "host@example.org")
    return site.folder / "data"


@pytest.fixture
def site(one_account, tmp_path):
    shutil.copytree(one_account, tmp_path / "data")
    site = embedded(tmp_path)
    yield site
    site.stop()


def test_a_command_with_the_wrong_settings_makes_no_site_and_spares_the_backup(tmp_path):
    site, good = embedded(tmp_path), (RELEASE / "site.backup").read_bytes()
    (tmp_path / "site.backup").write_bytes(good)
    for command in (["backup", "site.backup"], ["tick"], ["verify"], ["sign-in-link", "a@b.org"]):
        done = site.run(*command, check=False)
        assert (done.returncode, "there is no site in" in done.stderr) == (1, True)
    assert not (tmp_path / "data").exists()
    site.run("showmigrations")
    assert "there is no site in" in site.run("backup", "site.backup", check=False).stderr
    assert (tmp_path / "site.backup").read_bytes() == good


def test_a_restore_names_a_missing_file_and_says_where_the_site_went(tmp_path):
    site = embedded(tmp_path)
    missing = site.run("restore", "missing.backup", check=False)
    assert missing.stderr == "turfbook: missing.backup: No such file or directory.\n"
    assert not list((tmp_path / "data").glob("*.sqlite*"))
    done = site.run("restore", RELEASE / "site.backup")
    assert f"site.backup into {tmp_path / 'data'}." in done.stdout


@pytest.mark.parametrize("migrate", [OURS, DJANGOS], ids=["this release", "the first release"])
def test_a_site_killed_in_its_first_migration_starts(tmp_path, migrate):
    site = embedded(tmp_path)
    script = [sys.executable, "-c", KILLED_MIGRATION + migrate]
    killed = subprocess.run(script, env=site.env, capture_output=True, check=False)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    if migrate == OURS:
        assert query(site, "SELECT name FROM sqlite_master") == []
    site.run("token", "host@example.org")
    assert query(site, "SELECT email FROM auth_user") == [("host@example.org",)]


def test_an_upgrade_backs_up_first_and_shuts_others_out(tmp_path):
    site, data = embedded(tmp_path), tmp_path / "data"
    (data / "mail").mkdir(mode=0o755, parents=True)
    with closing(sqlite3.connect(data / "turfbook.sqlite3")) as database:
        database.executescript(gzip.decompress((RELEASE / "site.sql.gz").read_bytes()).decode())
    (data / "turfbook.sqlite3").chmod(0o644)
    assert len(site.run("token", "new@example.org").stdout.split()) == 1
    [taken] = data.glob("backups/before-migration-*.backup")
    assert b"job_run" not in gzip.decompress(taken.read_bytes())
    kept = [path for path in data.rglob("*") if path.suffix != ".lock"]
    assert [path for path in kept if path.stat().st_mode & 0o077] == []


def test_a_new_database_is_private(one_account):
    assert (one_account / "turfbook.sqlite3").stat().st_mode & 0o077 == 0


def test_kept_mail_is_private(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    EmailBackend().send_messages([EmailMessage("Your code", "123456", to=["a@example.org"])])
    assert [path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")] == [0, 0]


def test_a_full_disk_is_named_and_stops_no_backup_and_no_id_is_reused_elsewhere(site, tmp_path):
    def cramped(*arguments):
        """There is room for a small backup, but not for the 32 KB file that SQLite shares."""

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (16_000, 16_000))

        options = {"cwd": tmp_path, "capture_output": True, "text": True, "preexec_fn": limit}
        env = site.env | {"PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.run([BIN / "turfbook", *arguments], env=env, check=False, **options)

    assert cramped("verify").stderr.startswith("turfbook: the disk is full")
    done = cramped("backup", "site.backup")
    assert done.returncode == 0, done.stderr

    site.run("token", "lost@example.org")
    [(lost,)] = query(site, "SELECT max(id) FROM auth_user")
    elsewhere = embedded(tmp_path / "elsewhere")
    elsewhere.run("restore", tmp_path / "site.backup")
    elsewhere.run("token", "new@example.org")
    host, new = query(elsewhere, "SELECT email, id FROM auth_user ORDER BY id")
    assert (host[0], new[1] > lost) == ("host@example.org", True)


def test_serve_backs_up_by_itself_and_stops_however_often_it_is_told_to(site):
    site.serve()
    eventually(lambda: list(site.folder.glob("data/backups/daily-*.backup")), "a backup")
    serve = site.processes[0]
    family = psutil.Process(serve.pid).children(recursive=True)

    def has_stopped():
        with suppress(ProcessLookupError):
            serve.send_signal(signal.SIGINT)
            serve.send_signal(signal.SIGTERM)
        return serve.poll() is not None

    eventually(has_stopped, "serve to stop")
    eventually(lambda: not any(map(is_alive, family)), "its children to end")
    assert (serve.returncode, "Traceback" in site.log) == (0, False)
