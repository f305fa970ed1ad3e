"""What follows when allauth confirms an address, or signs someone in."""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.account.signals import authentication_step_completed, email_confirmed
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import User
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.translation import gettext

from campaigns.accounts import access, owners

CAME_BY_LINK = "came_by_sign_in_link"
"""Set in a session that a sign-in link opened while the account's address was unconfirmed."""


@receiver(email_confirmed)
def shut_out_earlier_holders(request: HttpRequest, email_address: EmailAddress, **_: Any) -> None:
    """On first confirming an address, revoke credentials that someone else may have set."""
    user, session_key = email_address.user, request.session.session_key
    came_by_link = request.session.pop(CAME_BY_LINK, False)
    # This page is reached only by signing up, or with the account's password, Discord or session.
    page = request.resolver_match.url_name if request.resolver_match else ""
    if page == "account_email_verification_sent" and not came_by_link:
        user.old_addresses.all().delete()
        access.cancel_codes(user, session_key)
        return
    is_signed_in = request.user == user
    if access.reset_access(user, session_key):
        text = gettext(
            "Anyone could have signed up with this address before you confirmed it. So the "
            "account's password, Discord sign-in, API tokens and calendar address are removed. "
            "You can set them again on your account page."
        )
        messages.info(request, text)
    if owners.remove_owner(user, user):
        messages.info(request, gettext("To own this site again, run `turfbook owner`."))
    if is_signed_in:
        update_session_auth_hash(request, user)


@receiver(authentication_step_completed)
def forget_old_addresses(user: User, email: str = "", **_: Any) -> None:
    """Signing in with the new address shows that it was not mistyped."""
    if email and email.lower() == user.email:
        user.old_addresses.all().delete()
