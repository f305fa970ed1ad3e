"""Worker and beat in one process, for `turfbook serve`. With no Redis they share its memory."""

import os
import signal
import sys
import warnings
from threading import Thread
from typing import cast

from celery.beat import EmbeddedService
from celery.exceptions import SecurityWarning

from config.celery import app


def _end_with_parent() -> None:
    """The parent holds our input open, so it closes however the parent dies."""
    sys.stdin.read()
    os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    # That warning is about pickled tasks, and ours are JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    worker = app.Worker(pool="solo", loglevel="WARNING", quiet=True, redirect_stdouts=False)
    Thread(target=_end_with_parent, daemon=True).start()
    cast(Thread, EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler)).start()
    worker.start()


if __name__ == "__main__":
    main()
