"""Gangs and prices as another tool or a spreadsheet states them, before any rules are consulted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

JSON_EDITION, XML_EDITION = "necromunda-2017", "necromunda-1995"
"""The rulesets for which other tools export JSON, and XML."""


@dataclass(frozen=True)
class StatedFighter:
    name: str
    type: str
    cost: int
    """With their gear and advancements."""
    source_id: str = ""
    profile: Mapping[str, int] = field(default_factory=dict)
    """By lower-case short name, such as `ws`. It counts advancements and injuries already."""
    xp: int = 0
    takedowns: int = 0
    advancements: int = 0
    gear: Sequence[str] = ()
    """Two of a thing are named twice."""
    skills: Sequence[str] = ()
    injuries: Sequence[str] = ()
    status: Literal["active", "recovery", "captured", "dead", "retired"] = "active"
    notes: str = ""


@dataclass(frozen=True)
class StatedTerritory:
    name: str
    income: str = ""
    """Dice, where the file gives them."""
    ruined: bool = False


@dataclass(frozen=True)
class StatedGang:
    name: str
    house: str
    source_id: str = ""
    """The tool's name and its own id, such as `yaktribe:123`. Empty for a spreadsheet's gang."""
    figures: Mapping[str, int] = field(default_factory=dict)
    """Those stated, by lower-case hyphenated name: `rating`, `credits`, `wins`, `meat`."""
    fighters: Sequence[StatedFighter] | None = None
    """None when the file has no roster."""
    stash: Sequence[str] = ()
    territories: Sequence[StatedTerritory] = ()
    player: str = ""
    colour: str = ""
    """As #rrggbb."""
    notes: str = ""


@dataclass(frozen=True)
class StatedPrice:
    line: int
    name: str
    cost: int = 0
    percent: int = 0
    """Of a weapon's price, in place of a cost."""
    rarity: int | None = None
    section: str = ""


@dataclass(frozen=True)
class Statement:
    """All that one file says."""

    source: str
    """What kind of file it was, in words."""
    gangs: Sequence[StatedGang] = ()
    prices: Sequence[StatedPrice] = ()
    unclaimed: Sequence[StatedTerritory] = ()
    warnings: Sequence[str] = ()
    """Each row or value that was left out or looks wrong, with its place and the reason."""
    ruleset: str = ""
    """The edition that the file is for, by its slug. A table suits any."""
