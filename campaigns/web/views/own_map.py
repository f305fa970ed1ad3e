"""The club's own map: its picture, and the page on which places are pinned to it."""

from decimal import Decimal
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext, gettext_lazy

from campaigns.models.map import LONGEST_NAME, LONGEST_NOTE, WHOLE, MapPicture
from campaigns.permissions import Viewer
from campaigns.queries.map_history import Place, map_state
from campaigns.queries.maps import own_picture
from campaigns.services import maps
from campaigns.web.pages import campaign_view, redirect_saying, show
from campaigns.web.views.map import require_map
from campaigns.web.views.pictures import upload
from rules.errors import Invalid

PER_CENT = WHOLE // 100


class PlaceForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=LONGEST_NAME, required=False)
    note = forms.CharField(label=gettext_lazy("Note"), max_length=LONGEST_NOTE, required=False)
    across = forms.DecimalField(
        label=gettext_lazy("Across, in %"), min_value=0, max_value=100, required=False
    )
    down = forms.DecimalField(
        label=gettext_lazy("Down, in %"), min_value=0, max_value=100, required=False
    )

    def __init__(self, place: Place, sent: Any) -> None:
        """A place that came into play after the page was opened is not in what it sends."""
        landmark, self.place = place.landmark, place
        initial: dict[str, Any] = {"name": landmark.name, "note": landmark.note}
        if landmark.pin:
            initial["across"], initial["down"] = (Decimal(n) / PER_CENT for n in landmark.pin)
        is_sent = f"{place.key}-name" in sent
        super().__init__(sent if is_sent else None, prefix=place.key, initial=initial)

    def clean(self) -> None:
        missing = [part for part in ("across", "down") if self.cleaned_data.get(part) is None]
        if len(missing) == 1 and not self.errors:
            self.add_error(missing[0], gettext("Give both figures, or neither."))

    @property
    def marking(self) -> dict[str, Any]:
        name, note, across, down = (self.cleaned_data[field] for field in self.fields)
        pin = None if across is None else (round(across * PER_CENT), round(down * PER_CENT))
        return {"name": name, "note": note, "pin": pin}


@campaign_view
def own_map(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_arbitrator()
    campaign, fault = require_map(viewer), ""
    if "picture" in request.POST:
        maps.set_picture(viewer, None if request.POST["picture"] == "remove" else upload(request))
        return redirect("own-map", campaign.pk)
    places = sorted(
        map_state(campaign).places.values(), key=lambda p: (not p.holder, str(p.holder), str(p))
    )
    rows = [PlaceForm(place, request.POST) for place in places]
    if request.method == "POST" and any(row.errors for row in rows):
        fault = gettext("Nothing is saved yet. Check the places that are open below.")
    elif request.method == "POST":
        try:
            maps.mark(viewer, {row.place.key: row.marking for row in rows if row.is_bound})
            return redirect_saying(request, gettext("The map is saved."), "map", campaign.pk)
        except Invalid as refusal:
            fault = refusal.message
    return show(
        request, viewer, "map/own.html", picture=own_picture(campaign), rows=rows, fault=fault
    )


@campaign_view
def map_picture(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    picture = get_object_or_404(MapPicture, campaign=viewer.campaign)
    headers = {"Cache-Control": "private, max-age=3600"}
    return HttpResponse(bytes(picture.data), "image/jpeg", headers=headers)
