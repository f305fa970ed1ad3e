from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy

from campaigns.models.campaign import Campaign, Member
from gangs.models import new_code


class Notice(models.Model):
    """What the sweep remembers of one need of one member, so as to mail it once."""

    class Kind(models.TextChoices):
        CHALLENGE = "challenge", gettext_lazy("A challenge, its answer or a new day")
        REPORT = "report", gettext_lazy("A report to confirm or correct")
        DECISION = "decision", gettext_lazy("A decision for your gang")
        EVENT = "event", gettext_lazy("An event's choice")
        OFFER = "offer", gettext_lazy("A bounty, or a mission or an award for your gang")
        DRAW = "draw", gettext_lazy("Your table in a draw")
        NIGHT = "night", gettext_lazy("The next club night, and any change to it")
        TURN = "turn", gettext_lazy("Your report of a refereed turn")
        CLOSING = "closing", gettext_lazy("A Cycle closing before you have played or given orders")
        ARBITRATION = (
            "arbitration",
            gettext_lazy("As arbitrator: reports that have waited, and faults"),
        )

    class State(models.TextChoices):
        LISTED = "listed"
        HIDDEN = "hidden"
        ENDED = "ended"

    member = models.ForeignKey(Member, models.CASCADE, related_name="notices")
    key = models.CharField(max_length=250, help_text="What it is about.")
    stamp = models.CharField(max_length=100, help_text="When this changes, it is news again.")
    state = models.CharField(max_length=6, choices=State)
    cycle = models.PositiveSmallIntegerField(help_text="The last in which it was needed.")
    raised_at = models.DateTimeField()
    # Both are set for as long as its mail is owed.
    quiet_at = models.DateTimeField(null=True, help_text="Mail waits until then for more.")
    latest_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint("member", "key", name="notice_once")]

    def __str__(self) -> str:
        return self.key


class Watch(models.Model):
    """How a campaign stood when its notices were last brought up to date."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="watch")
    digest = models.CharField(max_length=64)
    wake_at = models.DateTimeField(null=True, help_text="When time alone changes a need.")

    def __str__(self) -> str:
        return self.digest


class Preferences(models.Model):
    """One person's, for all their campaigns."""

    class Pace(models.TextChoices):
        EVENING = "evening", gettext_lazy("Gathered: a club night is one message")
        PROMPT = "prompt", gettext_lazy("Within minutes")

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="preferences"
    )
    by_email = models.BooleanField(null=True, help_text="Until chosen, as each newsletter comes.")
    muted = models.JSONField(default=list, help_text="Kinds of notice that are not mailed.")
    pace = models.CharField(max_length=10, choices=Pace, default=Pace.EVENING)
    unsubscribe_code = models.CharField(max_length=32, default=new_code, unique=True)
    calendar_code = models.CharField(max_length=32, blank=True, db_index=True)

    def __str__(self) -> str:
        return f"Preferences of {self.user_id}"

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in Notice.Kind.values if kind not in self.muted]

    def mails(self, member: Member, kind: str) -> bool:
        wanted = member.subscribed if self.by_email is None else self.by_email
        return wanted and kind not in self.muted
