"""`turfbook serve`: starts the web server and the jobs, and stops them together."""

import argparse
import multiprocessing
import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import Any

from config.server.loading import loading
from config.storage.data_folder import LOOPBACK, data_folder, remember_address

Part = Callable[[], None]

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
STOP_SECONDS = 20
# Elsewhere forking is unsafe or impossible, and each child loads the site again.
CHILDREN: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def serve(arguments: Sequence[str], prepare: Part) -> int:
    parser = argparse.ArgumentParser("turfbook serve", description="Run the site and its jobs.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--demo", action="store_true", help="a played campaign, in its own data")
    parser.add_argument("--no-jobs", action="store_true", help="leave jobs to worker and beat")
    parser.add_argument(
        "--processes", type=int, default=1, help="web processes, one a core at most"
    )
    options = parser.parse_args(arguments)
    if options.processes < 1:
        sys.exit("turfbook: --processes takes a number from 1 up.")
    host = "127.0.0.1" if options.host == "localhost" else options.host
    if options.demo:
        _use_demo_data(host)
    _require_free(host, options.port)
    everywhere = host in ("0.0.0.0", "::")
    named = "127.0.0.1" if everywhere else f"[{host}]" if ":" in host else host
    address = f"http://{named}:{options.port}"
    remember_address(address)
    _load_the_site()
    if status := _run_apart(prepare):
        return status
    if everywhere and not os.environ.get("TURFBOOK_URL"):
        print("Set TURFBOOK_URL to this site's address: until then it answers on loopback only.")
    from config.server import jobs, web

    parts: list[Part] = [partial(web.run, host, options.port, options.processes)]
    print(f"Turfbook is at {os.environ.get('TURFBOOK_URL') or address}", flush=True)
    return _supervise(parts if options.no_jobs else [*parts, jobs.run])


def _use_demo_data(host: str) -> None:
    if host not in LOOPBACK:
        sys.exit("turfbook: the demo lets anyone sign in, so it only listens on loopback.")
    os.environ |= {"TURFBOOK_DATA_DIR": str(data_folder() / "demo"), "TURFBOOK_DEMO": "true"}
    os.environ["TURFBOOK_BACKUPS"] = "off"
    for name in ("DATABASE_URL", "REDIS_URL", "TURFBOOK_URL", "SECRET_KEY"):
        os.environ.pop(name, None)


def _require_free(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        sys.exit(f"turfbook: cannot listen on {host} port {port}: {error}")


def _load_the_site() -> None:
    """Once, before the children are forked, so that they share its memory. It opens nothing."""
    with loading():
        for module in ("config.wsgi", "config.urls", "campaigns.tasks"):
            import_module(module)


def _run_apart(part: Part) -> int:
    """In a child, so that the others inherit neither its connections nor its garbage."""
    child = CHILDREN.Process(target=part)
    child.start()
    try:
        child.join()
    finally:
        child.kill()
    return int(child.exitcode)


def _supervise(parts: list[Part]) -> int:
    """Run until told to stop. If one child ends, so does the rest, for a supervisor to see."""
    children = [CHILDREN.Process(target=part) for part in parts]
    # The children inherit this. Until they are all started a signal ends us, and so them, at once.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    for child in children:
        child.start()
    # A signal is only noted. If it raised, a second one would break off the stopping.
    received: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda got, frame: received.append(got))
    while not received and all(child.is_alive() for child in children):
        time.sleep(0.5)
    status = 0 if received else 1
    for child in children:
        child.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        child.join(max(0, deadline - time.monotonic()))
        child.kill()
    for number in STOP_SIGNALS:
        # Python drops its handlers as it exits, and a late signal would then change the status.
        signal.signal(number, signal.SIG_IGN)
    if status:
        print("turfbook: the web server or the jobs stopped unexpectedly.", file=sys.stderr)
    return status
