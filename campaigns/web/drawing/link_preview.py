"""The picture that a chat app shows beside a link to a public campaign."""

from io import BytesIO
from pathlib import Path

import font_fjallaone
from django.utils.translation import gettext
from PIL import Image, ImageDraw, ImageFont

from campaigns.models import Campaign
from campaigns.queries import standings
from gangs.models import COLOURS

WIDTH, HEIGHT, MARGIN, STRIPE = 1200, 630, 70, 36
NIGHT, BONE, HAZARD, RUST = "#17130f", "#f0e8d9", "#f2b705", "#f28b54"
FONT = Path(font_fjallaone.font_directory) / "FjallaOne-Regular.ttf"
SHOWN = 4


def _write(pen: ImageDraw.ImageDraw, at: tuple[int, int], words: str, size: int, ink: str) -> None:
    """As large as fits, up to `size`."""
    room = WIDTH - MARGIN - 140 - at[0]
    length = pen.textlength(words, ImageFont.truetype(FONT, size)) or 1
    font = ImageFont.truetype(FONT, max(12, min(size, int(size * room / length))))
    pen.text(at, words, ink, font, "ls")


def card(campaign: Campaign) -> bytes:
    image, file = Image.new("RGB", (WIDTH, HEIGHT), NIGHT), BytesIO()
    pen = ImageDraw.Draw(image)
    for x in range(0, WIDTH + STRIPE, 2 * STRIPE):
        pen.polygon([(x, 0), (x + STRIPE, 0), (x, STRIPE), (x - STRIPE, STRIPE)], HAZARD)
    _write(pen, (MARGIN, 115), f"{campaign.game_format.name} · {campaign.stage}".upper(), 36, RUST)
    _write(pen, (MARGIN, 220), campaign.name.upper(), 90, BONE)
    counter, figures = campaign.game_format.standings.columns[0], ImageFont.truetype(FONT, 52)
    if campaign.is_fogged:
        _write(pen, (MARGIN, 325), gettext("The standings are secret until the end."), 52, BONE)
    gangs = [] if campaign.is_fogged else standings.ranked(campaign)
    for row, place in enumerate(standings.places(campaign, gangs)[:SHOWN]):
        y = 325 + 80 * row
        pen.rounded_rectangle((MARGIN, y - 50, MARGIN + 56, y + 6), 6, COLOURS[place.gang.colour])
        pen.text(
            (MARGIN + 28, y - 22), str(place.rank), "#ffffff", figures.font_variant(size=36), "mm"
        )
        _write(pen, (MARGIN + 80, y), place.gang.name, 52, BONE)
        pen.text((WIDTH - MARGIN, y), f"{place.state[counter]:,}", HAZARD, figures, "rs")
    image.save(file, "PNG")
    return file.getvalue()
