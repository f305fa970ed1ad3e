from django.conf import settings
from django.db import models

from battles.models.report import Battle
from campaigns.models import Campaign, RulesSnapshot
from campaigns.models.cycle import IN_FORCE
from gangs.models import Batch, Gang
from rules.engine import reports


class Order(models.Model):
    """One thing a gang does between battles. It waits with the gang's pending report, if any."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="orders")
    gang = models.ForeignKey(Gang, models.CASCADE, related_name="orders")
    key = models.CharField(max_length=12, help_text="Scopes its dice.")
    token = models.CharField(max_length=100, help_text="Absorbs a form that is sent twice.")
    verb = models.SlugField(db_index=False)
    subject = models.CharField(max_length=130, blank=True)
    answers = models.JSONField(default=dict)
    overrule = models.TextField(blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    # Pinned when it is given.
    cycle = models.PositiveSmallIntegerField()
    snapshot = models.ForeignKey(RulesSnapshot, models.PROTECT, related_name="+")
    events = models.JSONField(default=list)
    rivals_above = models.PositiveSmallIntegerField(default=0)
    keys_by_meaning = models.BooleanField(
        default=False, help_text="The first release numbered an order's holdings by position."
    )

    battle = models.ForeignKey(Battle, models.CASCADE, null=True, related_name="orders")
    batch = models.OneToOneField(Batch, models.CASCADE, null=True, related_name="order")
    cancelled = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("campaign", "key", name="order_key_once"),
            models.UniqueConstraint("campaign", "token", name="order_token_once"),
        ]

    def __str__(self) -> str:
        return f"{self.gang}: {self.title.lower()}"

    @property
    def title(self) -> str:
        return self.campaign.game_format.order_types[self.verb].title

    @property
    def state(self) -> reports.Order:
        events = tuple(map(IN_FORCE.validate_python, self.events))
        return reports.Order(
            self.key,
            self.gang.key,
            self.verb,
            self.subject,
            self.answers,
            self.cycle,
            events,
            self.rivals_above,
            self.overrule,
        )
