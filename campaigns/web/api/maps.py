"""The map, and the arbitrator's changes to it."""

from typing import Any

from rest_framework import serializers as s

from battles.queries.contested import at_stake
from battles.services.approval import settle
from campaigns.models import Campaign
from campaigns.queries.map_history import map_state
from campaigns.queries.maps import map_of, own_picture
from campaigns.services import maps
from campaigns.web.api.routing import Call, Fields, Router
from campaigns.web.api.shapes import PictureUpload, page_url
from campaigns.web.views.map import require_map
from campaigns.web.views.pictures import upload

route = Router()

MAP = "campaigns/<int:campaign>/map/"
PIN = "Across and down the club's own picture, each in thousandths. Null if it is not on it."


class MapPlace(Fields):
    key = s.CharField(
        source="landmark.key", help_text="A territory's, or a gang's for its own turf."
    )
    name = s.CharField(help_text="The rules' name.")
    given_name = s.CharField(source="landmark.name", help_text="The arbitrator's, or empty.")
    territory = s.CharField(
        source="holding.slug", allow_null=True, help_text="Its slug. A gang's own turf has none."
    )
    gang = s.IntegerField(source="holder.gang.pk", allow_null=True)
    team = s.IntegerField(
        source="holder.team.pk", allow_null=True, help_text="The id of the Zone that holds it."
    )
    home = s.BooleanField()
    turf = s.IntegerField(source="size")
    within = s.ListField(child=s.CharField(), help_text="The names of what lies inside it.")
    at_stake = s.BooleanField()
    q = s.IntegerField(
        source="landmark.q", help_text="Its cell on a lattice of hexagons: `q` runs east."
    )
    r = s.IntegerField(source="landmark.r", help_text="`r` runs south-east.")
    links = s.ListField(child=s.CharField())
    note = s.CharField(source="landmark.note")
    pin = s.ListField(source="landmark.pin", child=s.IntegerField(), allow_null=True, help_text=PIN)


class CampaignMap(Fields):
    cycle = s.IntegerField(allow_null=True, help_text="Null for the present.")
    links_decide = s.BooleanField(help_text="A place can only be attacked along a link.")
    places = MapPlace(many=True)
    picture = s.CharField(allow_null=True, help_text="The address of the club's own map, if any.")


class PlaceMarking(Fields):
    place = s.CharField()
    name = s.CharField(required=False, allow_blank=True)
    note = s.CharField(required=False, allow_blank=True)
    pin = s.ListField(
        child=s.IntegerField(),
        min_length=2,
        max_length=2,
        required=False,
        allow_null=True,
        help_text=PIN,
    )


class PlaceMarkings(Fields):
    places = s.ListField(child=PlaceMarking(), max_length=1000)


class PlaceName(Fields):
    place = s.CharField()
    name = s.CharField(allow_blank=True, help_text="Empty, to go back to the rules' name.")


class PlaceMove(Fields):
    place = s.CharField()
    q = s.IntegerField()
    r = s.IntegerField()
    relink = s.BooleanField(default=False, help_text="Link it to its new neighbours instead.")


class PlaceLink(Fields):
    place = s.CharField()
    other = s.CharField()


def _shown(campaign: Campaign, cycle: int | None = None) -> dict[str, Any]:
    found, picture = map_state(campaign, cycle), own_picture(campaign)
    stakes = at_stake(campaign) if found.cycle is None else {}
    places = [
        vars(place)
        | {"home": place.is_home, "at_stake": key in stakes}
        | {"within": [part.name for part in place.within]}
        | {"links": [other.key for other in found.linked(place)]}
        for key, place in found.places.items()
    ]
    return {
        "cycle": found.cycle,
        "links_decide": map_of(campaign).links_decide,
        "places": places,
        "picture": picture and page_url(picture),
    }


@route("GET", MAP, gives=CampaignMap)
def get_map(call: Call) -> Any:
    return _shown(require_map(call.viewer))


@route("GET", f"{MAP}cycles/<int:number>/", gives=CampaignMap)
def get_past_map(call: Call, number: int) -> Any:
    """As a Cycle ended. 0 is the start, and a Cycle that has not ended gives the present."""
    return _shown(require_map(call.viewer), number)


@route("POST", f"{MAP}rename/", PlaceName, CampaignMap)
def rename_place(call: Call) -> Any:
    campaign = require_map(call.viewer)
    maps.rename(call.viewer, call.body["place"], call.body["name"])
    return _shown(campaign)


@route("POST", f"{MAP}mark/", PlaceMarkings, CampaignMap)
def mark_places(call: Call) -> Any:
    """Name, annotate and pin places, all or none. What is left out stays as it is."""
    campaign = require_map(call.viewer)
    maps.mark(call.viewer, {each.pop("place"): each for each in call.body["places"]})
    return _shown(campaign)


@route("PUT", f"{MAP}picture/", PictureUpload, CampaignMap)
def set_map_picture(call: Call) -> Any:
    """The club's own map, from a multipart `file`."""
    campaign = require_map(call.viewer)
    call.viewer.require_arbitrator()
    maps.set_picture(call.viewer, upload(call.request))
    return _shown(campaign)


@route("DELETE", f"{MAP}picture/")
def remove_map_picture(call: Call) -> None:
    """The generated map returns. The pins are kept."""
    require_map(call.viewer)
    maps.set_picture(call.viewer, None)


@route("POST", f"{MAP}move/", PlaceMove, CampaignMap)
def move_place(call: Call) -> Any:
    """If another place has the cell, the two swap."""
    campaign, body = require_map(call.viewer), call.body
    maps.move(call.viewer, body["place"], (body["q"], body["r"]), body["relink"])
    settle(call.viewer)
    return _shown(campaign)


@route("POST", f"{MAP}link/", PlaceLink, CampaignMap)
def link_places(call: Call) -> Any:
    campaign = require_map(call.viewer)
    maps.link(call.viewer, call.body["place"], call.body["other"])
    return _shown(campaign)


@route("POST", f"{MAP}unlink/", PlaceLink, CampaignMap)
def unlink_places(call: Call) -> Any:
    campaign = require_map(call.viewer)
    maps.unlink(call.viewer, call.body["place"], call.body["other"])
    settle(call.viewer)
    return _shown(campaign)
