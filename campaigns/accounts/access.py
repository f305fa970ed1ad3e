"""Revoking an account's passwords, tokens, sessions and codes."""

from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from campaigns.models import Preferences, SignInLink


@transaction.atomic
def reset_access(user: User, keep_session: str | None = None) -> bool:
    """Remove every way to sign in but a new code. Return whether a credential was removed."""
    had_password = user.has_usable_password()
    # This also changes the hash that sessions are checked against, which signs them all out.
    user.set_unusable_password()
    user.save(update_fields=["password"])
    removed = [
        SocialAccount.objects.filter(user=user).delete()[0],
        user.api_tokens.all().delete()[0],
        Preferences.objects.filter(user=user).exclude(calendar_code="").update(calendar_code=""),
    ]
    user.old_addresses.all().delete()
    EmailAddress.objects.filter(user=user).exclude(email=user.email).delete()
    cancel_codes(user, keep_session)
    return had_password or any(removed)


def sign_out_everywhere(user: User) -> None:
    """Expired sessions go too, since they still name the account."""
    sessions = Session.objects.iterator()
    keys = [each.pk for each in sessions if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=keys).delete()
    cancel_codes(user)


def cancel_codes(user: User, keep_session: str | None = None) -> None:
    """End the sign-in link, and each sign-in or password reset that is waiting for its code."""
    SignInLink.objects.filter(user=user).delete()
    # allauth keeps a code in the session that asked for it.
    marks = {
        "account_login": ("user_pk", user_pk_to_url_str(user)),
        "account_password_reset_verification": ("user_id", str(user.pk)),
    }
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        data = session.get_decoded()
        waiting = [key for key, (field, pk) in marks.items() if data.get(key, {}).get(field) == pk]
        if waiting and session.pk != keep_session:
            rest = {key: value for key, value in data.items() if key not in waiting}
            Session.objects.filter(pk=session.pk).update(session_data=Session.objects.encode(rest))
