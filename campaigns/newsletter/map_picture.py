"""The map as an issue keeps it, and its picture. Mail clients show no SVG, so it is a bitmap."""

import textwrap
from collections.abc import Collection, Mapping
from io import BytesIO
from pathlib import Path

import font_fjallaone
from PIL import Image, ImageColor, ImageDraw, ImageFont

from campaigns.models import Campaign, MapPicture
from campaigns.models.map import WHOLE
from campaigns.newsletter.pieces import Json
from campaigns.queries.map_history import Holder, MapState
from campaigns.queries.maps import map_of, own_picture
from rules.maps import map_shapes as shapes

FONT = Path(font_fjallaone.font_directory) / "FjallaOne-Regular.ttf"
LAST_LETTER = "\u017f"
"""The font has Latin letters only. The issue's words name a place that it cannot."""
NIGHT, BONE, HAZARD, VACANT, TUNNEL = "#17130f", "#f0e8d9", "#f2b705", "#3d362d", "#857a68"
WIDTH, TALLEST = 1200, 1800
"""Twice the size that it is shown at, which smooths its edges."""
MARGIN, LEAST_FRAME, LETTERS, PIN = 24, 420, 12, 26


def plan_of(
    campaign: Campaign, state: MapState, numbers: Mapping[Holder, int], marked: Collection[str]
) -> Json:
    """All that the picture needs, so that later play, names and colours do not change it."""
    index = {key: number for number, key in enumerate(state.places)}
    spots = [
        {
            "name": place.label,
            "cell": list(place.landmark.cell),
            "pin": place.landmark.pin and list(place.landmark.pin),
            "radius": shapes.radius_at(place.landmark.cell)
            if place.holding
            else shapes.home_ground_radius(place.size),
            "holder": numbers[place.holder] if place.holder else 0,
            "colour": place.colour or VACANT,
            "changed": key in marked,
        }
        for key, place in state.places.items()
    ]
    links = [
        [index[key], index[other.key]]
        for key, place in (state.places.items() if map_of(campaign).links_decide else ())
        for other in state.linked(place)
        if key < other.key
    ]
    own = own_picture(campaign) if all(spot["pin"] for spot in spots) else None
    return {"spots": spots, "links": links, "backdrop": own.digest if own else ""}


def _xy(at: complex) -> tuple[float, float]:
    return at.real, at.imag


def _dimmed(colour: str) -> tuple[int, ...]:
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(NIGHT), strict=True)
    return tuple((light * 2 + dark * 3) // 5 for light, dark in pairs)


Sheet = tuple[Image.Image, float, list[complex], list[float]]
"""The background, its scale, and each spot's centre and radius."""


def _generated(spots: list[Json]) -> Sheet:
    cells = [(spot["cell"][0], spot["cell"][1]) for spot in spots]
    grounds = shapes.districts({c: spot["radius"] for c, spot in zip(cells, spots, strict=True)})
    edge = [corner for corners in grounds.values() for corner in corners]
    frame = shapes.frame(edge, MARGIN, LEAST_FRAME)
    scale = min(WIDTH / frame.width, TALLEST / frame.height)
    image = Image.new("RGB", (WIDTH, max(1, round(frame.height * scale))), NIGHT)
    origin = complex(frame.x - (WIDTH / scale - frame.width) / 2, frame.y)
    pen = ImageDraw.Draw(image)
    for cell, spot in zip(cells, spots, strict=True):
        if len(corners := [_xy((corner - origin) * scale) for corner in grounds[cell]]) > 2:
            pen.polygon(corners, _dimmed(spot["colour"]))
            pen.line([*corners, corners[0]], NIGHT, max(1, round(3 * scale)))
    centres = [(shapes.centre(cell) - origin) * scale for cell in cells]
    return image, scale, centres, [spot["radius"] * scale for spot in spots]


def _pinned(spots: list[Json], own: MapPicture) -> Sheet:
    """With a border, which leaves room for the name of a place at its edge."""
    border = 5 * PIN // 2
    photo = Image.open(BytesIO(own.data), formats=["JPEG"])
    fit = min((WIDTH - 2 * border) / photo.width, (TALLEST - 2 * border) / photo.height)
    width, height = (max(1, round(side * fit)) for side in photo.size)
    image, left = Image.new("RGB", (WIDTH, height + 2 * border), NIGHT), (WIDTH - width) // 2
    image.paste(photo.resize((width, height), reducing_gap=1), (left, border))
    pins = (spot["pin"] or (0, 0) for spot in spots)
    centres = [complex(left + x * width / WHOLE, border + y * height / WHOLE) for x, y in pins]
    return image, 1.2, centres, [PIN * 1.4] * len(spots)


def picture(campaign: Campaign, plan: Json) -> tuple[bytes, str]:
    """Its data and type. It is drawn on the club's own map while that is still the same one."""
    spots, own = plan["spots"], None
    if plan["backdrop"]:
        own = MapPicture.objects.filter(campaign=campaign, digest=plan["backdrop"]).first()
    image, scale, centres, radii = _pinned(spots, own) if own else _generated(spots)
    pen, stroke = ImageDraw.Draw(image), max(1, round(2 * scale))
    small, large = (ImageFont.truetype(FONT, max(8, round(size * scale))) for size in (17, 30))
    for one, other in plan["links"]:
        pen.line([_xy(centres[one]), _xy(centres[other])], TUNNEL, 2 * stroke)
    for spot, at, radius in zip(spots, centres, radii, strict=True):
        if spot["changed"]:
            pen.circle(_xy(at), radius + 11 * scale, NIGHT, HAZARD, 4 * stroke)
        pen.circle(_xy(at), radius, spot["colour"], BONE if spot["holder"] else TUNNEL, stroke)
        if spot["holder"]:
            pen.text(_xy(at - 7j * scale), str(spot["holder"]), "#ffffff", large, "mm")
    for spot, at, radius in zip(spots, centres, radii, strict=True):
        name = spot["name"].upper().replace("’", "'")
        if name.strip() and max(name) <= LAST_LETTER:
            lines = textwrap.wrap(
                name, LETTERS, max_lines=3, placeholder="…", break_long_words=False
            )
            words, top = "\n".join(lines), _xy(at + 0.45j * radius)
            left, up, right, down = pen.textbbox(top, words, small, "ma", 0, "center")
            paper, ink = (HAZARD, NIGHT) if spot["changed"] else (NIGHT, BONE)
            pad = 2 * stroke
            pen.rectangle((left - pad, up - pad, right + pad, down + pad), paper)
            pen.text(top, words, ink, small, "ma", 0, "center")
    file = BytesIO()
    if own:
        image.save(file, "JPEG", quality=70)
    else:
        image.quantize(128, Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue(), "image/jpeg" if own else "image/png"
