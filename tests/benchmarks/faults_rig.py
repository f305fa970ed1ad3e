"""What the faults run breaks: servers of its own, on free loopback ports, in a scratch folder."""

import asyncio
import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from signal import SIGQUIT

import httpx
import psutil
import psycopg
import redis

from tests.support.processes import PATIENCE, Process, clean_environment
from tests.support.site import BIN, COMPOSE, Mailbox, eventually, free_port

ISSUE_TOKENS = """
import json
from campaigns.services.users import issue_token, verified_account
print(json.dumps([issue_token(verified_account(address), "Load") for address in {addresses!r}]))
"""


class StallingMailbox(Mailbox):
    """It knows no `nobody…`, puts each `busy…` off once, and stalls when told to."""

    def __init__(self):
        super().__init__()
        self.stalls, self.stalled, self.put_off = False, set(), set()

    async def handle_RCPT(self, server, session, envelope, address, options):
        try:
            while self.stalls:
                self.stalled.add(session.peer[1])
                await asyncio.sleep(0.05)
        finally:
            self.stalled.discard(session.peer[1])
        if address.startswith("nobody"):
            return "550 No such user"
        if address.startswith("busy") and address not in self.put_off:
            self.put_off.add(address)
            return "451 Try later"
        return await super().handle_RCPT(server, session, envelope, address, options)

    def is_stalling(self, process):
        with suppress(psutil.NoSuchProcess):
            ports = {c.laddr.port for each in process.family() for c in each.net_connections("tcp")}
            return bool(ports & self.stalled.copy())


class Rig(ExitStack):
    """The embedded default."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.processes, self.urls, self.mailbox = folder, [], [], StallingMailbox()
        self.env = clean_environment(
            PATH=f"{BIN}{os.pathsep}{os.environ['PATH']}",
            TURFBOOK_DATA_DIR=str(folder / "data"),
            TURFBOOK_URL="http://127.0.0.1",
            EMAIL_URL=self.mailbox.url,
        )

    def start(self):
        self.enter_context(self.mailbox)
        self.serve = self.spawn_web("serve", ["turfbook", "serve"])
        self.wait_until_up()

    def spawn(self, name, command, env=None, **options):
        process = Process(name, command, self.folder, self.env | (env or {}), **options)
        self.processes.append(self.enter_context(process))
        return process

    def spawn_web(self, name, command):
        port = free_port()
        self.urls.append(f"http://127.0.0.1:{port}")
        return self.spawn(name, [*command, "--host=127.0.0.1", f"--port={port}"])

    def wait(self, find, what):
        def look():
            for process in self.processes:
                process.require_alive()
            return find()

        return eventually(look, what, PATIENCE)

    def is_up(self):
        with suppress(httpx.TransportError):
            options = {"trust_env": False, "timeout": PATIENCE, "verify": False}
            return all(httpx.get(f"{url}/healthz", **options).is_success for url in self.urls)

    is_healthy = is_up

    def wait_until_up(self):
        self.wait(self.is_up, "the web servers")

    def turfbook(self, *arguments):
        return Process(arguments[0], ["turfbook", *arguments], self.folder, self.env).run()

    def tokens(self, addresses):
        printed = self.turfbook("shell", "-v0", "-c", ISSUE_TOKENS.format(addresses=addresses))
        return json.loads(printed.splitlines()[-1])

    def connect(self):
        path = self.folder / "data" / "turfbook.sqlite3"
        return sqlite3.connect(path, timeout=PATIENCE, isolation_level=None)

    def sql(self, statement):
        with closing(self.connect()) as database:
            rows = database.execute(statement)
            return rows.fetchall() if rows.description else []

    @property
    def log(self):
        return "".join(process.log for process in self.processes)


def composed(service):
    """A command of docker-compose.yml, with each variable at its default."""
    return shlex.split(re.sub(r"\$\{\w+:-(.*?)\}", r"\1", COMPOSE["services"][service]["command"]))


def _postgres_program(name):
    packaged = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = shutil.which(name) or (packaged and packaged[-1])
    assert found, f"This needs PostgreSQL's {name} on the PATH."
    return found


class ComposedRig(Rig):
    """Two of each service of docker-compose.yml, by its commands and health checks."""

    def start(self):
        self.enter_context(self.mailbox)
        self._start_postgres()
        self._start_redis()
        Process("migrate", composed("migrate"), self.folder, self.env).run()
        web = [*composed("web"), "--processes=1"]
        self.webs = [self.spawn_web(f"web{n}", web) for n in (1, 2)]
        self.workers = [self._spawn_job("worker", n) for n in (1, 2)]
        self.beats = [self._spawn_job("beat", n) for n in (1, 2)]
        self.wait_until_up()

    def _spawn_job(self, service, n):
        pulse = {"TURFBOOK_PULSE_FILE": str(self.folder / f"{service}{n}.pulse")}
        return self.spawn(f"{service}{n}", composed(service), pulse)

    def _start_postgres(self):
        data, port = self.folder / "postgres", free_port()
        data.mkdir()
        owner = {"user": "postgres"} if os.geteuid() == 0 else {}
        if owner:
            self.folder.chmod(0o755)
            shutil.chown(data, **owner)
        create = [_postgres_program("initdb"), data, "-Upostgres", "-Atrust", "-EUTF8", "--no-sync"]
        Process("initdb", create, self.folder, **owner).run()
        run = [_postgres_program("postgres"), "-D", data, f"-p{port}", "-h127.0.0.1", "-k", data]
        server = self.spawn("postgres", run, **owner)
        # Killed outright, it would leave its shared memory behind.
        self.callback(lambda: (server.running.send_signal(SIGQUIT), server.running.wait(PATIENCE)))
        self.env["DATABASE_URL"] = f"postgres://postgres@127.0.0.1:{port}/postgres"
        self.wait(lambda: "ready to accept" in server.log, "PostgreSQL")

    def _start_redis(self):
        assert shutil.which("redis-server"), "This needs redis-server on the PATH."
        port = str(free_port())
        self.redis = self.spawn(
            "redis", [*composed("redis"), "--bind", "127.0.0.1", "--port", port]
        )
        self.env["REDIS_URL"] = f"redis://127.0.0.1:{port}/0"

    def connect(self):
        return psycopg.connect(self.env["DATABASE_URL"], autocommit=True, options="-c timezone=UTC")

    def drop_connections(self):
        others = "backend_type = 'client backend' AND pid <> pg_backend_pid()"
        self.sql(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")

    def empty_redis(self):
        """Return whether it was up."""
        with suppress(redis.ConnectionError), redis.from_url(self.env["REDIS_URL"]) as broker:
            return broker.flushall()

    def is_healthy(self):
        return all(map(self._passes_its_check, [*self.webs, *self.workers, *self.beats]))

    def _passes_its_check(self, process):
        form, *test = COMPOSE["services"][process.name[:-1]]["healthcheck"]["test"]
        if process in self.webs:
            url = self.urls[self.webs.index(process)]
            test = [word.replace("http://127.0.0.1:8000", url) for word in test]
        command = ["sh", "-c", test[0].replace("$$", "$")] if form == "CMD-SHELL" else test
        done = subprocess.run(command, env=process.options["env"], capture_output=True, check=False)
        return done.returncode == 0
