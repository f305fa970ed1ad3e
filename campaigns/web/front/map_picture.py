"""The map as one picture, so that the front page need not work it out.

A browser fetches nothing for a picture, so its styles, its font and the club's own map are in it.
"""

import hashlib
from dataclasses import replace
from functools import cache
from io import BytesIO

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import get_conditional_response
from PIL import Image

from campaigns.delivery.inline_pictures import address
from campaigns.models import Campaign, MapPicture
from campaigns.newsletter.map_picture import FONT
from campaigns.permissions import Viewer
from campaigns.queries.map_history import map_state
from campaigns.queries.maps import map_of, own_picture
from campaigns.web.drawing.map_drawing import draw, on_picture
from campaigns.web.pages import campaign_view
from campaigns.web.views.map import require_map

BACKDROP_SIDE = 1000
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; sandbox"


@cache
def _styles() -> dict[str, str]:
    return {
        "css": (settings.ASSETS / "static/map.css").read_text("utf-8"),
        "font": address(FONT.read_bytes(), "font/ttf"),
    }


def _backdrop(picture: MapPicture) -> str:
    image, file = Image.open(BytesIO(picture.data), formats=["JPEG"]), BytesIO()
    image.thumbnail((BACKDROP_SIDE, BACKDROP_SIDE), reducing_gap=1)
    image.save(file, "JPEG")
    return address(file.getvalue(), "image/jpeg")


def _version(campaign: Campaign, picture: MapPicture | None) -> str:
    """Of all that the drawing follows from, which is far quicker to read than to draw."""
    sources = (
        campaign.snapshot_id,
        campaign.batches.order_by("-pk").values_list("pk").first(),
        list(campaign.landmarks.values_list()),
        list(campaign.gangs.order_by("pk").values_list("name", "colour", "emblem", "zone")),
        list(campaign.zones.values_list()),
        picture and picture.digest,
    )
    return f'"{hashlib.sha256(repr(sources).encode()).hexdigest()[:32]}"'


def _svg(campaign: Campaign, picture: MapPicture | None) -> str:
    state = map_state(campaign)
    drawing = draw(state, (), None) if state.landmarks else None
    if drawing and picture:
        drawing = on_picture(drawing, picture, map_of(campaign).links_decide)
        assert drawing.backdrop
        drawing = replace(drawing, backdrop=replace(drawing.backdrop, url=_backdrop(picture)))
    return render_to_string("front/map.svg", {"drawing": drawing, **_styles()})


@campaign_view
def map_picture(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = require_map(viewer)
    picture = own_picture(campaign)
    version = _version(campaign, picture)
    response = get_conditional_response(request, version) or HttpResponse(
        _svg(campaign, picture), "image/svg+xml"
    )
    response["ETag"], response["Cache-Control"] = version, "private, no-cache"
    response["Content-Security-Policy"] = POLICY
    return response
