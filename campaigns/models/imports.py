from django.conf import settings
from django.db import models
from pydantic import TypeAdapter

from gangs import clock
from rules.imports.statement import Statement

STATEMENT = TypeAdapter(Statement)


class Import(models.Model):
    """What a file stated, or a roster that is being typed in, and what became of it."""

    class Stage(models.TextChoices):
        DRAFT = "draft"
        WAITING = "waiting"
        ENTERED = "entered"
        UNCHANGED = "unchanged"
        REJECTED = "rejected"
        WITHDRAWN = "withdrawn"
        PROPOSED = "proposed"

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="imports")
    token = models.CharField(max_length=60, help_text="Absorbs a form sent twice.")
    stage = models.CharField(max_length=10, choices=Stage)
    gang = models.ForeignKey("gangs.Gang", models.CASCADE, null=True, related_name="imports")
    stated = models.JSONField(default=dict, help_text="Kept only until it is decided.")
    prints = models.JSONField(
        default=dict, help_text="A hash of what it said of each gang, by key."
    )
    basis = models.BigIntegerField(default=0, help_text="The gang's latest entry when it was sent.")
    batch = models.OneToOneField("gangs.Batch", models.SET_NULL, null=True, related_name="+")
    reason = models.TextField(blank=True, help_text="Why it was rejected.")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("campaign", "token", name="import_token_once"),
            models.UniqueConstraint(
                "gang",
                "stage",
                condition=models.Q(stage__in=("draft", "waiting")),
                name="one_open_import",
            ),
        ]

    def __str__(self) -> str:
        return f"Import {self.pk}"

    @property
    def statement(self) -> Statement:
        return STATEMENT.validate_python(self.stated)

    def keep(self, statement: Statement) -> None:
        self.stated = STATEMENT.dump_python(statement, mode="json")
