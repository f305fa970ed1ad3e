"""Rosters as pages show them. A game fills these in, and no page knows which game it was."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rules.engine.effects import Add, Count, Effect, Set
from rules.engine.named_fighters import killer, serving
from rules.engine.order_handling import AvailableOrder
from rules.engine.resolution import Resolution
from rules.engine.state import DEAD, HoldingState


@dataclass(frozen=True)
class Gear:
    key: str
    name: str
    value: int
    text: str = ""
    cards: str = ""
    lines: Sequence[Sequence[str]] = ()
    """A weapon's profiles, each under `Rosters.weapon_columns`."""
    available_orders: Sequence[AvailableOrder] = ()
    count: int = 1
    """At a glance, one stands for all that are just like it. Its orders act on that one."""


@dataclass(frozen=True)
class Stat:
    short: str
    name: str
    value: str
    change: int


@dataclass(frozen=True)
class Card:
    key: str
    name: str
    role: str
    cost: int
    xp: int
    status: str
    """`active`, `recovery`, `critical`, `captured`, `away`, `stabled`, or the fighter's fate."""
    condition: str
    """The status in words, empty for an active fighter."""
    stats: Sequence[Stat]
    gear: Sequence[Gear]
    skills: Sequence[tuple[str, str]]
    injuries: Sequence[str]
    advancements: int
    battles: int
    takedowns: int
    notes: str
    is_gone: bool
    can_shop: bool
    cards: str = "A"
    """A letter for each equipment set."""
    fittings: Sequence[Gear] = ()
    heads: int = 1
    """A group shares one card."""

    @property
    def sets(self) -> list[tuple[str, list[Gear]]]:
        return [
            (
                card if len(self.cards) > 1 else "",
                [g for g in self.gear if card in (g.cards or card)],
            )
            for card in self.cards
        ]


def common_fields(fighter: HoldingState) -> dict[str, Any]:
    """The part of a `Card` that every game keeps in the same way."""
    counts = {name: fighter.count(name) for name in ("xp", "advancements", "battles", "takedowns")}
    return {
        "key": fighter.key,
        "name": fighter.name,
        "is_gone": bool(fighter.text("fate")),
        **counts,
    }


def named_card(fighter: HoldingState) -> Card:
    """The little that is known of a fighter whose roster is kept elsewhere."""
    status = fighter.text("fate") or fighter.text("status") or "active"
    killed = f"Killed by {name}" if (name := killer(fighter)) else "Killed"
    words = {"active": "", DEAD: killed, "recovery": "In Recovery"}
    return Card(
        **common_fields(fighter),
        role=fighter.text("role") or "Fighter",
        cost=0,
        status=status,
        condition=words.get(status, status.capitalize()),
        stats=(),
        gear=(),
        skills=(),
        injuries=(),
        notes="",
        can_shop=False,
    )


@dataclass(frozen=True)
class Roster:
    cards: Sequence[Card]
    stash: Sequence[Gear]
    is_founding: bool
    advice: Sequence[tuple[bool, str]]
    """Each rule of composition, and whether the gang keeps it."""
    extras: Sequence[str]
    """Vouchers, favours and the like, in words."""

    @cached_property
    def fighters(self) -> list[Card]:
        return [card for card in self.cards if not card.is_gone]

    @cached_property
    def gone(self) -> list[Card]:
        return [card for card in self.cards if card.is_gone]

    @property
    def heads(self) -> int:
        return sum(card.heads for card in self.fighters)


TRADING = "Hire and buy"
"""The step of the post-battle sequence at which the gang goes shopping."""
OrdersBySection = dict[str, list[AvailableOrder]]


class Rosters(ABC):
    weapon_columns: tuple[str, ...]
    is_required = False
    """Every gang keeps its roster here."""
    has_deaths = True
    leader_field = "slug"
    """The field of a fighter that makes them the Leader."""

    @abstractmethod
    def roster(self, resolution: Resolution, gang: str) -> Roster: ...

    def at_a_glance(self, resolution: Resolution, gang: str) -> Roster:
        """For the gang's page. The fighters' gear may come without its profiles and orders."""
        return self.roster(resolution, gang)

    def exported(self, resolution: Resolution, gang: str) -> Roster:
        """For a spreadsheet. A game that imports rosters words it so that it reads back."""
        return self.roster(resolution, gang)

    def leaders(self, resolution: Resolution, gang: str) -> list[str]:
        """The keys of those who lead the gang. The rules allow one."""
        return [each.key for each in serving(resolution.world, gang) if each.slug == "leader"]

    def step_down(self, resolution: Resolution, key: str) -> None:
        """A Leader comes back to find another in their place, and serves under them."""
        resolution.set(key, "slug", "ganger", "serves under the new Leader")

    def limits(self, resolution: Resolution, gang: str) -> list[tuple[bool, str]]:
        """The rules on whom a gang may have, always in one order, and whether it keeps each."""
        return []

    def appoints(self, effect: Effect, leaders: Collection[str]) -> bool:
        """Whether it made one of these a Leader."""
        if isinstance(effect, Count | Set):
            return effect.key in leaders and effect.field == self.leader_field
        return isinstance(effect, Add) and effect.holding.key in leaders

    @abstractmethod
    def characteristics(self, resolution: Resolution) -> list[str]:
        """Their short names, for a blank card."""

    @abstractmethod
    def recruits(self, resolution: Resolution, gang: str) -> OrdersBySection:
        """Whom the gang could hire, by section."""

    @abstractmethod
    def wares(self, resolution: Resolution, gang: str, fighter: str) -> OrdersBySection:
        """What it could buy for that fighter, or for its stash, by section."""

    @abstractmethod
    def fighter_orders(self, resolution: Resolution, fighter: str) -> list[AvailableOrder]: ...
