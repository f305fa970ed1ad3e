from django.db import models
from django.urls import reverse
from django.utils.translation import gettext

from campaigns.models.campaign import Campaign
from gangs.models import Gang


class Picture(models.Model):
    """A gang's photo of a battle, portrait of a fighter or emblem, or the campaign's banner.

    In the database, it is in every backup.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pictures")
    gang = models.ForeignKey(Gang, models.CASCADE, null=True, related_name="pictures")
    battle = models.ForeignKey("battles.Battle", models.CASCADE, null=True, related_name="pictures")
    fighter = models.CharField(max_length=120, blank=True, help_text="Their key.")
    digest = models.CharField(max_length=32)
    caption = models.CharField(max_length=200, blank=True)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    data = models.BinaryField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.caption or (gettext("A photo by %(gang)s") % {"gang": self.gang})

    def get_absolute_url(self) -> str:
        return reverse("picture", args=[self.campaign_id, self.digest])
