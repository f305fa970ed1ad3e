"""One person's Cycles, club nights and battles, as iCalendar. Apps fetch it, so it is terse."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Q
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext
from icalendar import Calendar, Event, Timezone, vDuration

from battles.club_night import nights
from battles.models import Battle, Challenge, Night
from battles.queries.challenges import State, challenges_of
from campaigns.models import Campaign, Preferences
from campaigns.queries import maps
from campaigns.queries.calendar import Span, spans, today
from campaigns.queries.damage import skipping_damage
from gangs import clock

DAY, REFRESH = timedelta(days=1), timedelta(hours=4)
EVENING = timedelta(hours=3)


@dataclass(frozen=True)
class Entry:
    name: str
    """Unique in its campaign, and the same however the entry changes."""
    title: str
    first: date
    last: date
    page: str
    notes: list[str]
    is_settled: bool = True
    night: Night | None = None
    """It has a time and a place. Any other entry takes whole days."""


def feed_address(preferences: Preferences) -> str | None:
    code = preferences.calendar_code
    return settings.SITE_URL + reverse("calendar", args=[code]) if code else None


def feed(user: User) -> bytes:
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Turfbook//Campaigns//EN")
    calendar.add("x-wr-calname", "Turfbook")
    calendar.add("refresh-interval", vDuration(REFRESH), parameters={"VALUE": "DURATION"})
    members = user.memberships.active().select_related("campaign")
    for campaign in (member.campaign for member in members.order_by("campaign")):
        with skipping_damage(campaign):
            cycles = {span.number: _cycle(campaign, span) for span in spans(campaign)}
            for entry in (*cycles.values(), *_nights(campaign), *_battles(campaign, user, cycles)):
                calendar.add_component(_event(campaign, entry))
    if not calendar.subcomponents:
        # RFC 5545, section 3.6, asks for one component at least. This one shows nothing.
        calendar.add_component(Timezone.from_tzid("UTC"))
    return bytes(calendar.to_ical())


def _event(campaign: Campaign, entry: Entry) -> Event:
    event, link = Event(), settings.SITE_URL + entry.page
    event.add("uid", str(uuid.uuid5(uuid.NAMESPACE_URL, f"{campaign.source}/{entry.name}")))
    event.add("dtstamp", clock.now())
    starts_at = entry.night.starts_at.astimezone(UTC) if entry.night else None
    event.add("dtstart", starts_at or entry.first)
    event.add("dtend", starts_at + EVENING if starts_at else entry.last + DAY)
    if entry.night and entry.night.place:
        event.add("location", entry.night.place)
    event.add("summary", entry.title)
    event.add("description", "\n".join([*entry.notes, link]))
    event.add("url", link)
    event.add("status", "CONFIRMED" if entry.is_settled else "TENTATIVE")
    # Whole days must not show anybody as busy.
    event.add("transp", "TRANSPARENT")
    return event


def _cycle(campaign: Campaign, span: Span) -> Entry:
    def formatted(moment: datetime) -> str:
        return date_format(moment.astimezone(campaign.tzinfo), r"l j F \a\t H:i T")

    first = campaign.day_of(span.opens)
    last = campaign.day_of(span.closes - timedelta.resolution) if span.closes else today(campaign)
    return Entry(
        f"cycle/{span.number}",
        f"{campaign}: {campaign.cycle_name(span.number)}",
        first,
        max(first, last),
        campaign.get_absolute_url(),
        [
            gettext("Closes on %(when)s.") % {"when": formatted(span.closes)}
            if span.closes
            else gettext("No closing time is set.")
        ],
        is_settled=span.number <= campaign.cycle,
    )


def _nights(campaign: Campaign) -> Iterator[Entry]:
    title = gettext("%(campaign)s: club night") % {"campaign": campaign}
    page = reverse("club-night", args=[campaign.pk])
    for night in (each for each in nights.planned(campaign) if not each.skipped):
        yield Entry(f"night/{night.usual_day}", title, night.day, night.day, page, [], night=night)


def _battles(campaign: Campaign, user: User, cycles: dict[int, Entry]) -> Iterator[Entry]:
    agreed = Q(state=State.ACCEPTED) | Q(state=State.FOUGHT, battle__stage__in=Battle.COUNTED)
    found: list[Challenge] = list(challenges_of(campaign).filter(agreed))
    rows = [row for row in found if any(gang.player_id == user.pk for gang in row.gangs)]
    places = maps.place_names(campaign) if any(row.stake for row in rows) else {}
    for row in rows:
        day, notes = row.battle.played_on if row.battle else row.play_on, [str(campaign)]
        if row.is_drawn and campaign.game_format.draws.every_cycle:
            notes.append(gettext("Table %(table)s") % {"table": row.table})
        if scenario := campaign.rules.scenario.get(row.scenario):
            notes.append(gettext("Scenario: %(scenario)s") % {"scenario": scenario.name})
        if row.stake in places:
            notes.append(gettext("At stake: %(place)s") % {"place": places[row.stake]})
        if day is None:
            notes.append(gettext("No day is agreed yet, so it is shown on the last that is open."))
        shown = day or cycles[row.cycle if row.is_drawn else campaign.cycle].last
        title, page = " v ".join(map(str, row.gangs)), row.get_absolute_url()
        yield Entry(f"battle/{row.token}", title, shown, shown, page, notes, day is not None)
