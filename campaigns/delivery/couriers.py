"""The threads that talk to other servers, so that one which stalls holds up no job."""

import logging
from collections.abc import Callable
from functools import partial
from threading import Event, Lock, Thread

from django.db import connection
from django.db.models import Q

from campaigns.delivery import outbox

logger = logging.getLogger(__name__)


class Courier:
    """A thread for one kind of work. The work is given an event, which is set to stop it."""

    def __init__(self, name: str, work: Callable[[Event], None]) -> None:
        self.name, self.work = name, work
        self._thread: Thread | None = None
        self._recalled, self._lock = Event(), Lock()

    def send_out(self) -> None:
        """Start the thread unless it is running. It goes on until nothing is due."""
        with self._lock:
            if not (self._thread and self._thread.is_alive()):
                self._thread = Thread(target=self._run, daemon=True)
                self._thread.start()

    def recall(self) -> None:
        """Stop, and wait for the message being sent, which would otherwise be sent again."""
        self._recalled.set()
        if self._thread:
            self._thread.join(outbox.LEASE.total_seconds())
        self._recalled.clear()

    def _run(self) -> None:
        try:
            self.work(self._recalled)
        except Exception:
            logger.exception("%s broke off, and goes on after the next sweep", self.name)
        finally:
            connection.close()


def _send_due(kind: Q, recalled: Event) -> None:
    """Claims stop two processes from sending the same message."""
    for pk in outbox.each_due(kind):
        if recalled.is_set():
            return
        outbox.deliver(pk)


COURIERS = [
    Courier("Sending", partial(_send_due, kind)) for kind in (Q(webhook=None), ~Q(webhook=None))
]
