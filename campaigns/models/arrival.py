from django.conf import settings
from django.db import models

from campaigns.models.campaign import Campaign
from gangs.models import Gang


class Arrival(models.Model):
    """A campaign file on its way in. Until this row goes, its campaign is shown to nobody."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    campaign = models.OneToOneField(Campaign, models.SET_NULL, null=True, related_name="arrival")
    source = models.CharField(max_length=100, unique=True, help_text="As its campaign's.")
    new_rules = models.JSONField(default=list, help_text="Digests that only this file brought.")
    is_queued = models.BooleanField(default=False, help_text="Its request has left it to the jobs.")
    due_at = models.DateTimeField(help_text="Whoever is at work on it keeps putting this off.")
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.source


class Placeholder(models.Model):
    """Someone from the site that a campaign was imported from, with a gang that they ran there.

    Their account is only a name for the history to show: it has no address, and cannot sign in.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="placeholders")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="placeholders")
    gang = models.OneToOneField(Gang, models.CASCADE, null=True, related_name="+")
    claim_code = models.CharField(max_length=32, blank=True, help_text="The gang's, on arrival.")

    def __str__(self) -> str:
        return self.user.first_name
