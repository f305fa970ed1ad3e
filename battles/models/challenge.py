"""Battles to come."""

from datetime import timedelta

from django.db import models
from django.utils.functional import cached_property
from django.utils.text import get_text_list
from django.utils.translation import gettext_lazy as _

from battles.models.report import Battle
from campaigns.models import Campaign
from gangs.models import Batch, Gang
from gangs.routes import path_to
from rules.engine.contest import Terms


class Preparation(models.Model):
    """A pre-battle sequence. Its gangs have one open at a time, so nothing is rolled twice."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="preparations")
    key = models.CharField(max_length=12, help_text="Scopes its dice.")
    pairing = models.CharField(max_length=200)
    cycle = models.PositiveSmallIntegerField()
    answers = models.JSONField(default=dict)
    battle = models.OneToOneField(Battle, models.SET_NULL, null=True, related_name="preparation")

    class Meta:
        constraints = [
            models.UniqueConstraint("campaign", "key", name="preparation_key_once"),
            models.UniqueConstraint(
                "campaign",
                "pairing",
                "cycle",
                condition=models.Q(battle=None),
                name="preparation_once",
            ),
        ]

    def __str__(self) -> str:
        return f"Preparation {self.key}"

    def get_absolute_url(self) -> str:
        return path_to("preparation", self.pk)


class Challenge(models.Model):
    """A battle to come: one that a gang calls for, the format draws or a club night pairs."""

    class State(models.TextChoices):
        PROPOSED = "proposed", _("Proposed")
        ACCEPTED = "accepted", _("Accepted")
        FOUGHT = "fought", _("Fought")
        DECLINED = "declined", _("Declined")
        FORFEITED = "forfeited", _("Forfeited")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        LAPSED = "lapsed", _("Lapsed")
        BYE = "bye", _("Bye")

    OPEN = (State.PROPOSED, State.ACCEPTED)
    PAIRING_LASTS = timedelta(days=3)
    """After its night, a paired battle holds its stake this long, and its slip works."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="challenges")
    token = models.CharField(max_length=100, help_text="Absorbs a form that is sent twice.")
    state = models.CharField(max_length=10, choices=State, default=State.PROPOSED)
    cycle = models.PositiveSmallIntegerField()
    table = models.PositiveSmallIntegerField(null=True, help_text="Its place in a draw.")
    is_paired = models.BooleanField(default=False, help_text="A club night's pairing made it.")
    challenger = models.ForeignKey(Gang, models.CASCADE, related_name="+")
    opponent = models.ForeignKey(Gang, models.CASCADE, null=True, related_name="+")
    pairing = models.CharField(max_length=200)
    stake = models.CharField(max_length=120, blank=True)
    scenario = models.SlugField(blank=True, db_index=False)
    play_on = models.DateField(null=True)
    message = models.TextField(blank=True)
    conceded_by = models.ForeignKey(Gang, models.CASCADE, null=True, related_name="+")
    battle = models.OneToOneField(Battle, models.SET_NULL, null=True, related_name="challenge")
    batch = models.OneToOneField(Batch, models.SET_NULL, null=True, related_name="challenge")

    class Meta:
        constraints = [
            models.UniqueConstraint("campaign", "token", name="challenge_token_once"),
            models.UniqueConstraint("campaign", "cycle", "table", name="table_once"),
            models.UniqueConstraint(
                "campaign",
                "stake",
                condition=models.Q(state__in=["proposed", "accepted"]) & ~models.Q(stake=""),
                name="staked_once",
            ),
        ]
        indexes = [models.Index(fields=["campaign", "state"])]

    def __str__(self) -> str:
        if self.opponent is None:
            return f"{self.challenger} have a bye"
        foes = get_text_list([gang.name for gang in self.gangs[1:]], "and")
        return f"{self.challenger} {'challenge' if self.is_issued else 'meet'} {foes}"

    def get_absolute_url(self) -> str:
        return path_to("challenge", self.pk)

    @property
    def is_drawn(self) -> bool:
        return self.table is not None

    @property
    def is_issued(self) -> bool:
        """One of its gangs called for it."""
        return not (self.is_drawn or self.is_paired)

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN

    @property
    def can_be_reported(self) -> bool:
        """A battle that was set for its gangs can be reported late."""
        return self.is_open or (self.state == self.State.LAPSED and not self.is_issued)

    @property
    def gangs(self) -> list[Gang]:
        return [gang for gang in (self.challenger, self.opponent, *self.others) if gang]

    @cached_property
    def others(self) -> list[Gang]:
        """The rest of a table of more than two, whom only its pairing names."""
        keys = self.pairing.split()
        if len(keys) <= 2:
            return []
        rest = Gang.objects.filter(campaign=self.campaign_id, key__in=keys).order_by("pk")
        return list(rest.exclude(pk__in=[self.challenger_id, self.opponent_id]))

    @property
    def terms(self) -> Terms:
        keys = tuple(gang.key for gang in self.gangs)
        return Terms(keys, self.stake or None, self.scenario, keys[0] if self.is_issued else "")
