"""The arbitrator's changes to the map: its picture, and naming, moving and linking places."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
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


@dataclass(frozen=True)
class Marking:
    """What the arbitrator says of one place. With no pin, it is not on the picture."""

    name: str
    note: str
    pin: tuple[int, int] | None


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


@writes
def rename(viewer: Viewer, key: str, name: str) -> None:
    """An empty name gives the place back the one that the rules gave it."""
    amend(viewer, {key: {"name": name}})


@writes
def describe(viewer: Viewer, key: str, name: str, note: str) -> None:
    amend(viewer, {key: {"name": name, "note": note}})


@writes
def amend(viewer: Viewer, changes: Mapping[str, Mapping[str, Any]]) -> None:
    """Change only some fields of these places' markings."""
    _require_map(viewer)
    found, markings = map_state(viewer.campaign), {}
    for key, fields in changes.items():
        was = _place(found, key, "place").landmark
        markings[key] = replace(Marking(was.name, was.note, was.pin), **fields)
    _mark(found, markings)


@writes
def mark(viewer: Viewer, markings: Mapping[str, Marking]) -> None:
    """Name, annotate and pin many places at once, by key."""
    _require_map(viewer)
    _mark(map_state(viewer.campaign), markings)


def _mark(found: MapState, markings: Mapping[str, Marking]) -> None:
    places = [_place(found, key, "place") for key in markings]
    for place, marking in zip(places, markings.values(), strict=True):
        landmark, name = place.landmark, one_line(marking.name, "name", LONGEST_NAME)
        if not all(0 <= part <= WHOLE for part in marking.pin or ()):
            raise Invalid(gettext("%(place)s is off the picture.") % {"place": place}, "place")
        landmark.name = "" if name == place.name else name
        landmark.note = one_line(marking.note, "note", LONGEST_NOTE)
        landmark.across, landmark.down = marking.pin or (None, None)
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
