"""The log and the rule data."""

from typing import Any

from django.http import Http404
from rest_framework import serializers as s

from battles.services.voiding import undo_entry
from campaigns.locating import fog_safe
from campaigns.queries import fog
from campaigns.web.api.routing import Call, Fields, Router
from campaigns.web.api.shapes import EffectMade, RollMade, Undo, effects_made, gang_ids, rolls_made
from gangs import queries
from gangs.models import Batch
from rules.data.schema import Ruleset
from rules.games import catalogue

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
        ids = gang_ids(list(call.viewer.campaign.gangs.all()))
        return [
            vars(row)
            | {"rolls": rolls_made(read.rolls, ids), "effects": effects_made(read.lines, ids)}
            | {"reason": read.reason, "undone": hasattr(row, "undone_by")}
            for row, read in ((row, fog.record(call.viewer, row)) for row in rows)
        ]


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
@fog_safe
def list_log(call: Call) -> Any:
    """Newest first."""
    return fog.known_batches(call.viewer, queries.log(call.viewer.campaign.pk))


@route("POST", "log/<int:entry>/undo/", Undo)
def undo(call: Call, entry: Batch) -> None:
    """Undo any entry. Undoing an event's entry lifts the event."""
    undo_entry(call.viewer, entry, **call.body)


def _ruleset(slug: str) -> Ruleset:
    if slug not in catalogue.GAMES:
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
