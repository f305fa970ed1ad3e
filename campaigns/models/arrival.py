from django.conf import settings
from django.db import models

from campaigns.models.campaign import Campaign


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
