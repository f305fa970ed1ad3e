"""Bringing in a campaign that is under way."""

from typing import Any

from rest_framework import serializers as s

from battles.moving_in import entering
from battles.moving_in.tables import KINDS, MOST_PLACES, Table, standing_of
from campaigns.models import Campaign
from campaigns.web.api.routing import Call, Fields, Router
from gangs import readers
from rules.errors import Invalid

route = Router()


def _text(help_text: str) -> s.CharField:
    return s.CharField(default="", allow_blank=True, trim_whitespace=False, help_text=help_text)


def _names(**options: Any) -> s.ListField:
    return s.ListField(child=s.CharField(allow_blank=True, max_length=100), **options)


class CampaignSoFar(Fields):
    cycle = s.IntegerField(min_value=1, max_value=1000, help_text="The one to start at.")
    gangs = _text("A table, such as CSV, or a Munda Manager campaign's JSON.")
    territories = _text("A table, with each one's holder.")
    results = _text("A table of past battles.")
    columns = s.DictField(
        child=_names(max_length=200),
        default=dict,
        help_text="For any of the three tables, each column's field. Guessed if left out.",
    )
    pool = s.ListField(
        child=s.CharField(max_length=100),
        default=list,
        max_length=MOST_PLACES,
        help_text="The names of more unclaimed territories.",
    )
    has_opened = s.BooleanField(
        default=False, help_text="What that Cycle pays as it opens is in the figures already."
    )
    preview = s.BooleanField(default=False, help_text="Only say what would be saved.")


class GangSoFar(Fields):
    name = s.CharField()
    type = s.CharField()
    figures = s.DictField(child=s.IntegerField())
    territories = _names()


class MovedIn(Fields):
    saved = s.BooleanField()
    columns = s.DictField(child=_names(), help_text="How each table was read.")
    gangs = GangSoFar(many=True)
    unclaimed = _names()
    results = s.ListField(child=s.CharField())
    added = s.DictField(child=_names(), help_text="The names that are new to the rules.")
    warnings = s.ListField(child=s.CharField(), help_text="Rows that were left out, among others.")


def _table(campaign: Campaign, kind: str, body: dict[str, Any]) -> Table:
    try:
        read = readers.read(body[kind].encode(errors="replace"))
    except Invalid as refusal:
        raise Invalid(refusal.message, kind) from None
    return Table(campaign, kind, read, body["columns"].get(kind, ()))


@route("POST", "campaigns/<int:campaign>/move-in/", CampaignSoFar, MovedIn)
def move_in(call: Call) -> dict[str, Any]:
    """Enter the club's tables and start at that Cycle. It is all done, or none of it is."""
    viewer, body = call.viewer, call.body
    entering.require_unstarted(viewer)
    tables = [_table(viewer.campaign, kind, body) for kind in KINDS if body[kind].strip()]
    standing = standing_of(viewer.campaign, body["cycle"], tables, body["pool"])
    standing.has_opened = body["has_opened"]
    shown = entering.preview(viewer, standing)
    if not body["preview"]:
        entering.move_in(viewer, standing)
    return {
        "saved": not body["preview"],
        "columns": {table.kind: table.mapping for table in tables},
        "gangs": [
            {
                "name": row.gang.name,
                "type": row.house,
                "figures": dict(row.figures),
                "territories": row.places,
            }
            for row in shown.gangs
        ],
        "unclaimed": shown.unclaimed,
        "results": standing.results,
        "added": shown.added,
        "warnings": [*(w for each in standing.warnings.values() for w in each), *shown.warnings],
    }
