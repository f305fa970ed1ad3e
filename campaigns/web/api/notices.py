"""The inbox, a person's preferences and calendar, and a campaign's Discord webhook."""

from django.conf import settings
from rest_framework import serializers as s

from campaigns.locating import fog_safe
from campaigns.models import Notice, Preferences, Webhook
from campaigns.notices import discord, notifying, preferences
from campaigns.notices.calendar_feed import feed_address
from campaigns.notices.inbox import inbox
from campaigns.notices.needs.survey import Need
from campaigns.web.api.routing import Call, Fields, Router

route = Router()


class NamedNeed(Fields):
    key = s.CharField()
    stamp = s.CharField(allow_blank=True)


class ListedNeed(NamedNeed):
    campaign = s.IntegerField(source="member.campaign_id")
    kind = s.CharField()
    text = s.CharField()
    facts = s.ListField(child=s.CharField())
    button = s.CharField(help_text="What `answer/` does. Empty if it takes more than a tap.")
    url = s.SerializerMethodField()

    def get_url(self, need: Need) -> str:
        return f"{settings.SITE_URL}{need.url}"


class MailChoices(Fields):
    by_email = s.BooleanField(help_text="Null until chosen: as each campaign's newsletter comes.")
    kinds = s.ListField(child=s.ChoiceField(Notice.Kind.choices))
    pace = s.ChoiceField(Preferences.Pace.choices)


class OwnPreferences(MailChoices):
    by_email = s.BooleanField(allow_null=True)
    calendar = s.SerializerMethodField()

    def get_calendar(self, chosen: Preferences) -> str | None:
        return feed_address(chosen)


class WebhookAddress(Fields):
    address = s.CharField()


class WebhookState(Fields):
    state = s.CharField(help_text="`none`, `on`, or `off` once Discord has deleted the webhook.")
    hint = s.CharField(help_text="A part of its address.")


def _state(hook: Webhook | None) -> dict[str, str]:
    if hook and hook.is_on:
        return {"state": "on", "hint": str(hook)}
    return {"state": "off" if hook else "none", "hint": ""}


@route("GET", "inbox/", gives=ListedNeed, many=True)
def list_needs(call: Call) -> list[Need]:
    """What needs the caller, across their campaigns."""
    return inbox(call.require_user())


@route("POST", "campaigns/<int:campaign>/answer/", NamedNeed)
@fog_safe
def answer_need(call: Call) -> None:
    """Confirm, accept or clear one of the inbox's needs, if it is still as it was listed."""
    notifying.answer(call.viewer, **call.body)


@route("GET", "preferences/", gives=OwnPreferences)
def get_preferences(call: Call) -> Preferences:
    return preferences.preferences_of(call.require_user())


@route("PATCH", "preferences/", MailChoices, OwnPreferences)
def change_preferences(call: Call) -> Preferences:
    return preferences.choose(call.user, **call.body)


@route("POST", "preferences/calendar/", gives=OwnPreferences, creates=True)
def renew_calendar(call: Call) -> Preferences:
    """Give the caller's calendar a new address. Any earlier one stops working."""
    return preferences.renew_calendar(call.user)


@route("DELETE", "preferences/calendar/")
def revoke_calendar(call: Call) -> None:
    preferences.revoke_calendar(call.user)


@route("GET", "campaigns/<int:campaign>/discord/", gives=WebhookState)
def get_webhook(call: Call) -> dict[str, str]:
    call.require_user()
    call.viewer.require_arbitrator()
    return _state(discord.webhook_of(call.viewer.campaign))


@route("PUT", "campaigns/<int:campaign>/discord/", WebhookAddress, WebhookState)
def connect_webhook(call: Call) -> dict[str, str]:
    hook, _ = discord.test_and_connect(call.viewer, call.body["address"])
    return _state(hook)


@route("DELETE", "campaigns/<int:campaign>/discord/")
def disconnect_webhook(call: Call) -> None:
    discord.disconnect(call.viewer)
