"""The map: where places lie, what they are called and which of them touch."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from campaigns.models import Campaign, Landmark, MapPicture
from gangs.compiled import compiled
from gangs.models import Holding
from rules.engine.contest import Links
from rules.engine.effects import Add, Adjust, Line, Note, Remove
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


class PlaceNames(dict[str, str]):
    """What to call each territory, by its key. The ledger itself has only the rules' names."""

    def __init__(self, rows: Collection[tuple[str, str, str | None]] = ()) -> None:
        super().__init__((key, full_name(custom or "", name)) for key, name, custom in rows)
        self._given = {key: custom for key, _name, custom in rows if custom}
        uses = Counter(name for _key, name, _custom in rows)
        self._unique = {name: self[key] for key, name, custom in rows if custom and uses[name] == 1}

    def retold(self, line: Line) -> Line:
        """With the club's name for the place that it moves, or that opens its reason."""
        if not self._given:
            return line
        effect = line.effect
        if isinstance(effect, Add | Remove) and (given := self._given.get(effect.holding.key)):
            held = replace(effect.holding, name=full_name(given, effect.holding.name))
            return replace(line, effect=replace(effect, holding=held))
        opening = re.split("[,:]| was at stake", effect.reason)[0]
        if isinstance(effect, Adjust | Note) and opening in self._unique:
            reason = self._unique[opening] + effect.reason.removeprefix(opening)
            return replace(line, effect=replace(effect, reason=reason))
        return line


def place_names(campaign: Campaign) -> PlaceNames:
    return PlaceNames(_names(campaign))
