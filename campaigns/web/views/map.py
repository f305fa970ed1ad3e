"""The map, its table, and the arbitrator's page for changing it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from battles.queries import challenges
from battles.queries.contested import at_stake, fought_over
from battles.services.approval import settle
from battles.services.rehearsal import Act, rehearse
from campaigns.models import Campaign
from campaigns.models.map import LONGEST_NAME, LONGEST_NOTE
from campaigns.permissions import Viewer
from campaigns.queries.events import new_resolution
from campaigns.queries.map_history import Change, Holder, MapState, Place, map_state, stops
from campaigns.queries.maps import layout_of, map_of, own_picture, place_names
from campaigns.services import maps
from campaigns.web.confirming import confirm_then
from campaigns.web.drawing.map_drawing import Drawing, draw, on_picture
from campaigns.web.pages import campaign_view, redirect_saying, show
from gangs.models import Gang
from rules.engine.state import HoldingState, World
from rules.errors import Invalid
from rules.maps.layout import Cell

VIEWS = {
    "": gettext_lazy("Close up"),
    "whole": gettext_lazy("Whole map"),
    "table": gettext_lazy("Table"),
}
TOOLS = {"name": gettext_lazy("Rename"), "move": gettext_lazy("Move"), "link": gettext_lazy("Link")}
LATEST = 8


def require_map(viewer: Viewer) -> Campaign:
    if not viewer.campaign.game_format.map:
        raise Http404
    return viewer.campaign


def drawing_of(
    campaign: Campaign,
    found: MapState,
    staked: Collection[str],
    chosen: Place | None,
    free: Collection[Cell] = (),
) -> Drawing:
    drawing, picture = draw(found, staked, chosen, free), own_picture(campaign)
    return on_picture(drawing, picture, map_of(campaign).links_decide) if picture else drawing


SIGNS = {"home": "is_home", "within": "within", "unexplored": "is_unexplored", "size": "size"}


@campaign_view
def map_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, asked = require_map(viewer), request.GET.get("cycle", "")
    found = map_state(campaign, int(asked) if asked.isdecimal() and len(asked) < 6 else None)
    view = request.GET["view"] if request.GET.get("view") in VIEWS else ""
    place, moments = found.places.get(request.GET.get("place", "")), stops(campaign)
    stakes = at_stake(campaign) if found.cycle is None else {}
    mine = next((gang for gang in found.gangs if viewer.plays(gang) and not gang.retired), None)
    stop = campaign.cycle if found.cycle is None else found.cycle
    kept = {"view": view, "cycle": "" if found.cycle is None else str(stop)}
    context: dict[str, Any] = {
        "found": found,
        "signs": {
            sign: any(getattr(place, field) for place in found.places.values())
            for sign, field in SIGNS.items()
        },
        "place": place,
        "stakes": stakes,
        "view": view,
        "views": VIEWS,
        "stops": moments,
        "stop": stop,
        "moment": moments[stop],
        "kept": urlencode({name: value for name, value in kept.items() if value}),
        "focus": place or next((p for p in found.places.values() if p.is_held_by(mine)), None),
    }
    if view == "table":
        places = sorted(found.places.values(), key=lambda p: (not p.holder, str(p.holder), str(p)))
        context["rows"] = [(each, found.linked(each)) for each in places]
    elif found.landmarks:
        context["drawing"] = drawing_of(campaign, found, stakes, place)
    if place:
        context |= _panel(campaign, found, place)
        context["can_challenge"] = bool(
            mine
            and found.cycle is None
            and not place.is_held_by(mine)
            and not challenges.why_barred(viewer, mine)
            and challenges.defenders(campaign, mine, place.key)
        )
    else:
        context |= _overview(campaign, found, stop)
        context["staked"] = [each for each in found.places.values() if each.key in stakes]
    return show(request, viewer, "map/map.html", **context)


def _boons(campaign: Campaign, holding: HoldingState, gang: Gang | None) -> list[str]:
    resolution = new_resolution(campaign, World({gang.key: gang.state} if gang else {}), [])
    return campaign.game_format.stakes.describe(
        resolution, replace(holding, gang=gang.key if gang else None)
    )


def _panel(campaign: Campaign, found: MapState, place: Place) -> dict[str, Any]:
    gang = place.holder.gang if place.holder else None
    is_known = not place.is_unexplored
    history = {change.batch: change for change in found.changes if change.key == place.key}
    for battle in fought_over(campaign, place.key):
        if (batch := battle.batch) and (found.cycle is None or batch.cycle <= found.cycle):
            text = gettext("Fought over, and did not change hands")
            held = Change(place.key, batch.pk, batch.cycle, text, batch.title, battle.pk)
            history.setdefault(batch.pk, held)
    return {
        "boons": _boons(campaign, place.holding, gang) if place.holding and is_known else [],
        "within": [(part, _boons(campaign, part, gang)) for part in place.within],
        "zone": next((z for z in found.zones if place.holder and z.pk == place.holder.zone_id), ""),
        "linked": found.linked(place),
        "shows_links": map_of(campaign).links_decide or not own_picture(campaign),
        "history": [
            (
                campaign.cycle_name(change.cycle) if change.cycle else gettext("Before the start"),
                change,
            )
            for _, change in sorted(history.items(), reverse=True)
        ],
    }


def _overview(campaign: Campaign, found: MapState, cycle: int) -> dict[str, Any]:
    """The key to the colours, Zone by Zone, and what changed hands in the Cycle shown."""
    held: Counter[Holder] = Counter()
    first: dict[Holder, Place] = {}
    for place in sorted(found.places.values(), key=lambda p: (bool(p.holding), not p.is_home)):
        if place.holder:
            held[place.holder] += 1 if place.holding else 0
            first.setdefault(place.holder, place)
    zones = {zone.pk: zone.name for zone in found.zones}
    key = [
        {
            "zone": "" if holder.team else zones.get(holder.zone_id or 0, ""),
            "holder": holder,
            "count": count,
            "place": first[holder],
        }
        for holder, count in held.most_common()
    ]
    names, charted = place_names(campaign), {landmark.key for landmark in found.landmarks}
    news = [
        (names[change.key], replace(change, key=change.key if change.key in found.places else ""))
        for change in reversed(found.changes)
        if change.cycle == cycle and not change.is_founding and change.key in charted & names.keys()
    ]
    return {
        "key": sorted(key, key=lambda row: str(row["zone"])),
        "unclaimed": sum(not place.holder for place in found.places.values()),
        "news": news[:LATEST],
        "older": len(news[LATEST:]),
        "cycle_name": campaign.cycle_name(cycle),
    }


def _cell(text: str) -> Cell:
    try:
        q, r = map(int, text.split(","))
    except ValueError:
        raise Invalid(gettext("Choose where to move it."), "cell") from None
    return q, r


def _relink(request: HttpRequest, viewer: Viewer, act: Act) -> None:
    """Most changes cost nothing, so only one that strands an attack is asked about."""
    if rehearse(viewer, act).lapsed:
        undoing = gettext("You can link them again, but the gangs must challenge afresh.")
        confirm_then(request, viewer, act, gettext("Change the links"), undoing=undoing)
    else:
        act(viewer)


def _change(request: HttpRequest, viewer: Viewer, key: str) -> str:
    sent = request.POST
    if "note" in sent:
        maps.mark(viewer, {key: {"name": sent.get("name", ""), "note": sent["note"]}})
        return gettext("Saved.")
    if "name" in sent:
        maps.rename(viewer, key, sent.get("name", ""))
        return gettext("Renamed.")
    if "cell" in sent:
        move = partial(maps.move, key=key, cell=_cell(str(sent["cell"])), relink="relink" in sent)
        _relink(request, viewer, move)
        settle(viewer)
        return gettext("Moved.")
    if "unlink" in sent:
        _relink(request, viewer, partial(maps.unlink, key=key, other=sent.get("unlink", "")))
        settle(viewer)
        return gettext("Unlinked.")
    maps.link(viewer, key, sent.get("link", ""))
    return gettext("Linked.")


@campaign_view
def edit(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, key, fault = require_map(viewer), request.GET.get("place", ""), ""
    viewer.require_arbitrator()
    tool = request.GET["tool"] if request.GET.get("tool") in TOOLS else "name"
    if tool == "move" and own_picture(campaign):
        return redirect("own-map", campaign.pk)
    if request.method == "POST":
        try:
            return redirect_saying(request, _change(request, viewer, key), request.get_full_path())
        except Invalid as refusal:
            if refusal.field not in ("name", "note"):
                raise
            fault = refusal.message
    found = map_state(campaign)
    if (place := found.places.get(key)) is None:
        messages.info(request, gettext("Choose the place to change."))
        return redirect(reverse("map", args=[campaign.pk]))
    chart, linked = layout_of(found.landmarks), found.linked(place)
    strangers = chart.nearest(key, found.places.keys() - chart.links[key])
    return show(
        request,
        viewer,
        "map/edit.html",
        place=place,
        focus=place,
        tool=tool,
        tools=TOOLS,
        drawing=drawing_of(campaign, found, (), place, chart.room() if tool == "move" else ()),
        linked=linked,
        must_stay=[end.key for end in linked if maps.is_only_way(campaign, found, key, end.key)],
        strangers=[found.places[other] for other in strangers],
        is_split=len(chart.islands(found.places)) > 1,
        name=request.POST.get("name", place.landmark.name),
        note=request.POST.get("note", place.landmark.note),
        longest=LONGEST_NAME,
        longest_note=LONGEST_NOTE,
        fault=fault,
    )
