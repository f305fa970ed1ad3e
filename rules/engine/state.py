"""What the rules know of a campaign. Keys are unique within it and never reused."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

TERRITORY, FIGHTER, ITEM = "territory", "fighter", "item"
STASHED = "stashed"
"""The counter in which a gang with no roster states the worth of its spare gear."""
TO_ENTER = "to-enter"
"""The credits that a linked gang has been paid, until they are entered in its roster tool."""
DEAD = "dead"
RECORD = {"win": "wins", "draw": "draws", "loss": "losses"}
OFFER = "offer"
"""A bounty, a mission, an award or an event of the arbitrator's own. No gang holds it."""
MARK = "mark"
"""Something owed to a gang or by it, such as a voucher or an offer to answer."""
LINKS = ("bearer", "fitted")
"""Fields that name another holding, which must then be in play."""


@dataclass(frozen=True)
class GangState:
    key: str
    name: str
    house: str
    counters: Mapping[str, int] = field(default_factory=dict)
    has_roster: bool = False
    roster_rating: int = 0
    unrated: int = 0
    """The worth of what it owns outside its rating. Both are counted afresh from its holdings."""
    zone: str = ""
    """Its Zone or team."""
    contends: bool = True
    """It can win: it has not retired, and is not run by the arbitrator."""
    retired: bool = False

    def __getitem__(self, counter: str) -> int:
        if counter == "wealth":
            return self.wealth
        held = self.counters.get(counter, 0) + self.counters.get(APART + counter, 0)
        return held + self.roster_rating if counter == "rating" else held

    def spendable(self, counter: str) -> int:
        """A linked gang can spend credits that it has yet to enter."""
        return self[counter] + (self[TO_ENTER] if counter == "credits" else 0)

    @property
    def rating(self) -> int:
        return self["rating"]

    @property
    def battles(self) -> int:
        return sum(self[counter] for counter in RECORD.values())

    @property
    def wealth(self) -> int:
        return self.rating + self.unrated + self["credits"] + self[STASHED]

    @property
    def ties(self) -> set[str]:
        """The gangs whose rosters this one's actions can change, as a captor's can."""
        return {c.removeprefix(TIE) for c, n in self.counters.items() if n and c.startswith(TIE)}


@dataclass(frozen=True)
class HoldingState:
    """Something a gang can own. With no gang it is neutral. An empty field is left out."""

    key: str
    kind: str
    slug: str
    name: str
    gang: str | None
    fields: Mapping[str, Any] = field(default_factory=dict)

    def count(self, name: str) -> int:
        return int(self.fields.get(name, 0))

    def text(self, name: str) -> str:
        return str(self.fields.get(name, ""))

    def tallies(self, name: str) -> dict[str, int]:
        """Every `name:something` field, by that something."""
        stem = tally(name, "")
        names = sorted([f for f in self.fields if f.startswith(stem)])
        return {f.removeprefix(stem): self.fields[f] for f in names}


@dataclass(frozen=True)
class World:
    gangs: Mapping[str, GangState] = field(default_factory=dict)
    holdings: Mapping[str, HoldingState] = field(default_factory=dict)

    @cached_property
    def _index(self) -> dict[tuple[str | None, str], list[HoldingState]]:
        index = defaultdict(list)
        for key in sorted(sorted(self.holdings), key=len):
            holding = self.holdings[key]
            index[holding.gang, holding.kind].append(holding)
        return index

    def held(self, gang: str | None, kind: str) -> list[HoldingState]:
        """In key order, so that a random pick does not depend on how the world was loaded."""
        return list(self._index.get((gang, kind), ()))

    @cached_property
    def _by_bearer(self) -> dict[tuple[str | None, str], list[HoldingState]]:
        index = defaultdict(list)
        for (gang, kind), held in self._index.items():
            for item in held if kind == ITEM else ():
                index[gang, item.text("bearer")].append(item)
        return index

    def gear(self, gang: str, bearer: str = "") -> list[HoldingState]:
        """The items that one fighter carries, in key order. With no bearer, the stash."""
        return list(self._by_bearer.get((gang, bearer), ()))

    @cached_property
    def linked_to(self) -> set[str]:
        """The keys of the holdings that carry another, or have one fitted."""
        return {h.text(link) for h in self.holdings.values() for link in LINKS if link in h.fields}

    @cached_property
    def readings(self) -> dict[object, Any]:
        """For a game to keep what it has worked out from this world, which never changes."""
        return {}

    def marks(self, gang: str | None, slug: str) -> list[HoldingState]:
        return [mark for mark in self.held(gang, MARK) if mark.slug == slug]

    @property
    def contenders(self) -> list[GangState]:
        playing = (gang for gang in self.gangs.values() if gang.contends)
        return sorted(playing, key=lambda gang: (len(gang.key), gang.key))

    @property
    def places(self) -> list[HoldingState]:
        """Every territory, held or not, except those that lie `within` another."""
        found = (h for h in self.holdings.values() if h.kind == TERRITORY and not h.text("within"))
        return sorted(found, key=lambda h: (len(h.key), h.key))

    @property
    def contested(self) -> list[HoldingState]:
        """Every place but the gangs' homes."""
        return [place for place in self.places if not place.count("home")]

    def around(self, gangs: Collection[str]) -> "World":
        """The part that a resolution for these gangs can read."""
        keys = {*gangs, *(tie for gang in gangs for tie in self.gangs[gang].ties)}
        holdings = {k: h for k, h in self.holdings.items() if h.gang is None or h.gang in keys}
        return World({key: gang for key, gang in self.gangs.items() if key in keys}, holdings)

    def updated(self, part: "World") -> "World":
        """With a part from `around` put back, as it has since become."""
        kept = {k: h for k, h in self.holdings.items() if h.gang and h.gang not in part.gangs}
        return World({**self.gangs, **part.gangs}, {**kept, **part.holdings})


def tally(name: str, of: str | int) -> str:
    """Name a count that only the rules read, such as battles against one opponent.

    Keeping these in the ledger lets a void or a pending report count like any other figure.
    """
    return f"{name}:{of}"


def is_tally(counter: str) -> bool:
    return ":" in counter


TIE, APART = tally("tie", ""), tally("apart", "")
ALL_GEAR_RATED = tally("option", "all-gear")
XP_RATED = tally("option", "xp-rated")
RATING_STATED = tally("option", "rating-stated")
"""The gang's `rating` counter is its whole rating, though it has a roster."""
RATING_RULES = (ALL_GEAR_RATED, XP_RATED, RATING_STATED)
LINKED = tally("tracking", "linked")
"""A roster tool keeps the gang's fighters and purse."""
SWITCHES = tally("tracking", "switches")
"""Each step of it turns a summary gang into a roster gang, or back, so an undo does too."""

RATED_FIELDS = frozenset({"worth", "fate", "stabled", "cards", "bearer", "value"})
"""A fighter has a `worth`, until they meet a `fate`. An item has a `value`, and maybe a `bearer`.

A fighter with several equipment sets lists them in `cards`, one character each, and an item that
is not on all of them lists its own. A `stabled` fighter is owned, yet not rated.
"""


def on_card(item: HoldingState, card: str) -> bool:
    return card in (item.text("cards") or card)


def cost(fighter: HoldingState, gear: Collection[HoldingState], everything: bool = False) -> int:
    """A fighter's worth with their dearest equipment set."""
    return fighter.count("worth") + max(
        sum(item.count("value") for item in gear if everything or on_card(item, card))
        for card in fighter.text("cards") or "A"
    )


def appraise(gang: GangState, holdings: Iterable[HoldingState]) -> tuple[int, int]:
    """A roster's rating, and the worth of everything else the gang owns."""
    fighters, gear = [], defaultdict(list)
    for holding in holdings:
        if holding.gang == gang.key and holding.kind == ITEM:
            gear[holding.text("bearer")].append(holding)
        elif holding.gang == gang.key and holding.kind == FIGHTER and not holding.text("fate"):
            fighters.append(holding)
    everything = bool(gang[ALL_GEAR_RATED])
    rated = sum(cost(f, gear[f.key], everything) for f in fighters if not f.count("stabled"))
    owned = sum(cost(f, gear[f.key], True) for f in fighters)
    unrated = owned - rated + sum(item.count("value") for item in gear[""])
    if gang[XP_RATED]:
        rated += sum(f.count("xp") for f in fighters)
    return 0 if gang[RATING_STATED] else rated, unrated


class Appraisal:
    """`appraise`, kept up as one gang's holdings change, without going over them all again.

    It falls into lots that add up: each fighter with their gear, and each item in the stash.
    """

    def __init__(self, gang: GangState, holdings: Iterable[HoldingState]) -> None:
        self._gang = gang
        self._held = [holding for holding in holdings if holding.gang == gang.key]
        self.rated, self.unrated = appraise(gang, self._held)

    @cached_property
    def _lots(self) -> dict[str, dict[str, HoldingState]]:
        lots: dict[str, dict[str, HoldingState]] = defaultdict(dict)
        for holding in self._held:
            lots[_lot_of(holding)][holding.key] = holding
        return lots

    def change(self, old: HoldingState | None, new: HoldingState | None) -> None:
        lots = [self._lots[key] for key in {_lot_of(each) for each in (old, new) if each}]
        before = appraise(self._gang, (each for lot in lots for each in lot.values()))
        if old:
            del self._lots[_lot_of(old)][old.key]
        if new:
            self._lots[_lot_of(new)][new.key] = new
        after = appraise(self._gang, (each for lot in lots for each in lot.values()))
        self.rated += after[0] - before[0]
        self.unrated += after[1] - before[1]


def _lot_of(holding: HoldingState) -> str:
    return (holding.kind == ITEM and holding.text("bearer")) or holding.key
