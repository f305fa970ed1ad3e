"""What each field of JSON must hold. The models cannot say."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, TypeAdapter

from gangs.models import COLOURS, EMBLEMS
from rules.dice import MOST_SIDES
from rules.effects import Effect
from rules.reports import InForce
from rules.rolls import Origin


def _among(known: Any) -> AfterValidator:
    def check(value: str) -> str:
        if value not in known:
            raise ValueError(f"Choose one of: {', '.join(known)}")
        return value

    return AfterValidator(check)


Faces = list[Annotated[int, Field(ge=1, le=MOST_SIDES)]]
Anything = dict[str, Any]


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
    move: int
    gang: GangShown
    figures: list[int]


@dataclass
class Board:
    zone: str
    key: str
    rows: list[Ranked]


@dataclass
class Paper:
    """What the next issue and the API read of this one. Its page is tried for the rest."""

    headline: str
    boards: list[Board]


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
}
PAPER = TypeAdapter(Paper)
