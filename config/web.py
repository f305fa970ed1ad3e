"""The web server of `turfbook serve`, which gives it a host, a port and a number of processes."""

import sys
from collections.abc import Callable
from typing import Any

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from config import lifeline, logs

THREADS = 8


def application() -> Callable[..., Any]:
    """Called in each web process. Their parent never loads Django, and stays small."""
    lifeline.die_with_parent()
    from config import wsgi

    return wsgi.application


def main(host: str, port: str, processes: str) -> None:
    lifeline.stop_with_serve()
    Granian(
        "config.web:application",
        host,
        int(port),
        factory=True,
        interface=Interfaces.WSGI,
        workers=int(processes),
        blocking_threads=THREADS,
        websockets=False,
        log_level=LogLevels.error,
        log_dictconfig=logs.config(),
        respawn_failed_workers=True,
        workers_kill_timeout=5,
    ).serve()


if __name__ == "__main__":
    main(*sys.argv[1:])
