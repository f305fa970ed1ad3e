"""Whether the site is looking after itself, for its owner and for monitors."""

import shutil
from collections.abc import Iterator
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


class SiteHealth:
    def __init__(self) -> None:
        now, runs = timezone.now(), JobRun.objects.in_bulk()
        sweep, backup = runs.get(JobRun.Job.SWEEP, JobRun()), runs.get(JobRun.Job.BACKUP, JobRun())
        self.jobs_ran_at, self.last_backup_at = sweep.succeeded_at, backup.succeeded_at
        # A time far ahead is from before the clock was set back, and running jobs would replace it.
        signs = (sweep.succeeded_at, LATE), (sweep.started_at, STARTING)
        self.jobs_are_stalled = not any(at and abs(now - at) <= grace for at, grace in signs)
        self.free_disk_bytes = shutil.disk_usage(settings.DATA_DIR).free
        mail = Message.objects.filter(webhook=None)
        waiting = mail.filter(state=Message.State.WAITING)
        self.waiting_mail = waiting.count()
        # Dismissing a failure clears its error.
        self.failed_mail = mail.filter(state=Message.State.FAILED).exclude(error="").count()
        self.damaged_campaigns = list(Campaign.objects.exclude(job_error="").order_by("pk"))
        stuck = waiting.filter(attempts__gte=STUCK_MAIL_ATTEMPTS).exclude(error="").count()
        self.problems = list(self._problems(now, backup, stuck))

    def _problems(self, now: datetime, backup: JobRun, stuck: int) -> Iterator[Problem]:
        if self.jobs_are_stalled:
            text = gettext("The jobs are not running, so no Cycle turns and most mail waits.")
            yield Problem("jobs", text)
        if self.free_disk_bytes < LOW_DISK_BYTES:
            text = gettext("The disk is full, or nearly: %(megabytes)s MB are free.")
            yield Problem("disk", text % {"megabytes": self.free_disk_bytes // 1024**2})
        if settings.AUTOMATIC_BACKUPS and backup.error:
            text = gettext("The last automatic backup failed: %(error)s")
            yield Problem("backup", text % {"error": backup.error})
        elif settings.AUTOMATIC_BACKUPS and now - (backup.succeeded_at or now) > BACKUP_OVERDUE:
            yield Problem("backup", gettext("The last backup is over two days old."))
        if stuck:
            text = ngettext(
                "%(count)s mail keeps failing, and will be tried again.",
                "%(count)s mails keep failing, and will be tried again.",
                stuck,
            )
            yield Problem("mail", text % {"count": stuck})
        for campaign in self.damaged_campaigns:
            text = gettext("The jobs of %(campaign)s fail: %(error)s")
            yield Problem("campaigns", text % {"campaign": campaign, "error": campaign.job_error})
