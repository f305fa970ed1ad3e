"""The owner's lists of accounts and campaigns."""

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from campaigns.models import Campaign, Member, SiteOwner
from campaigns.services.users import STAND_IN


def all_accounts(search: str = "") -> QuerySet[User]:
    confirmed = EmailAddress.objects.filter(user=OuterRef("pk"), verified=True)
    return (
        User.objects.exclude(username__startswith=STAND_IN)
        .filter(Q(email__icontains=search) | Q(first_name__icontains=search))
        .annotate(
            is_confirmed=Exists(confirmed),
            is_owner=Exists(SiteOwner.objects.filter(user=OuterRef("pk"))),
        )
        .order_by("-pk")
    )


def all_campaigns(search: str = "") -> QuerySet[Campaign]:
    active = Q(members__standing=Member.Standing.ACTIVE)
    return (
        Campaign.objects.filter(name__icontains=search, arrival=None)
        .annotate(member_count=Count("members", filter=active))
        .order_by("-pk")
    )
