"""Gangs and prices as another tool or a spreadsheet states them, before any rules are consulted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

JSON_EDITION, XML_EDITION = "necromunda-2017", "necromunda-1995"
"""The rulesets for which other tools export JSON, and XML."""

Status = Literal["active", "recovery", "critical", "captured", "stabled", "dead", "retired"]
UNRATED = ("stabled", "dead", "retired")


@dataclass(frozen=True)
class Vocabulary:
    """A campaign's own words, by which a table's columns are known."""

    characteristics: Mapping[str, str] = field(default_factory=dict)
    """Their names, by the keys of a stated profile."""
    short_names: Mapping[str, str] = field(default_factory=dict)
    """By the same keys."""
    counters: Sequence[str] = ()
    territories: Sequence[str] = ()


@dataclass(frozen=True)
class StatedFighter:
    """The `repr` is hashed to know a repeated file, and hashes are stored: add nothing to it."""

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
    status: Status = "active"
    notes: str = ""
    battles: int = field(default=0, repr=False)
    given: Sequence[str] | None = field(default=None, repr=False, compare=False)
    """The parts that the file states even if they are zero or empty, where the reader knows."""

    def gives(self, part: str) -> bool:
        """Whether a part, such as `xp` or `gear`, is stated. One that is not is left alone."""
        if getattr(self, part) not in (0, "active", (), []):
            return True
        if self.given is None:
            return bool(self.source_id) and part != "battles"
        return part in self.given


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
    stash_value: int | None = None
    lists_stash: bool | None = field(default=None, compare=False)
    """Whether an empty `stash` means that it is empty, where the reader knows."""

    @property
    def gives_stash(self) -> bool:
        if self.lists_stash is None:
            return bool(self.stash or (self.source_id and self.fighters is not None))
        return bool(self.stash) or self.lists_stash


@dataclass(frozen=True)
class StatedPrice:
    line: int
    name: str
    cost: int = 0
    percent: int = 0
    """Of a weapon's price, in place of a cost."""
    rarity: int | None = None
    """0 is Common, and None is not stated."""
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
