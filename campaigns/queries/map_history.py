"""Who holds each place on the map, now or at the end of a Cycle, and how that came about."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from campaigns.models import Campaign, Landmark, Zone
from campaigns.queries.maps import full_name, map_of, size_name
from gangs.models import COLOURS, Batch, Entry, Gang
from gangs.queries import batches_in_force
from rules.engine import effects
from rules.engine.state import TERRITORY, HoldingState

UNEXPLORED = "unknown"


@dataclass(frozen=True)
class Holder:
    """A gang, or a team in the colours of its first gang."""

    name: str
    look: Gang | None
    gang: Gang | None = None
    team: Zone | None = None

    def __str__(self) -> str:
        return self.name

    @property
    def zone_id(self) -> int | None:
        return self.team.pk if self.team else self.gang.zone_id if self.gang else None


@dataclass(frozen=True)
class Place:
    landmark: Landmark
    name: str
    """The rules' name for it."""
    holder: Holder | None
    size: int
    holding: HoldingState | None = None
    """A gang's home ground has none."""
    within: list[HoldingState] = field(default_factory=list)
    """What its holder has inside it."""

    def __str__(self) -> str:
        return full_name(self.landmark.name, self.name)

    @property
    def key(self) -> str:
        return self.landmark.key

    @property
    def label(self) -> str:
        """What a drawing calls it."""
        return self.landmark.name or (self.name if self.holding else str(self.holder))

    @property
    def colour(self) -> str:
        return COLOURS[self.holder.look.colour] if self.holder and self.holder.look else ""

    def is_held_by(self, gang: Gang | None) -> bool:
        if not (gang and self.holder):
            return False
        return gang.zone_id == self.holder.team.pk if self.holder.team else gang == self.holder.gang

    @property
    def is_home(self) -> bool:
        return bool(self.holding and self.holding.count("home"))

    @property
    def is_unexplored(self) -> bool:
        return bool(self.holding and self.holding.slug == UNEXPLORED)


@dataclass(frozen=True)
class Change:
    """A line of a place's history."""

    key: str
    batch: int
    cycle: int
    text: str
    cause: str
    battle: int | None
    is_founding: bool = False
    old: HoldingState | None = None
    new: HoldingState | None = None
    """The place before and after. A gang's home ground has neither."""


@dataclass(frozen=True)
class MapState:
    cycle: int | None
    """The Cycle at whose end this is. 0 is the start, and None the present."""
    landmarks: list[Landmark]
    places: dict[str, Place]
    """Those in play, in reading order."""
    changes: list[Change]
    """Oldest first."""
    gangs: list[Gang]
    zones: list[Zone]
    size_name: str

    def linked(self, place: Place) -> list[Place]:
        return [self.places[key] for key in place.landmark.links if key in self.places]


def stops(campaign: Campaign) -> list[str]:
    """The moments that the map can show, by Cycle. The last is the present."""
    ended = [
        gettext("End of %(cycle)s") % {"cycle": cycle}
        for cycle in campaign.cycle_set.filter(number__lt=campaign.cycle)
    ]
    now = gettext("The end") if campaign.status == Campaign.Status.FINISHED else gettext("Now")
    return [gettext("The start"), *ended, now] if campaign.cycle else [now]


def map_state(campaign: Campaign, cycle: int | None = None) -> MapState:
    cycle = cycle if cycle is not None and cycle < campaign.cycle else None
    gangs, zones = list(campaign.gangs.order_by("pk")), list(campaign.zones.all())
    past = Replay(campaign, _batches(campaign, cycle), holders(gangs, zones))
    holdings, sizes, size = past.holdings, past.sizes, map_of(campaign).size
    if cycle is None:
        keys: dict[int | None, str] = {gang.pk: gang.key for gang in gangs}
        rows = campaign.holdings.filter(kind=TERRITORY, in_play=True).order_by("pk")
        holdings = {row.key: row.state(keys.get(row.gang_id)) for row in rows}
        sizes = Counter({gang.key: gang.state[size] for gang in gangs})
    else:
        foundings = _batches(campaign, cycle).filter(kind=Batch.Kind.FOUNDING)
        founded = set(Entry.objects.filter(batch__in=foundings).values_list("gang", flat=True))
        gangs = [gang for gang in gangs if gang.pk in founded]
    inside = defaultdict(list)
    for part in holdings.values():
        inside[part.text("within"), part.gang].append(part)
    landmarks, places = list(campaign.landmarks.all()), {}
    by_key = {gang.key: gang for gang in gangs}
    for landmark in landmarks:
        key = landmark.key
        if (held := holdings.get(key)) and not held.text("within"):
            holder, parts = past.holder_of(held), inside[key, held.gang]
            places[key] = Place(landmark, held.name, holder, held.count(size), held, parts)
        elif key in by_key:
            name = gettext("%(size)s of %(gang)s") % {"size": past.size_name, "gang": by_key[key]}
            places[key] = Place(landmark, name, past.holders[key], sizes[key])
    return MapState(cycle, landmarks, places, past.changes, gangs, zones, past.size_name)


def _batches(campaign: Campaign, cycle: int | None) -> QuerySet[Batch]:
    """The start includes the first deal, which is entered in Cycle 1."""
    if cycle is None:
        return batches_in_force(campaign.pk)
    return batches_in_force(campaign.pk).filter(
        Q(cycle__lte=cycle) | Q(cycle=1, kind=Batch.Kind.FOUNDING)
    )


def holders(gangs: list[Gang], zones: list[Zone]) -> dict[str, Holder]:
    """By a gang's key, or a team's."""
    first = {gang.zone_id: gang for gang in reversed(gangs)}
    teams = {zone.key: Holder(zone.name, first.get(zone.pk), team=zone) for zone in zones}
    return teams | {gang.key: Holder(gang.name, gang, gang) for gang in gangs}


class Replay:
    """The territories and home grounds as these batches leave them.

    It checks no precondition: a late report may rest on a batch of the next Cycle.
    """

    def __init__(
        self, campaign: Campaign, batches: QuerySet[Batch], holders: Mapping[str, Holder]
    ) -> None:
        self.holders = holders
        self.size, self.size_name = map_of(campaign).size, size_name(campaign)
        self.holdings: dict[str, HoldingState] = {}
        self.sizes: Counter[str] = Counter()
        self.changes: list[Change] = []
        wanted = Q(holding__in=campaign.holdings.filter(kind=TERRITORY).values("key"))
        if map_of(campaign).shows_gangs:
            wanted |= Q(holding="", effect__counter=self.size)
        about = ("batch", "batch__cycle", "batch__title", "batch__battle", "batch__kind")
        rows: Any = Entry.objects.filter(wanted, batch__in=batches).values_list(*about, "effect")
        for (batch, cycle, title, battle, kind), lines in groupby(rows, lambda row: row[:-1]):
            is_founding = kind == Batch.Kind.FOUNDING
            for key, text, old in self._enter([effects.load(line[-1]) for line in lines]):
                cause = title, battle, is_founding
                new = self.holdings.get(key)
                self.changes.append(Change(key, batch, cycle, text, *cause, old, new))

    def holder_of(self, place: HoldingState | None) -> Holder | None:
        return self.holders.get(place.gang or place.text("team")) if place else None

    def _enter(self, batch: list[effects.Effect]) -> Iterator[tuple[str, str, HoldingState | None]]:
        before: dict[str, HoldingState | None] = {}
        gained: Counter[str] = Counter()
        for effect in batch:
            if isinstance(effect, effects.Adjust):
                gained[effect.gang] += effect.amount
            elif about := effects.holding_of(effect):
                before.setdefault(about[0], self.holdings.get(about[0]))
                self._apply(about[0], effect)
        self.sizes.update(gained)
        for gang, amount in gained.items():
            if amount:
                now = self.sizes[gang]
                yield gang, f"{self.size_name} {now - amount} → {now}", None
        for key, old in before.items():
            if text := self._describe(old, self.holdings.get(key)):
                yield key, text, old

    def _apply(self, key: str, effect: effects.Effect) -> None:
        held = self.holdings.pop(key, None)
        if isinstance(effect, effects.Add):
            self.holdings[key] = effect.holding
        elif held and isinstance(effect, effects.Count | effects.Set):
            name = effect.field
            new = (
                effect.new if isinstance(effect, effects.Set) else held.count(name) + effect.amount
            )
            fields = {f: value for f, value in {**held.fields, name: new}.items() if value}
            changed: Any = {name: new} if name in ("name", "slug") else {"fields": fields}
            self.holdings[key] = replace(held, **changed)

    def _describe(self, old: HoldingState | None, new: HoldingState | None) -> str:
        if new is None:
            return gettext("Lost for good") if old else ""
        holder, loser = self.holder_of(new), self.holder_of(old)
        if holder and not loser:
            return gettext("Claimed by %(holder)s") % {"holder": holder}
        if old is None:
            return gettext("Charted, and unclaimed")
        if loser and not holder:
            return gettext("Given up by %(loser)s") % {"loser": loser}
        if holder != loser:
            return gettext("Taken by %(holder)s from %(loser)s") % {
                "holder": holder,
                "loser": loser,
            }
        if old.count(self.size) != new.count(self.size):
            return f"{self.size_name} {old.count(self.size)} → {new.count(self.size)}"
        return gettext("Found to be %(name)s") % {"name": new.name} if new.slug != old.slug else ""
