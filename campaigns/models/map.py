from django.db import models

from campaigns.models.campaign import Campaign

LONGEST_NAME = 40


class Landmark(models.Model):
    """A spot on the map. It outlasts its place, which earlier Cycles still show."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="landmarks")
    key = models.CharField(max_length=120, help_text="A territory's, or a gang's for its turf.")
    name = models.CharField(max_length=LONGEST_NAME, blank=True, help_text="The arbitrator's.")
    q = models.IntegerField()
    r = models.IntegerField()
    links = models.JSONField(default=list, help_text="Keys. Both ends list a link.")
    arranged = models.BooleanField(default=False, help_text="An arbitrator moved or linked it.")

    class Meta:
        ordering = ["r", "q"]
        constraints = [
            models.UniqueConstraint("campaign", "key", name="landmark_key_once"),
            models.UniqueConstraint("campaign", "q", "r", name="landmark_cell_once"),
        ]

    def __str__(self) -> str:
        return self.name or self.key

    @property
    def cell(self) -> tuple[int, int]:
        return self.q, self.r
