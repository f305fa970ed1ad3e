from django.db import models

from campaigns.models.campaign import Campaign
from gangs.models import Gang


class Secret(models.Model):
    """A secret mission, or with no gang a scheduled event.

    It stays out of the ledger until it is revealed, so nothing that reads the books can leak it.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="secrets")
    key = models.SlugField(max_length=40, db_index=False, help_text="Its holding's, once revealed.")
    gang = models.ForeignKey(Gang, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=120)
    text = models.TextField(blank=True)
    reward = models.JSONField(default=dict)
    event = models.SlugField(max_length=80, blank=True, db_index=False, help_text="In the rules.")
    first = models.PositiveSmallIntegerField(help_text="The Cycle in which it begins.")
    last = models.PositiveSmallIntegerField(default=0, help_text="0 if it has no last Cycle.")

    class Meta:
        ordering = ["first", "pk"]
        constraints = [models.UniqueConstraint("campaign", "key", name="secret_once")]

    def __str__(self) -> str:
        return self.key
