"""Who may sign up."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from campaigns.accounts import owner_log
from campaigns.accounts.owners import require_owner
from campaigns.models import SiteSettings

SignUp = SiteSettings.SignUp


def sign_up_policy() -> SignUp:
    """TURFBOOK_SIGN_UP decides until an owner has chosen."""
    chosen = SiteSettings.objects.values_list("sign_up", flat=True).first()
    return SignUp(chosen or settings.SIGN_UP)


@transaction.atomic
def set_sign_up_policy(owner: User, policy: SignUp) -> None:
    require_owner(owner)
    SiteSettings.objects.update_or_create(pk=1, defaults={"sign_up": policy})
    owner_log.record(owner, owner_log.Action.SIGN_UP_CHANGED, detail=str(policy.label))
