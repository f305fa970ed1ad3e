import os
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psutil
import psycopg
import pytest

from config.server.web import THREADS
from tests.support.site import eventually

pytestmark = [
    pytest.mark.processes,
    pytest.mark.skipif(
        not os.environ.get("DATABASE_URL", "").startswith("postgres"), reason="It needs PostgreSQL."
    ),
]


def test_a_web_process_shares_few_connections_and_replaces_dead_ones(site):
    url = urlsplit(site.env["DATABASE_URL"])
    site.env["DATABASE_URL"] = url._replace(query="application_name=pooled").geturl()
    site._spawn("turfbook", "serve", f"--port={site.port}", "--no-jobs")
    eventually(site._is_ready, "the site to start")
    ours = "FROM pg_stat_activity WHERE datname = %s AND application_name = 'pooled'"
    with psycopg.connect(site.server, autocommit=True) as server:

        def burst():
            with ThreadPoolExecutor(3 * THREADS) as visitors:
                assert set(visitors.map(site.request, ["/healthz"] * 200)) == {ready}
            return server.execute(f"SELECT pid {ours}", [site.database]).fetchall()

        ready = site.request("/healthz")
        assert 1 <= len(burst()) <= THREADS
        server.execute(f"SELECT pg_terminate_backend(pid, 5000) {ours}", [site.database])
        assert site.request("/healthz") == ready
        assert 1 <= len(burst()) <= THREADS
    assert "psycopg.pool" in site.log, "The pool logs the dead connections that it discards."


def test_no_connection_is_shared_across_a_fork(site):
    site.env.pop("REDIS_URL", None)
    site.serve("--processes=2")
    with ThreadPoolExecutor(2 * THREADS) as visitors:
        assert {status for status, _ in visitors.map(site.request, ["/healthz"] * 64)} == {200}
    parent, port = psutil.Process(site.processes[0].pid), urlsplit(site.server).port or 5432
    holders = defaultdict(set)
    for process in (parent, *parent.children(recursive=True)):
        for link in process.net_connections("tcp"):
            if link.raddr and link.raddr.port == port:
                holders[link.laddr].add(process)
    assert {len(each) for each in holders.values()} == {1}
    assert not any(each.children() for [each] in holders.values())
