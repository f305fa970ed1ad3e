"""The log, the newsletter and the rule data."""

from typing import Any

from django.http import Http404
from rest_framework import serializers as s

from battles.services.voiding import undo_entry
from campaigns.api.routing import Call, Fields, Router
from campaigns.api.shapes import (
    EffectMade,
    RollMade,
    Undo,
    effects_made,
    gang_ids,
    page_url,
    rolls_made,
)
from campaigns.models import Issue
from campaigns.newsletter.composing import compose
from campaigns.newsletter.mailing import write_issue
from campaigns.queries.newsletter import next_issue
from campaigns.services import issues
from gangs import queries
from gangs.models import Batch
from rules import catalogue
from rules.schema import Ruleset

route = Router()


class LogEntry(Fields):
    id = s.IntegerField()
    at = s.DateTimeField()
    cycle = s.IntegerField()
    kind = s.CharField()
    title = s.CharField()
    reason = s.CharField()
    undone = s.BooleanField()
    rolls = RollMade(many=True)
    effects = EffectMade(many=True)

    @staticmethod
    def present(call: Call, rows: list[Batch]) -> list[dict[str, Any]]:
        ids = gang_ids(list(call.seat.campaign.gangs.all()))
        return [
            vars(row)
            | {"rolls": rolls_made(row.rolls, ids), "effects": effects_made(row.lines, ids)}
            | {"undone": hasattr(row, "undone_by")}
            for row in rows
        ]


class Editing(Fields):
    editorial = s.CharField(allow_blank=True)
    held = s.BooleanField()


class Newsletter(Editing):
    number = s.IntegerField()
    url = s.URLField()
    sent_at = s.DateTimeField(allow_null=True)
    headline = s.CharField()

    @staticmethod
    def present(call: Call, rows: list[Issue]) -> list[dict[str, Any]]:
        return [
            vars(row)
            | {"url": page_url(row), "headline": (row.content or compose(row).content)["headline"]}
            for row in rows
        ]


class Sending(Fields):
    number = s.IntegerField(help_text="Of the issue to send, so that a repeat is harmless.")


class Listed(Fields):
    slug = s.CharField()
    name = s.CharField()


class FighterType(Listed):
    house = s.CharField(allow_null=True, help_text="Null for those whom several Houses hire.")
    rank = s.CharField()
    cost = s.IntegerField()
    profile = s.DictField(child=s.IntegerField(), help_text="The first of its `profiles`.")
    profiles = s.ListField(child=s.DictField(child=s.IntegerField()))


class Ware(Listed):
    section = s.CharField()
    cost = s.IntegerField()
    rarity = s.IntegerField(allow_null=True)


@route("GET", "campaigns/<int:campaign>/log/", gives=LogEntry, many=True)
def list_log(call: Call) -> Any:
    """Newest first."""
    return queries.log(call.seat.campaign.pk)


@route("POST", "log/<int:entry>/undo/", Undo)
def undo(call: Call, entry: Batch) -> None:
    """Undo any entry. Undoing an event's entry lifts the event."""
    undo_entry(call.seat, entry, **call.body)


@route("GET", "campaigns/<int:campaign>/newsletters/", gives=Newsletter, many=True)
def list_newsletters(call: Call) -> Any:
    return call.seat.campaign.issues.exclude(sent_at=None).order_by("-number")


@route("GET", "campaigns/<int:campaign>/newsletters/next/", gives=Newsletter)
def get_next_newsletter(call: Call) -> Issue:
    call.seat.require_arbitrator()
    return next_issue(call.seat.campaign)


@route("PATCH", "campaigns/<int:campaign>/newsletters/next/", Editing, Newsletter)
def edit_next_newsletter(call: Call) -> Issue:
    issues.edit_issue(call.seat, **call.body)
    return next_issue(call.seat.campaign)


@route("POST", "campaigns/<int:campaign>/newsletters/send/", Sending, Newsletter)
def send_newsletter(call: Call) -> Issue:
    number = max(1, call.body["number"])
    issues.send_issue(call.seat, write_issue, number)
    return call.seat.campaign.issues.get(number=number)


def _ruleset(slug: str) -> Ruleset:
    if slug not in catalogue.RULESETS:
        raise Http404
    return catalogue.built_in(slug)


@route("GET", "rulesets/<slug:ruleset>/houses/", gives=Listed, many=True)
def list_houses(call: Call, ruleset: str) -> Any:
    return _ruleset(ruleset).houses


@route("GET", "rulesets/<slug:ruleset>/scenarios/", gives=Listed, many=True)
def list_scenarios(call: Call, ruleset: str) -> Any:
    return _ruleset(ruleset).scenarios


@route("GET", "rulesets/<slug:ruleset>/fighter-types/", gives=FighterType, many=True)
def list_fighter_types(call: Call, ruleset: str) -> Any:
    return _ruleset(ruleset).recruit_list()


@route("GET", "rulesets/<slug:ruleset>/trading-post/", gives=Ware, many=True)
def list_trading_post(call: Call, ruleset: str) -> Any:
    return _ruleset(ruleset).price_list()
