"""One-time links, for someone who has no password and can get no code."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from campaigns.accounts import access, addresses, owner_log
from campaigns.accounts.owner_log import Action
from campaigns.models import SignInLink
from campaigns.services.users import is_unfinished_sign_up, token_digest
from rules.errors import Conflict

LIFETIME = timedelta(hours=24)


@transaction.atomic
def make_link(actor: User | None, user: User) -> str:
    """It replaces any earlier link to the account."""
    if not user.is_active:
        raise Conflict(gettext("That account is suspended, so nobody can sign in to it."))
    token = secrets.token_urlsafe(32)
    SignInLink.objects.update_or_create(
        user=user,
        defaults={"digest": token_digest(token), "expires_at": timezone.now() + LIFETIME},
    )
    owner_log.record(actor, Action.LINK_MADE, user)
    return settings.SITE_URL + reverse("sign-in-link", args=[token])


def _live(token: str) -> QuerySet[SignInLink]:
    return SignInLink.objects.filter(
        digest=token_digest(token), expires_at__gt=timezone.now(), user__is_active=True
    )


def account_of(token: str) -> User | None:
    link = _live(token).select_related("user").first()
    return link.user if link else None


@transaction.atomic
def use_link(token: str, new_password: str = "") -> User | None:
    """The account to sign in to, for one caller only."""
    user = account_of(token)
    if user is None or not _live(token).delete()[0]:
        return None
    # Somebody else may have made an account whose address was never confirmed.
    if is_unfinished_sign_up(user) or (new_password and not addresses.is_confirmed(user)):
        access.reset_access(user)
    if new_password:
        user.set_password(new_password)
        user.save(update_fields=["password"])
    owner_log.record(user, Action.LINK_USED, user)
    return user
