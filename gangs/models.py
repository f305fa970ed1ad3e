import secrets

from django.conf import settings
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from gangs import clock
from gangs.routes import path_to
from rules.engine import effects
from rules.engine.state import STASHED, GangState, HoldingState

COLOURS = {
    "rust": "#b5451b",
    "teal": "#0f766e",
    "violet": "#6d3fc0",
    "ochre": "#8a6500",
    "cobalt": "#1f57c3",
    "magenta": "#b0257b",
    "moss": "#4a7214",
    "blood": "#a3172b",
    "steel": "#4b5f73",
    "cyan": "#086f94",
    "umber": "#74482a",
    "plum": "#6f2c6a",
}
"""Each is dark enough to carry a white emblem."""

EMBLEMS = (
    *("skull", "flame", "zap", "biohazard", "cog", "crosshair", "eye", "axe", "anvil", "bomb"),
    *("crown", "bug", "radiation", "swords", "pickaxe", "rat", "ghost"),
)

LONGEST_MOTTO, LONGEST_BACKSTORY = 100, 3000


def new_code() -> str:
    return secrets.token_urlsafe(12)


class Gang(models.Model):
    class Tracking(models.TextChoices):
        ROSTER = "roster", _("The whole roster: Turfbook does every sum")
        SUMMARY = "summary", _("Only its figures: the roster stays on paper or in another tool")

    WRITINGS = ("motto", "backstory")

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="gangs")
    key = models.CharField(max_length=12)
    name = models.CharField(max_length=60)
    house = models.SlugField(db_index=False)
    tracking = models.CharField(max_length=10, choices=Tracking, default=Tracking.SUMMARY)
    player = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="gangs"
    )
    player_name = models.CharField(max_length=60, blank=True, help_text="Until it is claimed.")
    zone = models.ForeignKey("campaigns.Zone", models.SET_NULL, null=True, related_name="gangs")
    zone_key = models.CharField(max_length=12, blank=True, help_text="So `state` needs no query.")
    colour = models.CharField(max_length=20)
    emblem = models.CharField(max_length=20)
    badge = models.CharField(max_length=32, blank=True, help_text="A picture in its place.")
    motto = models.CharField(max_length=LONGEST_MOTTO, blank=True)
    backstory = models.TextField(max_length=LONGEST_BACKSTORY, blank=True, help_text="Markdown.")
    backstory_html = models.TextField(blank=True)
    portraits = models.JSONField(default=dict, help_text="Pictures' digests, by fighter's key.")
    retired = models.BooleanField(default=False)
    arbitrated = models.BooleanField(default=False, help_text="It is fought, and cannot win.")
    forebear = models.ForeignKey("self", models.SET_NULL, null=True, related_name="heirs")
    lineage = models.SlugField(blank=True, db_index=False, help_text="How it came from that.")
    claim_code = models.CharField(max_length=32, default=new_code, unique=True)
    source_id = models.CharField(max_length=120, blank=True, help_text="In the tool it came from.")
    # Only the ledger writes these three, and changes `tracking`.
    counters = models.JSONField(default=dict)
    rating = models.BigIntegerField(default=0)
    wealth = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint("campaign", "key", name="gang_key_once"),
            models.UniqueConstraint(
                "campaign", Lower("name"), condition=models.Q(retired=False), name="gang_name_once"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return path_to("gang", self.pk)

    @property
    def state(self) -> GangState:
        rated = self.rating - self.counters.get("rating", 0)
        unrated = (
            self.wealth - self.rating - sum(self.counters.get(c, 0) for c in ("credits", STASHED))
        )
        return GangState(
            self.key,
            self.name,
            self.house,
            self.counters,
            self.has_roster,
            rated,
            unrated,
            self.zone_key,
            self.contends,
            self.retired,
        )

    @property
    def played_by(self) -> str:
        return self.player.first_name if self.player else self.player_name

    @property
    def contends(self) -> bool:
        return not (self.retired or self.arbitrated)

    @property
    def has_roster(self) -> bool:
        return self.tracking == self.Tracking.ROSTER


class Holding(models.Model):
    """Written only by the ledger. One that leaves play keeps its row."""

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="holdings")
    key = models.CharField(max_length=120)
    kind = models.CharField(max_length=20)
    slug = models.SlugField(max_length=80, db_index=False)
    name = models.CharField(max_length=120)
    gang = models.ForeignKey(Gang, models.CASCADE, null=True, related_name="holdings")
    fields = models.JSONField(default=dict)
    in_play = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "key", name="holding_key_once")]

    def __str__(self) -> str:
        return self.name

    def state(self, gang: str | None) -> HoldingState:
        return HoldingState(self.key, self.kind, self.slug, self.name, gang, self.fields)


class Batch(models.Model):
    """One entry in a campaign's ledger. Never changed or deleted: an undo is another batch."""

    class Kind(models.TextChoices):
        FOUNDING = "founding"
        BATTLE = "battle"
        AFTERMATH = "aftermath"
        CORRECTION = "correction"
        ORDER = "order"
        ADJUSTMENT = "adjustment"
        IMPORT = "import"
        EVENT = "event"
        OFFER = "offer"
        AWARD = "award"
        OPENING = "opening"
        CLOSING = "closing"
        STAGE = "stage"
        WALK_OVER = "walk-over"
        NOTICE = "notice"
        UNDO = "undo"

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="batches")
    source = models.CharField(max_length=200, help_text="What caused it. A repeat is absorbed.")
    group = models.CharField(max_length=120, blank=True, help_text="Its battle or event.")
    kind = models.CharField(max_length=12, choices=Kind)
    title = models.TextField()
    reason = models.TextField(blank=True)
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    at = models.DateTimeField(default=clock.now)
    cycle = models.PositiveIntegerField()
    rolls = models.JSONField(default=list)
    flags = models.JSONField(default=list)
    undoes = models.OneToOneField("self", models.RESTRICT, null=True, related_name="undone_by")
    schema_version = models.PositiveSmallIntegerField(default=effects.SCHEMA_VERSION)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "source", name="batch_source_once")]
        indexes = [models.Index(fields=["campaign", "group"])]

    def __str__(self) -> str:
        return self.title

    @property
    def can_be_undone(self) -> bool:
        """A correction is part of its battle: it is corrected again, or voided with it."""
        kinds = self.Kind
        return self.kind not in (kinds.FOUNDING, kinds.NOTICE, kinds.UNDO, kinds.CORRECTION)

    @property
    def heads_group(self) -> bool:
        """The rest of its group rests on it, and is undone with it."""
        return self.kind in (self.Kind.BATTLE, self.Kind.EVENT)

    @property
    def lines(self) -> list[effects.Line]:
        return [entry.line for entry in self.entries.all()]


class Entry(models.Model):
    """One effect of a batch."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="entries")
    gang = models.ForeignKey(Gang, models.CASCADE, null=True, related_name="entries")
    holding = models.CharField(max_length=120, blank=True, help_text="The key of its subject.")
    effect = models.JSONField()
    after = models.BigIntegerField(null=True)
    shift = models.BigIntegerField(default=0, help_text="How far it moved a roster's rating.")
    unrated = models.BigIntegerField(default=0, help_text="And the worth of its other things.")

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["gang", "holding"])]

    def __str__(self) -> str:
        return str(self.effect["reason"])

    @property
    def line(self) -> effects.Line:
        return effects.Line(effects.load(self.effect), self.after, self.shift, self.unrated)


class Roll(models.Model):
    """A die roll, kept for good under its battle or event so that nothing rolls it again."""

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="rolls")
    scope = models.CharField(max_length=120)
    key = models.CharField(max_length=200)
    label = models.TextField(blank=True)
    dice = models.CharField(max_length=40, blank=True)
    faces = models.JSONField()
    origin = models.CharField(max_length=6)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "scope", "key", name="roll_once")]

    def __str__(self) -> str:
        return f"{self.scope} {self.key}"

    @property
    def gang(self) -> str | None:
        owner = self.key.partition("/")[0]
        return None if owner == "all" else owner
