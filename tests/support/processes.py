"""A command in its own process, with all that it starts."""

import os
import subprocess
from contextlib import suppress

import psutil

from tests.support.site import eventually

PATIENCE = 900
"""Seconds before a wait counts as a hang. No check depends on being any quicker."""

SETTINGS = ("DATABASE_URL", "REDIS_URL", "EMAIL_", "TURFBOOK_", "DJANGO_", "DISCORD_", "SECRET_KEY")
SETTINGS += ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")


def clean_environment(**more):
    """Without the caller's settings, so that no site but our own is touched."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(SETTINGS)}
    return kept | {"TURFBOOK_READ_ROSTERS": "off"} | more


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Process:
    def __init__(self, name, command, folder, env=None, **options):
        self.name, self.command, self.log_file = name, command, folder / f"{name}.log"
        self.options, self.running = {"cwd": folder, "env": env, **options}, None

    def start(self):
        with self.log_file.open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.running = psutil.Popen(self.command, **streams, **self.options)
        return self

    __enter__ = start

    def __exit__(self, *error):
        self.kill()

    def run(self):
        """To its end, which must be a good one."""
        with self:
            status = self.running.wait(PATIENCE)
        assert status == 0, f"{self.name} failed:\n{self.log}"
        return self.log

    @property
    def log(self):
        return self.log_file.read_text()

    def family(self):
        with suppress(psutil.NoSuchProcess):
            if self.running:
                return [self.running, *self.running.children(recursive=True)]
        return []

    def require_alive(self):
        assert not self.running or is_alive(self.running), f"{self.name} ended:\n{self.log[-4000:]}"

    def kill(self, only=None):
        """SIGKILL it and its descendants, or `only` those, and wait for all of them to go."""
        family, running, self.running = self.family(), self.running, None
        try:
            _kill(only or family)
            eventually(
                lambda: not any(map(is_alive, family)), f"all of {self.name} to end", PATIENCE
            )
        finally:
            _kill(family)
        if running:
            running.wait()


def _kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
