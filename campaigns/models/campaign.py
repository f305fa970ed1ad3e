from __future__ import annotations

from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Self
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.utils.translation import gettext, gettext_lazy

from gangs import clock
from gangs.models import new_code
from gangs.routes import path_to
from rules.errors import Invalid

# The games take as long to import as Django does, and many commands never ask for the rules.
if TYPE_CHECKING:
    from rules.data.schema import Phase, Ruleset
    from rules.formats.format import Format

LONGEST_INTRODUCTION, LONGEST_NOTICE = 1500, 500


class RulesSnapshot(models.Model):
    """A ruleset with its options merged in, stored once and never changed."""

    digest = models.CharField(max_length=64, primary_key=True)
    data = models.JSONField()

    def __str__(self) -> str:
        return self.digest

    @staticmethod
    @lru_cache(maxsize=16)
    def read(digest: str) -> Ruleset:
        from rules.games import catalogue

        return catalogue.parse(RulesSnapshot.objects.get(pk=digest).data)

    @staticmethod
    @lru_cache(maxsize=16)
    def format_under(game_format: Format, digest: str) -> Format:
        return game_format.under(RulesSnapshot.read(digest))

    @staticmethod
    @lru_cache(maxsize=16)
    def extended(digest: str, current: str) -> Ruleset | Invalid:
        """Pinned rules plus the records added since, which gangs may have come to hold.

        If the two do not fit together, this returns the reason.
        """
        from rules.editing.amending import extend

        rules = RulesSnapshot.read(digest)
        try:
            return rules if digest == current else extend(rules, RulesSnapshot.read(current))
        except Invalid as misfit:
            return misfit.with_traceback(None)

    @staticmethod
    def is_outgrown(digest: str, current: str) -> bool:
        """Rules cannot be changed so for a waiting report, but the first release allowed it."""
        return isinstance(RulesSnapshot.extended(digest, current), Invalid)

    @staticmethod
    def read_pinned(digest: str, current: str) -> Ruleset:
        """Outgrown rules give way to those in force. Whatever is resolved so is flagged."""
        rules = RulesSnapshot.extended(digest, current)
        return RulesSnapshot.read(current) if isinstance(rules, Invalid) else rules


class Campaign(models.Model):
    class Status(models.TextChoices):
        SETUP = "setup", gettext_lazy("Gathering gangs")
        RUNNING = "running", gettext_lazy("Running")
        PAUSED = "paused", gettext_lazy("Paused")
        FINISHED = "finished", gettext_lazy("Finished")

    class Events(models.TextChoices):
        ROLL = "roll", gettext_lazy("Rolled at the start of each Cycle")
        CHOOSE = "choose", gettext_lazy("Chosen by the arbitrator")
        NONE = "none", gettext_lazy("No events")

    class Visibility(models.TextChoices):
        PRIVATE = "private", gettext_lazy("Private: members only")
        PUBLIC = "public", gettext_lazy("Public: anyone can follow it")

    class Approval(models.TextChoices):
        ARBITRATOR = "arbitrator", gettext_lazy("An arbitrator approves each report")
        UNFLAGGED = (
            "unflagged",
            gettext_lazy("A confirmed report stands, unless it is flagged for an arbitrator"),
        )
        PLAYERS = "players", gettext_lazy("A report stands once all sides confirm")

    class Zoning(models.TextChoices):
        DRAW = "draw", gettext_lazy("A balanced draw at the start, keeping Houses apart")
        HAND = "hand", gettext_lazy("By hand")

    name = models.CharField(max_length=80)
    format = models.SlugField(db_index=False)
    snapshot = models.ForeignKey(RulesSnapshot, models.PROTECT, related_name="+")
    book = models.ForeignKey(
        RulesSnapshot, models.PROTECT, related_name="+", help_text="Without its house rules."
    )
    proposed_rules = models.JSONField(default=dict, help_text="A layer that is not yet in force.")
    status = models.CharField(max_length=10, choices=Status, default=Status.SETUP)
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PRIVATE)
    events = models.CharField(max_length=10, choices=Events, default=Events.ROLL)
    approval = models.CharField(max_length=10, choices=Approval, default=Approval.ARBITRATOR)
    silence_confirms = models.BooleanField(
        default=False, help_text="On for a new campaign, and off for one that is older than it."
    )
    zoning = models.CharField(max_length=10, choices=Zoning, default=Zoning.DRAW)
    source = models.CharField(max_length=60, unique=True, help_text="Absorbs a form sent twice.")
    invite_code = models.CharField(max_length=32, default=new_code, unique=True)
    timezone = models.CharField(max_length=64, default="UTC")
    previous = models.OneToOneField("self", models.SET_NULL, null=True, related_name="sequel")
    schedule = models.JSONField(default=list, help_text="The phase of each Cycle.")
    cycle_days = models.PositiveSmallIntegerField(default=7)
    cycle = models.PositiveSmallIntegerField(default=0, help_text="The latest Cycle opened.")
    turns_at = models.DateTimeField(null=True, help_text="The start, or this Cycle's close.")
    turn_time = models.TimeField(
        default=time.min, help_text="Kept apart, so an hour skipped in spring shifts one turn only."
    )
    # The regular club night is kept here, so that a campaign without one costs no query.
    night_weekday = models.PositiveSmallIntegerField(null=True, help_text="Monday is 0.")
    night_time = models.TimeField(default=time(19))
    night_place = models.CharField(max_length=120, blank=True)
    paused_at = models.DateTimeField(null=True)
    newsletter_at = models.DateTimeField(null=True)
    unsettled = models.BooleanField(
        default=False, help_text="The books changed under the queue, which needs another look."
    )
    has_offers = models.BooleanField(
        default=False, help_text="It has had a bounty or the like, so pages must look for them."
    )
    on_clock = models.BooleanField(default=True, help_text="Off while the simulator keeps time.")
    job_error = models.TextField(blank=True)
    job_retry_at = models.DateTimeField(null=True)
    file_allowance = models.PositiveIntegerField(
        default=0, help_text="The characters that may be written before it is measured again."
    )
    introduction = models.TextField(max_length=LONGEST_INTRODUCTION, blank=True)
    notice = models.TextField(max_length=LONGEST_NOTICE, blank=True)
    # These five are derived, and kept here so that the front page needs no query for them.
    introduction_html = models.TextField(blank=True)
    notice_html = models.TextField(blank=True)
    banner = models.CharField(max_length=32, blank=True, help_text="A picture's digest.")
    headline = models.JSONField(default=dict, help_text="The lead of the latest newsletter.")
    contents = models.JSONField(default=list, help_text="The slug and title of each page of lore.")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return path_to("campaign", self.pk)

    @property
    def rules(self) -> Ruleset:
        return RulesSnapshot.read(self.snapshot_id)

    @property
    def base_rules(self) -> Ruleset:
        return RulesSnapshot.read(self.book_id)

    @property
    def game_format(self) -> Format:
        from rules.games import catalogue

        game_format = catalogue.FORMATS[self.format]
        if game_format.follows_rules and self.snapshot_id:
            return RulesSnapshot.format_under(game_format, self.snapshot_id)
        return game_format

    @property
    def tzinfo(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def is_under_way(self) -> bool:
        return self.status in (self.Status.RUNNING, self.Status.PAUSED)

    @property
    def is_fogged(self) -> bool:
        """The fog of war lifts at the end."""
        return self.game_format.game.has_fog and self.status != self.Status.FINISHED

    @property
    def takes_orders(self) -> bool:
        """In a refereed turn, orders are closed from the deadline until the last stage."""
        if not self.game_format.turns:
            return True
        return self.status == self.Status.SETUP or self.turns_at is not None

    def is_in_time(self, verb: str) -> bool:
        """Whether a page may offer that order now."""
        return self.takes_orders or not self.game_format.order_types[verb].timed

    @property
    def cycles_ended(self) -> int:
        return self.cycle - 1 if self.is_under_way else self.cycle

    @property
    def cycles(self) -> int:
        """How many Cycles are numbered. The others go by the name of their phase."""
        return sum(self.rules.phase[slug].numbered for slug in self.schedule)

    @property
    def phase(self) -> Phase | None:
        return self.phase_of(self.cycle) if self.is_under_way else None

    @property
    def stage(self) -> str:
        """Where it has got to, such as "Takeover, Cycle 5 of 7"."""
        if (phase := self.phase) is None or not phase.numbered:
            return phase.name if phase else self.get_status_display()
        count = gettext("%(cycle)s of %(cycles)s") % {
            "cycle": self.cycle_name(self.cycle),
            "cycles": self.cycles,
        }
        return f"{phase.name}, {count}" if self.phase_is_notable else count

    @property
    def phase_is_notable(self) -> bool:
        return bool(self.phase and self.phase.text and len(set(self.schedule)) > 1)

    @property
    def next_cycle_name(self) -> str:
        return self.cycle_name(self.cycle + 1) if self.cycle < len(self.schedule) else ""

    def phase_of(self, cycle: int) -> Phase | None:
        return (
            self.rules.phase[self.schedule[cycle - 1]] if 0 < cycle <= len(self.schedule) else None
        )

    def cycle_name(self, cycle: int) -> str:
        phase = self.phase_of(cycle)
        return (
            phase.name
            if phase and not phase.numbered
            else f"{self.game_format.labels.cycle} {cycle}"
        )

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.tzinfo).date()

    def days_after(self, moment: datetime, days: int) -> datetime:
        """That many days later on the campaign's wall clock, at the hour its Cycles turn."""
        day = self.day_of(moment) + timedelta(days=days)
        return datetime.combine(day, self.turn_time, self.tzinfo).astimezone(ZoneInfo("UTC"))


class Zone(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="zones")
    key = models.CharField(max_length=12)
    name = models.CharField(max_length=60)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("campaign", "key", name="zone_key_once")]

    def __str__(self) -> str:
        return self.name


class MemberQuerySet(models.QuerySet["Member"]):
    def active(self) -> Self:
        """Those who have neither left nor been removed."""
        return self.filter(standing=Member.Standing.ACTIVE)


class Member(models.Model):
    class Role(models.TextChoices):
        PLAYER = "player"
        ARBITRATOR = "arbitrator"

    class Standing(models.TextChoices):
        ACTIVE = "active"
        LEFT = "left"
        REMOVED = "removed"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.PLAYER)
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.ACTIVE)
    joined_at = models.DateTimeField(default=clock.now)
    former_gang = models.ForeignKey("gangs.Gang", models.SET_NULL, null=True, related_name="+")
    subscribed = models.BooleanField(default=True)
    unsubscribe_code = models.CharField(max_length=32, default=new_code, unique=True)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "user", name="member_once")]

    def __str__(self) -> str:
        return self.user.first_name

    @property
    def is_active(self) -> bool:
        return self.standing == self.Standing.ACTIVE
