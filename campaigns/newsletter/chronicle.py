"""A campaign's ledger, read once for all the stories and columns of an issue."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, QuerySet
from django.utils.formats import date_format

from battles.models import Battle, Side
from battles.queries.battles import battles_of
from campaigns.models import Campaign
from campaigns.newsletter.pieces import Json, listed
from campaigns.permissions import Viewer
from campaigns.queries import maps, offers, standings
from campaigns.queries.honours import Results
from campaigns.queries.memorial import fallen
from gangs import queries
from gangs.models import Batch, Entry, Gang
from rules.engine import effects
from rules.engine.state import DEAD, TERRITORY
from rules.formats.rosters import Card

WIN, LOSS, DRAW = Side.Result.WIN, Side.Result.LOSS, Side.Result.DRAW


@dataclass(frozen=True)
class ApprovedBattle:
    battle: Battle
    entry: int
    is_new: bool
    sides: dict[Gang, Side]

    def who(self, result: str) -> list[Gang]:
        return [gang for gang, side in self.sides.items() if side.result == result]

    @property
    def duel(self) -> tuple[Gang, Gang] | None:
        """The winner and the loser, if there was one of each."""
        winners, losers = self.who(WIN), self.who(LOSS)
        return (winners[0], losers[0]) if len(winners) == len(losers) == 1 else None

    @property
    def day(self) -> str:
        return date_format(self.battle.played_on, "j F")

    @property
    def occasion(self) -> str:
        return f"{self.battle.scenario_rules.name}, {self.day}"

    def __str__(self) -> str:
        winners, losers = listed(self.who(WIN)), listed(self.who(LOSS))
        if winners:
            return f"{winners} beat {losers}"
        return f"{listed(self.who(DRAW))} drew" + (f", ahead of {losers}" if losers else "")


@dataclass(frozen=True)
class LoggedEffect:
    effect: effects.Effect
    entry: int
    is_new: bool
    approved: ApprovedBattle | None


@dataclass(frozen=True)
class Move:
    """A territory going to a gang."""

    logged: LoggedEffect
    name: str
    old: Gang | None
    new: Gang


@dataclass(frozen=True)
class Death:
    gang: Gang
    card: Card
    logged: LoggedEffect


def entries(battles: Iterable[ApprovedBattle]) -> list[int]:
    return [approved.entry for approved in battles]


def _outcome_of(effect: effects.Effect) -> tuple[object, ...]:
    change = (effect.field, effect.new) if isinstance(effect, effects.Set) else ()
    return (effect.op, effect.gang, *(effects.holding_of(effect) or [""])[:1], *change)


def _stands(effect: effects.Effect, battle: Battle) -> bool:
    """Neither a mistake nor its reversal is news. Amounts need no such care, as they add up."""
    corrected = (_outcome_of(effects.load(line["effect"])) for line in battle.corrected)
    return isinstance(effect, effects.Adjust | effects.Count) or _outcome_of(effect) in corrected


class Chronicle:
    """Whatever came after the batch `since` is news. `ranks` are those of the last issue."""

    def __init__(self, campaign: Campaign, since: int, ranks: Json | None = None) -> None:
        self.campaign, self.since, self.ranks = campaign, since, ranks or {}
        # An entry's place in the ledger survives an export, as its id does not.
        ids = list(campaign.batches.order_by("pk").values_list("pk", flat=True))
        self.entry = {pk: number for number, pk in enumerate(ids, 1)}
        self.last_batch = max(ids, default=0)
        self.gangs = standings.ranked(campaign)
        self.gang = {gang.key: gang for gang in self.gangs}
        self.results = Results(campaign, self.gangs)

    @property
    def batches_in_force(self) -> QuerySet[Batch]:
        return queries.batches_in_force(self.campaign.pk).filter(pk__lte=self.last_batch)

    @cached_property
    def titles(self) -> dict[int, str]:
        """The title of each ledger entry that has not been undone."""
        return {
            self.entry[pk]: title for pk, title in self.batches_in_force.values_list("pk", "title")
        }

    @cached_property
    def approved_battles(self) -> list[ApprovedBattle]:
        """In the order they were fought."""
        rows = battles_of(self.campaign).filter(
            stage=Battle.Stage.APPROVED, batch__in=self.batches_in_force
        )
        return [
            ApprovedBattle(
                battle,
                self.entry[pk],
                pk > self.since and not battle.is_past,
                {s.gang: s for s in battle.sides.all()},
            )
            for battle in rows.order_by("played_on", "order")
            if (pk := battle.batch_id)
        ]

    @cached_property
    def news(self) -> list[ApprovedBattle]:
        return [approved for approved in self.approved_battles if approved.is_new]

    @cached_property
    def careers(self) -> dict[Gang, list[ApprovedBattle]]:
        return {
            gang: [approved for approved in self.approved_battles if gang in approved.sides]
            for gang in self.gangs
        }

    @cached_property
    def waiting(self) -> int:
        return self.campaign.battles.filter(stage__in=Battle.WAITING).count()

    @cached_property
    def boards(self) -> list[tuple[str, list[standings.Place]]]:
        boards = standings.by_zone(self.campaign, self.gangs)
        return [(zone.name if zone else "", places) for zone, places in boards]

    def former_rank(self, zone: str, gang: Gang) -> int | None:
        was_in, rank = self.ranks.get(gang.key, (None, None))
        return int(rank) if was_in == zone else None

    def logged_effects(self, which: Q, only_new: bool = True) -> Iterator[LoggedEffect]:
        batches = self.batches_in_force.filter(pk__gt=self.since if only_new else 0)
        approved_battles = {approved.battle.key: approved for approved in self.approved_battles}
        rows = Entry.objects.filter(which, batch__in=batches)
        for effect, pk, group in rows.values_list("effect", "batch", "batch__group"):
            loaded, approved = effects.load(effect), approved_battles.get(group)
            if approved is None or not approved.battle.corrected:
                yield LoggedEffect(loaded, self.entry[pk], pk > self.since, approved)
            elif _stands(loaded, approved.battle):
                yield LoggedEffect(loaded, approved.entry, pk > self.since, approved)

    @cached_property
    def claims(self) -> list[offers.Posted]:
        return offers.claimed_since(self.campaign, self.since)

    @cached_property
    def announced(self) -> list[tuple[offers.Posted, int]]:
        """The new awards and events of the arbitrator's own, each with the batch that posted it."""
        found = [e for e in offers.posted(Viewer(self.campaign)) if not e.offer.is_claimable]
        about = offers.entries(self.campaign) if found else {}
        return [(each, pk) for each in found if (pk := about[each.offer.key][0]) > self.since]

    @cached_property
    def places(self) -> dict[str, str]:
        return maps.place_names(self.campaign)

    @cached_property
    def moves(self) -> dict[str, list[Move]]:
        """By territory. Turning a card face up gives it to nobody, and so is no move."""
        found: dict[str, list[Move]] = defaultdict(list)
        taken: dict[tuple[int, str], str] = {}
        for logged in self.logged_effects(Q(effect__holding__kind=TERRITORY), only_new=False):
            assert isinstance(logged.effect, effects.Add | effects.Remove)
            place = logged.effect.holding
            if isinstance(logged.effect, effects.Remove):
                taken[logged.entry, place.key] = place.gang or ""
            elif place.gang and not place.text("within"):
                old = taken.get((logged.entry, place.key), place.gang)
                if old != place.gang:
                    name, new = self.places[place.key], self.gang[place.gang]
                    found[place.key].append(Move(logged, name, self.gang.get(old), new))
        return found

    @cached_property
    def deaths(self) -> list[Death]:
        """Those that are news, the latest first."""
        logged_effects = {
            logged.effect.key: logged
            for logged in self.logged_effects(Q(effect__field="fate", effect__new=DEAD))
            if isinstance(logged.effect, effects.Set)
        }
        dead = fallen(self.campaign, self.gangs, self.since)
        return [
            Death(gang, card, logged_effects[card.key])
            for gang, card in dead
            if card.key in logged_effects
        ]
