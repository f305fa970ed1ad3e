"""No process outlives the one that started it: an orphan would keep the port, or the jobs."""

import os
from multiprocessing import parent_process
from threading import Thread


def die_with_parent() -> None:
    """Exit at once when the parent does, since nobody is left to end a stop that hangs."""
    parent = parent_process()

    def watch() -> None:
        if parent:
            parent.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()
