"""Recording when the jobs of the whole site ran, by the real time even under `tick --now`."""

from datetime import timedelta

from django.utils import timezone

from campaigns.models import JobRun

HEARTBEAT = timedelta(minutes=1)


def note_sweep() -> None:
    """At most once a minute, so that an idle site hardly writes."""
    now = timezone.now()
    if not JobRun.objects.filter(
        job=JobRun.Job.SWEEP, succeeded_at__range=(now - HEARTBEAT, now)
    ).exists():
        JobRun.objects.update_or_create({"succeeded_at": now}, job=JobRun.Job.SWEEP)
