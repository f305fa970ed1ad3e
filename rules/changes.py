"""Groups effects the way a player reads them: "Reputation 4 → 7: won +2, first meeting +1"."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from rules.effects import Add, Adjust, Line, Note, Remove
from rules.schema import Ruleset
from rules.state import is_tally


@dataclass
class Figure:
    counter: str
    name: str
    before: int
    after: int
    steps: list[Adjust] = field(default_factory=list)

    @property
    def change(self) -> int:
        return self.after - self.before


@dataclass
class Changes:
    """What happened to one gang, or to nobody in particular."""

    by_counter: dict[str, Figure] = field(default_factory=dict)
    holdings: list[Add | Remove] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unrolled: list[str] = field(default_factory=list)

    @property
    def figures(self) -> list[Figure]:
        return list(self.by_counter.values())


def summarise(
    rules: Ruleset, lines: Iterable[Line], unrolled: Iterable[Note] = (), hide: Collection[str] = ()
) -> dict[str | None, Changes]:
    found: dict[str | None, Changes] = {}
    for line in lines:
        effect = line.effect
        if isinstance(effect, Adjust) and (is_tally(effect.counter) or effect.counter in hide):
            continue
        changes = found.setdefault(effect.gang, Changes())
        if isinstance(effect, Adjust):
            after = line.after or 0
            known = rules.counter.get(effect.counter)
            name = known.name if known else effect.counter
            figure = Figure(effect.counter, name, after - effect.amount, after)
            figure = changes.by_counter.setdefault(effect.counter, figure)
            figure.after = after
            figure.steps.append(effect)
        elif isinstance(effect, Note):
            changes.notes.append(effect.reason)
        else:
            changes.holdings.append(effect)
    for changes in found.values():
        listed = {c: changes.by_counter[c] for c in rules.counter if c in changes.by_counter}
        changes.by_counter = listed | changes.by_counter
    for note in unrolled:
        found.setdefault(note.gang, Changes()).unrolled.append(note.reason)
    return found
