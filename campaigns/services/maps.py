"""The arbitrator's changes to the map: its picture, and naming, moving and linking places."""

import hashlib
from collections.abc import Collection, Mapping
from typing import Any

from django.utils.translation import gettext

from campaigns.locking import writes
from campaigns.models import Campaign
from campaigns.models.map import LONGEST_NAME, LONGEST_NOTE, PICTURE_SIDE, WHOLE, MapPicture
from campaigns.permissions import Viewer
from campaigns.queries.map_history import MapState, Place, map_state
from campaigns.queries.maps import layout_of, map_of
from campaigns.services.bookkeeping import log_notice, mark_unsettled
from campaigns.services.images import Jpeg, shrink
from campaigns.services.landmarks import store
from gangs.text import one_line
from rules.errors import Conflict, Invalid
from rules.maps.layout import Cell, Layout

FARTHEST_MOVE = 2


def _require_map(viewer: Viewer) -> None:
    viewer.require_arbitrator()
    if not viewer.campaign.game_format.map:
        raise Conflict(
            gettext("%(format)s has no map.") % {"format": viewer.campaign.game_format.name}
        )


def _find_place(viewer: Viewer, key: str) -> tuple[MapState, Place]:
    _require_map(viewer)
    found = map_state(viewer.campaign)
    return found, _place(found, key, "place")


def _place(found: MapState, key: str, field: str) -> Place:
    if key not in found.places:
        raise Invalid(gettext("That place is not on the map."), field)
    return found.places[key]


def rename(viewer: Viewer, key: str, name: str) -> None:
    mark(viewer, {key: {"name": name}})


@writes
def mark(viewer: Viewer, markings: Mapping[str, Mapping[str, Any]]) -> None:
    """Set the `name`, `note` or `pin` of places, by key. What is left out stays as it is.

    An empty name gives a place back the rules' own. With a pin of None, it is not on the picture.
    """
    _require_map(viewer)
    found = map_state(viewer.campaign)
    places = [_place(found, key, "place") for key in markings]
    for place, marking in zip(places, markings.values(), strict=True):
        landmark = place.landmark
        name = one_line(marking.get("name", landmark.name), "name", LONGEST_NAME)
        pin = marking.get("pin", landmark.pin)
        if not all(0 <= part <= WHOLE for part in pin or ()):
            raise Invalid(gettext("%(place)s is off the picture.") % {"place": place}, "place")
        landmark.name = "" if name == place.name else name
        landmark.note = one_line(marking.get("note", landmark.note), "note", LONGEST_NOTE)
        landmark.across, landmark.down = pin or (None, None)
    for place in places:
        name = place.landmark.name
        others = (other.landmark.name for other in found.places.values() if other is not place)
        if name and name.casefold() in map(str.casefold, others):
            message = gettext("Another place is already called %(name)s.") % {"name": name}
            raise Invalid(message, "name")
        place.landmark.save(update_fields=["name", "note", "across", "down"])


def set_picture(viewer: Viewer, upload: bytes | None) -> None:
    """With no picture, the generated map returns. The pins stay, for the next one."""
    _require_map(viewer)
    _set_picture(viewer, None if upload is None else shrink(upload, PICTURE_SIDE))


@writes
def _set_picture(viewer: Viewer, made: Jpeg | None) -> None:
    _require_map(viewer)
    MapPicture.objects.filter(campaign=viewer.campaign).delete()
    if made:
        digest = hashlib.sha256(made.data).hexdigest()[:32]
        MapPicture.objects.create(campaign=viewer.campaign, digest=digest, **vars(made))


@writes
def move(viewer: Viewer, key: str, cell: Cell, relink: bool = False) -> None:
    """To a free cell, or in exchange for the place that has it. Links follow, unless remade."""
    found, place = _find_place(viewer, key)
    chart = layout_of(found.landmarks)
    if cell == place.landmark.cell:
        return
    if not chart.at(cell) and cell not in chart.room(FARTHEST_MOVE):
        raise Invalid(
            gettext("That is off the map. Choose ground within two steps of a place."), "cell"
        )
    if relink:
        chart.move_and_relink(key, cell, found.places)
    else:
        chart.move(key, cell)
    _save_layout(viewer, found, chart, [key], f"{place} was moved, and its links changed")


@writes
def link(viewer: Viewer, key: str, other: str) -> None:
    found, place = _find_place(viewer, key)
    end = _place(found, other, "other")
    if end is place:
        raise Invalid(gettext("A place cannot be linked to itself."), "other")
    chart = layout_of(found.landmarks)
    chart.link(key, other)
    _save_layout(viewer, found, chart, [key, other], f"{place} and {end} are now linked")


def is_only_way(campaign: Campaign, found: MapState, key: str, other: str) -> bool:
    """Where links decide who can attack, one that would cut places off must stay."""
    if not map_of(campaign).links_decide:
        return False
    chart = layout_of(found.landmarks)
    apart = len(chart.islands(found.places))
    chart.unlink(key, other)
    return len(chart.islands(found.places)) > apart


@writes
def unlink(viewer: Viewer, key: str, other: str) -> None:
    found, place = _find_place(viewer, key)
    end = _place(found, other, "other")
    chart = layout_of(found.landmarks)
    chart.unlink(key, other)
    if is_only_way(viewer.campaign, found, key, other):
        raise Conflict(
            gettext(
                "That is the only way between %(place)s and %(end)s. Link them some other way "
                "first."
            )
            % {"place": place, "end": end}
        )
    _save_layout(viewer, found, chart, [key, other], f"{place} and {end} are no longer linked")


def _save_layout(
    viewer: Viewer, found: MapState, chart: Layout, keys: Collection[str], notice: str
) -> None:
    store(viewer.campaign, found.landmarks, chart, keys)
    relinked = any(chart.links[each.key] != set(each.links) for each in found.landmarks)
    if relinked and map_of(viewer.campaign).links_decide:
        log_notice(viewer, notice)
        mark_unsettled(viewer)
