"""Accounts made without the sign-up page, and API tokens."""

import hashlib
import secrets
import uuid

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, validate_email
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from campaigns.models import ApiToken
from gangs.text import one_line
from rules.errors import Conflict, Invalid

STAND_IN = "stand-in:"


def clean_address(email: str) -> str:
    email = email.strip().lower()
    try:
        validate_email(email)
        MaxLengthValidator(254)(email)
    except ValidationError:
        raise Invalid(
            gettext("“%(email)s” is not an email address.") % {"email": email}, "email"
        ) from None
    return email


def _unfinished_sign_ups() -> QuerySet[User]:
    """Accounts that are still waiting for their first code, and so hold nothing."""
    unused = User.objects.filter(is_active=True, last_login=None, memberships=None, api_tokens=None)
    return unused.exclude(pk__in=EmailAddress.objects.filter(verified=True).values("user"))


def is_unfinished_sign_up(user: User) -> bool:
    return _unfinished_sign_ups().filter(pk=user.pk).exists()


def release_address(email: str) -> None:
    """Typing an address into the sign-up form does not reserve it."""
    _unfinished_sign_ups().filter(email=email).delete()


@transaction.atomic
def verified_account(email: str, name: str = "") -> User:
    """A new account is confirmed. One in use is left as it is, since anybody may have made it."""
    email = clean_address(email)
    release_address(email)
    user = User.objects.filter(email=email).first()
    if user is None:
        name = name or email.partition("@")[0]
        user = User.objects.create_user(uuid.uuid4().hex, email, first_name=name[:40])
        EmailAddress.objects.create(user=user, email=email, verified=True, primary=True)
    if not user.is_active:
        raise Conflict(gettext("The account of %(email)s is suspended.") % {"email": email})
    return user


def rename(user: User, name: str) -> None:
    user.first_name = one_line(name, "name", 40)
    user.save(update_fields=["first_name"])


def stand_in(name: str) -> User:
    """An unsaved account that is only a name for the history to show. Nobody can sign in to it."""
    username = STAND_IN + uuid.uuid4().hex
    return User(username=username, first_name=name, password=make_password(None), is_active=False)


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue_token(user: User, label: str) -> str:
    """Only a hash is kept, so this is the one time the token can be read."""
    token = f"tb_{secrets.token_urlsafe(32)}"
    user.api_tokens.create(
        digest=token_digest(token), label=one_line(label, "label", 60) or "Unnamed"
    )
    return token


def revoke_token(user: User, token_id: int) -> None:
    user.api_tokens.filter(pk=token_id).delete()


def bearer(token: str) -> User | None:
    found = ApiToken.objects.filter(digest=token_digest(token), user__is_active=True)
    return next((row.user for row in found.select_related("user")), None)
