from django.db import models
from django.utils.translation import gettext

from campaigns.models.campaign import Campaign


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
