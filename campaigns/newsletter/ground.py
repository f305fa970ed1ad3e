"""Every change of ground since the last issue, whatever caused it, and the map that it leaves."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from campaigns.newsletter import map_picture
from campaigns.newsletter.chronicle import Chronicle
from campaigns.newsletter.offers import title_of
from campaigns.newsletter.pieces import GROUND, Json, Piece, line, named, sentences, tallied
from campaigns.queries.map_history import Change, Holder, Place, Replay, holders, map_state
from campaigns.queries.maps import map_of, size_name
from gangs.models import Batch, Entry, Gang

MAP = "map"
Kind = Batch.Kind
OF_A_BATTLE = (Kind.BATTLE, Kind.AFTERMATH, Kind.CORRECTION)


@dataclass(frozen=True, order=True)
class Cause:
    batch: int
    offer: str = ""
    """The bounty or mission that paid, if it was not the battle itself."""


@dataclass(frozen=True)
class Clause:
    """What is said of a change. Places with the same words around them share a sentence."""

    before: str
    place: str = ""
    after: str = ""
    gangs: tuple[Gang, ...] = ()
    """Whose colours it shows."""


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

    @cached_property
    def _first_undo(self) -> dict[int, int]:
        """An undo takes along the entries in its way, so undos in a row are one act."""
        first: dict[int, int] = {}
        for is_undo, pks in groupby(sorted(self.fresh), lambda pk: bool(self.fresh[pk].undoes)):
            if is_undo:
                run = list(pks)
                first |= dict.fromkeys(run, run[0])
        return first

    def _origin(self, pk: int) -> int:
        """A battle that is news has one cause, however often it has been corrected."""
        batch = self.fresh[pk]
        approved = self.battles.get(batch.group) if batch.kind in OF_A_BATTLE else None
        first = approved and approved.battle.batch_id
        return first if first and first in self.fresh else self._first_undo.get(pk, pk)

    def _struck(self, origin: int) -> str:
        """Of all that was undone together, only what bore on the ground."""
        moved = {each.batch for each in self.past.changes} | {pk for pk, _ in self._adjustments}
        undos = [pk for pk, first in self._first_undo.items() if first == origin and pk in moved]
        titles = "; ".join(str(self.fresh[pk].undoes) for pk in reversed(undos))
        return f"Struck from the record: {titles}"

    def _cause(self, cause: Cause, said: Collection[Gang] = ()) -> str:
        """`said` is the gang that took the place and the one that lost it, already named."""
        batch = self.fresh[cause.batch]
        approved = self.battles.get(batch.group)
        if approved and batch.kind in (Kind.BATTLE, Kind.AFTERMATH):
            is_said = approved.duel == tuple(said)
            return approved.occasion if is_said else f"{cause.offer or approved}, {approved.day}"
        title = self._struck(batch.pk) if batch.undoes else batch.title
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
        return [change for change in found if self._clause(change)]

    def _clause(self, change: Change) -> Clause | None:
        campaign, kind = self.chronicle.campaign, self.fresh[change.batch].kind
        old, new = self.past.holder_of(change.old), self.past.holder_of(change.new)
        place, gangs = self.chronicle.places[change.key], tuple(dict.fromkeys(_looks(new, old)))
        if new and new != old:
            verbs = {Kind.BATTLE: "take" if old else "claim", Kind.UNDO: "get back"}
            loser = f" from {named(old)}" if old else ""
            return Clause(f"{named(new)} {verbs.get(Kind(kind), 'gain')} ", place, loser, gangs)
        if old and not new:
            return Clause(f"{named(old)} lose ", place, gangs=gangs)
        if change.old and change.new:
            was, now = (each.count(map_of(campaign).size) for each in (change.old, change.new))
            resized = f": {size_name(campaign)} {was:,} → {now:,}"
            return Clause("", place, resized, gangs) if was != now else None
        if not campaign.game_format.map or change.old == change.new:
            return None
        return Clause(f"{'New on' if change.new else 'Gone from'} the map: ", place)

    @cached_property
    def _adjustments(self) -> list[tuple[int, Json]]:
        entries = Entry.objects.filter(
            batch__in=self.ledger.filter(pk__gt=self.chronicle.since),
            effect__counter__in=self.chronicle.campaign.game_format.ground_counters,
        )
        return [each for each in entries.values_list("batch", "effect") if each[0] in self.fresh]

    @cached_property
    def shifts(self) -> dict[tuple[str, str], dict[Cause, int]]:
        """Where ground is a figure: by gang and counter, what each cause added to it, in order."""
        found: dict[tuple[str, str], dict[Cause, int]] = defaultdict(lambda: defaultdict(int))
        for pk, effect in self._adjustments:
            found[effect["gang"], effect["counter"]][Cause(self._origin(pk))] += effect["amount"]
        for each in self.chronicle.claims:
            approved = self.battles.get(each.offer.battle)
            if not (approved and (batch := approved.battle.batch_id) and batch in self.fresh):
                continue
            for counter, amount in each.offer.reward.items():
                if steps := found.get((each.offer.claimed_by, counter)):
                    steps[Cause(batch)] -= amount
                    steps[Cause(batch, title_of(each))] += amount
        return {
            key: steps
            for key, by_cause in found.items()
            if (steps := {cause: by_cause[cause] for cause in sorted(by_cause) if by_cause[cause]})
        }

    @cached_property
    def _clauses(self) -> dict[Cause, list[Clause]]:
        found: dict[Cause, list[Clause]] = defaultdict(list)
        for change in self.changes:
            found[Cause(change.batch)] += filter(None, [self._clause(change)])
        for (key, counter), steps in self.shifts.items():
            gang = self.chronicle.gang[key]
            name = self.chronicle.campaign.rules.counter[counter].name
            figure = gang.state[counter] - sum(steps.values())
            for cause, amount in steps.items():
                text = f"{named(gang)}: {name} {figure:,} → {figure + amount:,}"
                found[cause].append(Clause(text, gangs=(gang,)))
                figure += amount
        return found

    def lines(self) -> Iterator[Json]:
        """One for each cause. It heads the line if it has more than a sentence to its name."""
        for cause, clauses in sorted(self._clauses.items()):
            gangs = list(dict.fromkeys(gang for each in clauses for gang in each.gangs))
            places: dict[tuple[str, str], list[str]] = defaultdict(list)
            for each in sorted(clauses, key=lambda c: gangs.index(c.gangs[0]) if c.gangs else -1):
                places[each.before, each.after].append(each.place)
            said = [before + tallied(names) + after for (before, after), names in places.items()]
            if len(said) == 1:
                yield line(said[0], sentences(self._cause(cause, gangs)), gangs)
            else:
                yield line(self._cause(cause), sentences(*said), gangs if len(gangs) <= 2 else ())

    @property
    def counts(self) -> Counter[int]:
        """How many changes each batch is the cause of."""
        return Counter(cause.batch for cause, clauses in self._clauses.items() for _ in clauses)

    @property
    def facts(self) -> list[int]:
        causes = {self.chronicle.entry[pk] for pk in self.counts}
        return sorted(causes & self.chronicle.titles.keys())

    @property
    def marked(self) -> set[str]:
        """The keys of the spots on the map that have changed."""
        within = (each.new.text("within") for each in self.changes if each.new)
        return {*(each.key for each in self.changes), *within, *(key for key, _ in self.shifts)}


def _holdings(places: Sequence[Place], size: str) -> str:
    home = [f"{size} {place.size:,}." for place in places if not place.holding]
    held = tallied(sorted(str(place) for place in places if place.holding))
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


def pieces(ground: Ground, is_last: bool, told: Collection[str]) -> Iterator[Piece]:
    """A map that has not changed is not printed week after week."""
    chronicle = ground.chronicle
    lines, is_due = list(ground.lines()), chronicle.news and MAP not in told
    if chronicle.campaign.game_format.map and (lines or is_last or is_due):
        yield from _map(chronicle, ground.marked)
    if lines:
        yield Piece("ground", GROUND, "Won and lost", lines=lines, facts=ground.facts)
