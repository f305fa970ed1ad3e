"""A battle report, its sides and history, and the draft of a form."""

from collections.abc import Collection

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from campaigns.models import Campaign, Cycle, Message, RulesSnapshot
from gangs import clock
from gangs.compiled import related
from gangs.models import Batch, Gang
from gangs.routes import path_to
from rules.data.scenarios import Scenario
from rules.data.schema import Ruleset


def headline(results: Collection[tuple[str, str]]) -> str:
    """Who beat whom, from each gang's name and result."""
    won, lost, drew = (
        " and ".join(name for name, own in results if own == result)
        for result in ("win", "loss", "draw")
    )
    if won:
        return f"{won} beat {lost}"
    return f"{drew} drew, ahead of {lost}" if lost else f"{drew} drew"


class Battle(models.Model):
    class Stage(models.TextChoices):
        PENDING = "pending", _("Pending")
        RETURNED = "returned", _("Returned")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Rejected")
        VOID = "void", _("Void")

    WAITING = (Stage.PENDING, Stage.RETURNED)
    COUNTED = (*WAITING, Stage.APPROVED)

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="battles")
    key = models.CharField(max_length=12, help_text="Scopes its dice and groups its batches.")
    order = models.PositiveIntegerField(help_text="Its place in the queue.")
    token = models.CharField(max_length=100, help_text="Absorbs a form that is sent twice.")
    pairing = models.CharField(max_length=200, help_text="Its gangs' keys, which never change.")
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.PENDING)
    reported_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    rematch = models.BooleanField(default=False, help_text="Declared not to be a duplicate.")
    reworked = models.TextField(blank=True, help_text="Why it was worked out again.")

    # The shared result, which the sides confirm.
    version = models.PositiveIntegerField(default=0)
    scenario = models.SlugField(db_index=False)
    played_on = models.DateField()
    answers = models.JSONField(default=dict)
    stake = models.CharField(max_length=120, blank=True)
    # Pinned when it is reported.
    cycle = models.ForeignKey(Cycle, models.RESTRICT, related_name="battles")
    snapshot = models.ForeignKey(RulesSnapshot, models.PROTECT, related_name="+")
    events = models.JSONField(default=list)
    is_drawn = models.BooleanField(default=False, help_text="The format set this battle.")
    is_past = models.BooleanField(default=False, help_text="Fought before the campaign moved in.")
    batch = models.OneToOneField(Batch, models.RESTRICT, null=True, related_name="battle")
    keys = models.JSONField(null=True, help_text="Keys that an earlier version gave by position.")
    corrected = models.JSONField(default=list, help_text="All its effects, as last corrected.")

    class Meta:
        constraints = [
            models.UniqueConstraint("campaign", "key", name="battle_key_once"),
            models.UniqueConstraint("campaign", "order", name="battle_order_once"),
            models.UniqueConstraint("campaign", "token", name="battle_token_once"),
        ]
        indexes = [models.Index(fields=["campaign", "stage"])]

    def __str__(self) -> str:
        return headline([(side.gang.name, side.result) for side in self.all_sides])

    def get_absolute_url(self) -> str:
        return path_to("battle", self.pk)

    @property
    def rules(self) -> Ruleset:
        return RulesSnapshot.read_pinned(self.snapshot_id, self.campaign.snapshot_id)

    @property
    def scenario_rules(self) -> Scenario:
        return self.rules.scenario[self.scenario]

    @property
    def all_sides(self) -> "list[Side]":
        return related(self, "sides")

    @property
    def gangs(self) -> list[Gang]:
        return [side.gang for side in self.all_sides]

    @property
    def gangs_as_named(self) -> list[Gang]:
        """In the order of its headline."""
        results = ("win", "draw", "loss")
        return [side.gang for side in sorted(self.all_sides, key=lambda s: results.index(s.result))]

    @property
    def is_waiting(self) -> bool:
        return self.stage in self.WAITING

    @property
    def is_questioned(self) -> bool:
        return any(side.correction_asked for side in self.all_sides)

    @property
    def unconfirmed(self) -> list[Gang]:
        return [side.gang for side in self.all_sides if side.word not in Side.AGREED]

    @property
    def status(self) -> str:
        """The stage or, for a pending report, whether it is submitted, confirmed or disputed."""
        if self.stage != self.Stage.PENDING:
            return self.stage
        if any(side.word == Side.Word.DISPUTED for side in self.all_sides):
            return "disputed"
        return "submitted" if self.unconfirmed else "confirmed"

    @property
    def status_label(self) -> str:
        labels = {
            "submitted": _("Awaits confirmation"),
            "confirmed": _("Confirmed, awaits approval"),
            "disputed": _("Disputed"),
            "returned": _("Sent back"),
        }
        return str(labels.get(self.status) or self.get_stage_display())


class Side(models.Model):
    class Result(models.TextChoices):
        WIN = "win", _("Won")
        LOSS = "loss", _("Lost")
        DRAW = "draw", _("Drew")

    class Word(models.TextChoices):
        """What this side says of the current version."""

        NONE = "none", _("Has not confirmed")
        REPORTED = "reported", _("Reported it")
        CONFIRMED = "confirmed", _("Confirmed")
        SILENT = "silent", _("Confirmed by silence")
        DISPUTED = "disputed", _("Disputes it")

    class Owes(models.TextChoices):
        """What is left to its player, when an arbitrator has entered only the result."""

        CASUALTIES = "casualties", _("Casualties and a story")
        STORY = "story", _("A story")

    AGREED = (Word.REPORTED, Word.CONFIRMED, Word.SILENT)
    UNSPOKEN = (Word.NONE, Word.SILENT)
    UNTOLD = {"told_to": None, "told_at": None, "mail": None}
    WRITINGS = ("story", "threat", "obituary")

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="sides")
    gang = models.ForeignKey(Gang, models.RESTRICT, related_name="sides")
    result = models.CharField(max_length=4, choices=Result)
    bottled = models.BooleanField(default=False)
    attacker = models.BooleanField(default=False)
    rating = models.BigIntegerField(default=0, help_text="Before the battle.")
    zone = models.CharField(max_length=60, blank=True)
    word = models.CharField(max_length=10, choices=Word, default=Word.NONE)
    dispute = models.TextField(blank=True)
    correction_asked = models.TextField(blank=True, help_text="Why, after approval.")
    # Who has been told of this version, and when. Silence counts only from then.
    told_to = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    told_at = models.DateTimeField(null=True)
    mail = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+")
    # The gang's own business: changing it makes no new version and cancels no confirmation.
    aftermath = models.JSONField(default=dict)
    aftermath_given = models.BooleanField(default=False)
    left_open = models.JSONField(default=list, help_text="Questions to answer after approval.")
    owes = models.CharField(max_length=10, choices=Owes, blank=True)
    story = models.TextField(blank=True)
    threat = models.TextField(blank=True)
    obituary = models.TextField(blank=True)
    printed = models.JSONField(default=list, help_text="Writings that a newsletter has carried.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("battle", "gang", name="side_once")]

    def __str__(self) -> str:
        return f"{self.gang}: {self.result}"

    @property
    def has_writings(self) -> bool:
        return any(getattr(self, kind) for kind in self.WRITINGS)


class Step(models.Model):
    """A line of a report's history. A step that makes a new version also stores its result."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="steps")
    version = models.PositiveIntegerField()
    action = models.CharField(max_length=200)
    reason = models.TextField(blank=True)
    result = models.JSONField(default=list)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.action


class StoredOutcome(models.Model):
    """What a waiting report and its orders resolve to. It is derived, and safe to delete."""

    battle = models.OneToOneField(Battle, models.CASCADE, primary_key=True, related_name="outcome")
    code = models.CharField(max_length=24, help_text="A hash of the code that made it.")
    rules = models.CharField(max_length=64, help_text="The campaign's rules at the time.")
    summary = models.TextField()
    detail = models.BinaryField()

    def __str__(self) -> str:
        return f"Outcome of battle {self.battle_id}"


class Draft(models.Model):
    """A form as its author last left it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="drafts")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    page = models.CharField(max_length=40)
    form = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "user", "page", name="draft_once")]

    def __str__(self) -> str:
        return f"Draft {self.pk}"
