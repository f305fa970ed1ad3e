"""An account has one address, and an address has one account.

The address is `User.email`, which is unique. allauth's row for it says whether it is confirmed.
"""

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils.translation import gettext

from campaigns.accounts import access
from campaigns.services.users import clean_address, release_address
from rules.errors import Conflict, Invalid


def account_with(email: str) -> User:
    email = clean_address(email)
    if user := User.objects.filter(email=email).first():
        return user
    raise Invalid(gettext("No account has the address %(email)s.") % {"email": email}, "email")


def is_confirmed(user: User) -> bool:
    return bool(EmailAddress.objects.filter(user=user, email=user.email, verified=True).exists())


@transaction.atomic
def change_address(user: User, email: str) -> None:
    """Give the account an unconfirmed address. Its password and sessions stay as they are."""
    email, old = clean_address(email), user.email
    if email == old:
        raise Invalid(gettext("The account already has that address."), "email")
    release_address(email)
    try:
        User.objects.filter(pk=user.pk).update(email=email)
    except IntegrityError:
        raise Conflict(gettext("Another account has that address."), "email") from None
    user.email = email
    EmailAddress.objects.filter(user=user).delete()
    EmailAddress.objects.create(user=user, email=email, primary=True)
    user.old_addresses.filter(email=email).delete()
    if old and user.has_usable_password() and not user.old_addresses.exists():
        user.old_addresses.create(email=old)
    access.cancel_codes(user)
