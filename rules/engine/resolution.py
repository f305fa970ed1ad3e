"""A working copy of the campaign, on which the rules work out what follows from an action."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, TypeVar

from rules.data.schema import Event, House, Influence, Law, Ruleset, Territory
from rules.dice import Dice, parse
from rules.engine import effects
from rules.engine.effects import Add, Adjust, Count, Effect, Line, Note, Remove, Set
from rules.engine.questions import Answer, Asked, Question
from rules.engine.reports import InForce
from rules.engine.rolls import DiceSource, Roll, Thrown
from rules.engine.state import LINKED, TERRITORY, TIE, TO_ENTER, GangState, HoldingState, World
from rules.errors import Invalid

T = TypeVar("T")


@dataclass(frozen=True)
class Problem:
    """Why a resolution cannot be entered as it stands."""

    message: str
    question: str = ""
    gang: str | None = None
    can_overrule: bool = False


@dataclass
class Resolution:
    """An action's effects, the dice and answers it used or lacks, and its problems.

    A missing roll skips only what depends on it, so a preview shows all that is known.
    """

    rules: Ruleset
    world: World
    key: str
    """Prefixes the keys of new holdings, which must be the same on every resolution."""
    dice_source: DiceSource = field(default_factory=DiceSource)
    events: Sequence[InForce] = ()
    cycle: int = 0
    dice_prefix: str = ""
    """Keeps an order's rolls apart from those of others that share its dice source."""
    unrewarded: frozenset[str] = frozenset()
    """Gangs that gain nothing by this battle but its stake."""
    lines: list[Line] = field(default_factory=list)
    asked: list[Asked] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    unrolled: list[Note] = field(default_factory=list)
    """What each missing roll will decide."""
    warnings: list[str] = field(default_factory=list)
    """Harm that is allowed, and that no effect shows yet."""
    keys: Mapping[str, str] | None = None
    """Those pinned by an earlier version, by meaning. None numbers new holdings by position."""
    made: dict[str, str] = field(default_factory=dict)
    """The key of each new holding, by its meaning."""

    def __getitem__(self, gang: str) -> GangState:
        return self.world.gangs[gang]

    @property
    def effects(self) -> list[Effect]:
        return [line.effect for line in self.lines]

    @property
    def needed(self) -> list[Roll]:
        return [roll for roll in self.dice_source.rolls if roll.thrown is None]

    @property
    def has_errors(self) -> bool:
        """An answer or a typed die is unreadable."""
        return any(r.error for r in self.dice_source.rolls) or any(a.error for a in self.asked)

    def write(self, *new: Effect) -> None:
        self.world, lines = effects.apply(self.world, new)
        self.lines += lines

    def absorb(self, part: "Resolution") -> bool:
        """Take in what was worked out apart, unless it has problems. Return whether it had none."""
        if not part.problems:
            self.write(*part.effects)
            self.unrolled += part.unrolled
            self.flags += part.flags
            self.made |= part.made
        return not part.problems

    @property
    def phase(self) -> str:
        return next((each.slug for each in self.events if each.slug in self.rules.phase), "")

    def adjust(self, gang: str, counter: str, amount: int, reason: str) -> int:
        """Change a counter as far as its floor allows, and return the real change."""
        known = self.rules.counter.get(counter)
        floor, figure = self.rules.floor(counter), self[gang].spendable(counter)
        if amount < 0 and floor is not None and figure + amount < floor:
            amount = min(0, floor - figure)
            reason += f" (cannot fall below {floor})"
            if not amount and known:
                self.note(gang, f"No {known.name} lost: {reason}.")
        if counter == "credits" and self[gang][LINKED]:
            counter, floor = TO_ENTER, None
        if amount:
            self.write(Adjust(gang, counter, amount, reason, floor))
        return amount

    def set_counter(self, gang: str, counter: str, value: int, reason: str = "") -> int:
        """Adjust a counter to that value, and return the real change."""
        return self.adjust(gang, counter, value - self[gang][counter], reason)

    def lend(self, gang: str, counter: str, amount: int, reason: str) -> None:
        """Change the part of a figure that is held apart."""
        if amount:
            self.write(Adjust(gang, counter, amount, reason, apart=True))

    def add(
        self, gang: str | None, kind: str, slug: str, name: str, reason: str, **fields: Any
    ) -> str:
        stem = f"{self.key}-{gang or 'all'}-"
        kept = {field: value for field, value in fields.items() if value}
        meaning = self._meaning(stem, kind, slug, kept)
        if self.keys is None:
            made = sum(isinstance(e, Add) and e.holding.key.startswith(stem) for e in self.effects)
            key = f"{stem}{made + 1}"
        else:
            key = self.keys.get(meaning, meaning)
        self.made[meaning] = key
        self.write(Add(HoldingState(key, kind, slug, name, gang, kept), reason))
        return key

    def add_territory(self, gang: str | None, slug: str, reason: str, **fields: Any) -> str:
        """One of the rules' territories, under the rules' name."""
        return self.add(gang, TERRITORY, slug, self.rules.territory[slug].name, reason, **fields)

    def _meaning(self, stem: str, kind: str, slug: str, fields: Mapping[str, Any]) -> str:
        """A key made of what the holding is and whom it is about, leaving out mere amounts."""
        about = sorted((name, value) for name, value in fields.items() if isinstance(value, str))
        what = stem + hashlib.sha256(json.dumps([kind, slug, about]).encode()).hexdigest()[:8]
        return f"{what}{sum(each.startswith(what) for each in self.made) + 1}"

    def count(self, key: str, field: str, amount: int, reason: str = "") -> None:
        holding = self.world.holdings[key]
        if amount and holding.gang:
            self.write(Count(holding.gang, key, holding.name, field, int(amount), reason))

    def set(self, key: str, field: str, new: str | int | None, reason: str = "") -> None:
        holding = self.world.holdings[key]
        if holding.gang and (old := effects.read(holding, field)) != (new or None):
            self.write(Set(holding.gang, key, holding.name, field, old, new or None, reason))

    def remove(self, holding: HoldingState, reason: str) -> None:
        self.write(Remove(holding, reason))

    def move(self, holding: HoldingState, gang: str | None, reason: str) -> None:
        old, new = (self[key].name if key else "nobody" for key in (holding.gang, gang))
        self.write(
            Remove(holding, f"{reason}, now held by {new}"),
            Add(replace(holding, gang=gang), f"{reason}, held before by {old}"),
        )

    def tie(self, one: str, other: str, amount: int) -> None:
        """While two gangs are tied, a resolution for either can read and change both."""
        self.adjust(one, TIE + other, amount, "")
        self.adjust(other, TIE + one, amount, "")

    def note(self, gang: str | None, text: str) -> None:
        self.write(Note(gang, text))

    def throw(self, gang: str | None, purpose: str, dice: Dice, label: str) -> Roll:
        roll = self.dice_source.take(gang, self.dice_prefix + purpose, dice, label)
        if roll.error:
            self.problems.append(Problem(f"{label}. {roll.error}", roll.key, gang))
        if roll.thrown is None:
            self.unrolled.append(Note(gang, f"{label}: {dice}"))
        return roll

    def roll(self, gang: str | None, purpose: str, dice: Dice | str, label: str) -> int | None:
        dice = parse(dice) if isinstance(dice, str) else dice
        return self.throw(gang, purpose, dice, label).total if dice.count else dice.plus

    def pick(self, gang: str | None, purpose: str, among: Sequence[T], label: str) -> T | None:
        if len(among) == 1:
            return among[0]
        result = self.roll(gang, f"{purpose}-of-{len(among)}", Dice(1, len(among)), label)
        return among[result - 1] if result else None

    def pick_several(
        self, gang: str | None, purpose: str, among: Sequence[T], count: int, label: str
    ) -> list[T] | None:
        """That many different ones, or as many as there are. None while a roll is missing."""
        left, picked = list(among), list[T]()
        while left and len(picked) < count:
            if (place := self.pick(gang, purpose, range(len(left)), label)) is None:
                return None
            picked.append(left.pop(place))
        return picked

    def ask(
        self, question: Question, answers: Mapping[str, object], fixed: Answer = None
    ) -> Answer:
        error, answer = "", fixed
        if fixed is None:
            try:
                answer = question.read(answers.get(question.key))
            except Invalid as refusal:
                error, answer = refusal.message, question.default
                colon = "" if "?" in question.label else ":"
                message = f"{question.label.rstrip(':')}{colon} {error}"
                self.problems.append(Problem(message, question.key, question.gang))
        self.asked.append(Asked(question, answer, error, fixed is not None))
        return answer

    def influences(self, gang: str) -> list[tuple[str, Influence]]:
        """The format, the gang's House, its territories and the events that touch it, by name."""
        house = self.rules.house[self[gang].house]
        events = [self.rules.event[e.slug] for e in self.events if gang in (e.gangs or [gang])]
        places = [h for h in self.world.held(gang, TERRITORY) if not self.closed_by(h)]
        territories = [self.rules.territory[place.slug] for place in places]
        sources: list[Law | House | Event | Territory] = [
            self.rules.law,
            house,
            *events,
            *territories,
        ]
        return [(source.name, source) for source in sources]

    def closed_by(self, place: HoldingState) -> str:
        events = [self.rules.event[event.slug] for event in self.events]
        return " and ".join(e.name for e in events if place.slug in e.closed_territories)

    def modifier(self, gang: str, name: str) -> tuple[int, str]:
        """A modifier's sum for this gang, and what causes it."""
        assert name in self.rules.known_modifiers, name
        found = [
            (why, i.modifiers[name]) for why, i in self.influences(gang) if name in i.modifiers
        ]
        return sum(value for _, value in found), " and ".join(why for why, _ in found)


def digest(steps: Sequence[Resolution]) -> str:
    """Changes whenever entering these would do something else, or leave other figures."""
    content = [
        [
            [(effects.dump(line.effect), line.after) for line in step.lines],
            [roll.key for roll in step.needed],
        ]
        for step in steps
    ]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:24]


def resolve_and_roll(
    resolve: Callable[[DiceSource], tuple[Resolution, T]],
    stored: Mapping[str, Thrown],
    typed: Mapping[str, str],
    random: Random,
) -> tuple[Resolution, T, dict[str, Thrown]]:
    """Resolve, rolling whatever is missing, and also return the rolls that are new.

    No roll is kept while an answer or a typed die is unreadable.
    """
    resolution, outcome = resolve(DiceSource(stored, typed, random))
    rolls = resolution.dice_source.rolls
    if resolution.has_errors:
        return resolution, outcome, {}
    return resolution, outcome, {r.key: r.thrown for r in rolls if r.thrown and not r.stored}
