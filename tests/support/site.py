"""A real Turfbook in its own processes, and an SMTP server for it, all on loopback.

With DATABASE_URL and REDIS_URL set, the site gets a scratch database and runs the web, worker
and beat commands of docker-compose.yml. Otherwise it is the embedded default.
"""

import email
import email.policy
import json
import os
import shlex
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import yaml
from aiosmtpd.controller import Controller

from tests.support.paths import ROOT

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
BIN = Path(sys.executable).parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def eventually(find, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return found


class Mailbox:
    def __init__(self):
        self.port, self.received, self.refusing = free_port(), [], {}
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.server = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=30)

    def __enter__(self):
        self.server.start()
        return self

    def __exit__(self, *error):
        self.server.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusing:
            envelope.rcpt_tos.append(address)
        return self.refusing.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        message.wire, message.recipients = envelope.content, envelope.rcpt_tos
        self.received.append(message)
        return "250 OK"

    def to(self, address, subject=""):
        return [m for m in self.received if address in m.recipients and subject in m["Subject"]]

    def wait_for(self, address, subject=""):
        return eventually(lambda: self.to(address, subject), f"mail to {address}")[-1]


class Site:
    def __init__(self, folder, **environment):
        self.port, self.folder, self.processes = free_port(), folder, []
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = os.environ | {"TURFBOOK_DATA_DIR": str(folder / "data")} | environment
        self.env.pop("DJANGO_SETTINGS_MODULE", None)
        self.server, self.database = os.environ.get("DATABASE_URL"), f"turfbook_{uuid.uuid4().hex}"

    def __enter__(self):
        if self.server:
            self._administer(f"CREATE DATABASE {self.database}")
            self.env["DATABASE_URL"] = urlsplit(self.server)._replace(path=self.database).geturl()
            self.run("migrate")
        return self

    def __exit__(self, *error):
        self.stop()
        if self.server:
            self._administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def _administer(self, statement):
        with psycopg.connect(self.server, autocommit=True) as connection:
            connection.execute(statement)

    def run(self, *arguments, check=True):
        command = [BIN / "turfbook", *arguments]
        options = {"env": self.env, "cwd": self.folder, "capture_output": True, "text": True}
        done = subprocess.run(command, timeout=300, check=False, **options)
        assert not (check and done.returncode), done.stderr
        return done

    def _spawn(self, program, *arguments):
        with (self.folder / "log").open("ab") as log:
            options = {"env": self.env, "cwd": self.folder, "stdout": log, "stderr": log}
            self.processes.append(subprocess.Popen([BIN / program, *arguments], **options))

    def serve(self, *flags):
        apart = bool(self.server and self.env.get("REDIS_URL")) and "--demo" not in flags
        self._spawn("turfbook", "serve", f"--port={self.port}", *flags, *["--no-jobs"] * apart)
        eventually(self._is_ready, "the site to start", 240)
        for service in ("worker", "beat") * apart:
            self._spawn(*shlex.split(COMPOSE["services"][service]["command"]))
        return self

    def _is_ready(self):
        assert self.processes[0].poll() is None, self.log
        try:
            return self.request("/healthz")[0] == 200
        except OSError:
            return False

    def stop(self):
        for process in self.processes:
            process.terminate()
        while self.processes:
            self.processes.pop().wait(60)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def request(self, path, data=None, headers=None):
        request = urllib.request.Request(self.url + path, data, headers or {})
        try:
            with urllib.request.urlopen(request, timeout=60) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def api(self, token, path, body=None):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        status, text = self.request(f"/api/v1/{path}", data, headers)
        assert status < 300, text
        return json.loads(text)
