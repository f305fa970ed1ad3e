"""Worker and beat in one process, for `turfbook serve`. With no Redis they share its memory."""

import warnings
from threading import Thread
from typing import cast

from celery.beat import EmbeddedService
from celery.exceptions import SecurityWarning

from config import lifeline
from config.celery import app


def main() -> None:
    # That warning is about pickled tasks, and ours are JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    worker = app.Worker(pool="solo", quiet=True)
    lifeline.stop_with_serve()
    cast(Thread, EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler)).start()
    worker.start()


if __name__ == "__main__":
    main()
