"""Whether the site is looking after itself, for its owner and for monitors."""

import shutil
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext, ngettext

from campaigns.models import Campaign, JobRun, Message
from campaigns.queries.calendar import LATE

LOW_DISK_BYTES = 100 * 1024 * 1024
BACKUP_OVERDUE = timedelta(days=2)
STARTING = timedelta(minutes=1)
"""How long the jobs have for their first sweep, once the site has started."""
STUCK_MAIL_ATTEMPTS = 5
"""About four minutes of retries, so that one refused connection raises no alarm."""


@dataclass(frozen=True)
class Problem:
    check: str
    """`jobs`, `disk`, `backup`, `mail` or `campaigns`. Only this may be shown to the public."""
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class SiteHealth:
    jobs_ran_at: datetime | None
    jobs_are_stalled: bool
    free_disk_bytes: int
    last_backup_at: datetime | None
    waiting_mail: int
    failed_mail: int
    damaged_campaigns: list[Campaign]
    """Those whose last job failed. Each one's `job_error` says why."""
    problems: list[Problem]


def site_health() -> SiteHealth:
    now, runs = timezone.now(), JobRun.objects.in_bulk()
    sweep = runs.get(JobRun.Job.SWEEP, JobRun())
    jobs_ran_at = sweep.succeeded_at
    # A time far ahead is from before the clock was set back, and running jobs would replace it.
    jobs_are_stalled = not any(
        at and abs(now - at) <= grace
        for at, grace in ((jobs_ran_at, LATE), (sweep.started_at, STARTING))
    )
    backup = runs.get(JobRun.Job.BACKUP, JobRun())
    free_disk_bytes = shutil.disk_usage(settings.DATA_DIR).free
    mail = Message.objects.filter(webhook=None)
    waiting = mail.filter(state=Message.State.WAITING)
    damaged = list(Campaign.objects.exclude(job_error="").order_by("pk"))

    problems = []
    if jobs_are_stalled:
        text = gettext("The jobs are not running, so no Cycle turns and most mail waits.")
        problems.append(Problem("jobs", text))
    if free_disk_bytes < LOW_DISK_BYTES:
        text = gettext("The disk is full, or nearly: %(megabytes)s MB are free.")
        problems.append(Problem("disk", text % {"megabytes": free_disk_bytes // 1024**2}))
    if settings.AUTOMATIC_BACKUPS and backup.error:
        text = gettext("The last automatic backup failed: %(error)s")
        problems.append(Problem("backup", text % {"error": backup.error}))
    elif settings.AUTOMATIC_BACKUPS and _is_overdue(backup, now):
        problems.append(Problem("backup", gettext("The last backup is over two days old.")))
    if stuck := waiting.filter(attempts__gte=STUCK_MAIL_ATTEMPTS).exclude(error="").count():
        text = ngettext(
            "%(count)s mail keeps failing, and will be tried again.",
            "%(count)s mails keep failing, and will be tried again.",
            stuck,
        )
        problems.append(Problem("mail", text % {"count": stuck}))
    for campaign in damaged:
        text = gettext("The jobs of %(campaign)s fail: %(error)s")
        problems.append(
            Problem("campaigns", text % {"campaign": campaign, "error": campaign.job_error})
        )

    return SiteHealth(
        jobs_ran_at=jobs_ran_at,
        jobs_are_stalled=jobs_are_stalled,
        free_disk_bytes=free_disk_bytes,
        last_backup_at=backup.succeeded_at,
        waiting_mail=waiting.count(),
        # Dismissing a failure clears its error.
        failed_mail=mail.filter(state=Message.State.FAILED).exclude(error="").count(),
        damaged_campaigns=damaged,
        problems=problems,
    )


def _is_overdue(backup: JobRun, now: datetime) -> bool:
    return backup.succeeded_at is not None and now - backup.succeeded_at > BACKUP_OVERDUE
