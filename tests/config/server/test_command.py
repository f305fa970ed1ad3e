"""The `turfbook` command, as real processes."""

import json
import sqlite3
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from tests.support.site import Site, eventually

pytestmark = pytest.mark.processes


def test_jobs_start_a_campaign_and_send_its_newsletter_by_themselves(site, mailbox):
    token = site.run("token", "host@example.org").stdout.strip()
    site.serve()
    start = datetime.now(UTC) - timedelta(days=7, seconds=-2)
    body = {"name": "Clockwork", "format": "turf-war", "starts_at": start.isoformat()}
    path = f"campaigns/{site.api(token, 'campaigns/', body)['id']}/"
    state = eventually(lambda: (s := site.api(token, path))["cycle"] == 2 and s, "Cycle 2")
    assert state["events"]
    assert mailbox.wait_for("host@example.org", "Clockwork")["List-Unsubscribe"]
    site.stop()
    assert "Traceback" not in site.log


def test_simulate_tick_and_verify(tmp_path):
    with Site(tmp_path) as site:
        game_format = ("simulate", "--format=turf-war", "--gangs=3", "--cycles=2", "--seed=3")
        first, second = (json.loads(site.run(*game_format).stdout) for _ in range(2))
        assert (first["finished"], first["battles"]) == (True, second["battles"])
        assert first["battles"] >= 2
        site.run("tick", "--now", "2040-01-01T00:00:00Z")
        assert "agrees" in site.run("verify").stdout
        if site.server:
            database = psycopg.connect(site.env["DATABASE_URL"])
        else:
            database = sqlite3.connect(tmp_path / "data" / "turfbook.sqlite3")
        with database:
            rows = database.execute("SELECT counters FROM gangs_gang ORDER BY id").fetchall()
            database.execute("UPDATE gangs_gang SET wealth = 1")
        database.close()
        assert rows[:3] == rows[3:]
        failed = site.run("verify", check=False)
        assert (failed.returncode, "wealth is 1" in failed.stderr) == (1, True)


def test_failures_are_one_clear_line(site):
    for arguments, cause in [
        (["token", "nobody"], "not an email address"),
        (["tick", "--now", "soon"], "--now takes a time"),
        (["simulate", "--format", "chess"], "turf-war"),
        (["serve", "--demo", "--host", "0.0.0.0"], "loopback"),
        (["serve", "--processes", "0"], "from 1 up"),
    ]:
        done = site.run(*arguments, check=False)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
        assert cause in done.stderr
