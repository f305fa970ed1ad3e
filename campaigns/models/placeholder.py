from django.conf import settings
from django.db import models

from campaigns.models.campaign import Campaign
from gangs.models import Gang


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
