"""Imports, and a gang's change between summary and roster."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers as s

from battles.queries import imports as queries
from battles.queries.imports import ImportPreview
from battles.services import imports, tracking
from campaigns.models.imports import Import
from campaigns.permissions import Viewer
from campaigns.services.founding import LARGEST_FIGURE
from campaigns.web.api.routing import Call, Fields, Router
from campaigns.web.api.shapes import File
from gangs import readers
from gangs.models import Gang
from gangs.readers import Sheet
from gangs.web.api.gangs import GangFigures, gang_in
from gangs.web.forms.imports import KINDS, STATUSES, Table, content_of, named, picked
from rules.engine.changes import summarise
from rules.errors import Invalid
from rules.imports.statement import StatedFighter, Statement

route = Router()


@dataclass(frozen=True)
class Read:
    """Its `repr` tells one file from another under the same Idempotency-Key."""

    content: Statement | Sheet = field(repr=False)
    digest: str


class Upload(Fields):
    file = File()
    mine = s.BooleanField(
        default=False, help_text="An arbitrator's new gang is unclaimed unless so."
    )
    gang = s.IntegerField(required=False, help_text="The gang to update, whatever the file says.")
    name = s.CharField(
        default="",
        help_text="For a gang that the file does not name, or to pick one of several rosters.",
    )
    house = s.CharField(default="")
    kind = s.ChoiceField(list(KINDS), required=False, help_text="Of a table. Guessed if left out.")
    columns = s.CharField(required=False, help_text="Each column's field, with commas between.")
    encoding = s.CharField(
        default="", max_length=40, help_text="Of a text file, such as `cp1252`. UTF-8 if left out."
    )

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        content = content_of(body["file"])
        read = readers.read(content, body["file"].name, body["encoding"])
        return body | {"file": Read(read, hashlib.sha256(content).hexdigest())}


class AnyUpload(Upload):
    preview = s.BooleanField(default=False, help_text="Only say what would be saved.")


class ImportedGang(GangFigures):
    warnings = s.ListField(child=s.CharField(), help_text="Flags and unmatched names too.")
    unmatched = s.ListField(child=s.CharField(), help_text="Kept as custom entries.")
    waiting = s.BooleanField(help_text="An update waits for an arbitrator, and is not shown here.")

    @staticmethod
    def present(call: Call, rows: list[Any]) -> list[dict[str, Any]]:
        # The import may have added to the rules.
        call.viewer.campaign.refresh_from_db()
        shown = GangFigures.present(call, [gang for gang, _ in rows])
        waiting = {sent.gang_id for sent in queries.waiting(call.viewer.campaign)}
        return [
            figures | _remarks(import_preview) | {"waiting": gang.pk in waiting}
            for figures, (gang, import_preview) in zip(shown, rows, strict=True)
        ]


def _remarks(import_preview: ImportPreview | None) -> dict[str, list[str]]:
    if import_preview is None:
        return {"warnings": [], "unmatched": []}
    unmatched = import_preview.additions.unmatched
    warnings = [*import_preview.warnings, *import_preview.resolution.flags]
    if unmatched and import_preview.arrivals:
        warnings.append(
            _("Not in the rules, and kept as custom entries. %(names)s.")
            % {"names": "; ".join(unmatched)}
        )
    if import_preview.waits:
        warnings.append(_("The campaign has started, so this waits for an arbitrator's approval."))
    return {"warnings": warnings, "unmatched": unmatched}


class Arriving(Fields):
    id = s.IntegerField(allow_null=True, help_text="Null for a new gang in a preview.")
    name = s.CharField()
    new = s.BooleanField()
    changes = s.CharField(help_text="In words.")


class ImportResult(Fields):
    id = s.IntegerField(allow_null=True)
    status = s.CharField(help_text="`preview`, `entered`, `unchanged`, `waiting` or `proposed`.")
    entry = s.IntegerField(allow_null=True, help_text="Its entry in the log, which can be undone.")
    gangs = Arriving(many=True)
    prices = s.IntegerField(help_text="Rows read. They are proposed, and not yet in force.")
    warnings = s.ListField(child=s.CharField())
    unmatched = s.ListField(child=s.CharField())
    obstacle = s.CharField(help_text="Why it cannot be entered just now.")


def _result(
    sent: Import | None, import_preview: ImportPreview | None, obstacle: str = ""
) -> dict[str, Any]:
    gangs = []
    if import_preview:
        changes = summarise(import_preview.resolution.rules, import_preview.resolution.lines)
        for each in import_preview.arrivals:
            gist = changes[each.key].gist if each.key in changes else ""
            gangs.append(
                {"id": each.gang.pk, "name": each.gang.name, "new": each.is_new, "changes": gist}
            )
    return _remarks(import_preview) | {
        "id": sent and sent.pk,
        "status": sent.stage if sent else "preview",
        "entry": sent and sent.batch_id,
        "gangs": gangs,
        "prices": len(import_preview.statement.prices) if import_preview else 0,
        "obstacle": obstacle or (import_preview.obstacle if import_preview else ""),
    }


def _import_input(viewer: Viewer, body: dict[str, Any]) -> tuple[Statement, Gang | None, bool]:
    read = body["file"].content
    if isinstance(read, Sheet):
        columns = [each.strip() for each in body["columns"].split(",")] if "columns" in body else []
        read = Table(viewer, read, body.get("kind", ""), columns).statement()
    gang = gang_in(viewer.campaign, body["gang"], "gang") if "gang" in body else None
    read = picked(viewer, read, gang, body["name"])
    return named(read, body["name"], body["house"]), gang, body["mine"]


@route("POST", "campaigns/<int:campaign>/gangs/import/", Upload, ImportedGang, creates=True)
def import_gang(call: Call) -> tuple[Gang | None, ImportPreview | None]:
    """One gang, from a multipart `file`. The same gang again updates it."""
    statement, gang, mine = _import_input(call.viewer, call.body)
    if len(statement.gangs) != 1:
        raise Invalid(
            _("This file does not hold one gang. Send it to campaigns/ID/imports/."), "file"
        )
    sent, import_preview = imports.enter_import(call.viewer, statement, gang, mine)
    return sent.gang, import_preview


@route("POST", "campaigns/<int:campaign>/imports/", AnyUpload, ImportResult, creates=True)
def import_file(call: Call) -> dict[str, Any]:
    """Any file: a gang, or from an arbitrator a list of gangs or of prices."""
    arguments = _import_input(call.viewer, call.body)
    if call.body["preview"]:
        return _result(None, queries.preview_import(call.viewer, *arguments))
    return _result(*imports.enter_import(call.viewer, *arguments))


@route("GET", "campaigns/<int:campaign>/imports/", gives=ImportResult, many=True)
def list_waiting_imports(call: Call) -> list[dict[str, Any]]:
    """The updates that wait for approval: all of them for an arbitrator, or a player's own."""
    viewer = call.viewer
    viewer.require_member()
    own = [
        sent
        for sent in queries.waiting(viewer.campaign)
        if sent.gang and viewer.acts_for(sent.gang)
    ]
    reviews = [queries.Review(viewer, sent) for sent in own]
    return [_result(each.sent, each.import_preview, each.obstacle) for each in reviews]


class Decision(Fields):
    id = s.IntegerField(min_value=1, required=False, help_text="Refuses any other update.")


class Rejection(Decision):
    reason = s.CharField()


@route("POST", "gangs/<int:gang>/import/approve/", Decision, GangFigures)
def approve_import(call: Call, gang: Gang) -> None:
    imports.approve(call.viewer, gang, call.body.get("id"))
    call.viewer.campaign.refresh_from_db()


@route("POST", "gangs/<int:gang>/import/reject/", Rejection, GangFigures)
def reject_import(call: Call, gang: Gang) -> None:
    imports.reject(call.viewer, gang, call.body["reason"], call.body.get("id"))


@route("POST", "gangs/<int:gang>/import/withdraw/", Decision, GangFigures)
def withdraw_import(call: Call, gang: Gang) -> None:
    imports.withdraw(call.viewer, gang, call.body.get("id"))


def _count(required: bool = False) -> s.IntegerField:
    return s.IntegerField(min_value=0, max_value=LARGEST_FIGURE, required=required)


def _names() -> s.ListField:
    return s.ListField(child=s.CharField(max_length=100), max_length=500, required=False)


class TypedFighter(Fields):
    name = s.CharField(max_length=60)
    type = s.CharField(max_length=60)
    cost = _count(required=True)
    profile = s.DictField(child=s.IntegerField(min_value=0, max_value=99), required=False)
    xp = _count()
    takedowns = _count()
    advancements = _count()
    gear = _names()
    skills = _names()
    injuries = _names()
    status = s.ChoiceField(list(STATUSES), required=False)


class TrackingChange(Fields):
    tracking = s.ChoiceField(Gang.Tracking.choices)
    fighters = TypedFighter(many=True, required=False, help_text="The archived ones if left out.")
    stash = _names()


@route("POST", "gangs/<int:gang>/tracking/", TrackingChange, ImportedGang)
def change_tracking(call: Call, gang: Gang) -> tuple[Gang, ImportPreview | None]:
    """Keep only the gang's figures, or its whole roster at the stated costs for no credits."""
    viewer, body = call.viewer, call.body
    if body["tracking"] == Gang.Tracking.SUMMARY:
        tracking.keep_summary(viewer, gang)
        return gang, None
    fighters, stash = queries.draft_of(viewer.campaign, gang)
    if "fighters" in body:
        fighters = [StatedFighter(**each) for each in body["fighters"]]
    return gang, tracking.keep_roster(viewer, gang, fighters, body.get("stash", stash))
