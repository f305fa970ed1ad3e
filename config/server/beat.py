"""The timer that starts each sweep."""

from typing import Any

from celery.beat import Scheduler
from django.conf import settings


class SteadyScheduler(Scheduler):
    """Sweep, sleep, and sweep again.

    Celery's own scheduler reads the wall clock, so if that is set back an hour it waits an hour.
    """

    def tick(self, *args: Any, **kwargs: Any) -> float:
        self.apply_entry(self.schedule["sweep"], producer=self.producer)
        return float(settings.SWEEP_SECONDS)
