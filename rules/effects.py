"""The primitives that change a campaign. They carry final numbers and need no ruleset."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from rules.errors import Conflict
from rules.state import HoldingState, World

SCHEMA_VERSION = 1


@dataclass(frozen=True)
class Adjust:
    """Change a counter. It may not end its batch below `floor`."""

    gang: str
    counter: str
    amount: int
    reason: str
    floor: int | None = 0
    op: Literal["adjust"] = "adjust"

    def inverse(self) -> "Adjust":
        return replace(self, amount=-self.amount, reason=f"undone: {self.reason}")


@dataclass(frozen=True)
class Add:
    """Bring a holding into play. Moving one is a Remove and an Add under the same key."""

    holding: HoldingState
    reason: str
    op: Literal["add"] = "add"

    @property
    def gang(self) -> str | None:
        return self.holding.gang

    def inverse(self) -> "Remove":
        return Remove(self.holding, f"undone: {self.reason}")


@dataclass(frozen=True)
class Remove:
    """Take a holding out of play. It must be exactly as described."""

    holding: HoldingState
    reason: str
    op: Literal["remove"] = "remove"

    @property
    def gang(self) -> str | None:
        return self.holding.gang

    def inverse(self) -> Add:
        return Add(self.holding, f"undone: {self.reason}")


@dataclass(frozen=True)
class Note:
    """Changes no figure: something to do on paper, or why nothing happened."""

    gang: str | None
    reason: str
    op: Literal["note"] = "note"


Effect = Adjust | Add | Remove | Note

_JSON: TypeAdapter[Effect] = TypeAdapter(Annotated[Effect, Field(discriminator="op")])


def dump(effect: Effect) -> dict[str, Any]:
    data: dict[str, Any] = _JSON.dump_python(effect, mode="json")
    return data


def load(data: dict[str, Any]) -> Effect:
    return _JSON.validate_python(data)


@dataclass(frozen=True)
class Line:
    """An effect as it landed. `after` is the counter's new value."""

    effect: Effect
    after: int | None = None


class Blocked(Conflict):
    """An effect's precondition does not hold."""

    def __init__(self, effect: Adjust | Add | Remove, message: str) -> None:
        super().__init__(message)
        self.effect = effect


def invert(effects: Sequence[Effect]) -> list[Effect]:
    return [effect.inverse() for effect in reversed(effects) if not isinstance(effect, Note)]


def apply(world: World, effects: Iterable[Effect]) -> tuple[World, list[Line]]:
    """Apply a batch whole, or raise Blocked. Only the batch's end must respect the floors."""
    gangs, holdings = dict(world.gangs), dict(world.holdings)
    lines: list[Line] = []
    lowered: list[Adjust] = []
    for effect in effects:
        after = None
        match effect:
            case Adjust():
                gang = gangs[effect.gang]
                after = gang[effect.counter] + effect.amount
                gangs[gang.key] = replace(gang, counters={**gang.counters, effect.counter: after})
                if effect.amount < 0:
                    lowered.append(effect)
            case Add(holding):
                if holding.key in holdings:
                    raise Blocked(effect, f"{holding.name} is already in play.")
                holdings[holding.key] = holding
            case Remove(holding):
                if holdings.pop(holding.key, None) != holding:
                    raise Blocked(effect, f"{holding.name} has since been lost or changed hands.")
        lines.append(Line(effect, after))
    for effect in lowered:
        gang = gangs[effect.gang]
        if effect.floor is not None and gang[effect.counter] < effect.floor:
            raise Blocked(
                effect,
                f"{gang.name} would be left with {effect.counter} of {gang[effect.counter]}, "
                f"and the least allowed is {effect.floor}.",
            )
    return World(gangs, holdings), lines
