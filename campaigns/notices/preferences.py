"""A person's own choices. They belong to no campaign, so no campaign is locked."""

import secrets
from collections.abc import Collection

from django.contrib.auth.models import User

from campaigns.models import Notice, Preferences


def preferences_of(user: User) -> Preferences:
    """There is no row until they choose something, or are first mailed."""
    return Preferences.objects.filter(user=user).first() or Preferences(user=user)


def _save(user: User, **values: object) -> Preferences:
    return Preferences.objects.update_or_create(values, user=user)[0]


def choose(
    user: User,
    by_email: bool | None = None,
    kinds: Collection[str] | None = None,
    pace: str | None = None,
) -> Preferences:
    """Whatever is not given stays as it is."""
    muted = None if kinds is None else [kind for kind in Notice.Kind.values if kind not in kinds]
    values = {"by_email": by_email, "muted": muted, "pace": pace}
    return _save(user, **{name: value for name, value in values.items() if value is not None})


def renew_calendar(user: User) -> Preferences:
    """Any earlier address stops working."""
    return _save(user, calendar_code=secrets.token_urlsafe(24))


def revoke_calendar(user: User) -> None:
    _save(user, calendar_code="")
