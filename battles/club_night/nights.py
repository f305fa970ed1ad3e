"""When a campaign's club nights fall, and their tables."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count, islice

from django.db.models import Q

from battles.models import Challenge, Night, NightTable
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from gangs import clock

WEEK = timedelta(weeks=1)
SEATED = (*Challenge.OPEN, Challenge.State.FOUGHT, Challenge.State.FORFEITED)


def tonight(campaign: Campaign) -> date:
    """The small hours belong to the evening before."""
    return (clock.now().astimezone(campaign.tzinfo) - Night.SMALL_HOURS).date()


def usual(campaign: Campaign, day: date) -> Night:
    """A night is saved only once somebody answers for it or changes it."""
    return Night(
        campaign=campaign,
        usual_day=day,
        day=day,
        time=campaign.night_time,
        place=campaign.night_place,
    )


def to_come(campaign: Campaign) -> Iterator[Night]:
    """Tonight's and every later one, in order and without end. Skipped ones are included."""
    if campaign.night_weekday is None or campaign.status == Campaign.Status.FINISHED:
        return
    today = tonight(campaign)
    saved = list(campaign.nights.filter(Q(day__gte=today) | Q(usual_day__gte=today)))
    taken = {night.usual_day for night in saved}
    ahead = sorted((n for n in saved if n.day >= today), key=lambda n: (n.day, n.time))
    first = today + timedelta(days=(campaign.night_weekday - today.weekday()) % 7)
    for day in (first + weeks * WEEK for weeks in count()):
        while ahead and ahead[0].day <= day:
            yield ahead.pop(0)
        if day not in taken:
            yield usual(campaign, day)


def next_night(campaign: Campaign) -> Night | None:
    """Tonight's or the next. It takes one query, or none if there is no regular night."""
    return next((night for night in to_come(campaign) if not night.skipped), None)


def next_few(campaign: Campaign, most: int) -> list[Night]:
    return list(islice(to_come(campaign), most))


def last_paired(campaign: Campaign) -> Night | None:
    """The latest night so far that has tables: the one whose results are to be entered."""
    held = campaign.nights.filter(day__lte=tonight(campaign), tables__isnull=False)
    return held.order_by("day", "time").last()


def tables_of(night: Night) -> list[NightTable]:
    """By number. Each one's `challenge` has its gangs, scenario, stake and, once reported, battle.

    Under the fog of war these are secret: see `tables_known`.
    """
    if night.pk is None:
        return []
    rows = night.tables.select_related(
        "challenge__challenger", "challenge__opponent", "challenge__battle"
    )
    # A table that lapsed unreported is still part of that night's record.
    lapsed = Q(challenge__state=Challenge.State.LAPSED)
    return list(rows.filter(Q(challenge__state__in=SEATED) | lapsed).order_by("number"))


def tables_known(viewer: Viewer, night: Night) -> list[NightTable]:
    return [table for table in tables_of(night) if viewer.knows_pairing(table.challenge.pairing)]
