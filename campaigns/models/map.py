from django.db import models
from django.urls import reverse

from campaigns.models.campaign import Campaign

LONGEST_NAME, LONGEST_NOTE = 40, 1000
PICTURE_SIDE = 2560
WHOLE = 1000
"""A pin's position is in thousandths of the picture's width and height."""


class Landmark(models.Model):
    """A spot on the map. It outlasts its place, which earlier Cycles still show."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="landmarks")
    key = models.CharField(max_length=120, help_text="A territory's, or a gang's for its turf.")
    name = models.CharField(max_length=LONGEST_NAME, blank=True, help_text="The arbitrator's.")
    q = models.IntegerField()
    r = models.IntegerField()
    links = models.JSONField(default=list, help_text="Keys. Both ends list a link.")
    arranged = models.BooleanField(default=False, help_text="An arbitrator moved or linked it.")
    note = models.CharField(max_length=LONGEST_NOTE, blank=True)
    across = models.PositiveSmallIntegerField(null=True, help_text="On the club's own map.")
    down = models.PositiveSmallIntegerField(null=True)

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

    @property
    def pin(self) -> tuple[int, int] | None:
        return None if self.across is None or self.down is None else (self.across, self.down)


class MapPicture(models.Model):
    """The club's own map, which is shown in place of the generated one."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=32)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.digest

    def get_absolute_url(self) -> str:
        return f"{reverse('map-picture', args=[self.campaign_id])}?v={self.digest}"
