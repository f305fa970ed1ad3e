"""Setting the regular night, moving or skipping one, and saying who comes."""

from collections.abc import Collection
from datetime import date, time, timedelta

from django.utils.translation import gettext as _

from battles.club_night import nights
from battles.models import Challenge, Night, NightTable
from battles.queries.battles import why_unable
from campaigns.locking import writes
from campaigns.models import Campaign, Watch
from campaigns.permissions import Viewer
from gangs import text
from gangs.models import Gang
from rules.errors import Conflict, Invalid

LONGEST_PLACE = 120
FURTHEST_MOVE = timedelta(days=6)


def renew_notices(campaign: Campaign) -> None:
    """Nights are left out of the sweep's digest, so that an idle sweep never reads them."""
    Watch.objects.filter(campaign=campaign).update(digest="")


def saved_night(viewer: Viewer, usual_day: date) -> Night:
    """That night as it stands under the lock, provided that it is still to come."""
    night = nights.coming_on(viewer.campaign, usual_day)
    if night is None:
        raise Conflict(_("That club night is over, or is no longer planned."))
    if night.pk is None:
        night.save()
    renew_notices(viewer.campaign)
    return night


def night_to_hold(viewer: Viewer, usual_day: date) -> Night:
    night = saved_night(viewer, usual_day)
    if night.skipped:
        raise Conflict(_("There is no club night on %(day)s.") % {"day": night})
    return night


def clear_table(table: NightTable) -> None:
    """A battle that only the pairing made is called off. One that was agreed or drawn stays due."""
    challenge = table.challenge
    if challenge.is_paired and challenge.battle_id is None and challenge.conceded_by_id is None:
        challenge.state = Challenge.State.WITHDRAWN
        challenge.save()
    table.delete()


def _clear_tables(night: Night) -> None:
    if nights.has_results(night):
        raise Conflict(_("A battle of that night has been reported, so it keeps its day."))
    for table in night.tables.select_related("challenge"):
        clear_table(table)


@writes
def set_regular(
    viewer: Viewer, weekday: int | None, at: time | None = None, place: str = ""
) -> None:
    """Another weekday, or none, drops the nights to come, with their answers and tables."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if weekday not in (None, *range(7)):
        raise Invalid(_("Choose a day of the week."), "weekday")
    at = campaign.night_time if at is None else at.replace(second=0, microsecond=0, tzinfo=None)
    place = (
        campaign.night_place if weekday is None else text.one_line(place, "place", LONGEST_PLACE)
    )
    ahead = campaign.nights.filter(day__gte=nights.tonight(campaign))
    if weekday != campaign.night_weekday:
        for night in (each for each in ahead if not nights.has_results(each)):
            _clear_tables(night)
            night.delete()
    ahead.filter(time=campaign.night_time).update(time=at)
    ahead.filter(place=campaign.night_place).update(place=place)
    campaign.night_weekday, campaign.night_time, campaign.night_place = weekday, at, place
    campaign.save(update_fields=["night_weekday", "night_time", "night_place"])
    renew_notices(campaign)


@writes
def change(
    viewer: Viewer,
    usual_day: date,
    day: date | None = None,
    at: time | None = None,
    place: str | None = None,
    skipped: bool | None = None,
) -> Night:
    """Move or skip one night. Answers were given for a day, so another day asks again."""
    viewer.require_arbitrator()
    night = saved_night(viewer, usual_day)
    if day and day != night.day:
        if nights.has_results(night):
            raise Invalid(
                _("A battle of that night has been reported, so it keeps its day."), "day"
            )
        if day < nights.tonight(viewer.campaign) or abs(day - usual_day) > FURTHEST_MOVE:
            raise Invalid(_("Choose today or later, within six days of the usual day."), "day")
        _clear_tables(night)
        night.attendance.all().delete()
        night.day = day
    if skipped:
        _clear_tables(night)
    if at is not None:
        night.time = at.replace(second=0, microsecond=0, tzinfo=None)
    if place is not None:
        night.place = text.one_line(place, "place", LONGEST_PLACE)
    night.skipped = night.skipped if skipped is None else skipped
    if not night.skipped and nights.is_taken(viewer.campaign, night.day, night):
        raise Invalid(_("That day has a club night already."), "day")
    night.save()
    return night


def _require_able(campaign: Campaign, gangs: Collection[Gang], field: str) -> None:
    for gang in campaign.gangs.filter(pk__in=[gang.pk for gang in gangs]):
        if why := why_unable(campaign, gang):
            raise Invalid(why, field)


@writes
def answer(viewer: Viewer, usual_day: date, gang: Gang, coming: bool) -> Night:
    gang.refresh_from_db(fields=["player"])
    viewer.require_acting_for(gang)
    _require_able(viewer.campaign, [gang] if coming else [], "gang")
    night = night_to_hold(viewer, usual_day)
    night.attendance.update_or_create(gang=gang, defaults={"coming": coming})
    return night


@writes
def tick_off(viewer: Viewer, usual_day: date, gangs: Collection[Gang]) -> Night:
    """These gangs are here, and no others. Any that has not answered still can."""
    viewer.require_arbitrator()
    _require_able(viewer.campaign, gangs, "gangs")
    night = night_to_hold(viewer, usual_day)
    night.attendance.exclude(gang__in=gangs).update(coming=False)
    night.attendance.filter(gang__in=gangs).update(coming=True)
    answered = set(night.attendance.values_list("gang", flat=True))
    for gang in dict.fromkeys(gang for gang in gangs if gang.pk not in answered):
        night.attendance.create(gang=gang, coming=True)
    return night
