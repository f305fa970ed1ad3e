from django.db import models
from pydantic import TypeAdapter

from campaigns.models.campaign import Campaign
from gangs.models import Batch
from rules.engine.reports import InForce

IN_FORCE = TypeAdapter(InForce)


class Cycle(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="cycle_set")
    number = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=60)
    opened_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    set_going = models.BooleanField(default=False, help_text="Its opening and draw are entered.")
    wound_up = models.BooleanField(default=False, help_text="Its prizes and defaults are entered.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("campaign", "number", name="cycle_once")]

    def __str__(self) -> str:
        return self.name


class CycleEvent(models.Model):
    """An event. It is in force from its Cycle until its last, for as long as its batch stands."""

    cycle = models.ForeignKey(Cycle, models.CASCADE, related_name="events")
    batch = models.OneToOneField(Batch, models.CASCADE, related_name="event")
    details = models.JSONField()
    until = models.PositiveSmallIntegerField(null=True, help_text="A permanent event has no last.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.state.slug

    @property
    def state(self) -> InForce:
        return IN_FORCE.validate_python(self.details)
