"""The primitives that change a campaign. They carry final numbers and need no ruleset."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from rules.engine.state import (
    APART,
    FIGHTER,
    ITEM,
    LINKS,
    OFFER,
    RATED_FIELDS,
    RATING_RULES,
    STASHED,
    SWITCHES,
    XP_RATED,
    Appraisal,
    GangState,
    HoldingState,
    World,
    is_tally,
)
from rules.errors import Conflict

SCHEMA_VERSION = 1

UNDONE = "undone: "
"""Before the reason of an effect that is taken back."""


@dataclass(frozen=True)
class Adjust:
    """Change a counter. It may not end its batch below `floor`."""

    gang: str
    counter: str
    amount: int
    reason: str
    floor: int | None = 0
    apart: bool = False
    """The amount is only lent: it counts in the figure, and is taken back whole."""
    op: Literal["adjust"] = "adjust"

    def inverse(self) -> "Adjust":
        return replace(self, amount=-self.amount, reason=UNDONE + self.reason)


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
        return Remove(self.holding, UNDONE + self.reason)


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
        return Add(self.holding, UNDONE + self.reason)


@dataclass(frozen=True)
class Count:
    """Change a number on a holding. Counts commute, so later ones do not block an undo."""

    gang: str
    key: str
    name: str
    field: str
    amount: int
    reason: str
    """Empty when the change is not worth a line to a reader."""
    op: Literal["count"] = "count"

    def inverse(self) -> "Count":
        return replace(self, amount=-self.amount, reason=self.reason and UNDONE + self.reason)


@dataclass(frozen=True)
class Set:
    """Replace a holding's field, name or slug, which must be `old`."""

    gang: str
    key: str
    name: str
    field: str
    old: str | int | None
    new: str | int | None
    reason: str
    op: Literal["set"] = "set"

    def inverse(self) -> "Set":
        reason = self.reason and UNDONE + self.reason
        return replace(self, old=self.new, new=self.old, reason=reason)


@dataclass(frozen=True)
class Note:
    """Changes no figure: something to do on paper, or why nothing happened."""

    gang: str | None
    reason: str
    op: Literal["note"] = "note"


Change = Adjust | Add | Remove | Count | Set
Effect = Change | Note

_JSON: TypeAdapter[Effect] = TypeAdapter(Annotated[Effect, Field(discriminator="op")])


def dump(effect: Effect) -> dict[str, Any]:
    data: dict[str, Any] = _JSON.dump_python(effect, mode="json")
    return data


def load(data: dict[str, Any]) -> Effect:
    return _JSON.validate_python(data)


def holding_of(effect: Effect) -> tuple[str, str] | None:
    """The key and name of the holding that an effect is about."""
    if isinstance(effect, Add | Remove):
        return effect.holding.key, effect.holding.name
    return (effect.key, effect.name) if isinstance(effect, Count | Set) else None


def is_about(effect: Effect, key: str) -> bool:
    return (holding_of(effect) or [None])[0] == key


@dataclass(frozen=True)
class Line:
    """An effect that has been applied, with its results."""

    effect: Effect
    after: int | None = None
    """The counter's new value, or the gang's new rating if that shifted."""
    shift: int = 0
    """How far it moved a roster's rating."""
    unrated: int = 0
    """How far it moved the worth of what the gang owns outside its rating."""


class Blocked(Conflict):
    """An effect's precondition does not hold."""

    def __init__(self, effect: Change, message: str) -> None:
        super().__init__(message)
        self.effect = effect


def _concerns(effect: Effect) -> set[object]:
    """The holding that an effect is about, and any that it hangs it on or takes it off."""
    links: list[object] = []
    if isinstance(effect, Add | Remove):
        links = [effect.holding.fields.get(link) for link in LINKS]
    elif isinstance(effect, Set) and effect.field in LINKS:
        links = [effect.old, effect.new]
    return {(holding_of(effect) or [None])[0], *links} - {None}


def bears_on(later: Effect, blocked: Change) -> bool:
    """Whether undoing `later` could help the blocked change to a holding go through."""
    if isinstance(later, Count | Set) and isinstance(blocked, Count | Set):
        if (later.key, later.field) != (blocked.key, blocked.field):
            return False
        return isinstance(later, Set) or later.amount < 0
    if isinstance(later, Remove):
        return bool({later.holding.key} & _concerns(blocked))
    return (holding_of(blocked) or [None])[0] in _concerns(later)


def switched(effects: Iterable[Effect]) -> set[str]:
    """The gangs that these turn from a summary to a roster, or back."""
    return {e.gang for e in effects if isinstance(e, Adjust) and e.counter == SWITCHES}


def rests_on_tracking(effect: Effect, world: World) -> bool:
    """Whether it only makes sense while its gang is kept as it then was, by roster or summary."""
    if isinstance(effect, Adjust):
        return effect.counter in ("rating", STASHED, SWITCHES)
    if isinstance(effect, Count):
        return effect.field in RATED_FIELDS
    if isinstance(effect, Note):
        return False
    holding = world.holdings.get(effect.key) if isinstance(effect, Set) else effect.holding
    return holding is not None and holding.kind in (FIGHTER, ITEM)


def invert(effects: Sequence[Effect]) -> list[Effect]:
    return [effect.inverse() for effect in reversed(effects) if not isinstance(effect, Note)]


def put_back(effects: Iterable[Effect]) -> set[str]:
    """The keys of the holdings of no gang's that these take away, and leave just as they were."""
    about: dict[str, list[Effect]] = {}
    for effect in effects:
        if held := holding_of(effect):
            about.setdefault(held[0], []).append(effect)
    return {
        key
        for key, steps in about.items()
        if isinstance(first := steps[0], Remove) and isinstance(last := steps[-1], Add)
        if first.gang is None and first.holding == last.holding
    }


def apply(world: World, effects: Iterable[Effect]) -> tuple[World, list[Line]]:
    """Apply a batch whole, or raise Blocked. Only the batch's end must respect the floors."""
    gangs, holdings = dict(world.gangs), dict(world.holdings)
    lines: list[Line] = []
    appraisals: dict[str, Appraisal] = {}
    for effect in effects:
        after, shift, spare = None, 0, 0
        old = new = None
        match effect:
            case Adjust():
                gang = gangs[effect.gang]
                name = APART + effect.counter if effect.apart else effect.counter
                total = gang.counters.get(name, 0) + effect.amount
                if name == SWITCHES:
                    gang = replace(gang, has_roster=not gang.has_roster)
                gangs[gang.key] = replace(gang, counters=_with(gang.counters, name, total))
                after = gangs[gang.key][effect.counter]
            case Add(holding):
                if holding.key in holdings:
                    raise Blocked(effect, f"{holding.name} is already in play.")
                holdings[holding.key] = new = holding
            case Remove(holding):
                if (old := holdings.pop(holding.key, None)) != holding:
                    raise Blocked(effect, f"{holding.name} {_what_became_of(holding, old)}.")
            case Count() | Set():
                old = holdings.get(effect.key)
                holdings[effect.key] = new = _changed(effect, old)
        if effect.gang and _may_shift(effect, gangs[effect.gang]):
            gang = gangs[effect.gang]
            if gang.key in appraisals and (old or new):
                appraisals[gang.key].change(old, new)
            else:
                appraisals[gang.key] = Appraisal(gang, holdings.values())
            rated, unrated = appraisals[gang.key].rated, appraisals[gang.key].unrated
            gangs[gang.key] = replace(gang, roster_rating=rated, unrated=unrated)
            spare = unrated - gang.unrated
            if shift := rated - gang.roster_rating:
                after = gangs[gang.key].rating
        lines.append(Line(effect, after, shift, spare))
    changed = World(gangs, holdings)
    for line in lines:
        _check_end(changed, line.effect)
    return changed, lines


def _what_became_of(then: HoldingState, now: HoldingState | None) -> str:
    if now is None:
        return "is no longer there"
    if now.gang != then.gang:
        return "has since changed hands"
    if now.kind == OFFER and now.text("claimed-by"):
        return f"has since been {'completed' if now.slug == 'mission' else 'claimed'}"
    return "has since changed"


def _with(values: Mapping[str, Any], name: str, value: object) -> dict[str, Any]:
    others = {key: held for key, held in values.items() if key != name}
    return others | {name: value} if value else others


def _changed(effect: Count | Set, holding: HoldingState | None) -> HoldingState:
    if holding is None or holding.gang != effect.gang:
        raise Blocked(effect, f"{effect.name} is no longer there.")
    name = effect.field
    if isinstance(effect, Count):
        return replace(
            holding, fields=_with(holding.fields, name, holding.count(name) + effect.amount)
        )
    if read(holding, name) != effect.old:
        raise Blocked(effect, f"{effect.name} has changed since.")
    if name == "name":
        return replace(holding, name=str(effect.new))
    if name == "slug":
        return replace(holding, slug=str(effect.new))
    return replace(holding, fields=_with(holding.fields, name, effect.new))


def read(holding: HoldingState, name: str) -> str | int | None:
    return {"name": holding.name, "slug": holding.slug}.get(name) or holding.fields.get(name)


def reads_holdings(effect: Effect) -> bool:
    if isinstance(effect, Adjust):
        return effect.counter in RATING_RULES
    return not isinstance(effect, Note)


def _may_shift(effect: Effect, gang: GangState) -> bool:
    if isinstance(effect, Adjust):
        return effect.counter in RATING_RULES
    if isinstance(effect, Count | Set):
        return effect.field in RATED_FIELDS or (effect.field == "xp" and bool(gang[XP_RATED]))
    return not isinstance(effect, Note)


def _check_end(world: World, effect: Effect) -> None:
    if isinstance(effect, Adjust) and effect.amount < 0 and effect.floor is not None:
        gang = world.gangs[effect.gang]
        left = gang[APART + effect.counter if effect.apart else effect.counter]
        if left < effect.floor:
            short = f"would have their {effect.counter} at {left}, and the least allowed is"
            fault = "have since used what this gave them" if is_tally(effect.counter) else ""
            raise Blocked(effect, f"{gang.name} {fault or f'{short} {effect.floor}'}.")
    elif isinstance(effect, Count) and (holding := world.holdings.get(effect.key)):
        if holding.count(effect.field) < 0:
            raise Blocked(effect, f"{effect.name} has since used what this gave them.")
    elif isinstance(effect, Remove):
        key = effect.holding.key
        if key not in world.holdings and key in world.linked_to:
            raise Blocked(effect, f"{effect.holding.name} has since been given equipment.")
    if isinstance(effect, Add | Set) and (about := holding_of(effect)):
        holding = world.holdings.get(about[0])
        links = list(map(holding.text, LINKS)) if holding else []
        if any(link and link not in world.holdings for link in links):
            raise Blocked(effect, f"What carried {about[1]} is no longer there.")
