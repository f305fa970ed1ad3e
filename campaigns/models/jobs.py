from django.db import models


class JobRun(models.Model):
    """The last run of a job of the whole site. Its processes share no files, so it is kept here."""

    class Job(models.TextChoices):
        SWEEP = "sweep"
        BACKUP = "backup"

    job = models.CharField(max_length=20, choices=Job, primary_key=True)
    started_at = models.DateTimeField(null=True)
    succeeded_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.job
