"""Groups effects the way a player reads them: "Reputation 4 → 7: won +2, first meeting +1"."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from rules.data.schema import Ruleset
from rules.engine.effects import (
    UNDONE,
    Add,
    Adjust,
    Count,
    Effect,
    Line,
    Note,
    Remove,
    Set,
    holding_of,
)
from rules.engine.state import DEAD, FIGHTER, ITEM, OFFER, TERRITORY, TO_ENTER, is_tally


@dataclass
class Figure:
    name: str
    before: int
    after: int
    steps: dict[str, int] = field(default_factory=dict)
    """The amount for each reason."""

    @property
    def change(self) -> int:
        return self.after - self.before


@dataclass
class Changes:
    """What happened to one gang, or to nobody in particular."""

    by_counter: dict[str, Figure] = field(default_factory=dict)
    holdings: list[Add | Remove] = field(default_factory=list)
    by_holding: dict[str, list[Count | Set]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unrolled: list[str] = field(default_factory=list)

    @property
    def figures(self) -> list[Figure]:
        return list(self.by_counter.values())

    @property
    def holding_summaries(self) -> list[tuple[str, str]]:
        """Names, and what changed for them. Those changed alike share a line, at the end."""
        names: dict[str, list[str]] = {}
        for changes in self.by_holding.values():
            names.setdefault(_holding_summary(changes), []).append(changes[0].name)
        lines = sorted(names.items(), key=lambda line: len(line[1]))
        return [(", ".join(who), what) for what, who in lines]

    @property
    def sentences(self) -> list[str]:
        sentences = [f"{each.holding.name}: {each.reason}" for each in self.holdings]
        sentences += [f"{who}: {what}" for who, what in self.holding_summaries] + self.notes
        sentences += [f"{f.name} {f.before:,} → {f.after:,}" for f in self.figures if f.change]
        return [f"{line.rstrip('.')}." for line in sentences]

    @property
    def gist(self) -> str:
        """All of it in a line or two."""
        return " ".join(self.sentences)


def losses(lines: Iterable[Line]) -> list[str]:
    """The fighters and places that gangs lose, and the gear that goes for nothing."""
    effects, found = [line.effect for line in lines], []
    payments = (e for e in effects if isinstance(e, Adjust) and e.counter == "credits")
    paid = {each.gang for each in payments if each.amount > 0}
    for effect in (each for each in effects if each.gang and each.reason):
        if isinstance(effect, Set) and effect.field == "fate" and effect.new:
            found.append(f"{effect.name}: {effect.reason}.")
        elif isinstance(effect, Remove):
            kind = effect.holding.kind
            if kind in (FIGHTER, TERRITORY) or (kind == ITEM and effect.gang not in paid):
                found.append(f"{effect.holding.name}: {effect.reason}.")
    return found


@dataclass(frozen=True)
class Consequence:
    """A sentence. Any place in it is kept apart, since a club may have its own name for that."""

    opening: str
    place: str = ""
    name: str = ""
    ending: str = "."

    def told(self, places: Mapping[str, str]) -> str:
        return f"{self.opening}{places.get(self.place, self.name)}{self.ending}"


def weighty(
    rules: Ruleset, effects: Iterable[Effect], names: Mapping[str, str], ground: Collection[str]
) -> list[Consequence]:
    """Deaths, captures, claims and ground, gravest first, for the gangs that have `names`."""
    effects = list(effects)
    fates: dict[tuple[str, str], Set] = {}
    places: dict[str, list[Add | Remove]] = {}
    shifts: dict[str, dict[str, int]] = {counter: {} for counter in ground}
    for effect in (each for each in effects if each.gang in names):
        if isinstance(effect, Set) and effect.field in ("fate", "captor"):
            fates[effect.field, effect.key] = effect
        elif isinstance(effect, Add | Remove) and effect.holding.kind == TERRITORY:
            places.setdefault(effect.holding.key, []).append(effect)
        elif isinstance(effect, Adjust) and effect.counter in shifts:
            by_gang = shifts[effect.counter]
            by_gang[effect.gang] = by_gang.get(effect.gang, 0) + effect.amount
    lost: dict[str, dict[str, list[str]]] = {"Dead": {}, "Gone": {}, "Captured": {}}
    for each in (each for each in fates.values() if each.new):
        how = "Captured" if each.field == "captor" else "Dead" if each.new == DEAD else "Gone"
        lost[how].setdefault(names[each.gang], []).append(each.name)
    lines = [
        Consequence(f"{how}: " + "; ".join(f"{in_words(n)} of {g}" for g, n in by_gang.items()))
        for how, by_gang in lost.items()
        if by_gang
    ]
    claims = (each for each in effects if isinstance(each, Add) and each.holding.kind == OFFER)
    lines += [Consequence(f"{each.holding.name}: {each.reason}") for each in claims]
    lines += filter(None, (_change_of_hands(moves, names) for moves in places.values()))
    for counter, by_gang in shifts.items():
        ranked = sorted(by_gang.items(), key=lambda shift: -shift[1])
        if moved := [f"{names[gang]} {'+' if n > 0 else '−'}{abs(n)}" for gang, n in ranked if n]:
            lines.append(Consequence(f"{rules.counter[counter].name}: {', '.join(moved)}"))
    return lines


def _change_of_hands(moves: list[Add | Remove], names: Mapping[str, str]) -> Consequence | None:
    first, last, place = moves[0], moves[-1], moves[-1].holding
    old = names[str(first.gang)] if isinstance(first, Remove) else ""
    new = names[str(last.gang)] if isinstance(last, Add) else ""
    if old == new:
        return None
    if old and new:
        return Consequence(f"{new} take ", place.key, place.name, f" from {old}.")
    return Consequence(f"{new} gain " if new else f"{old} lose ", place.key, place.name)


def in_words(names: Iterable[str], joint: str = "and") -> str:
    *first, last = [*names] or [""]
    return f"{', '.join(first)} {joint} {last}" if first else last


def _holding_summary(changes: list[Count | Set]) -> str:
    earned = [change for change in changes if isinstance(change, Count) and change.field == "xp"]
    sentences = [change.reason for change in changes if change not in earned]
    if earned:
        total, why = sum(e.amount for e in earned), ", ".join(e.reason for e in earned)
        sentences.append(f"Experience {total:+} ({why})".replace("Experience -", "Experience −"))
    return "; ".join(sentences)


def _drop_neutral_removal(found: dict[str | None, Changes], key: str) -> None:
    """What passes from nobody to somebody is reported once, as a gain."""
    if nobody := found.get(None):
        kept = (e for e in nobody.holdings if not (isinstance(e, Remove) and e.holding.key == key))
        nobody.holdings = list(kept)
        if nobody == Changes():
            del found[None]


def summarise(
    rules: Ruleset, lines: Iterable[Line], unrolled: Iterable[Note] = (), hide: Collection[str] = ()
) -> dict[str | None, Changes]:
    found: dict[str | None, Changes] = {}

    def of(gang: str | None) -> Changes:
        return found.setdefault(gang, Changes())

    def step(line: Line, counter: str, amount: int, reason: str) -> None:
        after, known = line.after or 0, rules.counter.get(counter)
        unlisted = f"{rules.money.capitalize()} to enter" if counter == TO_ENTER else counter
        figure = Figure(known.name if known else unlisted, after - amount, after)
        figure = of(line.effect.gang).by_counter.setdefault(counter, figure)
        figure.after = after
        figure.steps[reason] = figure.steps.get(reason, 0) + amount

    for line in lines:
        effect = line.effect
        if line.shift:
            step(line, "rating", line.shift, (holding_of(effect) or ("", effect.reason))[1])
        if isinstance(effect, Adjust):
            if not (is_tally(effect.counter) or effect.counter in hide):
                step(line, effect.counter, effect.amount, effect.reason)
        elif isinstance(effect, Note):
            of(effect.gang).notes.append(effect.reason)
        elif effect.reason and isinstance(effect, Count | Set):
            of(effect.gang).by_holding.setdefault(effect.key, []).append(effect)
        # What came or went with no reason is not shown, and nor is its undoing.
        elif effect.reason.removeprefix(UNDONE) and isinstance(effect, Add | Remove):
            if isinstance(effect, Add):
                _drop_neutral_removal(found, effect.holding.key)
            of(effect.gang).holdings.append(effect)
    for changes in found.values():
        listed = {c: changes.by_counter[c] for c in rules.counter if c in changes.by_counter}
        changes.by_counter = listed | changes.by_counter
    for note in unrolled:
        of(note.gang).unrolled.append(note.reason)
    return found
