"""When a report changes, its dice follow their purpose to the corrected fighter or side."""

from collections.abc import Callable

from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource


def follow(
    resolve: Callable[[DiceSource], Resolution], source: DiceSource, across_gangs: bool
) -> Resolution:
    """Resolve so that a stored die which has lost its subject stands in for a missing one.

    A gang has first call on its own dice.
    """

    def trial() -> DiceSource:
        tried = DiceSource(source.stored, source.typed, None, source.held, spare=source.spare)
        resolve(tried)
        return tried

    def keep_those_asked_for() -> DiceSource:
        """A die that stands in can lead the rules on to one that had seemed to be spare."""
        while (tried := trial()) and (asked := source.spare.keys() & {r.key for r in tried.rolls}):
            source.spare = {key: free for key, free in source.spare.items() if key not in asked}
        return tried

    if source.stored and (unused := source.stored.keys() - {roll.key for roll in trial().rolls}):
        source.spare = dict.fromkeys(sorted(unused, key=lambda key: (len(key), key)), False)
        if across_gangs:
            taken = set(keep_those_asked_for().moved.values())
            source.spare = {key: key not in taken for key in source.spare}
        keep_those_asked_for()
    return resolve(source)
