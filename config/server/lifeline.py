"""No process outlives the one that started it: an orphan would keep the port, or the jobs."""

import os
from multiprocessing import parent_process
from threading import Thread


def die_with_parent() -> None:
    """At once, since nobody is left to end this process if a gentle stop hangs."""
    parent = parent_process()

    def watch() -> None:
        if parent:
            parent.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()
