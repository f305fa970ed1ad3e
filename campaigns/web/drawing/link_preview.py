"""The picture that a chat app shows beside a link to a public campaign, a gang or a battle."""

from functools import lru_cache
from io import BytesIO

from django.utils.formats import date_format
from django.utils.translation import gettext
from PIL import Image, ImageDraw, ImageFont, ImageOps

from battles.models import Battle
from campaigns.models import Campaign
from campaigns.newsletter.map_picture import FONT
from campaigns.queries import standings
from gangs.models import COLOURS, Gang
from gangs.text import quoted

WIDTH, HEIGHT, MARGIN, STRIPE = 1200, 630, 70, 36
NIGHT, BONE, DUST, HAZARD, RUST = "#17130f", "#f0e8d9", "#b5a995", "#f2b705", "#f28b54"
EMBER = "#5a3018"
SHOWN, BADGE = 4, 128


def _picture(campaign: Campaign, digest: str) -> Image.Image | None:
    found = campaign.pictures.filter(digest=digest).first() if digest else None
    return Image.open(BytesIO(found.data), formats=["JPEG"]).convert("RGB") if found else None


@lru_cache(1024)
def _shape(character: str) -> bytes:
    image = Image.new("L", (40, 40))
    ImageDraw.Draw(image).text((8, 8), character, 255, ImageFont.truetype(FONT, 20))
    return image.tobytes()


def drawable(words: str) -> str:
    """Without what the font would draw as a crossed box, such as emoji."""
    return " ".join("".join(c for c in words if _shape(c) != _shape("\U0010ffff")).split())


class _Card:
    """The stripes and a line of small print, over the campaign's banner."""

    def __init__(self, campaign: Campaign, kicker: str) -> None:
        self.image = Image.new("RGB", (WIDTH, HEIGHT), NIGHT)
        if banner := _picture(campaign, campaign.banner):
            shades = ImageOps.fit(banner.convert("L"), self.image.size)
            self.image = ImageOps.colorize(shades, NIGHT, EMBER)
        self.pen = ImageDraw.Draw(self.image)
        for x in range(0, WIDTH + STRIPE, 2 * STRIPE):
            self.pen.polygon([(x, 0), (x + STRIPE, 0), (x, STRIPE), (x - STRIPE, STRIPE)], HAZARD)
        self.write((MARGIN, 115), kicker.upper(), 36, RUST)

    def write(self, at: tuple[int, int], words: str, size: int, ink: str, spare: int = 0) -> None:
        """As large as fits, up to `size`, with `spare` pixels left on its right."""
        words, room = drawable(words), WIDTH - MARGIN - spare - at[0]
        length = self.pen.textlength(words, ImageFont.truetype(FONT, size)) or 1
        font = ImageFont.truetype(FONT, max(12, min(size, int(size * room / length))))
        self.pen.text(at, words, ink, font, "ls")

    def wrap(self, at: tuple[int, int], words: str, size: int, ink: str) -> None:
        """What is too long for one line takes two, broken at the space nearest its middle."""
        if self.pen.textlength(words, ImageFont.truetype(FONT, size)) <= WIDTH - MARGIN - at[0]:
            self.write(at, words, size, ink)
            return
        middle = len(words) // 2
        spaces = (n for n in range(middle // 2, middle * 3 // 2) if words[n] == " ")
        cut, size = min(spaces, key=lambda n: abs(n - middle), default=middle), size * 5 // 6
        self.write(at, words[:cut], size, ink)
        self.write((at[0], at[1] + size * 6 // 5), words[cut:], size, ink)

    def tile(self, top: int, side: int, gang: Gang, mark: str) -> None:
        box = (MARGIN, top, MARGIN + side, top + side)
        self.pen.rounded_rectangle(box, 6, COLOURS[gang.colour])
        middle = (MARGIN + side // 2, top + side // 2)
        self.pen.text(middle, mark, "#ffffff", ImageFont.truetype(FONT, side * 2 // 3), "mm")

    def row(
        self, number: int, gang: Gang, mark: str, figure: str, ink: str = HAZARD, size: int = 52
    ) -> None:
        y = 273 + size + (size + 28) * number
        self.tile(y - size + 2, size + 4, gang, mark)
        self.write((MARGIN + size + 28, y), gang.name, size, BONE, 3 * size)
        self.pen.text((WIDTH - MARGIN, y), figure, ink, ImageFont.truetype(FONT, size), "rs")

    def png(self) -> bytes:
        """With a palette, since some chat apps drop a picture of over 300 kB."""
        file = BytesIO()
        self.image.quantize(128, Image.Quantize.FASTOCTREE).save(file, "PNG")
        return file.getvalue()


def record_of(gang: Gang) -> str:
    figures = {name: gang.state[name] for name in ("wins", "draws", "losses")}
    return gettext("Won %(wins)s, drew %(draws)s, lost %(losses)s") % figures


def card(campaign: Campaign) -> bytes:
    drawn = _Card(campaign, f"{campaign.game_format.name} · {campaign.stage}")
    drawn.write((MARGIN, 220), campaign.name.upper(), 90, BONE)
    counter = campaign.game_format.standings.columns[0]
    if campaign.is_fogged:
        drawn.write((MARGIN, 325), gettext("The standings are secret until the end."), 52, BONE)
    gangs = [] if campaign.is_fogged else standings.ranked(campaign)
    for row, place in enumerate(standings.places(campaign, gangs)[:SHOWN]):
        drawn.row(row, place.gang, str(place.rank), f"{place.state[counter]:,}")
    return drawn.png()


def gang_card(campaign: Campaign, gang: Gang) -> bytes:
    """Under the fog it has only the name, the emblem and the motto, whoever asks."""
    house = "" if campaign.is_fogged else f" · {campaign.rules.house[gang.house].name}"
    drawn = _Card(campaign, f"{campaign}{house}")
    drawn.tile(150, BADGE, gang, drawable(gang.name.upper())[:1])
    if badge := _picture(campaign, gang.badge):
        drawn.image.paste(badge.resize((BADGE - 12, BADGE - 12)), (MARGIN + 6, 156))
    drawn.write((MARGIN + BADGE + 30, 255), gang.name.upper(), 100, BONE)
    drawn.wrap((MARGIN, 355), quoted(drawable(gang.motto)), 48, BONE)
    if campaign.is_fogged:
        drawn.write((MARGIN, 560), gettext("The rest is secret until the end."), 40, DUST)
        return drawn.png()
    columns = campaign.game_format.standings.columns[:3]
    figures = [(campaign.rules.counter[slug].name, f"{gang.state[slug]:,}") for slug in columns]
    record = "–".join(str(gang.state[name]) for name in ("wins", "draws", "losses"))
    step = (WIDTH - 2 * MARGIN) // 4
    for n, (name, figure) in enumerate([*figures, (gettext("Won, drew, lost"), record)]):
        x, spare = MARGIN + step * n, step * (3 - n) + 20
        drawn.write((x, 470), name.upper(), 30, DUST, spare)
        drawn.write((x, 565), figure, 84, HAZARD, spare)
    return drawn.png()


def battle_card(campaign: Campaign, battle: Battle) -> bytes:
    """A result that does not stand says so."""
    standing = "" if battle.stage == Battle.Stage.APPROVED else f" · {battle.get_stage_display()}"
    drawn = _Card(campaign, f"{campaign} · {date_format(battle.played_on, 'j F Y')}{standing}")
    drawn.write((MARGIN, 220), battle.scenario_rules.name.upper(), 90, BONE)
    sides = sorted(battle.sides.all(), key=lambda side: ("win", "draw", "loss").index(side.result))
    size = {2: 110, 3: 76}.get(len(sides), 52)
    for row, side in enumerate(sides[:SHOWN]):
        result, ink = side.get_result_display().upper(), DUST if side.result == "loss" else HAZARD
        drawn.row(row, side.gang, drawable(side.gang.name.upper())[:1], result, ink, size)
    return drawn.png()
