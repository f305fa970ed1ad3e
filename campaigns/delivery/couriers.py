"""The threads that empty the outbox, so that a server which stalls holds up no job."""

import logging
from threading import Event, Lock, Thread

from django.db import connection
from django.db.models import Q

from campaigns.delivery import outbox

logger = logging.getLogger(__name__)


class Courier:
    """A thread that sends one kind of message. Claims stop two processes sending the same one."""

    def __init__(self, carries: Q) -> None:
        self.carries = carries
        self._thread: Thread | None = None
        self._recalled, self._lock = Event(), Lock()

    def send_out(self) -> None:
        """Start the thread unless it is running. It goes on until nothing is due."""
        with self._lock:
            if not (self._thread and self._thread.is_alive()):
                self._thread = Thread(target=self._send_due, daemon=True)
                self._thread.start()

    def recall(self) -> None:
        """Stop, and wait for the message being sent, which would otherwise be sent again."""
        self._recalled.set()
        if self._thread:
            self._thread.join(outbox.LEASE.total_seconds())
        self._recalled.clear()

    def _send_due(self) -> None:
        try:
            for pk in outbox.each_due(self.carries):
                if self._recalled.is_set():
                    return
                outbox.deliver(pk)
        except Exception:
            logger.exception("Sending broke off, and goes on after the next sweep")
        finally:
            connection.close()


COURIERS = (Courier(Q(webhook=None)), Courier(~Q(webhook=None)))
