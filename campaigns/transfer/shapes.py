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
