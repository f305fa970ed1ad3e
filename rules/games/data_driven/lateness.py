"""A Cycle's close is paid once. This says what a later change to one of its battles misses."""

from collections import Counter
from dataclasses import replace

from rules.engine.resolution import Resolution
from rules.engine.state import World, tally
from rules.games.data_driven import cycles
from rules.games.data_driven.content import rules_of
from rules.games.data_driven.facts import GangFacts


def _income(resolution: Resolution, gang: str) -> Counter[str]:
    facts, found = GangFacts(resolution, gang, {"new_phase": False}), Counter[str]()
    for at in cycles.TURNING:
        for each in cycles.income(facts, at, resolution.cycle):
            found[f"{facts.rules.describe(each.grant)} from {each.source}"] += each.times
    return found


def _listed(income: Counter[str]) -> str:
    return ", ".join(text if times == 1 else f"{times} × {text}" for text, times in income.items())


def missed(before: Resolution, after: World) -> list[str]:
    changed, found = replace(before, world=after), []
    for gang in sorted(before.world.gangs.keys() & after.gangs.keys()):
        if not before[gang][tally(cycles.CLOSED, before.cycle)]:
            continue
        old, new = _income(before, gang), _income(changed, gang)
        changes = [
            f"{word} {_listed(part)}"
            for word, part in (("earn", new - old), ("no longer earn", old - new))
            if part
        ]
        if changes:
            found.append(f"{before[gang].name} would {', and '.join(changes)}.")
        has_sides = rules_of(before).standings.has_ascendancy
        if has_sides and before[gang]["wins"] != changed[gang]["wins"]:
            found.append(f"The wins of {before[gang].name} might change which side was ascendant.")
    if not found:
        return []
    return [
        f"Cycle {before.cycle} has closed, and what was paid since stays as it is. "
        f"With this change, in each Cycle: {' '.join(found)} An arbitrator can adjust by hand."
    ]
