"""The map: where places lie, what they are called and which of them touch."""

from collections.abc import Iterable
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from campaigns.models import Campaign, Landmark, MapPicture
from gangs.compiled import compiled
from gangs.models import Holding
from rules.engine.contest import Links
from rules.engine.state import TERRITORY
from rules.formats.map import Map
from rules.maps.layout import Layout


def map_of(campaign: Campaign) -> Map:
    """A format with no map still has territories to list."""
    return campaign.game_format.map or Map()


def own_picture(campaign: Campaign) -> MapPicture | None:
    return next(iter(_own_picture(campaign.pk)), None)


@compiled
def _own_picture(campaign: int) -> QuerySet[MapPicture]:
    return MapPicture.objects.filter(campaign=campaign).defer("data")


def size_name(campaign: Campaign) -> str:
    """What the format calls the size of a place, if it has such a thing."""
    size = map_of(campaign).size
    return campaign.rules.counter[size].name if size else ""


def layout_of(landmarks: Iterable[Landmark]) -> Layout:
    layout = Layout()
    for landmark in landmarks:
        layout.cells[landmark.key] = landmark.cell
        layout.links[landmark.key] = set(landmark.links)
    return layout


def links(campaign: Campaign) -> Links:
    """Between the territories in play. A gang's home ground is no territory, and is left out."""
    held = campaign.holdings.filter(kind=TERRITORY, in_play=True).exclude(fields__has_key="within")
    found = dict(campaign.landmarks.filter(key__in=held.values("key")).values_list("key", "links"))
    return {key: [other for other in linked if other in found] for key, linked in found.items()}


def full_name(custom: str, name: str) -> str:
    return f"{custom} ({name})" if custom else name


@compiled
def _names(campaign: int) -> QuerySet[Holding, Any]:
    landmarks = Landmark.objects.filter(campaign=campaign, key=OuterRef("key"))
    places = Holding.objects.filter(campaign=campaign, kind=TERRITORY)
    return places.values_list("key", "name", Subquery(landmarks.values("name")))


def place_names(campaign: Campaign) -> dict[str, str]:
    """What to call each territory, by its key."""
    return {key: full_name(custom or "", name) for key, name, custom in _names(campaign)}
