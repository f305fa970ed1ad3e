"""Spreadsheets and the campaign file, out and in."""

from typing import cast
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from campaigns.models import Arrival, Campaign
from campaigns.permissions import Viewer
from campaigns.transfer.arrivals import broken_off
from campaigns.transfer.importing import begin_import
from campaigns.transfer.spreadsheets import KINDS, SHEETS
from campaigns.web.campaign_files import attachment, campaign_file, fingerprint
from campaigns.web.pages import campaign_view, go_to, posted, refusals_on, show
from rules.decoding import ENCODINGS


class CampaignFileForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("The campaign file"),
        help_text=gettext_lazy("An arbitrator gets it from the campaign's Downloads page."),
        # The file stays chosen when the form comes back to ask for its encoding.
        widget=forms.FileInput({"accept": ".json,application/json", "hx-preserve": "true"}),
    )
    encoding = forms.ChoiceField(
        label=gettext_lazy("How was the file saved?"),
        help_text=gettext_lazy("Turfbook writes UTF-8. An editor may have saved it another way."),
        choices=list(ENCODINGS.items()),
        required=False,
    )


@campaign_view
def downloads(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return show(request, viewer, "campaigns/downloads.html", sheets=SHEETS)


@campaign_view
def spreadsheet(request: HttpRequest, viewer: Viewer, sheet: str, kind: str) -> HttpResponse:
    if sheet not in SHEETS or kind not in KINDS:
        raise Http404
    write, content_type = KINDS[kind]
    name = f"{viewer.campaign} {sheet}"
    return attachment(write(SHEETS[sheet], viewer.campaign), content_type, name, kind)


@campaign_view
def export(request: HttpRequest, viewer: Viewer) -> FileResponse:
    return campaign_file(viewer)


@login_required
def import_page(request: HttpRequest) -> HttpResponse:
    form = CampaignFileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            file, encoding = form.cleaned_data["file"], form.cleaned_data["encoding"]
            # After the Back button, the same form may bring another file.
            if token := request.POST.get("token", ""):
                token = f"{token} {fingerprint(file)} {encoding}"
            source = begin_import(cast(User, request.user), file, token, encoding)
            return _to_imported(request, source) or go_to(
                request, reverse("import-progress", args=[source.partition(":")[2]])
            )
    asks_encoding = form.has_error("encoding") or "encoding" in request.POST
    context = {"form": form, "asks_encoding": asks_encoding}
    return render(request, "campaigns/import.html", context)


def _to_imported(request: HttpRequest, source: str) -> HttpResponse | None:
    if campaign := Campaign.objects.filter(source=source, arrival=None).first():
        done = gettext("%(campaign)s is imported, and you arbitrate it.") % {"campaign": campaign}
        messages.success(request, done)
        return go_to(request, reverse("members", args=[campaign.pk]))
    return None


@login_required
def import_progress(request: HttpRequest, upload: UUID) -> HttpResponse:
    source = f"{request.user.pk}:{upload}"
    if arrival := Arrival.objects.filter(source=source).first():
        return render(request, "campaigns/import_progress.html", {"arrival": arrival})
    if answer := _to_imported(request, source):
        return answer
    messages.error(request, broken_off().message)
    return go_to(request, reverse("import-campaign"))
