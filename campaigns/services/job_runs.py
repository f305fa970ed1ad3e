"""Recording when the jobs of the whole site ran, by the real time even under `tick --now`."""

from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError
from django.utils import timezone

from campaigns.models import JobRun

HEARTBEAT = timedelta(minutes=1)
BACKUP_RETRY = timedelta(hours=1)


def record_start() -> None:
    """A site must start on a full disk too."""
    with suppress(OperationalError):
        JobRun.objects.update_or_create({"started_at": timezone.now()}, job=JobRun.Job.SWEEP)


def record_sweep() -> None:
    """At most once a minute, so that an idle site hardly writes."""
    now = timezone.now()
    if not JobRun.objects.filter(
        job=JobRun.Job.SWEEP, succeeded_at__range=(now - HEARTBEAT, now)
    ).exists():
        JobRun.objects.update_or_create({"succeeded_at": now}, job=JobRun.Job.SWEEP)


def backup_is_due() -> bool:
    return _is_due(JobRun.objects.filter(job=JobRun.Job.BACKUP).first() or JobRun())


def _is_due(backup: JobRun) -> bool:
    """Once in each day of UTC. One that failed or was killed is tried again after a while."""
    now, started = timezone.now(), backup.started_at
    if started is None:
        return True
    if backup.error or _is_unfinished(backup):
        return abs(now - started) > BACKUP_RETRY
    return started.date() != now.date()


def _is_unfinished(backup: JobRun) -> bool:
    started, succeeded = backup.started_at, backup.succeeded_at
    return started is not None and (succeeded is None or succeeded < started)


def claim_backup() -> bool:
    """True for just one of the processes that ask."""
    backup = JobRun.objects.get_or_create(job=JobRun.Job.BACKUP)[0]
    unclaimed = JobRun.objects.filter(job=backup.job, started_at=backup.started_at)
    # One that was killed could not say so itself.
    error = backup.error or ("It was cut off." if _is_unfinished(backup) else "")
    return _is_due(backup) and unclaimed.update(started_at=timezone.now(), error=error) == 1


def record_backup(is_daily: bool = False) -> None:
    """A backup taken by hand does not hide that the daily ones fail."""
    outcome = {"succeeded_at": timezone.now(), **({"error": ""} if is_daily else {})}
    JobRun.objects.update_or_create(outcome, job=JobRun.Job.BACKUP)


def record_backup_failure(error: str) -> None:
    JobRun.objects.filter(job=JobRun.Job.BACKUP).update(error=error[:500])
