"""The web server of `turfbook serve`."""

import ctypes
import platform
from collections.abc import Callable
from typing import Any

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from config import logs
from config.server.lifeline import die_with_parent

THREADS = 8
M_ARENA_MAX = -8


def _share_one_heap() -> None:
    """glibc gives each thread a heap, and each would keep the memory of its largest upload."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def application() -> Callable[..., Any]:
    """Called in each web process."""
    die_with_parent()
    from config import wsgi
    from config.storage.database_pool import use_pool

    use_pool(THREADS)
    return wsgi.application


def run(host: str, port: int, processes: int) -> None:
    die_with_parent()
    _share_one_heap()
    Granian(
        "config.server.web:application",
        host,
        port,
        factory=True,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=THREADS,
        websockets=False,
        log_level=LogLevels.error,
        log_dictconfig=logs.config(),
        respawn_failed_workers=True,
        workers_kill_timeout=5,
    ).serve()
