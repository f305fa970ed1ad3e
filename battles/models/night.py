"""Club nights."""

from datetime import datetime, timedelta

from django.db import models
from django.utils.formats import date_format
from django.utils.translation import gettext

from battles.models.challenge import Challenge
from campaigns.models import Campaign
from gangs.models import Gang, new_code


class Night(models.Model):
    """One club night. Its day and time are on the campaign's wall clock."""

    SMALL_HOURS = timedelta(hours=6)

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="nights")
    usual_day = models.DateField(help_text="Names it, wherever it is moved to.")
    day = models.DateField()
    time = models.TimeField()
    place = models.CharField(max_length=120, blank=True)
    skipped = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "usual_day", name="night_once")]

    def __str__(self) -> str:
        return date_format(self.day, "l j F")

    @property
    def starts_at(self) -> datetime:
        return datetime.combine(self.day, self.time, self.campaign.tzinfo)

    @property
    def ends_at(self) -> datetime:
        """When the next night takes its place."""
        midnight = datetime.combine(self.day, datetime.min.time(), self.campaign.tzinfo)
        return midnight + timedelta(days=1) + self.SMALL_HOURS

    @property
    def when(self) -> str:
        return gettext("%(day)s at %(time)s") % {"day": self, "time": f"{self.time:%H:%M}"}


class Attendance(models.Model):
    """Whether a gang is at a night, as its player said or as it was ticked off at the door."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="attendance")
    gang = models.ForeignKey(Gang, models.CASCADE, related_name="+")
    coming = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint("night", "gang", name="attendance_once")]

    def __str__(self) -> str:
        return f"{self.gang}: {'coming' if self.coming else 'away'}"


class NightTable(models.Model):
    """Where a challenge is played on a night."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="tables")
    number = models.PositiveSmallIntegerField()
    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="night_tables")
    code = models.CharField(max_length=32, default=new_code, unique=True, help_text="On its slip.")

    class Meta:
        constraints = [
            models.UniqueConstraint("night", "number", name="night_table_once"),
            models.UniqueConstraint("night", "challenge", name="night_challenge_once"),
        ]

    def __str__(self) -> str:
        return gettext("Table %(table)s") % {"table": self.number}

    @property
    def can_change(self) -> bool:
        return self.challenge.is_paired and self.challenge.is_open
