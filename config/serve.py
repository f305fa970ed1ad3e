"""`turfbook serve`: starts the web server and the jobs, and stops them together."""

import argparse
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Sequence

from config.data_folder import LOOPBACK, data_folder, remember_address

PYTHON = (sys.executable, "-P", "-m")


def serve(arguments: Sequence[str]) -> int:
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
    if status := subprocess.call([*PYTHON, "config.cli", "prepare"]):
        return status
    if everywhere and not os.environ.get("TURFBOOK_URL"):
        print("Set TURFBOOK_URL to this site's address: until then it answers on loopback only.")
    web = [*PYTHON, "config.web", host, str(options.port), str(options.processes)]
    print(f"Turfbook is at {os.environ.get('TURFBOOK_URL') or address}", flush=True)
    return _supervise([web] if options.no_jobs else [web, [*PYTHON, "config.jobs"]])


def _use_demo_data(host: str) -> None:
    if host not in LOOPBACK:
        sys.exit("turfbook: the demo lets anyone sign in, so it only listens on loopback.")
    os.environ |= {"TURFBOOK_DATA_DIR": str(data_folder() / "demo"), "TURFBOOK_DEMO": "true"}
    for name in ("DATABASE_URL", "REDIS_URL", "TURFBOOK_URL", "SECRET_KEY"):
        os.environ.pop(name, None)


def _require_free(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        sys.exit(f"turfbook: cannot listen on {host} port {port}: {error}")


def _supervise(commands: list[list[str]]) -> int:
    """Run until told to stop. If one child ends, so does the rest, for a supervisor to see."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    children = [
        # Ctrl-C reaches only this process, which then stops the others quietly.
        subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session="config.jobs" in command)
        for command in commands
    ]
    try:
        while all(child.poll() is None for child in children):
            time.sleep(0.5)
        print("turfbook: the web server or the jobs stopped unexpectedly.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 0
    finally:
        for child in children:
            child.terminate()
        for child in children:
            try:
                child.wait(20)
            except subprocess.TimeoutExpired:
                child.kill()
