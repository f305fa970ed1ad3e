"""When a campaign's club nights fall, and who comes, and their tables."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import count, takewhile

from django.db.models import Q
from django.utils.translation import gettext as _

from battles.models import Challenge, Night, NightTable
from battles.queries.battles import playing, why_unable
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from gangs import clock
from gangs.models import Gang

WEEK = timedelta(weeks=1)
WEEKS_AHEAD = 8
"""How many nights can be answered for, moved or skipped."""
SEATED = (*Challenge.OPEN, Challenge.State.FOUGHT, Challenge.State.FORFEITED)


def tonight(campaign: Campaign) -> date:
    """The small hours belong to the evening before."""
    return (clock.now().astimezone(campaign.tzinfo) - Night.SMALL_HOURS).date()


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
            # A night is saved only once somebody answers for it or changes it.
            at, place = campaign.night_time, campaign.night_place
            yield Night(campaign=campaign, usual_day=day, day=day, time=at, place=place)


def next_night(campaign: Campaign) -> Night | None:
    """Tonight's or the next. It takes one query, or none if there is no regular night."""
    return next((night for night in to_come(campaign) if not night.skipped), None)


def planned(campaign: Campaign) -> list[Night]:
    """The next few, and as many more as it takes to reach one that is not skipped."""
    found: list[Night] = []
    for night in to_come(campaign):
        found.append(night)
        if len(found) >= WEEKS_AHEAD and not all(each.skipped for each in found):
            break
    return found


def coming_on(campaign: Campaign, usual_day: date) -> Night | None:
    return next((night for night in planned(campaign) if night.usual_day == usual_day), None)


def is_taken(campaign: Campaign, day: date, besides: Night) -> bool:
    others = takewhile(lambda night: night.day <= day, to_come(campaign))
    return any(each.day == day and not each.skipped and each != besides for each in others)


def is_drawn(campaign: Campaign) -> bool:
    """The format says who meets whom, so a night only seats its draw."""
    draws = campaign.game_format.draws
    return draws.every_cycle or not draws.allows_challenges


def why_not_paired(night: Night) -> str:
    if not night.campaign.is_under_way:
        return _("Gangs can be paired once the campaign has started.")
    following = next_night(night.campaign)
    if following is None or following.usual_day != night.usual_day:
        return _("Only the next club night can be paired.")
    return ""


def able_gangs(campaign: Campaign) -> list[Gang]:
    """Those that can come and fight, by name."""
    return [gang for gang in playing(campaign) if not why_unable(campaign, gang)]


def answers(night: Night) -> dict[int, bool]:
    """Whether each gang that has answered is coming, by its id."""
    return dict(night.attendance.values_list("gang", "coming")) if night.pk else {}


def gangs_here(night: Night) -> list[Gang]:
    coming = answers(night)
    return [gang for gang in able_gangs(night.campaign) if coming.get(gang.pk)]


def sitting_out(night: Night, tables: Sequence[NightTable]) -> list[Gang]:
    seated = {key for table in tables for key in table.challenge.pairing.split()}
    return [gang for gang in gangs_here(night) if gang.key not in seated] if tables else []


def swappable(night: Night, tables: Sequence[NightTable]) -> list[Gang]:
    """Those that are here, and whose table, if they have one, has yet to play."""
    done = [table.challenge for table in tables if not table.challenge.is_open]
    return [gang for gang in gangs_here(night) if not any(gang in each.gangs for each in done)]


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


def has_results(night: Night) -> bool:
    return any(table.challenge.battle_id for table in tables_of(night))
