"""Spreadsheets and the campaign file, out and in."""

import hashlib
from typing import cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext, gettext_lazy

from campaigns.permissions import Seat
from campaigns.spreadsheets import KINDS, SHEETS
from campaigns.transfer.files import attachment, campaign_file, contents
from campaigns.transfer.importing import import_campaign
from campaigns.web import posted, refusals_on, seated, show


class CampaignFileForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("The campaign file"),
        help_text=gettext_lazy("An arbitrator gets it from the campaign's Downloads page."),
        widget=forms.FileInput({"accept": ".json,application/json"}),
    )


@seated
def downloads(request: HttpRequest, seat: Seat) -> HttpResponse:
    return show(request, seat, "campaigns/downloads.html", sheets=SHEETS)


@seated
def spreadsheet(request: HttpRequest, seat: Seat, sheet: str, kind: str) -> HttpResponse:
    if sheet not in SHEETS or kind not in KINDS:
        raise Http404
    write, content_type = KINDS[kind]
    name = f"{seat.campaign} {sheet}"
    return attachment(write(SHEETS[sheet], seat.campaign), content_type, name, kind)


@seated
def export(request: HttpRequest, seat: Seat) -> HttpResponse:
    return campaign_file(seat)


@login_required
def import_page(request: HttpRequest) -> HttpResponse:
    form = CampaignFileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            content, token = contents(form.cleaned_data["file"]), request.POST.get("token", "")
            # After the Back button, the same form may bring another file.
            token = token and f"{token} {hashlib.sha256(content).hexdigest()}"
            campaign = import_campaign(cast(User, request.user), content, token)
            messages.success(
                request,
                gettext("%(campaign)s is imported, and you arbitrate it.") % {"campaign": campaign},
            )
            return redirect("members", campaign.pk)
    return render(request, "campaigns/import.html", {"form": form})


pages = [path("campaigns/import/", import_page, name="import-campaign")]

campaign_pages = [
    path("downloads/", downloads, name="downloads"),
    path("downloads/<slug:sheet>.<slug:kind>", spreadsheet, name="spreadsheet"),
    path("export/", export, name="export-campaign"),
]
