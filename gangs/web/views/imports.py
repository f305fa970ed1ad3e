"""The import page, and deciding an update that waits."""

import csv
import uuid
from typing import Any, cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from battles.queries import imports as queries
from battles.services import imports
from campaigns.models.imports import Import
from campaigns.permissions import Viewer
from campaigns.queries.calendar import require_unfinished
from campaigns.web.forms.encoding import EncodingForm, ask_encoding, carried_file
from campaigns.web.pages import action, campaign_view, number, posted, refusals_on, show
from gangs import readers
from gangs.models import Gang
from gangs.readers import Kind, Sheet
from gangs.web.forms.imports import KINDS, Table, UploadForm, named, pack, picked, terms, unpack
from gangs.web.views.import_previews import PreviewPage, reviewed
from rules.decoding import WrongEncoding
from rules.errors import Refusal, why_not
from rules.imports.statement import Statement

DONE: dict[str, StrOrPromise] = {
    Import.Stage.ENTERED: gettext_lazy("It is in the books."),
    Import.Stage.WAITING: gettext_lazy("Sent. Nothing changes until an arbitrator approves it."),
    Import.Stage.PROPOSED: gettext_lazy(
        "The prices are among the changes below, and are not yet in force."
    ),
}


@campaign_view
def import_page(request: HttpRequest, viewer: Viewer, gang: Gang | None = None) -> HttpResponse:
    viewer.require_member()
    if gang:
        viewer.require_acting_for(gang)
    kinds = KINDS if viewer.arbitrates and not gang else {"roster": KINDS["roster"]}
    if wanted := next((kind for kind in KINDS if kind == request.GET.get("template")), None):
        return _template(viewer, wanted)
    sent = next((each for each in queries.waiting(viewer.campaign) if each.gang == gang), None)
    if sent and "again" in request.GET and request.method == "GET":
        return _preview(request, viewer, gang, sent.statement)
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            try:
                return _preview(request, viewer, gang, _read(request, form))
            except WrongEncoding as refusal:
                return ask_encoding(request, viewer, refusal, request.get_full_path())
    review, shown = reviewed(viewer, sent) if sent else (None, None)
    context = {"gang": gang, "form": form, "kinds": kinds, "review": review, "preview": shown}
    barred = why_not(require_unfinished, viewer.campaign)
    return show(request, viewer, "gangs/imports/upload.html", barred=barred, **context)


def _read(request: HttpRequest, form: UploadForm) -> Statement | Sheet:
    if packed := request.POST.get("read"):
        return unpack(packed)
    encoding = request.POST.get("encoding", "")
    if (content := carried_file(request.POST)) is not None:
        return readers.read(content, encoding=encoding)
    return form.read(encoding)


def _template(viewer: Viewer, kind: Kind) -> HttpResponse:
    attachment = {"Content-Disposition": f'attachment; filename="turfbook-{kind}.csv"'}
    response = HttpResponse("\ufeff", content_type="text/csv; charset=utf-8", headers=attachment)
    csv.writer(response).writerows(readers.template(kind, terms(viewer.campaign)))
    return response


def _preview(
    request: HttpRequest, viewer: Viewer, gang: Gang | None, read: Statement | Sheet
) -> HttpResponse:
    """The last button enters only what the page showed, so changed choices are shown first."""
    data, table = request.POST, None
    kind, columns = data.get("kind", ""), data.getlist("columns")
    name, house = data.get("name", ""), data.get("house", "")
    mine = "mine" in (data if "read" in data else request.GET)
    if isinstance(read, Sheet):
        table = Table(viewer, read, kind, columns if kind == data.get("columns-of") else None)
    choices = repr((table and (table.kind, [*table.mapping]), name, house, mine))
    context: dict[str, Any] = {"token": data.get("token") or uuid.uuid4().hex}
    try:
        statement = table.statement() if table else cast(Statement, read)
        context["stated"] = statement
        context["stated"] = statement = picked(viewer, statement, gang, name)
        statement = named(statement, name, house)
        if "save" in data and data.get("shown") == choices:
            try:
                basis = number(request, "basis")
                sent, _import_preview = imports.enter_import(
                    viewer, statement, gang, mine, context["token"], basis
                )
                return _done(request, viewer, sent)
            except Refusal as refusal:
                context["notice"] = refusal.message
        elif "save" in data:
            context["notice"] = _("Nothing is saved yet. Check the preview of your changes.")
        context["preview"] = PreviewPage(
            viewer, queries.preview_import(viewer, statement, gang, mine)
        )
    except Refusal as refusal:
        context |= {"notice": refusal.message, "fault": refusal.field}
    context |= {"gang": gang, "table": table, "kinds": KINDS, "read": pack(read), "shown": choices}
    context |= {"name": name, "house": house, "mine": mine}
    stated_gangs = context["stated"].gangs if "stated" in context else ()
    context |= {
        "asks_whose": viewer.arbitrates and not gang and len(stated_gangs) == 1,
        "asks_name": (stated_gangs and not gang) or context.get("fault") == "name" or name,
        "is_naming_fault": context.get("fault") in ("name", "house"),
    }
    if (content := carried_file(data)) is not None:
        context["encoding_form"] = EncodingForm(content, data.get("encoding", ""))
    houses = [each.name for each in viewer.campaign.rules.houses if not each.hidden]
    return show(request, viewer, "gangs/imports/preview.html", houses=houses, **context)


def _done(request: HttpRequest, viewer: Viewer, sent: Import) -> HttpResponse:
    messages.success(request, DONE.get(sent.stage, _("Nothing has changed.")))
    if sent.stage == Import.Stage.PROPOSED:
        return redirect(f"{viewer.campaign.get_absolute_url()}rules/")
    return redirect(sent.gang) if sent.gang else redirect("members", viewer.campaign.pk)


@action
def decide(request: HttpRequest, viewer: Viewer, gang: Gang) -> str:
    viewer.require_arbitrator()
    if "approve" in request.POST:
        imports.approve(viewer, gang, number(request, "import"))
        return _("%(gang)s are updated.") % {"gang": gang}
    imports.reject(viewer, gang, request.POST.get("reason", ""), number(request, "import"))
    return _("The update of %(gang)s is rejected.") % {"gang": gang}


@action
def withdraw(request: HttpRequest, viewer: Viewer, gang: Gang) -> str:
    imports.withdraw(viewer, gang, number(request, "import"))
    return _("The update is withdrawn.")
