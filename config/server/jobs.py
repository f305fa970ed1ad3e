"""Worker and beat in one process, for `turfbook serve`. With no Redis they share its memory."""

import os
import warnings
from threading import Thread
from typing import cast

from celery.beat import EmbeddedService
from celery.exceptions import SecurityWarning

from config.celery import app
from config.server.lifeline import die_with_parent


def run() -> None:
    die_with_parent()
    if hasattr(os, "setsid"):
        # Ctrl-C then reaches it only through `serve`, which stops it quietly.
        os.setsid()
    # That warning is about pickled tasks, and ours are JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    worker = app.Worker(pool="solo", quiet=True)
    cast(Thread, EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler)).start()
    worker.start()
