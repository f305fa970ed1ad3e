"""The site as a whole: who runs it, what they chose and did, and when its jobs ran."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy

from gangs import clock


class SiteOwner(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="site_owner")

    def __str__(self) -> str:
        return self.user.email


class SiteSettings(models.Model):
    """One row, which exists once an owner has chosen."""

    class SignUp(models.TextChoices):
        OPEN = "open", gettext_lazy("Open to anyone")
        INVITED = "invited", gettext_lazy("By invitation only")
        CLOSED = "closed", gettext_lazy("Closed")

    sign_up = models.CharField(max_length=10, choices=SignUp)

    def __str__(self) -> str:
        return self.sign_up


class OwnerLogEntry(models.Model):
    class Action(models.TextChoices):
        OWNER_ADDED = "owner-added", gettext_lazy("Named an owner")
        OWNER_REMOVED = "owner-removed", gettext_lazy("Removed an owner")
        ADDRESS_CORRECTED = "address-corrected", gettext_lazy("Corrected an address")
        LINK_MADE = "link-made", gettext_lazy("Made a sign-in link")
        LINK_USED = "link-used", gettext_lazy("Used a sign-in link")
        ACCESS_RESET = "access-reset", gettext_lazy("Reset an account's access")
        SUSPENDED = "suspended", gettext_lazy("Suspended an account")
        REINSTATED = "reinstated", gettext_lazy("Lifted a suspension")
        ACCOUNT_REMOVED = "account-removed", gettext_lazy("Removed an account")
        CAMPAIGN_REMOVED = "campaign-removed", gettext_lazy("Removed a campaign")
        SIGN_UP_CHANGED = "sign-up-changed", gettext_lazy("Changed who may sign up")
        TEST_MAIL = "test-mail", gettext_lazy("Sent a test mail")
        MAIL_RETRIED = "mail-retried", gettext_lazy("Tried failed mail again")
        MAIL_DISMISSED = "mail-dismissed", gettext_lazy("Dismissed failed mail")

    at = models.DateTimeField(default=clock.now)
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="Empty for the command line.",
    )
    action = models.CharField(max_length=20, choices=Action)
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="owner_log"
    )
    detail = models.TextField(blank=True, help_text="Erased when its account is deleted.")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.get_action_display()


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
