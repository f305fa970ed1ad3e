"""What a battle lets a gang or a fighter do afterwards, in the player's own time.

An allowance is counted under the Cycle that earned it, and lapses when the next one closes.
"""

from rules.engine.resolution import Resolution
from rules.engine.state import tally


def _fields(resolution: Resolution, name: str) -> list[str]:
    return [tally(name, cycle) for cycle in (resolution.cycle - 1, resolution.cycle)]


def _count(resolution: Resolution, owner: str, field: str) -> int:
    gang = resolution.world.gangs.get(owner)
    return gang[field] if gang else resolution.world.holdings[owner].count(field)


def _change(resolution: Resolution, owner: str, field: str, amount: int) -> None:
    if owner in resolution.world.gangs:
        resolution.adjust(owner, field, amount, "")
    else:
        resolution.count(owner, field, amount)


def grant(resolution: Resolution, owner: str, name: str, amount: int = 1) -> None:
    _change(resolution, owner, tally(name, resolution.cycle), amount)


def left(resolution: Resolution, owner: str, name: str) -> int:
    return sum(_count(resolution, owner, field) for field in _fields(resolution, name))


def use(resolution: Resolution, owner: str, name: str) -> None:
    """Spend one, taking the older Cycle's first."""
    if held := [field for field in _fields(resolution, name) if _count(resolution, owner, field)]:
        _change(resolution, owner, held[0], -1)


def is_fresh(resolution: Resolution, cycle: int) -> bool:
    return cycle >= resolution.cycle - 1
