from datetime import UTC, datetime, time, timedelta

from django.db import models
from django.urls import reverse
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext

from campaigns.models.campaign import Campaign


class Issue(models.Model):
    """A newsletter. The one not yet sent has no content: it is written when it goes.

    Until then the arbitrator's changes are kept under the keys of the pieces they concern.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="issues")
    number = models.PositiveIntegerField()
    editorial = models.TextField(blank=True)
    held = models.BooleanField(default=False)
    edits = models.JSONField(default=dict, help_text="New words, with the facts they rested on.")
    dropped = models.JSONField(default=list)
    running_order = models.JSONField(default=list)
    content = models.JSONField(default=dict)
    last_batch = models.BigIntegerField(default=0, help_text="Where the next issue takes up.")
    sent_at = models.DateTimeField(null=True)
    mailed_to = models.BigIntegerField(
        null=True, help_text="While copies are still to be written: the last member to get one."
    )

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "number", name="issue_once")]

    def __str__(self) -> str:
        return gettext("Issue %(number)s") % {"number": self.number}

    def get_absolute_url(self) -> str:
        return reverse("issue", args=[self.campaign_id, self.number])

    @property
    def mail_key(self) -> str:
        return f"issue:{self.campaign_id}:{self.number}"


class PressDay(models.Model):
    """When issues go, on the campaign's wall clock. Without one, they count from its start."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="press_day")
    weekday = models.PositiveSmallIntegerField(choices=WEEKDAYS)
    hour = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return gettext("%(day)ss at %(hour)s:00") % {
            "day": self.get_weekday_display(),
            "hour": f"{self.hour:02}",
        }

    def first_from(self, moment: datetime) -> datetime:
        day = self.campaign.day_of(moment)
        day += timedelta(days=(self.weekday - day.weekday()) % 7)
        this, following = (
            datetime.combine(each, time(self.hour), self.campaign.tzinfo).astimezone(UTC)
            for each in (day, day + timedelta(weeks=1))
        )
        return this if this >= moment else following
