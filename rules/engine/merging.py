"""Carrying the difference between two versions of a battle over to the gangs as they now are."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rules.engine import effects
from rules.engine.effects import Add, Adjust, Blocked, Change, Count, Effect, Note, Remove, Set
from rules.engine.resolution import Resolution
from rules.engine.state import APART, HoldingState, is_tally

Test = Callable[[Effect], bool]


@dataclass(frozen=True)
class Later:
    """A ledger entry made since the battle."""

    number: int
    effects: Sequence[Effect]
    is_choice: bool
    """Somebody chose it because of how things stood. Other entries only take their course."""


@dataclass(frozen=True)
class Clash:
    """Something done since that rests on the mistake. The merge lets it stand."""

    entry: int
    what: str
    if_kept: str


def _taken_back(reason: str) -> str:
    return reason and f"{reason} (undone)"


@dataclass
class Merge:
    """Writes `new` minus `old` on the resolution. Both began from the same world."""

    resolution: Resolution
    old: Resolution
    new: Resolution
    later: Sequence[Later]
    """Newest first."""
    clashes: list[Clash] = field(default_factory=list)

    def run(self) -> list[Clash]:
        self._changes: list[Change] = []
        self._notes: list[Note] = []
        self._counters()
        about = map(effects.holding_of, [*self.new.effects, *self.old.effects])
        for key, name in dict(filter(None, about)).items():
            self._holding(key, name)
        self._write()
        old, new = ([e for e in r.effects if isinstance(e, Note)] for r in (self.old, self.new))
        self.resolution.write(
            *(Note(note.gang, f"No longer so: {note.reason}") for note in old if note not in new),
            *(note for note in new if note not in old),
            *self._notes,
        )
        return list(dict.fromkeys(self.clashes))

    def _clash(self, did: Test, what: str, if_kept: str, only_choices: bool = False) -> bool:
        for entry in self.later:
            if (entry.is_choice or not only_choices) and any(map(did, entry.effects)):
                self.clashes.append(Clash(entry.number, what, if_kept))
                return True
        return False

    def _write(self) -> None:
        """As one batch, since its parts need not make sense apart."""
        changes = self._changes
        for gang in self.resolution.world.gangs.values():
            resting = [
                change
                for change in changes
                if change.gang == gang.key and effects.rests_on_tracking(change, self.new.world)
            ]
            if resting and gang.has_roster != self.new[gang.key].has_roster:
                self._clash(
                    lambda e, key=gang.key: key in effects.switched([e]),  # type: ignore[misc]
                    f"{gang.name} have changed between a summary and a roster.",
                    "Their fighters and rating stay as they are.",
                )
                changes = [change for change in changes if change not in resting]
        while True:
            try:
                return self.resolution.write(*changes)
            except Blocked as blocked:
                self._leave_out(blocked)
                changes = [change for change in changes if change is not blocked.effect]

    def _leave_out(self, blocked: Blocked) -> None:
        stuck = blocked.effect
        self._clash(lambda e: effects.bears_on(e, stuck), blocked.message, "That stays as it is.")
        self._notes.append(Note(stuck.gang, f"Left as it is. {blocked.message}"))

    def _counters(self) -> None:
        steps: dict[tuple[str, str, bool], Counter[str]] = {}
        floors = {}
        for sign, version in ((-1, self.old), (1, self.new)):
            for each in (e for e in version.effects if isinstance(e, Adjust)):
                which = each.gang, each.counter, each.apart
                steps.setdefault(which, Counter())[each.reason] += sign * each.amount
                floors[which] = each.floor
        standing = {(e.gang, e.reason) for e in self.new.effects if isinstance(e, Adjust)}
        for (gang, counter, apart), amounts in steps.items():
            if not amounts.total():
                continue
            blank = Adjust(gang, counter, 0, "", floors[gang, counter, apart], apart)
            self._changes += [
                replace(
                    blank,
                    amount=amount,
                    reason=why if (gang, why) in standing else _taken_back(why),
                )
                for why, amount in amounts.items()
                if amount
            ]
            self._keep_above_floor(blank, amounts.total())

    def _keep_above_floor(self, blank: Adjust, change: int) -> None:
        gang, floor = self.resolution[blank.gang], blank.floor
        figure = gang[APART + blank.counter if blank.apart else blank.counter]
        if floor is None or (short := floor - figure - change) <= 0:
            return
        why = f"cannot fall below {floor}"
        if blank.counter == "credits":
            why, money = "written off, as it is spent", self.resolution.rules.money
            self._clash(
                lambda e: _lowers(e, blank),
                f"{gang.name} have since spent {short:,} {money} that they would not have had.",
                f"The {short:,} {money} are written off.",
            )
        elif not is_tally(blank.counter):
            self._notes.append(Note(gang.key, f"{short:,} of the loss could not be taken."))
        self._changes.append(replace(blank, amount=short, reason=why))

    def _holding(self, key: str, name: str) -> None:
        was, due = self.old.world.holdings.get(key), self.new.world.holdings.get(key)
        now = self.resolution.world.holdings.get(key)
        if was == due:
            return
        if was is None:
            if due and not now:
                self._changes.append(Add(due, self._reason(key, Add, Remove)))
        elif now is None or now.gang != was.gang:
            is_moved = due is not None and due.gang != was.gang
            if not (due and now and now.gang == due.gang):
                self._clash(
                    lambda e: isinstance(e, Remove) and e.holding.key == key,
                    f"{name} has since {'changed hands' if now else 'left play'}.",
                    "That stays as it is.",
                    only_choices=not (is_moved or now),
                )
        elif due is None:
            self._clash(
                lambda e: effects.is_about(e, key),
                f"{name} has since been used or changed.",
                "It goes, and what was done with it stands.",
                only_choices=True,
            )
            self._changes.append(Remove(now, self._reason(key, Remove, Add)))
        elif due.gang != now.gang or now.gang is None:
            moved = replace(due, fields=_merged(was, due, now))
            self._changes.append(Remove(now, self._reason(key, Remove, Add, now.gang)))
            self._changes.append(Add(moved, self._reason(key, Add, Remove, due.gang)))
        else:
            for each in dict.fromkeys(["name", "slug", *due.fields, *was.fields]):
                self._field(now.gang, was, due, now, each)

    def _reason(self, key: str, kind: type, opposite: type, gang: str | None = "") -> str:
        """The new version's reason for this change, or else that the old one's is taken back."""

        def find(version: Resolution, wanted: type) -> list[str]:
            own = (e for e in version.effects if effects.is_about(e, key) and gang in ("", e.gang))
            return [effect.reason for effect in own if isinstance(effect, wanted)]

        return [*find(self.new, kind), *map(_taken_back, find(self.old, opposite)), "corrected"][0]

    def _field(
        self, gang: str, was: HoldingState, due: HoldingState, now: HoldingState, name: str
    ) -> None:
        before, wanted, held = (effects.read(each, name) for each in (was, due, now))
        if before == wanted:
            return

        def touches(effect: Effect) -> bool:
            return isinstance(effect, Count | Set) and (effect.key, effect.field) == (now.key, name)

        old, new = (list(filter(touches, version.effects)) for version in (self.old, self.new))
        why = [e.reason for e in new if e not in old] or [_taken_back(e.reason) for e in old]
        reason, what = ", ".join(filter(None, why)), f"{now.name} has changed since."
        if any(isinstance(effect, Count) for effect in old + new):
            amount = due.count(name) - was.count(name)
            if now.count(name) + amount < 0:
                self._clash(
                    lambda e: touches(e) and isinstance(e, Count) and e.amount < 0,
                    f"{now.name} has since used what the mistake gave them.",
                    "What they did with it stands.",
                    only_choices=True,
                )
            if amount := max(amount, -now.count(name)):
                self._changes.append(Count(gang, now.key, now.name, name, amount, reason))
        elif held == before:
            self._changes.append(Set(gang, now.key, now.name, name, held, wanted, reason))
        elif not self._clash(touches, what, "That stays as it is.", only_choices=True):
            # Taking its course matters only where it cost the fighter's place, as by dying.
            self.clashes += [
                Clash(entry.number, f"{now.name} has since left the gang.", "That stays as it is.")
                for entry in self.later
                if any(map(touches, entry.effects))
                if any(_seals_fate(effect, now.key) for effect in entry.effects)
                if not due.text("fate")
            ]


def _lowers(effect: Effect, counter: Adjust) -> bool:
    if not isinstance(effect, Adjust):
        return False
    return (effect.gang, effect.counter) == (counter.gang, counter.counter) and effect.amount < 0


def _seals_fate(effect: Effect, key: str) -> bool:
    return isinstance(effect, Set) and (effect.key, effect.field) == (key, "fate")


def _merged(was: HoldingState, due: HoldingState, now: HoldingState) -> Mapping[str, object]:
    """The fields as they now are, except those that the correction changes."""
    names = [*was.fields, *due.fields]
    changed = {n: due.fields.get(n) for n in names if was.fields.get(n) != due.fields.get(n)}
    return {name: value for name, value in {**now.fields, **changed}.items() if value}
