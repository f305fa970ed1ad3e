"""Helpers for dice, payments and marks that the whole game shares."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from rules.data.tables import look_up_nearest
from rules.dice import Dice, Faces, parse
from rules.engine.changes import in_words
from rules.engine.resolution import Resolution
from rules.engine.rolls import Undecided, known
from rules.engine.state import HoldingState
from rules.games.city_blocks.content import Fortune, rules_of

T = TypeVar("T")
LONGEST_NAME = 120


def step() -> suppress:
    """A missing roll skips the rest of its step, and no more."""
    return suppress(Undecided)


def faces(resolution: Resolution, gang: str | None, purpose: str, dice: Dice, label: str) -> Faces:
    """The key names the dice, so that a stored roll never meets other dice after a house rule."""
    if not dice.count:
        return ()
    roll = resolution.throw(gang, f"{purpose}.{dice.count}d{dice.sides}", dice, label)
    return known(roll.thrown).faces


def roll(
    resolution: Resolution, gang: str | None, purpose: str, dice: Dice | str, label: str
) -> int:
    dice = parse(dice) if isinstance(dice, str) else dice
    return dice.total(faces(resolution, gang, purpose, dice, label))


def money_total(dice: Dice, shown: Faces, per_d6: int, extra: int = 0) -> int:
    """A roll for money, with a bonus on each D6 and another on the whole roll."""
    pips = (
        sum(shown) + (per_d6 * dice.count if dice.sides == 6 else 0) + (extra if dice.count else 0)
    )
    return max(0, pips) * dice.times + dice.plus


def money(
    resolution: Resolution, gang: str, purpose: str, dice: Dice | str, label: str, per_d6: int
) -> int:
    dice = parse(dice) if isinstance(dice, str) else dice
    return money_total(dice, faces(resolution, gang, purpose, dice, label), per_d6)


def pick(
    resolution: Resolution, gang: str | None, purpose: str, among: Sequence[T], label: str
) -> T:
    if len(among) == 1:
        return among[0]
    return among[roll(resolution, gang, purpose, Dice(1, len(among)), label) - 1]


def dice_off(resolution: Resolution, gang: str, purpose: str, label: str) -> int:
    """A place in a dice-off."""
    return roll(resolution, gang, purpose, Dice(1, 1000), label)


def roll_on_chart(
    resolution: Resolution, gang: str, chart: str, purpose: str, label: str, shift: int = 0
) -> Fortune:
    table = rules_of(resolution).chart[chart]
    result = roll(resolution, gang, f"{chart}.{purpose}", table.dice, label)
    return look_up_nearest(table.rows, table.dice, result + shift)


def current(resolution: Resolution, holding: HoldingState) -> HoldingState:
    return resolution.world.holdings[holding.key]


def drop(resolution: Resolution, holding: HoldingState, reason: str = "") -> None:
    if holding.key in resolution.world.holdings:
        resolution.remove(current(resolution, holding), reason)


def marks(
    resolution: Resolution, gang: str | None, slug: str, block: str = ""
) -> list[HoldingState]:
    return [
        each for each in resolution.world.marks(gang, slug) if block in ("", each.text("block"))
    ]


def players(resolution: Resolution) -> list[str]:
    return [gang.key for gang in resolution.world.contenders]


def pay(resolution: Resolution, gang: str, cost: int, reason: str) -> bool:
    if cost > resolution[gang]["credits"]:
        resolution.note(gang, f"Not done, for want of ${cost:,}: {reason}.")
        return False
    resolution.adjust(gang, "credits", -cost, reason)
    return True


def names(holdings: Iterable[HoldingState]) -> str:
    return in_words([each.name for each in holdings] or ["Nobody"])


def lower(name: str) -> str:
    """A name within a sentence. Initials stay as they are."""
    return name if name[1:2].isupper() else name[:1].lower() + name[1:]
