"""The campaigns and people that the sweep must update, and one person's inbox."""

import hashlib
from collections import defaultdict
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, Func, Max, Min, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext

from battles.models import Battle, Challenge, Order, Side
from campaigns.models import Campaign, Issue, Member, Notice, Secret, Webhook
from campaigns.notices.needs.finding import Needs
from campaigns.notices.needs.survey import NEWS_LASTS, Need
from campaigns.queries.calendar import swept
from campaigns.queries.damage import skipping_damage
from gangs import clock
from gangs.models import Batch


def _newest(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.filter(campaign=OuterRef("pk")).order_by("-pk").values("pk")[:1])


def _count(rows: QuerySet[Any]) -> Subquery:
    own = rows.filter(campaign=OuterRef("pk")).order_by()
    return Subquery(own.values(count=Func("pk", function="COUNT")))


def digests(campaigns: QuerySet[Campaign]) -> dict[int, str]:
    """For each campaign, a digest of all that needs and Discord posts are worked out from.

    The ledger only grows, so its last entry stands for it. The rest is read only where it is open.
    """
    own = campaigns.annotate(
        batch=_newest(Batch.objects.all()),
        challenge=_newest(Challenge.objects.all()),
        issue=_newest(Issue.objects.exclude(sent_at=None)),
        missions=_count(Secret.objects.exclude(gang=None)),
        mission=_newest(Secret.objects.exclude(gang=None)),
        hook=_newest(Webhook.objects.filter(address="")),
    ).values_list(
        "pk",
        "batch",
        "challenge",
        "issue",
        "hook",
        "missions",
        "mission",
        "status",
        "turns_at",
        "snapshot",
    )
    waiting = Battle.objects.filter(campaign__in=campaigns, stage__in=Battle.WAITING)
    sides = Side.objects.filter(battle__in=waiting).values_list(
        "battle__campaign", "pk", "battle__stage", "battle__version", "word", "aftermath", "told_at"
    )
    asking = Side.objects.filter(battle__campaign__in=campaigns).exclude(
        correction_asked="", owes=""
    )
    orders = Order.objects.filter(battle__in=waiting, cancelled=False).values_list("campaign", "pk")
    challenges = Challenge.objects.filter(campaign__in=campaigns, state__in=Challenge.OPEN)
    arbitrators = Member.objects.filter(campaign__in=campaigns, role=Member.Role.ARBITRATOR)
    read: list[QuerySet[Any, Any]] = [
        own,
        sides,
        asking.values_list("battle__campaign", "pk", "correction_asked", "owes"),
        orders,
        challenges.values_list(
            "campaign", "pk", "state", "pairing", "stake", "scenario", "play_on"
        ),
        arbitrators.values_list("campaign", "pk", "standing"),
    ]
    found = defaultdict(list)
    for rows in read:
        for campaign, *row in rows.order_by("pk"):
            found[campaign].append(row)
    return {pk: hashlib.sha256(repr(rows).encode()).hexdigest() for pk, rows in found.items()}


def changed_campaigns() -> list[int]:
    """Those whose notices are out of date."""
    now, present = clock.now(), digests(swept())
    watches = swept().order_by("pk").values_list("pk", "watch__digest", "watch__wake_at")
    return [pk for pk, was, wake in watches if was != present.get(pk) or (wake and wake <= now)]


def unmailed_notices() -> QuerySet[Notice]:
    return Notice.objects.filter(latest_at__isnull=False, member__campaign__in=swept())


def people_to_nudge() -> QuerySet[Any, int]:
    """The ids of users with no new notice lately, or with one that has waited its longest."""
    now, people = clock.now(), unmailed_notices().values("member__user")
    people = people.annotate(quiet=Max("quiet_at"), latest=Min("latest_at"))
    ready = people.filter(Q(quiet__lte=now) | Q(latest__lte=now))
    return ready.values_list("member__user", flat=True)


def inbox(user: User) -> list[Need]:
    """As of now, newest campaign first."""
    waiting = Battle.objects.filter(campaign=OuterRef("campaign"), stage__in=Battle.WAITING)
    listed = Notice.objects.filter(member=OuterRef("pk"), state=Notice.State.LISTED)
    alive = ~Q(campaign__status=Campaign.Status.FINISHED) | Exists(waiting) | Exists(listed)
    lately = Batch.objects.filter(campaign=OuterRef("campaign"), at__gt=clock.now() - NEWS_LASTS)
    members = user.memberships.active().filter(alive | Exists(lately))
    return [
        need
        for member in members.select_related("campaign").order_by("-campaign")
        for need in _needs_of(member)
    ]


def _needs_of(member: Member) -> list[Need]:
    with skipping_damage(member.campaign):
        return Needs(member.campaign, member).listed
    text = gettext("This campaign is damaged, and cannot be read. Tell the site's owner.")
    url = member.campaign.get_absolute_url()
    return [Need(member, Notice.Kind.DECISION, "damaged", "", text, gettext("Try it"), url)]
