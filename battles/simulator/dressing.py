"""The demo's own words and banner."""

from io import BytesIO
from random import Random

from PIL import Image, ImageDraw, ImageOps

from campaigns.permissions import Viewer
from campaigns.services import pictures
from campaigns.services.front import lore, writing

WIDTH, HEIGHT = 1280, 400

NOTICE = "**Bring a spare tape measure.** The sump table is back, and it has eaten two already."
INTRODUCTION = """\
The pumps under Cinder Stack ran for two hundred years. Last winter they stopped, the water fell, \
and a whole level came up out of the sump with its doors still locked.

Nobody owns it yet. **New gangs are welcome**, and the club can lend you models."""
PAGES = {
    "The story so far": """\
Nobody in Cinder Stack had ever heard silence until the night the pumps stopped. By the third \
shift the water had dropped a fathom. By the tenth there were roofs in it.

# Who wants it

- **The water sellers** say that whatever lay under their water is theirs.
- **The pump crews** have not been paid since, and they have the only maps.
- **The gangs** got there first.

> Dry boots are worth a life down here. Usually somebody else's.

# What the scouts bring back

| Place | What they saw | What they heard |
|---|---|---|
| The ninth sluice | A door, welded from the inside | Knocking |
| The drowned market | Stalls, still stocked | Haggling |
| The pump house | Nothing broken at all | Nothing at all |""",
    "Club rules": """\
1. Report your battle before you pack your models away.
2. A die that leaves the table is rolled again.
3. If you cannot agree on a rule in two minutes, roll off and ask the arbitrator afterwards.

Unpainted models may fight, but they *will* be mentioned in the newsletter.""",
}
MOTTOES = (
    *("Last in, last standing.", "We were here when it was wet.", "Paid in full."),
    *("Mind the drop.", "What sinks is ours.", "No lamps, no names."),
    *("Rust never sleeps, and nor do we.", "Ask the last lot."),
)
BACKSTORY = """\
They worked the night shift on the ninth sluice until the pay stopped, and they left with the tools.

They want one thing from this war: **a dry place to sleep**, and everybody else's."""


def _skyline(seed: int) -> bytes:
    """Three ranks of towers against a furnace's glow."""
    dice, file = Random(seed), BytesIO()
    sky = Image.linear_gradient("L").resize((WIDTH, HEIGHT))
    image = ImageOps.colorize(sky, "#1b120d", "#ffcf5c", "#c4531d", 0, 200, 110)
    pen = ImageDraw.Draw(image)
    for ink, lowest, highest in (
        ("#8a3c19", 250, 70),
        ("#4a2313", 300, 150),
        ("#17130f", 350, 230),
    ):
        x = -20
        while x < WIDTH:
            width, top = dice.randint(30, 90), dice.randint(highest, lowest)
            if dice.random() < 0.25:
                pen.pieslice((x, top - width // 2, x + width, top + width // 2), 180, 360, ink)
            else:
                stack = x + dice.randrange(width - 8)
                pen.rectangle((stack, top - dice.randint(10, 60), stack + 6, top), ink)
            pen.rectangle((x, top, x + width, HEIGHT), ink)
            for gantry in (top + 24, top + 32):
                pen.line((x, gantry, x + width + 50, gantry), ink, 3)
            for _ in range(dice.randint(0, 6)):
                left, up = x + 6 * dice.randint(1, width // 6 - 1), top + 12 * dice.randint(1, 7)
                pen.rectangle((left, up, left + 2, up + 4), "#f2b705")
            x += width + dice.randint(4, 34)
    image.save(file, "JPEG", quality=95)
    return file.getvalue()


def dress(arbitrator: Viewer) -> None:
    writing.write_front(arbitrator, INTRODUCTION, NOTICE)
    for title, text in PAGES.items():
        lore.add_page(arbitrator, title, text)
    pictures.set_banner(arbitrator, _skyline(3))
    gangs = arbitrator.campaign.gangs.order_by("pk")
    for number, (gang, motto) in enumerate(zip(gangs, MOTTOES, strict=False)):
        writing.describe_gang(arbitrator, gang, motto, "" if number else BACKSTORY)
