"""Who owns the site. Owners are named from the command line only."""

from allauth.account.models import EmailAddress
from django.contrib.auth.models import AnonymousUser, User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from campaigns.accounts import access, addresses, owner_log
from campaigns.accounts.owner_log import Action
from campaigns.models import SiteOwner
from campaigns.services.users import verified_account
from rules.errors import Forbidden


def owners() -> QuerySet[User]:
    return User.objects.filter(site_owner__isnull=False, is_active=True).order_by("pk")


def is_owner(user: User | AnonymousUser) -> bool:
    return user.is_authenticated and owners().filter(pk=user.pk).exists()


def require_owner(user: User) -> None:
    if not is_owner(user):
        raise Forbidden(gettext("Only the owner of this site can do that."))


@transaction.atomic
def add_owner(email: str) -> tuple[User, bool]:
    """The account, made if need be, and whether a password or the like was removed from it."""
    user, was_reset = verified_account(email), False
    if not addresses.is_confirmed(user):
        # Anybody could have signed up with this address, and they must not become the owner.
        was_reset = access.reset_access(user)
        EmailAddress.objects.update_or_create(
            user=user, email=user.email, defaults={"verified": True, "primary": True}
        )
    _, is_new = SiteOwner.objects.get_or_create(user=user)
    if is_new:
        owner_log.record(None, Action.OWNER_ADDED, user)
    return user, was_reset


@transaction.atomic
def remove_owner(actor: User | None, user: User) -> bool:
    """Whether they were an owner."""
    removed, _ = SiteOwner.objects.filter(user=user).delete()
    if removed:
        owner_log.record(actor, Action.OWNER_REMOVED, user)
    return bool(removed)
