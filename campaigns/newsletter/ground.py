"""Every change of ground since the last issue, whatever caused it, and the map that it leaves."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from campaigns.newsletter import map_picture
from campaigns.newsletter.chronicle import Chronicle
from campaigns.newsletter.pieces import GROUND, Json, Piece, line, listed, named, signed
from campaigns.queries.map_history import Change, Holder, Place, Replay, holders, map_state
from campaigns.queries.maps import map_of, size_name
from gangs.models import Batch, Entry, Gang

MAP = "map"
Kind = Batch.Kind
OF_A_BATTLE = (Kind.BATTLE, Kind.AFTERMATH, Kind.CORRECTION)


def _looks(*among: Holder | None) -> list[Gang]:
    return [holder.look for holder in among if holder and holder.look]


class Ground:
    """An undo counts as a change, unless what it undoes is also new: readers never saw either."""

    def __init__(self, chronicle: Chronicle) -> None:
        self.chronicle, campaign, since = chronicle, chronicle.campaign, chronicle.since
        ledger = campaign.batches.filter(pk__lte=self.chronicle.last_batch)
        # The void of a printed battle reverses only what its corrections left, so those count.
        printed = ledger.filter(kind=Kind.BATTLE, pk__lte=since).values("group")
        unseen = ledger.filter(pk__gt=since, undone_by__isnull=False).exclude(group__in=printed)
        self.ledger = ledger.exclude(pk__in=unseen).exclude(undoes__in=unseen)
        # The first deal, or what a club moved in with, is where everybody starts, and no news.
        start = () if since else (Kind.FOUNDING, Kind.IMPORT)
        fresh = self.ledger.filter(pk__gt=since).exclude(kind__in=start)
        self.fresh = {batch.pk: batch for batch in fresh.select_related("undoes")}
        self.battles = {each.battle.key: each for each in self.chronicle.approved_battles}
        gangs = sorted(self.chronicle.gangs, key=lambda gang: gang.pk)
        self.past = Replay(campaign, self.ledger, holders(gangs, list(campaign.zones.all())))

    def _origin(self, pk: int) -> int:
        """A battle that is news has one cause, however often it has been corrected."""
        batch = self.fresh[pk]
        approved = self.battles.get(batch.group) if batch.kind in OF_A_BATTLE else None
        first = approved and approved.battle.batch_id
        return first if first and first in self.fresh else pk

    def _cause(self, pk: int, said: Collection[Gang] = ()) -> str:
        """`said` is the gang that took the place and the one that lost it, already named."""
        batch = self.fresh[pk]
        approved = self.battles.get(batch.group)
        if approved and batch.kind in (Kind.BATTLE, Kind.AFTERMATH):
            is_said = approved.duel == tuple(said)
            return approved.occasion if is_said else f"{approved}, {approved.day}"
        title = f"Struck from the record: {batch.undoes}" if batch.undoes else batch.title
        is_ruling = batch.kind == Kind.ADJUSTMENT and batch.reason
        return (f"{title}: {batch.reason}" if is_ruling else title).rstrip(".")

    @cached_property
    def changes(self) -> list[Change]:
        """Of places, in the ledger's order. What lies within a place goes with it unsaid."""
        new = [each for each in self.past.changes if each.batch in self.fresh]
        touched = {(each.batch, each.key) for each in new}
        found: list[Change] = []
        latest: dict[str, int] = {}
        for change in new:
            if (place := change.new or change.old) is None:
                continue
            if within := place.text("within"):
                is_held = self.past.holder_of(self.past.holdings.get(within))
                if (change.batch, within) in touched or not is_held:
                    continue
            change, last = replace(change, batch=self._origin(change.batch)), latest.get(change.key)
            if last is not None and found[last].batch == change.batch:
                found[last] = replace(found[last], new=change.new)
            else:
                latest[change.key] = len(found)
                found.append(change)
        return [change for change in found if self._headline(change)]

    def _headline(self, change: Change) -> str:
        campaign, kind = self.chronicle.campaign, self.fresh[change.batch].kind
        old, new = self.past.holder_of(change.old), self.past.holder_of(change.new)
        place = named(self.chronicle.places[change.key])
        if new and new != old:
            verbs = {Kind.BATTLE: "take" if old else "claim", Kind.UNDO: "get back"}
            loser = f" from {named(old)}" if old else ""
            return f"{named(new)} {verbs.get(Kind(kind), 'gain')} {place}{loser}"
        if old and not new:
            return f"{named(old)} lose {place}"
        if change.old and change.new:
            was, now = (each.count(map_of(campaign).size) for each in (change.old, change.new))
            return f"{place}: {size_name(campaign)} {was:,} → {now:,}" if was != now else ""
        if not campaign.game_format.map or change.old == change.new:
            return ""
        return f"{'New on' if change.new else 'Gone from'} the map: {place}"

    @cached_property
    def shifts(self) -> dict[tuple[str, str], dict[int, int]]:
        """Where ground is a figure: by gang and counter, what each cause added to it."""
        found: dict[tuple[str, str], dict[int, int]] = defaultdict(lambda: defaultdict(int))
        entries = Entry.objects.filter(
            batch__in=self.ledger.filter(pk__gt=self.chronicle.since),
            effect__counter__in=self.chronicle.campaign.game_format.ground_counters,
        )
        for pk, effect in entries.values_list("batch", "effect"):
            if pk in self.fresh:
                found[effect["gang"], effect["counter"]][self._origin(pk)] += effect["amount"]
        return {
            key: steps
            for key, by_cause in found.items()
            if (steps := {pk: amount for pk, amount in by_cause.items() if amount})
        }

    def lines(self) -> Iterator[Json]:
        for change in self.changes:
            both = self.past.holder_of(change.new), self.past.holder_of(change.old)
            said = [each.gang for each in both if each and each.gang]
            gangs = dict.fromkeys(_looks(*both))
            yield line(self._headline(change), f"{self._cause(change.batch, said)}.", gangs)
        for (key, counter), steps in self.shifts.items():
            gang, name = (
                self.chronicle.gang[key],
                self.chronicle.campaign.rules.counter[counter].name,
            )
            now = gang.state[counter]
            title = f"{named(gang)}: {name} {now - sum(steps.values()):,} → {now:,}"
            causes = (f"{self._cause(pk)} ({signed(amount)})." for pk, amount in steps.items())
            yield line(title, " ".join(causes), [gang])

    @property
    def facts(self) -> list[int]:
        causes = {change.batch for change in self.changes}.union(*self.shifts.values())
        return sorted({self.chronicle.entry[pk] for pk in causes} & self.chronicle.titles.keys())

    @property
    def marked(self) -> set[str]:
        """The keys of the spots on the map that have changed."""
        within = (each.new.text("within") for each in self.changes if each.new)
        return {*(each.key for each in self.changes), *within, *(key for key, _ in self.shifts)}


def _holdings(places: Sequence[Place], size: str) -> str:
    home = [f"{size} {place.size:,}." for place in places if not place.holding]
    held = listed(sorted(str(place) for place in places if place.holding))
    return " ".join([*home, f"{held}." if held else ""]).strip()


def _map(chronicle: Chronicle, marked: set[str]) -> Iterator[Piece]:
    """Its lines are the picture's key, and the whole of it for whoever has no picture."""
    state = map_state(chronicle.campaign)
    by_holder: dict[Holder | None, list[Place]] = defaultdict(list)
    for place in state.places.values():
        by_holder[place.holder].append(place)
    rank = {gang: number for number, gang in enumerate(chronicle.gangs)}
    order = sorted(filter(None, by_holder), key=lambda each: rank[each.look] if each.look else 0)
    numbers = {holder: number for number, holder in enumerate(order, 1)}
    lines = [
        line(f"{n}. {named(each)}", _holdings(by_holder[each], state.size_name), _looks(each))
        for each, n in numbers.items()
    ]
    if vacant := by_holder.get(None):
        lines.append(line("Unclaimed", _holdings(vacant, state.size_name)))
    if lines:
        plan = map_picture.plan_of(chronicle.campaign, state, numbers, marked)
        yield Piece(MAP, GROUND, "Who holds what", lines=lines, map=plan)


def pieces(chronicle: Chronicle, is_last: bool, told: Collection[str]) -> Iterator[Piece]:
    """A map that has not changed is not printed week after week."""
    ground = Ground(chronicle)
    lines, is_due = list(ground.lines()), chronicle.news and MAP not in told
    if chronicle.campaign.game_format.map and (lines or is_last or is_due):
        yield from _map(chronicle, ground.marked)
    if lines:
        yield Piece("ground", GROUND, "Won and lost", lines=lines, facts=ground.facts)
