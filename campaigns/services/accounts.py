"""Accounts made without the sign-up page, and API tokens."""

import hashlib
import secrets
import uuid

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from campaigns.models import ApiToken, Campaign
from campaigns.services.locking import revise
from gangs.text import one_line
from rules.errors import Invalid

STAND_IN = "stand-in:"


@transaction.atomic
def verified_account(email: str, name: str = "") -> User:
    email = email.strip().lower()
    try:
        validate_email(email)
    except ValidationError:
        raise Invalid(
            gettext("“%(email)s” is not an email address.") % {"email": email}, "email"
        ) from None
    user = User.objects.filter(email=email).order_by("pk").first()
    if user is None:
        name = name or email.partition("@")[0]
        user = User.objects.create_user(uuid.uuid4().hex, email, first_name=name[:40])
    EmailAddress.objects.update_or_create(
        user=user, email=email, defaults={"verified": True, "primary": True}
    )
    return user


@transaction.atomic
def rename(user: User, name: str) -> None:
    user.first_name = one_line(name, "name", 40)
    user.save()
    revise(Campaign.objects.filter(members__user=user))


def stand_in(name: str) -> User:
    """An unsaved account that is only a name for the history to show. Nobody can sign in to it."""
    username = STAND_IN + uuid.uuid4().hex
    return User(username=username, first_name=name, password=make_password(None), is_active=False)


def stand_ins() -> QuerySet[User]:
    return User.objects.filter(username__startswith=STAND_IN)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue_token(user: User, label: str) -> str:
    """Only a hash is kept, so this is the one time the token can be read."""
    token = f"tb_{secrets.token_urlsafe(32)}"
    user.api_tokens.create(digest=_digest(token), label=one_line(label, "label", 60) or "Unnamed")
    return token


def revoke_token(user: User, token_id: int) -> None:
    user.api_tokens.filter(pk=token_id).delete()


def bearer(token: str) -> User | None:
    found = ApiToken.objects.filter(digest=_digest(token), user__is_active=True)
    return next((row.user for row in found.select_related("user")), None)
