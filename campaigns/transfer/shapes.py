"""What each field of JSON must hold. The models cannot say."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, TypeAdapter

from campaigns.services.offers.terms import LARGEST_REWARD
from gangs.models import COLOURS, EMBLEMS
from rules.dice import MOST_SIDES
from rules.engine import effects
from rules.engine.effects import Effect
from rules.engine.reports import InForce
from rules.engine.rolls import Origin
from rules.maps.map_shapes import LARGEST_RADIUS, LEAST_RADIUS


def _among(known: Any) -> AfterValidator:
    def check(value: str) -> str:
        if value not in known:
            raise ValueError(f"Choose one of: {', '.join(known)}")
        return value

    return AfterValidator(check)


Faces = list[Annotated[int, Field(ge=1, le=MOST_SIDES)]]
Anything = dict[str, Any]
Digest = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]


@dataclass
class RollShown:
    key: str
    gang: str | None
    label: str
    dice: str
    faces: Faces
    total: int
    origin: Origin


@dataclass
class GangShown:
    key: str
    name: str
    look: tuple[Annotated[str, _among(COLOURS)], Annotated[str, _among(EMBLEMS)]]
    colour: Annotated[str, Field(pattern="^#[0-9a-f]{6}$")]


@dataclass
class Ranked:
    rank: int
    name: str
    figures: list[float]
    gang: GangShown | None
    move: int


@dataclass
class Line:
    title: str
    text: str
    gangs: list[GangShown]


@dataclass
class Photo:
    digest: Digest
    width: int
    height: int


Within = Annotated[int, Field(ge=-10_000, le=10_000)]


@dataclass
class Spot:
    name: Annotated[str, Field(max_length=500)]
    cell: tuple[Within, Within]
    pin: tuple[Within, Within] | None
    radius: Annotated[int, Field(ge=LEAST_RADIUS, le=LARGEST_RADIUS)]
    holder: Within
    colour: Annotated[str, Field(pattern="^#[0-9a-f]{6}$")]
    changed: bool


@dataclass
class Plan:
    spots: Annotated[list[Spot], Field(min_length=1, max_length=5_000)]
    links: list[tuple[int, int]]
    backdrop: Digest | Literal[""]

    def __post_init__(self) -> None:
        if not all(0 <= end < len(self.spots) for link in self.links for end in link):
            raise ValueError("A link must join two of the map's places")


@dataclass
class Edit:
    title: str
    text: str
    facts: list[int]


@dataclass
class Printed(Edit):
    key: str
    section: str
    kicker: str
    quote: str
    gangs: list[GangShown]
    lines: list[Line]
    columns: list[str]
    rows: list[Ranked]
    photo: Photo | None
    wording: list[str]
    map: Plan | None = None


@dataclass
class Paper:
    campaign: str
    number: int
    date: str
    stage: str
    headline: str
    pieces: list[Printed]
    ranks: dict[str, tuple[str, int]]
    photos: list[Digest]


HoldingKey = Annotated[str, Field(pattern="^[-a-zA-Z0-9_]{1,120}$")]

SHAPES: dict[str, Any] = {
    "campaign.proposed_rules": Anything,
    "campaign.schedule": list[str],
    "gangs.counters": dict[str, int],
    "holdings.fields": Anything,
    "batches.rolls": list[RollShown],
    "batches.flags": list[str],
    "entries.effect": Annotated[Effect, Field(discriminator="op")],
    "rolls.faces": Faces,
    "events.details": InForce,
    "battles.keys": dict[str, HoldingKey],
    "battles.corrected": list[effects.Line],
    "battles.answers": Anything,
    "battles.events": list[InForce],
    "sides.aftermath": Anything,
    "sides.left_open": list[str],
    "sides.printed": list[Literal["story", "threat", "obituary"]],
    "steps.result": list[str],
    "orders.answers": Anything,
    "orders.events": list[InForce],
    "preparations.answers": Anything,
    "landmarks.links": list[str],
    "newsletters.content": Anything,
    "newsletters.edits": dict[str, Edit],
    "newsletters.dropped": list[str],
    "newsletters.running_order": list[str],
    "secrets.reward": dict[str, Annotated[int, Field(ge=-LARGEST_REWARD, le=LARGEST_REWARD)]],
    "imports.stated": Anything,
    "imports.prints": dict[str, str],
}
PAPER = TypeAdapter(Paper)
