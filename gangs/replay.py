"""Checking the rows against the ledger, with no ruleset."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from gangs.models import Batch, Entry, Gang
from gangs.queries import world_of
from rules.engine import effects
from rules.engine.state import HoldingState, World


class _Replay:
    """Holdings are kept by owner, so that a batch costs the same however large the campaign."""

    def __init__(self, gangs: Sequence[Gang]) -> None:
        self.gangs = {gang.key: Gang(key=gang.key, name=gang.name).state for gang in gangs}
        self.owned: dict[str | None, dict[str, HoldingState]] = defaultdict(dict)

    def holdings(self, owners: Sequence[str | None]) -> dict[str, HoldingState]:
        found: dict[str, HoldingState] = {}
        for owner in owners:
            found |= self.owned[owner]
        return found

    def apply(self, changes: Sequence[effects.Effect]) -> list[effects.Line]:
        touched = {effect.gang for effect in changes if effect.gang}
        touched |= {tie for key in touched for tie in self.gangs[key].ties}
        owners = [None, *touched] if any(map(effects.reads_holdings, changes)) else []
        part = World({key: self.gangs[key] for key in touched}, self.holdings(owners))
        after, lines = effects.apply(part, changes)
        self.gangs |= after.gangs
        for key, _ in filter(None, map(effects.holding_of, changes)):
            if old := part.holdings.get(key):
                self.owned[old.gang].pop(key, None)
            if new := after.holdings.get(key):
                self.owned[new.gang][key] = new
        return lines


def _batches(campaign_id: int) -> Iterator[tuple[int, list[effects.Line]]]:
    entries = Entry.objects.filter(batch__campaign=campaign_id).order_by("batch", "pk")
    rows: Any = entries.values_list("batch", "effect", "after", "shift", "unrated").iterator(2000)
    for pk, run in groupby(rows, itemgetter(0)):
        yield pk, [effects.Line(effects.load(effect), *figures) for _, effect, *figures in run]


def discrepancies(campaign_id: int) -> Iterator[str]:
    """Replay the ledger from nothing and name each row that disagrees."""
    gangs = list(Gang.objects.filter(campaign=campaign_id))
    rows, replay = world_of(campaign_id, gangs), _Replay(gangs)
    for pk, lines in _batches(campaign_id):
        try:
            replayed = replay.apply([line.effect for line in lines])
        except effects.Blocked as blocked:
            yield f"Entry {pk} ({Batch.objects.get(pk=pk)}) cannot be replayed: {blocked.message}"
            return
        if replayed != lines:
            batch = Batch.objects.get(pk=pk)
            yield f"Entry {pk} ({batch}) records other totals than its effects give."
    for gang in gangs:
        state = replay.gangs[gang.key]
        figures = [(c, gang.state[c], state[c]) for c in sorted({*gang.counters, *state.counters})]
        figures += [("rating", gang.rating, state.rating), ("wealth", gang.wealth, state.wealth)]
        for name, stored, expected in dict.fromkeys(figures):
            if stored != expected:
                yield f"{gang}: {name} is {stored}, but the ledger gives {expected}."
    holdings = replay.holdings(list(replay.owned))
    if len(holdings) < sum(map(len, replay.owned.values())):
        yield "The ledger gives one thing to two gangs."
    for key in sorted({*rows.holdings, *holdings}):
        if rows.holdings.get(key) != holdings.get(key):
            name = (rows.holdings.get(key) or holdings[key]).name
            yield f"{name} ({key}) is not as the ledger has it."
