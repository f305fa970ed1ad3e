from django.conf import settings
from django.db import models

from campaigns.models.campaign import Campaign


class Byline(models.Model):
    """Who last wrote a text. Gangs change hands, and arbitrators may write for any of them."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="bylines")
    key = models.CharField(max_length=120, help_text="Names the text, within its campaign.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "key", name="byline_once")]

    def __str__(self) -> str:
        return self.key
