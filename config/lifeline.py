"""No process outlives the one that started it: an orphan would keep the port, or the jobs."""

import os
import signal
from multiprocessing import parent_process
from threading import Thread


def stop_with_serve() -> None:
    """`serve` holds our input open, so it closes however `serve` dies."""

    def watch() -> None:
        # Not `sys.stdin`, whose lock a forked child would inherit held.
        os.read(0, 1)
        os.kill(os.getpid(), signal.SIGTERM)

    Thread(target=watch, daemon=True).start()


def die_with_parent() -> None:
    """For a child of `multiprocessing`. Nobody is left to end it if a gentle stop hangs."""
    parent = parent_process()

    def watch() -> None:
        if parent:
            parent.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()
