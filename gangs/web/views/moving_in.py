"""The page that brings in a campaign that is under way."""

import hashlib
from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from battles.moving_in import entering
from battles.moving_in.tables import KINDS, Table, standing_of
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.web.pages import campaign_view, posted, redirect_saying, show
from gangs.web.forms.imports import file_or_text, pack, unpack
from rules.decoding import ENCODINGS, WrongEncoding
from rules.errors import Conflict, Invalid, Refusal

TITLES = {
    "gangs": gettext_lazy("Gangs"),
    "territories": gettext_lazy("Territories"),
    "results": gettext_lazy("Past results"),
}
HINTS = {
    "gangs": gettext_lazy(
        "A row for each, with its type, player and figures as they stand now. A Munda Manager "
        "campaign's JSON also does. Gangs that are already here need no row."
    ),
    "territories": gettext_lazy(
        "A row for each, with its holder, and any name or note of your own. One with no holder is "
        "unclaimed. Leave this out if the gangs' table lists them."
    ),
    "results": gettext_lazy(
        "A row for each battle, with its gangs and its winner. They count, and pay nothing again."
    ),
}
TABS = {
    "gangs": r"gang|player|standing",
    "territories": r"territor|place|location|racket|\bmap",
    "results": r"result|battle|game|match|\blog",
}
"""A club's one workbook can be given for each table."""
MOST_COPIES = 20


class MoveInForm(forms.Form):
    cycle = forms.TypedChoiceField(label=gettext_lazy("Start at"), coerce=int)
    has_opened = forms.BooleanField(required=False)
    encoding = forms.ChoiceField(
        label=gettext_lazy("How was the file saved?"),
        help_text=gettext_lazy("Choose the file again too."),
        required=False,
        choices=[("", gettext_lazy("Choose")), *ENCODINGS.items()],
    )

    def __init__(self, campaign: Campaign, request: HttpRequest) -> None:
        super().__init__(posted(request), request.FILES or None)
        self.campaign = campaign
        self.fields["cycle"].choices = [  # type: ignore[attr-defined]
            (number, self._cycle_label(number)) for number in range(1, len(campaign.schedule) + 1)
        ]
        for kind, title in TITLES.items():
            self.fields[f"{kind}-file"] = forms.FileField(
                label=_("%(table)s: upload a file") % {"table": title},
                required=False,
                allow_empty_file=True,
            )
            self.fields[f"{kind}-text"] = forms.CharField(
                label=_("%(table)s: or paste the cells") % {"table": title},
                required=False,
                strip=False,
                widget=forms.Textarea({"rows": 3}),
            )
        self.places = [place for place in campaign.rules.territories if not place.hidden]
        for place in self.places:
            self.fields[f"pool-{place.slug}"] = forms.IntegerField(
                label=place.name, required=False, min_value=0, max_value=MOST_COPIES
            )

    def _cycle_label(self, number: int) -> str:
        name, phase = self.campaign.cycle_name(number), self.campaign.phase_of(number)
        is_told = phase and phase.numbered and len(set(self.campaign.schedule)) > 1
        return f"{name} ({phase.name})" if phase and is_told else name

    @property
    def pool_fields(self) -> list[forms.BoundField]:
        return [self[f"pool-{place.slug}"] for place in self.places]

    @property
    def pool(self) -> list[str]:
        counts = ((p.name, self.cleaned_data.get(f"pool-{p.slug}") or 0) for p in self.places)
        return [name for name, count in counts for _copy in range(count)]


def _tables(request: HttpRequest, form: MoveInForm, context: dict[str, Any]) -> Iterator[Table]:
    """The page carries those that it has read, until another is given in their place."""
    given, encoding = form.cleaned_data, form.cleaned_data.get("encoding", "")
    for kind in KINDS:
        file, text = given.get(f"{kind}-file"), given.get(f"{kind}-text", "")
        try:
            if read := file_or_text(file, text, encoding, TABS[kind]):
                # As it will come back, so that the two previews compare equal.
                yield Table(form.campaign, kind, unpack(pack(read)), ())
            elif (
                packed := request.POST.get(f"{kind}-read")
            ) and f"{kind}-drop" not in request.POST:
                chosen = request.POST.getlist(f"{kind}-columns")
                yield Table(form.campaign, kind, unpack(packed), chosen)
        except Invalid as refusal:
            form.add_error(f"{kind}-file", refusal.message)
            if isinstance(refusal, WrongEncoding):
                context["asks_encoding"] = True


@campaign_view
def move_in_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The last button enters only what the page showed, so changed choices are shown first."""
    viewer.require_arbitrator()
    campaign, context = viewer.campaign, dict[str, Any]()
    try:
        entering.require_unstarted(viewer)
    except Refusal as refusal:
        messages.info(request, refusal.message)
        return redirect(campaign)
    form = MoveInForm(campaign, request)
    form.full_clean()
    tables = {t.kind: t for t in _tables(request, form, context)} if form.is_bound else {}
    if form.is_valid():
        cycle = form.cleaned_data["cycle"]
        try:
            standing = standing_of(campaign, cycle, list(tables.values()), form.pool)
            shown = context["shown"] = hashlib.sha256(repr(standing).encode()).hexdigest()
            standing.has_opened = form.cleaned_data["has_opened"]
            if "save" in request.POST and request.POST.get("shown") == shown:
                entering.move_in(viewer, standing)
                name = campaign.cycle_name(cycle)
                return redirect_saying(
                    request,
                    _("%(cycle)s is open.") % {"cycle": name},
                    "own-map" if campaign.game_format.map else "campaign",
                    campaign.pk,
                )
            context |= {"standing": standing, "preview": entering.preview(viewer, standing)}
            context |= {"cycle_name": campaign.cycle_name(cycle), "phase": campaign.phase_of(cycle)}
            if "save" in request.POST:
                context["notice"] = _("Nothing is saved yet. Check the preview of your changes.")
        except (Invalid, Conflict) as refusal:
            where = f"{TITLES[refusal.field]}. " if refusal.field in TITLES else ""
            context |= {"notice": where + refusal.message, "fault": refusal.field}
    elif form.is_bound:
        context["notice"] = _("Nothing is saved yet. Check what is marked below.")
    return show(
        request,
        viewer,
        "moving_in/move_in.html",
        form=form,
        sections=[_section(form, kind, tables.get(kind)) for kind in KINDS],
        titles=TITLES,
        **context,
    )


def _section(form: MoveInForm, kind: str, table: Table | None) -> dict[str, Any]:
    if table:
        # Pasted again, it would undo the meanings chosen for its columns.
        form.data = {**dict(form.data.items()), f"{kind}-text": ""}
    return {
        "kind": kind,
        "title": TITLES[kind],
        "hint": HINTS[kind],
        "table": table,
        "packed": pack(table.read) if table else "",
        "file": form[f"{kind}-file"],
        "text": form[f"{kind}-text"],
    }
