"""Turns a map's state into the shapes and words that the map's template draws."""

import math
import textwrap
from collections.abc import Collection
from dataclasses import dataclass, replace

from django.utils.translation import gettext

from campaigns.models.map import WHOLE, MapPicture
from campaigns.queries.map_history import MapState, Place
from rules.maps import map_shapes as shapes
from rules.maps.layout import Cell, around
from rules.maps.map_shapes import Dome, Frame

LEAST_SCALE = 0.62
"""Pixels to a unit. Any smaller, and names could not be read nor domes tapped."""
MARGIN, LEAST_FRAME = 20, 560
LETTERS, LETTER_WIDTH, LINE_HEIGHT = 12, 8.5, 18
WIDTHS = dict.fromkeys(" I1'.,-", 0.5) | dict.fromkeys("MW", 1.45)
STREET_PLANS = 4
PIN_RADIUS, PIN_ROOM = 30, 130
LEAST_PICTURE, GROUND_A_PLACE = 900, 185
"""The side of a square as large as the picture is drawn, and of each place's share of it."""


@dataclass(frozen=True)
class Plate:
    """A name, on up to two lines."""

    lines: list[tuple[int, str]]
    box: Frame


@dataclass(frozen=True)
class Spot:
    place: Place
    size_name: str
    x: int
    y: int
    radius: int
    ground: str
    """Its district, about the dome's centre."""
    dome: Dome
    plate: Plate
    colour: str
    is_staked: bool

    @property
    def emblem_scale(self) -> str:
        return f"{self.radius / 25:.2f}"

    @property
    def ring(self) -> int:
        return self.radius + 11

    @property
    def corner(self) -> int:
        return round(self.radius * 0.8)

    @property
    def words(self) -> str:
        """All that the drawing says of it."""
        place = self.place
        held = (
            gettext("held by %(holder)s") % {"holder": place.holder}
            if place.holder
            else gettext("unclaimed")
        )
        facts = [
            (place.holding, held),
            (place.is_home, gettext("a home")),
            (place.size, f"{self.size_name} {place.size}"),
            (
                place.within,
                gettext("with %(parts)s")
                % {"parts": ", ".join(part.name for part in place.within)},
            ),
            (self.is_staked, gettext("at stake")),
        ]
        return ", ".join([str(place), *(words for holds, words in facts if holds)])

    @property
    def vacancy(self) -> str:
        """The CSS class of a place that nobody holds."""
        if self.place.is_unexplored:
            return "unexplored"
        return "" if self.colour else "unclaimed"


@dataclass(frozen=True)
class District:
    path: str
    streets: int
    colour: str


@dataclass(frozen=True)
class Backdrop:
    """The club's own map, and the links that matter on it."""

    url: str
    width: int
    height: int
    links: str
    has_tray: bool
    """Places that have no pin wait in rows under it."""


@dataclass(frozen=True)
class Drawing:
    frame: Frame
    level: str
    outskirts: str
    """The districts with an outer wall."""
    river: str
    districts: list[District]
    tunnels: str
    overheads: str
    lit_tunnels: str
    lit_overheads: str
    ruins: list[tuple[int, int]]
    spots: list[Spot]
    plots: list[tuple[Cell, int, int]]
    """Free cells to move a place to."""
    emblems: list[str]
    backdrop: Backdrop | None = None

    @property
    def size(self) -> tuple[int, int]:
        return round(self.frame.width * LEAST_SCALE), round(self.frame.height * LEAST_SCALE)


def _xy(cell: Cell) -> tuple[int, int]:
    at = shapes.centre(cell)
    return round(at.real), round(at.imag)


def _plate(place: Place, radius: int) -> Plate:
    has_long_word = any(len(word) > LETTERS + 2 for word in place.label.split())
    lines = textwrap.wrap(
        place.label.upper(), LETTERS, max_lines=3, placeholder="…", break_long_words=has_long_word
    )
    widest = max(sum(WIDTHS.get(letter, 1) for letter in line) for line in lines)
    half, top = math.ceil(widest * LETTER_WIDTH / 2) + 5, round(radius * 0.48)
    box = Frame(-half, top, 2 * half, LINE_HEIGHT * len(lines) + 4)
    return Plate([(top + LINE_HEIGHT * n, line) for n, line in enumerate(lines, 1)], box)


def _links(state: MapState, radii: dict[Cell, int], places: Collection[Place]) -> tuple[str, str]:
    ends = ((one, other) for one in places for other in state.linked(one))
    pairs = sorted({tuple(sorted((one.landmark.cell, other.landmark.cell))) for one, other in ends})
    return (
        "".join(shapes.tunnel(a, b) for a, b in pairs if not shapes.is_far(a, b)),
        "".join(shapes.overhead(a, b, radii) for a, b in pairs if shapes.is_far(a, b)),
    )


def draw(
    state: MapState, staked: Collection[str], chosen: Place | None, free: Collection[Cell] = ()
) -> Drawing:
    """Places out of play keep their ground, so the level has one outline in every Cycle."""
    at = {place.landmark.cell: place for place in state.places.values()}
    radii = {landmark.cell: shapes.radius_at(landmark.cell) for landmark in state.landmarks}
    radii |= {cell: shapes.home_ground_radius(p.size) for cell, p in at.items() if not p.holding}
    grounds, known = shapes.districts(radii), {change.key for change in state.changes}
    edge = [corner for corners in grounds.values() for corner in corners]
    edge += [shapes.centre(cell) + side * (30 + 30j) for cell in free for side in (-1, 1)]
    frame = shapes.frame(edge, MARGIN, LEAST_FRAME)
    spots = [
        Spot(
            place,
            state.size_name,
            *_xy(cell),
            radii[cell],
            shapes.outline(corner - shapes.centre(cell) for corner in grounds[cell]),
            shapes.dome(cell, radii[cell], is_round=not place.holding),
            _plate(place, radii[cell]),
            place.colour,
            place.key in staked,
        )
        for cell, place in at.items()
    ]
    colours = {cell: place.colour for cell, place in at.items()}
    districts = [
        District(shapes.outline(corners), (q + 2 * r) % STREET_PLANS, colours.get((q, r), ""))
        for (q, r), corners in grounds.items()
    ]
    return Drawing(
        frame,
        "".join(district.path for district in districts),
        "".join(shapes.outline(grounds[c]) for c in grounds if not around([c]) <= grounds.keys()),
        shapes.sump_river(frame),
        districts,
        *_links(state, radii, at.values()),
        *_links(state, radii, [chosen] if chosen else []),
        ruins=[_xy(m.cell) for m in state.landmarks if m.cell not in at and m.key in known],
        spots=spots,
        plots=[(cell, *_xy(cell)) for cell in free],
        emblems=sorted({p.holder.look.emblem for p in at.values() if p.holder and p.holder.look}),
    )


def on_picture(drawing: Drawing, picture: MapPicture, shows_links: bool) -> Drawing:
    """The same places, each at its pin."""
    side = max(LEAST_PICTURE, GROUND_A_PLACE * math.sqrt(len(drawing.spots)))
    scale = side / math.sqrt(picture.width * picture.height)
    width, height = round(picture.width * scale), round(picture.height * scale)
    in_a_row, waiting, spots = max(1, width // PIN_ROOM), 0, {}
    for spot in drawing.spots:
        if pin := spot.place.landmark.pin:
            x, y = pin[0] * width // WHOLE, pin[1] * height // WHOLE
        else:
            row, column = divmod(waiting, in_a_row)
            x, y, waiting = (
                PIN_ROOM // 2 + column * PIN_ROOM,
                height + (row + 1) * PIN_ROOM,
                waiting + 1,
            )
        reach = PIN_RADIUS + 12
        spots[spot.place.key] = replace(
            spot,
            x=x,
            y=y,
            radius=PIN_RADIUS,
            ground=f"M{-reach} 0a{reach} {reach} 0 1 0 0-.1z",
            dome=shapes.dome(spot.place.landmark.cell, PIN_RADIUS, is_round=True),
            plate=_plate(spot.place, PIN_RADIUS),
        )
    links = "".join(
        f"M{one.x} {one.y}L{spots[key].x} {spots[key].y}"
        for one in (spots.values() if shows_links else ())
        for key in one.place.landmark.links
        if key in spots and key > one.place.key
    )
    edge, bottom = PIN_ROOM // 2, max([height, *(spot.y for spot in spots.values())])
    return replace(
        drawing,
        frame=Frame(-edge, -edge, width + 2 * edge, bottom + 2 * edge),
        spots=sorted(spots.values(), key=lambda spot: (spot.y, spot.x)),
        plots=[],
        backdrop=Backdrop(picture.get_absolute_url(), width, height, links, bool(waiting)),
    )
