from django.conf import settings
from django.db import models

from gangs import clock


class ApiToken(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    digest = models.CharField(max_length=64, unique=True)
    label = models.CharField(max_length=60)
    created_at = models.DateTimeField(default=clock.now)

    def __str__(self) -> str:
        return self.label


class ApiReceipt(models.Model):
    """The answer given to an Idempotency-Key, to be given again."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    key = models.CharField(max_length=200)
    fingerprint = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField(default=0)
    answer = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint("user", "key", name="receipt_once")]

    def __str__(self) -> str:
        return self.key


class Tally(models.Model):
    """What a rate limit has counted. The key is a hash, so no address is kept."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveBigIntegerField(default=0)
    until = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key


class SignInLink(models.Model):
    """An account has one at most. Only a hash of its token is kept."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link of {self.user_id}"


class OldAddress(models.Model):
    """Still signs in with the account's password, in case the new address was mistyped.

    It gets no mail or codes, and does not stop another account from taking the address.
    """

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="old_addresses")
    email = models.EmailField(db_index=True)

    def __str__(self) -> str:
        return self.email
