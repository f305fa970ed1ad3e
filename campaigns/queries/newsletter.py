from datetime import datetime, timedelta

from django.db.models import Max, QuerySet

from campaigns.models import Campaign, Issue, Member, PressDay
from gangs import clock
from gangs.compiled import compiled

NEWSLETTER_DAYS = 7
TOO_SOON = timedelta(days=3)
"""A weekly issue is skipped when it would follow the last, or the start, this closely."""


def sent_issues(campaign: Campaign) -> QuerySet[Issue]:
    """Newest first."""
    return campaign.issues.exclude(sent_at=None).order_by("-number")


@compiled
def _latest_issue(campaign: int) -> QuerySet[Issue]:
    return Issue.objects.filter(campaign=campaign).defer("content").order_by("-number")[:1]


def next_issue(campaign: Campaign) -> Issue:
    """The issue that goes next. It has no row until somebody edits or sends it."""
    latest = next(iter(_latest_issue(campaign)), None)
    if latest and latest.sent_at is None:
        return latest
    return Issue(campaign=campaign, number=latest.number + 1 if latest else 1)


def subscribers(campaign: Campaign) -> QuerySet[Member]:
    """The members whom the campaign's mail reaches."""
    members = campaign.members.active().filter(subscribed=True, user__is_active=True)
    return members.exclude(user__email="").select_related("user").order_by("pk")


def press_day(campaign: Campaign) -> PressDay | None:
    return PressDay.objects.filter(campaign=campaign).first()


def next_press(campaign: Campaign, weekly_from: datetime) -> datetime:
    """When the next issue is due: on the press day, or else whole weeks on from that moment."""
    now = clock.now()
    last = campaign.issues.aggregate(at=Max("sent_at"))["at"]
    began = campaign.cycle_set.values_list("opened_at", flat=True).first() or now
    earliest = max(now, began + TOO_SOON, (last or began) + TOO_SOON)
    if chosen := press_day(campaign):
        return chosen.first_from(earliest)
    while weekly_from < earliest:
        weekly_from = campaign.days_after(weekly_from, NEWSLETTER_DAYS)
    return weekly_from
