"""What the calendar asks: club nights, refereed turns, and a Cycle that is about to close."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from battles.club_night import nights
from battles.models import Attendance, Night
from battles.queries import turn_progress
from battles.queries.battles import idle_gangs
from battles.queries.challenges import State
from campaigns.models import Campaign
from campaigns.notices.needs.survey import NEWS_LASTS, Kind, Need, Survey
from campaigns.queries.events import campaign_resolution
from gangs.models import Entry, Gang

WARNING = timedelta(days=2)
"""How long before a Cycle closes its idle gangs are told, or half the Cycle if that is less."""
INVITATION = timedelta(days=3)
"""How long before a club night its players are asked."""


def for_nights(survey: Survey) -> Iterator[Need]:
    """The next club night, and any before it that is skipped."""
    able = [gang for gang in survey.gangs if not survey.campaign.game_format.why_out(gang.state)]
    for night in nights.to_come(survey.campaign):
        survey.has_come(night.ends_at)
        if not survey.has_come(night.starts_at):
            said = nights.answers(night)
            for gang in able:
                if need := _for_night(survey, gang, night, said.get(gang.pk)):
                    yield need
        if not night.skipped:
            return


def _for_night(survey: Survey, gang: Gang, night: Night, coming: bool | None) -> Need | None:
    member = survey.player_of(gang)
    about, url = f"{gang.key}:{night.usual_day}", reverse("club-night", args=[gang.campaign_id])
    stamp = hashlib.sha256(repr((night.day, night.time, night.place)).encode()).hexdigest()[:12]
    facts = [_("Where: %(place)s") % {"place": night.place}] if night.place else []
    need = Need(member, Kind.NIGHT, f"night:{about}", stamp, "", _("See it"), url, facts)
    # A night that is put off is announced before its usual day.
    asked_at = night.starts_at - max(night.day - night.usual_day, timedelta()) - INVITATION
    if coming is False or not (coming or survey.has_come(asked_at)):
        return None
    if night.skipped:
        text = _("There is no club night on %(day)s.") % {"day": night}
        return replace(need, stamp="skipped", text=text, facts=(), is_news=True)
    if coming is None:
        text = _("Club night is on %(when)s. Are you coming?") % {"when": night.when}
        return replace(need, text=text, tap=Attendance(night=night, gang=gang, coming=True))
    earlier = survey.notices.get((member.pk, key := f"coming:{about}"))
    skipped = survey.notices.get((member.pk, need.key))
    if (earlier and earlier.stamp != stamp) or (skipped and skipped.stamp == "skipped"):
        text = _("Club night is now on %(when)s.") % {"when": night.when}
        return replace(need, key=key, stamp=f"{stamp}:changed", text=text, is_news=True)
    # Remembered, so that a change of time or place is news.
    text = _("You are down for %(when)s.") % {"when": night.when}
    return replace(need, key=key, text=text, is_listed=False, is_mailed=False)


def _warning(survey: Survey) -> tuple[datetime, str] | None:
    """Once the close is near: since when it has been, and the close in words."""
    campaign, closes = survey.campaign, survey.campaign.turns_at
    if campaign.status != Campaign.Status.RUNNING or closes is None:
        return None
    since = closes - min(WARNING, timedelta(days=campaign.cycle_days) / 2)
    when = date_format(closes.astimezone(campaign.tzinfo), _("l j F \\a\\t H:i T"))
    return (since, when) if survey.has_come(since) else None


def _closing(
    survey: Survey, gang: Gang, since: datetime, text: str, action: str, page: str
) -> Need:
    member, key, stamp = survey.player_of(gang), f"closing:{gang.key}", str(survey.campaign.cycle)
    url = reverse(page, args=[gang.campaign_id])
    return Need(member, Kind.CLOSING, key, stamp, text, action, url, since=since, is_news=True)


def for_turn(survey: Survey) -> Iterator[Need]:
    """A gang that has given orders needs neither a reminder nor the last turn's report."""
    campaign, ended = survey.campaign, survey.campaign.cycles_ended
    now = turn_progress.Progress(campaign)
    resolution, warning = campaign_resolution(campaign), _warning(survey)
    last = None if campaign.is_under_way and now.done else turn_progress.last_stage(campaign)
    name = campaign.cycle_name(campaign.cycle)
    for gang in survey.gangs:
        member = survey.player_of(gang)
        if campaign.is_under_way and campaign.game_format.require_turns().planned(
            resolution, gang.key
        ):
            continue
        took_part = last and Entry.objects.filter(gang=gang, batch__lte=last).exists()
        if last and took_part and not survey.has_come(last.at + NEWS_LASTS):
            text = _("%(turn)s is over, and the report for %(gang)s is ready.")
            yield Need(
                member,
                Kind.TURN,
                f"turn:{gang.key}",
                str(last.pk),
                text % {"turn": campaign.cycle_name(ended), "gang": gang},
                _("Read it"),
                reverse("turn-report", args=[gang.pk, ended]),
                since=last.at,
                is_news=True,
            )
        if warning:
            text = _("Orders for %(turn)s close on %(when)s, and %(gang)s have given none.")
            text %= {"turn": name, "when": warning[1], "gang": gang}
            yield _closing(survey, gang, warning[0], text, _("Give orders"), "board")
    if now.coming and now.is_due and now.is_held:
        text = _("%(turn)s waits for you to run its next stage: %(stage)s.")
        text %= {"turn": name, "stage": now.coming.name.lower()}
        stamp, url = (
            turn_progress.scope_of(now.turn, now.coming),
            reverse("stage", args=[campaign.pk]),
        )
        for each in survey.arbitrators:
            yield Need(each, Kind.ARBITRATION, "stage", stamp, text, _("Preview it"), url)


def for_closing(survey: Survey) -> Iterator[Need]:
    if (warning := _warning(survey)) is None:
        return
    campaign, (since, when) = survey.campaign, warning
    booked = [each for each in survey.challenges if each.state == State.ACCEPTED]
    drawn = {gang for each in booked if each.is_drawn for gang in each.gangs}
    idle = drawn if campaign.game_format.draws.every_cycle else idle_gangs(campaign, survey.gangs)
    name = campaign.cycle_name(campaign.cycle)
    for gang in survey.gangs:
        if gang in idle and not campaign.game_format.why_out(gang.state):
            text = _("%(name)s closes on %(when)s, and %(gang)s have not played.")
            text %= {"name": name, "when": when, "gang": gang}
            if any(gang in each.gangs for each in booked):
                yield _closing(survey, gang, since, text, _("Report a battle"), "report")
            else:
                yield _closing(survey, gang, since, text, _("Find an opponent"), "challenges")
