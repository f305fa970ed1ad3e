"""What an owner may do to accounts and campaigns. None of it changes a gang."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext

from campaigns.accounts import access, addresses, erasure, owner_log, sign_in_links
from campaigns.accounts.owner_log import Action
from campaigns.accounts.owners import is_owner, require_owner
from campaigns.locking import writes
from campaigns.models import Campaign, Member
from campaigns.permissions import Viewer
from rules.errors import Conflict


def require_managing(owner: User, user: User) -> None:
    require_owner(owner)
    if is_owner(user):
        raise Conflict(gettext("An owner's account is managed from the command line."))


@transaction.atomic
def correct_address(owner: User, user: User, email: str) -> None:
    require_managing(owner, user)
    old = user.email
    addresses.change_address(user, email)
    owner_log.record(owner, Action.ADDRESS_CORRECTED, user, f"{old} → {user.email}")


def make_sign_in_link(owner: User, user: User) -> str:
    require_managing(owner, user)
    return sign_in_links.make_link(owner, user)


@transaction.atomic
def reset_access(owner: User, user: User) -> None:
    require_managing(owner, user)
    access.reset_access(user)
    owner_log.record(owner, Action.ACCESS_RESET, user)


@transaction.atomic
def suspend(owner: User, user: User) -> None:
    require_managing(owner, user)
    if User.objects.filter(pk=user.pk, is_active=True).update(is_active=False):
        access.sign_out_everywhere(user)
        owner_log.record(owner, Action.SUSPENDED, user)


@transaction.atomic
def reinstate(owner: User, user: User) -> None:
    require_managing(owner, user)
    if User.objects.filter(pk=user.pk, is_active=False).update(is_active=True):
        owner_log.record(owner, Action.REINSTATED, user)


def solo_campaigns(user: User) -> QuerySet[Campaign]:
    """Those that nobody else ever joined, which are removed with the account."""
    others = Member.objects.filter(campaign=OuterRef("pk")).exclude(user=user)
    return Campaign.objects.filter(~Exists(others), members__user=user).order_by("pk")


def account_removal_blocked(user: User) -> str:
    """Why the account cannot be removed, if it cannot: that would change others' games."""
    arbitrates = Q(members__role=Member.Role.ARBITRATOR, members__user=user)
    involved = Campaign.objects.filter(arbitrates | Q(gangs__player=user))
    if shared := involved.exclude(pk__in=solo_campaigns(user)).order_by("pk").first():
        return gettext(
            "This account has a gang in %(campaign)s, or arbitrates it. Suspend the account, and "
            "remove it once an arbitrator has removed it from the campaign."
        ) % {"campaign": shared}
    return next(filter(None, map(campaign_removal_blocked, solo_campaigns(user))), "")


@transaction.atomic
def remove_account(owner: User, user: User) -> None:
    require_managing(owner, user)
    if reason := account_removal_blocked(user):
        raise Conflict(reason)
    for campaign in solo_campaigns(user):
        remove_campaign(owner, campaign)
    owner_log.record(owner, Action.ACCOUNT_REMOVED, detail=f"{user.first_name} ({user.email})")
    erasure.delete_account(user)


def campaign_removal_blocked(campaign: Campaign) -> str:
    """Why the campaign cannot be removed, if it cannot. This guards one that is in use."""
    players = campaign.members.active().filter(user__is_active=True)
    if campaign.battles.exists() and players.exists():
        return gettext(
            "Battles were reported in %(campaign)s, so it can be removed only when all its "
            "members are suspended."
        ) % {"campaign": campaign}
    return ""


def remove_campaign(owner: User, campaign: Campaign) -> None:
    require_owner(owner)
    _remove_campaign(Viewer(campaign, owner))


@writes
def _remove_campaign(viewer: Viewer) -> None:
    campaign = viewer.campaign
    if reason := campaign_removal_blocked(campaign):
        raise Conflict(reason)
    owner_log.record(viewer.user, Action.CAMPAIGN_REMOVED, detail=f"{campaign} (#{campaign.pk})")
    campaign.delete()
