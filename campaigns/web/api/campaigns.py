"""Campaigns, their clock and their events."""

from itertools import groupby
from typing import Any

from rest_framework import serializers as s

from battles.services import voiding
from battles.services.approval import settle
from campaigns.locating import fog_safe
from campaigns.models import Campaign
from campaigns.permissions import viewer_of
from campaigns.queries.damage import is_readable
from campaigns.queries.events import active_events
from campaigns.rate_limits import limit_code_guesses
from campaigns.services import cycles, events, members, setup
from campaigns.web.api.routing import Call, Fields, Router
from campaigns.web.api.shapes import page_url
from rules.games.catalogue import FORMATS, GAMES, built_in

route = Router()


class Run(Fields):
    phase = s.CharField()
    cycles = s.IntegerField()


class Settings(Fields):
    name = s.CharField()
    starts_at = s.DateTimeField(required=False, allow_null=True)
    timezone = s.CharField(required=False)
    cycles = s.IntegerField(required=False)
    phases = s.ListField(
        child=Run(), required=False, max_length=20, help_text="Instead of `cycles`, in Dominion."
    )
    cycle_days = s.IntegerField(required=False)
    events = s.ChoiceField(Campaign.Events.choices, required=False)
    visibility = s.ChoiceField(Campaign.Visibility.choices, required=False)
    approval = s.ChoiceField(Campaign.Approval.choices, required=False)
    silence_confirms = s.BooleanField(
        required=False, help_text="An opponent who was told has three days to answer a report."
    )
    zoning = s.ChoiceField(Campaign.Zoning.choices, required=False)

    def get_fields(self) -> dict[str, Any]:
        options = {
            name: s.CharField(required=False, help_text=f"{title}: {' or '.join(choices)}.")
            for game in GAMES
            for name, (title, choices) in built_in(game).options.offered().items()
        }
        limits = {
            name: s.IntegerField(required=False, help_text=f"{title}. {text} 0 is off.")
            for game in GAMES
            for name, (title, text) in built_in(game).options.limits().items()
        }
        return {**super().get_fields(), **options, **limits}


class NewCampaign(Settings):
    format = s.ChoiceField(list(FORMATS))
    start_from = s.CharField(
        required=False,
        help_text="In `custom`: `campaign-2026` or `dominion-2023` for a copy. Otherwise a blank.",
    )
    zones = s.ListField(child=s.CharField(), default=list)


class EventInForce(Fields):
    roll = s.IntegerField(allow_null=True, help_text="The lowest that gives it, if any does.")
    slug = s.CharField()
    name = s.CharField()
    text = s.CharField()
    detail = s.CharField()
    permanent = s.BooleanField()


class CampaignState(Fields):
    id = s.IntegerField()
    url = s.URLField()
    name = s.CharField()
    format = s.CharField()
    status = s.CharField(help_text="`setup`, `running`, `paused` or `finished`.")
    visibility = s.CharField()
    approval = s.CharField(help_text="`arbitrator`, `unflagged` or `players`.")
    silence_confirms = s.BooleanField()
    timezone = s.CharField()
    cycle = s.IntegerField(help_text="0 before the start. A Showdown keeps the last one's number.")
    cycles = s.IntegerField()
    phase = s.CharField(allow_null=True)
    phases = Run(many=True)
    cycle_days = s.IntegerField()
    turns_at = s.DateTimeField(allow_null=True, help_text="The start, or this Cycle's close.")
    events = EventInForce(many=True)
    invite_code = s.CharField(required=False, help_text="For arbitrators only.")

    @staticmethod
    def present(call: Call, rows: list[Campaign]) -> list[dict[str, Any]]:
        fresh = Campaign.objects.in_bulk([row.pk for row in rows])
        return [_state(call, fresh[row.pk]) for row in rows]


def _state(call: Call, campaign: Campaign) -> dict[str, Any]:
    state = vars(campaign) | {"url": page_url(campaign), "cycles": campaign.cycles}
    state["cycle"] = min(campaign.cycle, campaign.cycles)
    state["phase"] = campaign.phase.slug if campaign.phase else None
    state["phases"] = [
        {"phase": slug, "cycles": len(list(run))} for slug, run in groupby(campaign.schedule)
    ]
    state["events"] = [
        vars(h.event)
        | {"roll": h.event.ends[0] or None, "detail": h.state.detail, "permanent": h.is_permanent}
        for h in active_events(campaign)
    ]
    if not viewer_of(campaign, call.request.user).arbitrates:
        del state["invite_code"]
    return state


class Invitation(Fields):
    invite_code = s.CharField()


class Closing(Fields):
    cycle = s.IntegerField(required=False, help_text="The Cycle being closed.")


class Extension(Fields):
    closes_at = s.DateTimeField()


class EventChosen(Fields):
    roll = s.IntegerField(default=0, help_text="A D66 result.")
    event = s.CharField(default="", help_text="A slug, in place of the roll.")
    permanent = s.BooleanField(default=None, allow_null=True, help_text="It outlasts this Cycle.")


@route("GET", "campaigns/", gives=CampaignState, many=True)
def list_campaigns(call: Call) -> Any:
    """The caller's campaigns."""
    memberships = call.require_user().memberships.active()
    campaigns = Campaign.objects.filter(pk__in=memberships.values("campaign")).order_by("pk")
    return list(filter(is_readable, campaigns))


@route("POST", "campaigns/", NewCampaign, CampaignState, creates=True)
def create_campaign(call: Call) -> Campaign:
    """The caller arbitrates it."""
    return setup.create_campaign(call.user, call.body["format"], call.body, call.body["zones"])


@route("POST", "campaigns/join/", Invitation, CampaignState)
def join_campaign(call: Call) -> Campaign:
    with limit_code_guesses(call.request):
        return members.join(call.user, call.body["invite_code"])


@route("GET", "campaigns/<int:campaign>/", gives=CampaignState)
@fog_safe
def get_campaign(call: Call) -> Campaign:
    return call.viewer.campaign


@route("PATCH", "campaigns/<int:campaign>/", Settings, CampaignState)
def change_campaign(call: Call) -> None:
    setup.change_settings(call.viewer, call.body)


@route("POST", "campaigns/<int:campaign>/start/", gives=CampaignState)
def start_campaign(call: Call) -> None:
    cycles.start(call.viewer)
    settle(call.viewer)


@route("POST", "campaigns/<int:campaign>/next-cycle/", Closing, CampaignState)
def next_cycle(call: Call) -> None:
    """Close this Cycle now. Give its number, and a repeat is harmless. A Showdown needs none."""
    cycles.next_cycle(call.viewer, call.body.get("cycle"))
    settle(call.viewer)


@route("POST", "campaigns/<int:campaign>/reopen/", gives=CampaignState)
def reopen_campaign(call: Call) -> None:
    """Take back the end: the last Cycle runs again."""
    voiding.reopen_campaign(call.viewer)


@route("POST", "campaigns/<int:campaign>/extend/", Extension, CampaignState)
def extend_cycle(call: Call) -> None:
    cycles.extend(call.viewer, call.body["closes_at"])


@route("POST", "campaigns/<int:campaign>/pause/", gives=CampaignState)
def pause_campaign(call: Call) -> None:
    cycles.pause(call.viewer)


@route("POST", "campaigns/<int:campaign>/resume/", gives=CampaignState)
def resume_campaign(call: Call) -> None:
    cycles.resume(call.viewer)


@route("POST", "campaigns/<int:campaign>/events/", EventChosen, CampaignState)
def choose_event(call: Call) -> None:
    """Put an event in force for this Cycle, beside any already in force."""
    events.choose_event(
        call.viewer, call.body["event"] or call.body["roll"], call.body["permanent"]
    )


@route("POST", "campaigns/<int:campaign>/new-invite-code/", gives=CampaignState)
def renew_invitation(call: Call) -> None:
    members.renew_invitation(call.viewer)
