"""Reading a roster: each fighter's holding, joined to their type and their gear."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

from rules.engine import state
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import ALL_GEAR_RATED, FIGHTER, ITEM, HoldingState, World, tally
from rules.games.necromunda.careers import Stat
from rules.games.necromunda.content import FighterType, GangList, Necromunda, Perk

RANKS = ("leader", "champion", "ganger", "juve", "brute", "spawn", "beast", "hanger-on")
HIRED = ("bounty-hunter", "scum")
MEMBERS, OFFICERS = RANKS[:4], RANKS[:2]
WAITING = "waiting"
"""The fate of an old hand who can be hired again."""


def rules_of(resolution: Resolution) -> Necromunda:
    return cast(Necromunda, resolution.rules)


def gang_list(resolution: Resolution, gang: str) -> GangList:
    return rules_of(resolution).gang_list[resolution[gang].house]


def is_rank_and_file(resolution: Resolution, gang: str, kind: FighterType) -> bool:
    own = gang_list(resolution, gang)
    return kind.slug == own.rank_and_file or (kind.rank == "ganger" and _may_succeed(own, kind))


def is_champion(resolution: Resolution, gang: str, kind: FighterType) -> bool:
    own = gang_list(resolution, gang)
    return kind.slug == own.champion or (kind.rank == "champion" and _may_succeed(own, kind))


def _may_succeed(own: GangList, kind: FighterType) -> bool:
    """Imported types may. Aberrants and Witches, who count apart from their rank, may not."""
    return any(kind.slug in tier for tier in own.succession)


def is_founding(resolution: Resolution, gang: str) -> bool:
    return not resolution[gang].battles


@dataclass(frozen=True)
class Fighter:
    """A snapshot. After a write, read the fighter again."""

    key: str
    gang: str = field(compare=False)
    state: HoldingState = field(compare=False, repr=False)
    rules: Necromunda = field(compare=False, repr=False)
    world: World = field(compare=False, repr=False)

    @cached_property
    def gear(self) -> list[HoldingState]:
        return self.world.gear(self.gang, self.state.key)

    @cached_property
    def cost(self) -> int:
        return state.cost(self.state, self.gear, bool(self.world.gangs[self.gang][ALL_GEAR_RATED]))

    @property
    def beasts(self) -> list["Fighter"]:
        held = self.world.held(self.gang, FIGHTER)
        owned = [h for h in held if h.text("owner") == self.key and not h.text("fate")]
        return [Fighter(beast.key, self.gang, beast, self.rules, self.world) for beast in owned]

    @property
    def value(self) -> int:
        """For a sale, a ransom or a bounty. A beast is wargear, unless it is a captive itself."""
        return self.cost + sum(beast.cost for beast in self.beasts if not beast.captor)

    def __getitem__(self, name: str) -> int:
        return int(self.state.fields.get(name, 0))

    @property
    def name(self) -> str:
        return self.state.name

    @cached_property
    def kind(self) -> FighterType:
        return self.rules.fighter_type[self.state.slug]

    @property
    def rank(self) -> str:
        return self.kind.rank

    @property
    def fate(self) -> str:
        return str(self.state.fields.get("fate", ""))

    @property
    def captor(self) -> str:
        return self.state.text("captor")

    @property
    def skills(self) -> list[str]:
        """Wyrd powers too."""
        return list(self.state.tallies("skill"))

    @property
    def cards(self) -> str:
        """A letter for each equipment set."""
        return self.state.text("cards") or "A"

    @property
    def scars(self) -> int:
        return sum(self.state.tallies("injury").values())

    @property
    def is_specialist(self) -> bool:
        return bool(self["specialist"] or self.perk("advances_as_specialist"))

    def perk(self, name: Perk) -> int:
        return sum([perks.get(name, 0) for perks in self._perks])

    @cached_property
    def _perks(self) -> list[Mapping[Perk, int]]:
        skills = [self.rules.skill[slug] for slug in self.skills if slug in self.rules.skill]
        items = [self.rules.item[slug] for slug in {item.slug for item in self.gear}]
        return [source.perks for source in (self.kind, *skills, *items) if source.perks]

    def status(self, cycle: int) -> str:
        states = {
            "captured": self.captor,
            "critical": self["critical"],
            "recovery": self.state.text("recovery"),
            "away": self[tally("away", cycle)],
            "stabled": self["stabled"],
        }
        return self.fate or next((name for name, holds in states.items() if holds), "active")

    def steps(self, stat: Stat, geared: bool = True) -> int:
        """How much better than their first profile. Bionics count as part of the body."""
        return self._own_steps.get(stat, 0) + (self._gear_steps.get(stat, 0) if geared else 0)

    @cached_property
    def _own_steps(self) -> dict[str, int]:
        steps: dict[str, int] = defaultdict(int)
        for holding in (self.state, *self.gear):
            signs = {"raised": 1, "lowered": -1} if holding is self.state else {"mends": 1}
            for entry, amount in holding.fields.items():
                name, _, stat = entry.partition(":")
                if name in signs and stat:
                    steps[stat] += signs[name] * int(amount)
        return steps

    @cached_property
    def _gear_steps(self) -> dict[str, int]:
        # Two of a kind do not stack: they are duplicates, or on different cards.
        items = [self.rules.item[held.slug] for held in self.gear]
        steps: dict[str, int] = defaultdict(int)
        for changes in {i.exclusive or i.slug: i.changes for i in items if i.changes}.values():
            for stat, amount in changes.items():
                steps[stat] += amount
        return steps

    def stat(self, stat: Stat, geared: bool = True) -> int:
        base = self.rules.careers.stated(stat, self.state.fields["profile"], self.kind.profiles[0])
        sign = -1 if self.rules.careers.characteristics[stat].suffix == "+" else 1
        return base and base + sign * self.steps(stat, geared)

    def can_raise(self, stat: Stat) -> bool:
        limits, value = self.rules.careers.characteristics[stat], self.stat(stat, geared=False)
        if limits.hidden:
            return False
        if limits.best:
            return value > limits.best
        return bool(value) and value - self._basic(stat) < (limits.most_raised or 0)

    def _basic(self, stat: Stat) -> int:
        """What a maximum is measured from. Of a new type's several profiles, the best counts."""
        careers, first = self.rules.careers, self.state.fields["profile"]
        if careers.maxima_by_type and first not in self.kind.profiles:
            return max(careers.stated(stat, profile, first) for profile in self.kind.profiles)
        return careers.stated(stat, first, self.kind.profiles[0])

    def can_lower(self, stat: Stat) -> bool:
        limits, value = self.rules.careers.characteristics[stat], self.stat(stat, geared=False)
        has_room = value < limits.worst if limits.best else value > limits.worst
        return bool(value) and has_room and not limits.hidden


def fighter(resolution: Resolution, key: str) -> Fighter:
    holding = resolution.world.holdings[key]
    assert holding.gang is not None
    return Fighter(key, holding.gang, holding, rules_of(resolution), resolution.world)


def everyone(resolution: Resolution, gang: str) -> list[Fighter]:
    """The living and the gone, by rank."""
    rules, world, order = rules_of(resolution), resolution.world, (*RANKS, *HIRED)
    key = Fighter, gang, id(rules)
    if key not in world.readings:
        found = [Fighter(held.key, gang, held, rules, world) for held in world.held(gang, FIGHTER)]
        world.readings[key] = sorted(found, key=lambda each: order.index(each.rank))
    return list(world.readings[key])


def roster(resolution: Resolution, gang: str, *ranks: str) -> list[Fighter]:
    return [f for f in everyone(resolution, gang) if not f.fate and (not ranks or f.rank in ranks)]


def available(resolution: Resolution, gang: str, *ranks: str) -> list[Fighter]:
    return [f for f in roster(resolution, gang, *ranks) if f.status(resolution.cycle) == "active"]


def leader_of(resolution: Resolution, gang: str) -> Fighter | None:
    return next(iter(roster(resolution, gang, "leader")), None)


def captives_of(resolution: Resolution, captor: str) -> list[Fighter]:
    owners = sorted(resolution[captor].ties & resolution.world.gangs.keys())
    return [f for owner in owners for f in roster(resolution, owner) if f.captor == captor]


def stash(resolution: Resolution, gang: str) -> list[HoldingState]:
    items = resolution.world.held(gang, ITEM)
    return [item for item in items if not (item.text("bearer") or item.text("fitted"))]


def subject(context: OrderContext) -> Fighter:
    """The living fighter of this gang whom an order is about."""
    present = roster(context.resolution, context.gang)
    return context.subject_among(present, "That fighter is not on this roster.")
