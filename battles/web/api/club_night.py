"""Club nights, who comes to them, and their tables."""

from contextlib import suppress
from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import serializers as s

from battles.club_night import nights, scheduling, seating, slips
from battles.models import Night
from battles.web.api.challenges import ChallengeState, Swap
from battles.web.forms.club_night import usual_day
from campaigns.locating import fog_safe
from campaigns.models import Campaign
from campaigns.web.api.routing import Call, Fields, Router
from gangs.web.api.gangs import gang_in, stake_in
from rules.errors import Invalid

route = Router()

REGULAR = "campaigns/<int:campaign>/club-night/"
NIGHT = "campaigns/<int:campaign>/nights/<slug:day>/"


class RegularNight(Fields):
    weekday = s.IntegerField(
        source="night_weekday",
        min_value=0,
        max_value=6,
        allow_null=True,
        help_text="Monday is 0. Null for no night.",
    )
    time = s.TimeField(
        source="night_time", required=False, help_text="In the campaign's time zone."
    )
    place = s.CharField(source="night_place", default="", allow_blank=True)


class NightChange(Fields):
    day = s.DateField(help_text="Another day drops the night's answers and tables.")
    time = s.TimeField()
    place = s.CharField(allow_blank=True)
    skipped = s.BooleanField()


class TableState(Fields):
    number = s.IntegerField()
    challenge = ChallengeState()
    slip = s.URLField(allow_null=True, help_text="For arbitrators: what its QR code opens.")


class NightState(NightChange):
    usual_day = s.DateField(help_text="Names it in addresses, wherever it is moved to.")
    starts_at = s.DateTimeField()
    coming = s.ListField(child=s.IntegerField())
    away = s.ListField(child=s.IntegerField())
    tables = TableState(many=True, help_text="Under the fog of war, only the caller's own.")
    sitting_out = s.ListField(child=s.IntegerField())

    @staticmethod
    def present(call: Call, rows: list[Night]) -> list[dict[str, Any]]:
        return [vars(night) | _state(call, night) for night in rows]


def _state(call: Call, night: Night) -> dict[str, Any]:
    viewer, said = call.viewer, sorted(nights.answers(night).items())
    tables = nights.tables_known(viewer, night)
    challenges = ChallengeState.present(call, [table.challenge for table in tables])
    out = viewer.known(nights.sitting_out(night, tables))
    return {
        "starts_at": night.starts_at,
        "coming": [gang for gang, coming in said if coming],
        "away": [gang for gang, coming in said if not coming],
        "sitting_out": [gang.pk for gang in out],
        "tables": [
            {
                "number": table.number,
                "challenge": challenge,
                "slip": slips.address(table) if viewer.arbitrates else None,
            }
            for table, challenge in zip(tables, challenges, strict=True)
        ],
    }


class NightAnswer(Fields):
    gang = s.IntegerField()
    coming = s.BooleanField()


class NightPairing(Fields):
    gangs = s.ListField(
        child=s.IntegerField(),
        required=False,
        max_length=256,
        help_text="All who came. Left out, it is those who are down as coming.",
    )
    afresh = s.BooleanField(default=False, help_text="Break up the tables still to be played.")


class TableTerms(Fields):
    scenario = s.CharField()
    territory = s.IntegerField(default=None, allow_null=True, help_text="The stake.")


@route("GET", REGULAR, gives=RegularNight)
@fog_safe
def get_regular_night(call: Call) -> Campaign:
    return call.viewer.campaign


@route("PUT", REGULAR, RegularNight, RegularNight)
def set_regular_night(call: Call) -> Campaign:
    """Another weekday drops the nights to come, with their answers and tables."""
    body, at = call.body, call.body.get("night_time")
    scheduling.set_regular(call.viewer, body["night_weekday"], at, body["night_place"])
    return Campaign.objects.get(pk=call.viewer.campaign.pk)


@route("GET", "campaigns/<int:campaign>/nights/", gives=NightState, many=True)
@fog_safe
def list_nights(call: Call) -> list[Night]:
    """Tonight's and the next few, the soonest first."""
    return nights.planned(call.viewer.campaign)


@route("GET", NIGHT, gives=NightState)
@fog_safe
def get_night(call: Call, day: str) -> Night:
    """One to come, or a past one that anybody answered for."""
    campaign = call.viewer.campaign
    with suppress(Invalid):
        saved = campaign.nights.filter(usual_day=usual_day(day)).first()
        if night := saved or nights.coming_on(campaign, usual_day(day)):
            return night
    raise Http404(_("There is no such club night."))


@route("PATCH", NIGHT, NightChange, NightState)
def change_night(call: Call, day: str) -> Night:
    """Move or skip this one night."""
    changes = (call.body.get(name) for name in ("day", "time", "place", "skipped"))
    return scheduling.change(call.viewer, usual_day(day), *changes)


@route("POST", f"{NIGHT}attendance/", NightAnswer, NightState)
@fog_safe
def answer_for_night(call: Call, day: str) -> Night:
    gang = gang_in(call.viewer.campaign, call.body["gang"], "gang")
    return scheduling.answer(call.viewer, usual_day(day), gang, call.body["coming"])


@route("POST", f"{NIGHT}pair/", NightPairing, NightState)
def pair_night(call: Call, day: str) -> Night:
    """Seat whoever has no table. Call it again for a latecomer."""
    campaign, ids = call.viewer.campaign, call.body.get("gangs")
    came = None if ids is None else [gang_in(campaign, pk, "gangs") for pk in ids]
    seating.pair(call.viewer, usual_day(day), came, call.body["afresh"])
    return campaign.nights.get(usual_day=usual_day(day))


@route("POST", f"{NIGHT}swap/", Swap, NightState)
def swap_at_night(call: Call, day: str) -> Night:
    campaign = call.viewer.campaign
    one, other = (gang_in(campaign, pk, "gangs") for pk in call.body["gangs"])
    seating.swap(call.viewer, usual_day(day), one, other)
    return campaign.nights.get(usual_day=usual_day(day))


@route("PUT", f"{NIGHT}tables/<int:number>/", TableTerms, NightState)
def set_table_terms(call: Call, day: str, number: int) -> Night:
    campaign = call.viewer.campaign
    stake = stake_in(campaign, call.body["territory"])
    seating.set_terms(call.viewer, usual_day(day), number, call.body["scenario"], stake)
    return campaign.nights.get(usual_day=usual_day(day))
