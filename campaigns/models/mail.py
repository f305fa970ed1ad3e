from django.db import models
from django.urls import reverse

from campaigns.models.campaign import Campaign
from campaigns.models.discord import Webhook
from gangs import clock


class Issue(models.Model):
    """A newsletter. The one not yet sent has no content: it is written when it goes."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="issues")
    number = models.PositiveIntegerField()
    editorial = models.TextField(blank=True)
    held = models.BooleanField(default=False)
    content = models.JSONField(default=dict)
    last_batch = models.BigIntegerField(default=0, help_text="Where the next issue takes up.")
    sent_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "number", name="issue_once")]

    def __str__(self) -> str:
        return f"Issue {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("issue", args=[self.campaign_id, self.number])


class Message(models.Model):
    """One mail to one recipient, or one post to a webhook, in the outbox."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"

    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="messages")
    webhook = models.ForeignKey(Webhook, models.CASCADE, null=True, related_name="posts")
    key = models.CharField(max_length=100)
    recipient = models.CharField(max_length=254)
    subject = models.TextField()
    text = models.TextField()
    html = models.TextField(blank=True)
    headers = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    due_at = models.DateTimeField(default=clock.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("key", "recipient", name="message_once")]
        indexes = [models.Index(fields=["state", "due_at"])]

    def __str__(self) -> str:
        return self.subject
