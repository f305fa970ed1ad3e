from django.db import models


class Sync(models.Model):
    """The job's work on one address in a roster tool. The link itself is in the ledger.

    With no gang, it is a member's request to bring in whatever the address holds.
    """

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="syncs")
    gang = models.OneToOneField("gangs.Gang", models.CASCADE, null=True, related_name="+")
    member = models.OneToOneField("campaigns.Member", models.CASCADE, null=True, related_name="+")
    mine = models.BooleanField(default=False, help_text="The new gang is the member's own.")
    address = models.CharField(max_length=200, help_text="What the next request is for.")
    due_at = models.DateTimeField(null=True, db_index=True)
    tried_at = models.DateTimeField(null=True)
    read_at = models.DateTimeField(null=True)
    closing = models.PositiveIntegerField(default=0, help_text="The last close it was asked for.")
    error = models.TextField(blank=True)
    warnings = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.address
