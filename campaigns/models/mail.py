from django.conf import settings
from django.db import models
from django.utils.translation import gettext

from campaigns.models.campaign import Campaign
from gangs import clock


class Webhook(models.Model):
    """A campaign's way into a Discord channel."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    address = models.TextField(blank=True, help_text="A secret. Empty once Discord disowns it.")
    last_batch = models.BigIntegerField(default=0, help_text="The ledger is posted up to here.")
    last_issue = models.PositiveIntegerField(default=0)
    rests_until = models.DateTimeField(null=True, help_text="Discord asked for a pause.")

    def __str__(self) -> str:
        """Enough to tell two webhooks apart: the end of its id, and none of its token."""
        if not self.is_on:
            return gettext("Switched off")
        return f"discord.com/api/webhooks/…{self.address.split('/')[-2][-4:]}/…"

    @property
    def is_on(self) -> bool:
        return bool(self.address)


class Message(models.Model):
    """One mail to one recipient, or one post to a webhook, in the outbox."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"

    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="messages")
    webhook = models.ForeignKey(Webhook, models.CASCADE, null=True, related_name="posts")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        null=True,
        related_name="+",
        help_text="In whose name it is written.",
    )
    key = models.CharField(max_length=100)
    recipient = models.CharField(max_length=254)
    subject = models.TextField()
    text = models.TextField()
    html = models.TextField(blank=True)
    headers = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    due_at = models.DateTimeField(default=clock.now)
    expires_at = models.DateTimeField(null=True, help_text="When the code in it stops working.")
    sent_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("key", "recipient", name="message_once")]
        indexes = [models.Index(fields=["state", "due_at"])]

    def __str__(self) -> str:
        return self.subject
