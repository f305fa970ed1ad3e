"""A waiting report and its orders, worked out and packed for storing."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import dropwhile
from typing import Any

from django.db.models import QuerySet
from pydantic import TypeAdapter

from battles.models import Battle, Order
from battles.queries.resolving import carry_out, flag_outgrown, report_of, resolve
from campaigns.models import Campaign, RulesSnapshot
from gangs.compiled import compiled
from gangs.queries import stored_rolls
from rules.engine.changes import Consequence, losses, summarise, weighty
from rules.engine.effects import Adjust, Line, Note
from rules.engine.questions import Asked
from rules.engine.reports import InForce
from rules.engine.resolution import Problem, Resolution, digest
from rules.engine.rolls import DiceSource, Roll, Thrown
from rules.engine.state import GangState, HoldingState, World

NEUTRAL = ""
"""The owner of whatever no gang holds. Every other owner is a gang's key."""


def share_of(world: World, owner: str) -> World:
    """One owner's part of a world."""
    holdings = {key: h for key, h in world.holdings.items() if h.gang == (owner or None)}
    return World({owner: world.gangs[owner]} if owner else {}, holdings)


def assemble(shares: Mapping[str, World]) -> World:
    """In key order, so that nothing depends on whether a share is approved or provisional."""

    def in_order(found: dict[str, Any]) -> dict[str, Any]:
        return {key: found[key] for key in sorted(found, key=lambda key: (len(key), key))}

    gangs = {key: gang for share in shares.values() for key, gang in share.gangs.items()}
    holdings = {key: h for share in shares.values() for key, h in share.holdings.items()}
    return World(in_order(gangs), in_order(holdings))


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def hash_of(share: World) -> str:
    return short_hash(json.dumps([share.gangs, share.holdings], default=vars, sort_keys=True))


@dataclass(frozen=True)
class Brief:
    """What an arbitrator must know of a report and its orders, short of their every effect."""

    problems: list[str]
    flags: list[str]
    losses: dict[str, list[str]]
    """By gang."""
    weighty: list[Consequence]
    has_typed_dice: bool
    has_stated_rating: bool
    hides_stake: bool
    """What the report does cannot be shown until its stake is turned over."""


@dataclass(frozen=True)
class WaitingOrder:
    """An order that follows a pending report."""

    order: Order
    before: World
    resolution: Resolution

    @property
    def failure(self) -> str:
        if not self.resolution.problems:
            return ""
        # Its answers were sound when it was given, so a form's complaint would blame the player.
        gone = next((each.question for each in self.resolution.asked if each.error), None)
        if gone and gone.kind in ("choice", "several"):
            return f"Its answer to “{gone.label}” is no longer possible."
        return self.resolution.problems[0].message

    @property
    def terms(self) -> str:
        """Whom it is for and what was chosen, as far as they can still be named."""
        subject = self.before.holdings.get(self.order.subject)
        chosen = [
            each.words
            for each in self.resolution.asked
            if each.question.kind in ("choice", "text") and not (each.question.minor or each.error)
            if each.answer
        ]
        return ", ".join([subject.name, *chosen] if subject else chosen)

    @property
    def gist(self) -> str:
        """What it does to its own gang."""
        changes = summarise(self.resolution.rules, self.resolution.lines).get(self.order.gang.key)
        return changes.gist if changes else ""


@dataclass(frozen=True)
class ResolvedReport:
    battle: Battle
    before: World
    """Its gangs, those tied to them, and whatever is neutral."""
    resolution: Resolution
    orders: list[WaitingOrder]
    after: World
    """With its orders carried out."""

    @property
    def steps(self) -> list[Resolution]:
        return [self.resolution, *(each.resolution for each in self.orders)]

    @property
    def working(self) -> list[Resolution]:
        """Without the orders that no longer work."""
        return [self.resolution, *(each.resolution for each in self.orders if not each.failure)]

    @property
    def digest(self) -> str:
        return f"{self.battle.version}-{digest(self.steps)}"

    def _losses_of(self, gang: str) -> list[str]:
        """Step by step, as one step's payment must not pass for the price of another's gear."""
        own = ([line for line in step.lines if line.effect.gang == gang] for step in self.working)
        return [loss for lines in own for loss in losses(lines)]

    @cached_property
    def brief(self) -> Brief:
        game_format, report, steps = self.battle.campaign.game_format, self.resolution, self.steps
        failed = [f"{each.order}. {each.failure}" for each in self.orders if each.failure]
        effects = [effect for step in steps for effect in step.effects]
        names = {key: gang.name for step in steps for key, gang in step.world.gangs.items()}
        entered = (effect for step in self.working for effect in step.effects)
        rolls = (roll for step in steps for roll in step.dice_source.rolls)
        return Brief(
            [problem.message for problem in report.problems] + failed,
            [flag for step in steps for flag in step.flags],
            {gang: self._losses_of(gang) for gang in names},
            weighty(report.rules, entered, names, game_format.ground_counters),
            any(roll.thrown and roll.thrown.origin == "table" for roll in rolls),
            any(isinstance(effect, Adjust) and effect.counter == "rating" for effect in effects),
            game_format.stakes.is_face_down(report, self.battle.stake),
        )


@compiled
def _orders_with(campaign: int, battle: int) -> QuerySet[Order]:
    return Order.objects.filter(campaign=campaign, battle=battle, cancelled=False)


def work_out(campaign: Campaign, battle: Battle, before: World) -> ResolvedReport:
    """`before` is the part of the world around the report's gangs, and nothing else is read."""
    orders = _orders_with(campaign, battle.pk)
    rolls = stored_rolls(campaign.pk, [battle.key, *(order.key for order in orders)])
    dice_source = DiceSource(rolls[battle.key])
    resolution = resolve(campaign, battle.rules, before, report_of(battle), dice_source)
    flag_outgrown(resolution, battle)
    done, after = _one_by_one(battle, orders, rolls, resolution.world)
    return ResolvedReport(battle, before, resolution, done, after)


def orders_after(battle: Battle, world: World, is_revived: bool) -> list[WaitingOrder]:
    """A report's orders, on the world that a new version of it would leave.

    Of a withdrawn report's, those that have rolled come back, so that nothing is rerolled. Any
    other comes back only if one of them needs it.
    """
    orders = _orders_with(battle.campaign, battle.pk)
    rolls = stored_rolls(battle.campaign_id, [order.key for order in orders]) if orders else {}
    if not is_revived:
        return _one_by_one(battle, orders, rolls, world)[0]
    # No order needs a later one.
    latest_first = [*dropwhile(lambda order: not rolls[order.key], reversed(orders))]
    done = _one_by_one(battle, reversed(latest_first), rolls, world)[0]

    def rolled_and_working(tried: list[WaitingOrder]) -> set[Order]:
        return {each.order for each in tried if rolls[each.order.key] and not each.failure}

    for spare in (order for order in latest_first if not rolls[order.key]):
        rest = [each.order for each in done if each.order != spare]
        without = _one_by_one(battle, rest, rolls, world)[0]
        if rolled_and_working(without) >= rolled_and_working(done):
            done = without
    return done


def _one_by_one(
    battle: Battle, orders: Iterable[Order], rolls: Mapping[str, Mapping[str, Thrown]], world: World
) -> tuple[list[WaitingOrder], World]:
    done = []
    for order in orders:
        part = world.around([_with_gang(order, battle).gang.key])
        step = carry_out(order, part, DiceSource(rolls[order.key]))
        done.append(WaitingOrder(order, part, step))
        if not step.problems:
            world = world.updated(step.world)
    return done, world


def _with_gang(order: Order, battle: Battle) -> Order:
    order.gang = next(gang for gang in battle.gangs if gang.pk == order.gang_id)
    return order


@dataclass(frozen=True)
class Summary:
    """What can be asked of every report in the queue without unpacking any."""

    rows: str
    """A hash of the rows that it was made from: the report, its sides, orders and dice."""
    read: dict[str, str]
    """By owner, a hash of each share of the world as the report found it."""
    changed: dict[str, str]
    """The same for each share that it left otherwise."""
    touches: frozenset[str]
    """Its gangs, any others that it has an effect on, and its stake."""
    digest: str
    orders: dict[str, int]
    """How many wait with it, by gang."""
    failing: frozenset[str]
    """The gangs with an order that no longer works."""
    needs_dice: bool
    brief: Brief


@dataclass(frozen=True)
class _Change:
    """How one world differs from the one before it."""

    gangs: dict[str, GangState]
    holdings: dict[str, HoldingState | None]

    @classmethod
    def between(cls, old: World, new: World) -> "_Change":
        return cls(
            {key: gang for key, gang in new.gangs.items() if gang != old.gangs.get(key)},
            dict.fromkeys(key for key in old.holdings if key not in new.holdings)
            | {key: h for key, h in new.holdings.items() if h is not old.holdings.get(key)},
        )

    def applied(self, old: World) -> World:
        holdings = {**old.holdings, **self.holdings}
        return World({**old.gangs, **self.gangs}, {key: h for key, h in holdings.items() if h})


@dataclass(frozen=True)
class _Step:
    """A finished resolution, without its rules."""

    change: _Change
    key: str
    events: tuple[InForce, ...]
    cycle: int
    unrewarded: frozenset[str]
    rolls: list[Roll]
    lines: list[Line]
    asked: list[Asked]
    problems: list[Problem]
    flags: list[str]
    unrolled: list[Note]

    @classmethod
    def of(cls, before: World, done: Resolution) -> "_Step":
        return cls(
            _Change.between(before, done.world),
            done.key,
            tuple(done.events),
            done.cycle,
            done.unrewarded,
            done.dice_source.rolls,
            done.lines,
            done.asked,
            done.problems,
            done.flags,
            done.unrolled,
        )

    def resolution(self, before: World, pinned: str, campaign: Campaign) -> Resolution:
        dice = {roll.key: roll.thrown for roll in self.rolls if roll.thrown}
        return Resolution(
            RulesSnapshot.read_pinned(pinned, campaign.snapshot_id),
            self.change.applied(before),
            self.key,
            DiceSource(dice, rolls=self.rolls),
            self.events,
            self.cycle,
            unrewarded=self.unrewarded,
            lines=self.lines,
            asked=self.asked,
            problems=self.problems,
            flags=self.flags,
            unrolled=self.unrolled,
        )


@dataclass(frozen=True)
class _Detail:
    before: _Change
    """From the world that it leaves, which most readers want without the rest."""
    report: _Step
    orders: dict[int, _Step]


@cache
def _json(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


@lru_cache(maxsize=512)
def _unpack_summary(packed: str) -> Summary:
    """Each approval in a backlog reads the whole queue's summaries again."""
    summary: Summary = _json(Summary).validate_json(packed)
    return summary


@dataclass(frozen=True)
class Outcome:
    battle_id: int
    pairing: str
    packed_summary: str
    packed_detail: bytes

    @classmethod
    def pack(cls, worked: ResolvedReport, rows: str, read: dict[str, str]) -> "Outcome":
        battle, before, orders = worked.battle, worked.before, worked.orders
        shares = {owner: share_of(worked.after, owner) for owner in read}
        touched = {effect.gang for step in worked.steps for effect in step.effects}
        gangs = [each.order.gang.key for each in orders]
        summary = Summary(
            rows,
            read,
            {o: hash_of(share) for o, share in shares.items() if share != share_of(before, o)},
            frozenset(filter(None, [*battle.pairing.split(), *touched, battle.stake])),
            worked.digest,
            {gang: gangs.count(gang) for gang in gangs},
            frozenset(each.order.gang.key for each in orders if each.failure),
            any(step.needed for step in worked.steps),
            worked.brief,
        )
        detail = _Detail(
            _Change.between(worked.after, before),
            _Step.of(before, worked.resolution),
            {each.order.pk: _Step.of(each.before, each.resolution) for each in orders},
        )
        after = _json(_Change).dump_json(_Change.between(World(), worked.after))
        return cls(
            battle.pk,
            battle.pairing,
            _json(Summary).dump_json(summary).decode(),
            zlib.compress(after + b"\n" + _json(_Detail).dump_json(detail), 1),
        )

    @cached_property
    def gangs(self) -> list[str]:
        return self.pairing.split()

    @cached_property
    def summary(self) -> Summary:
        return _unpack_summary(self.packed_summary)

    @cached_property
    def _lines(self) -> list[bytes]:
        return zlib.decompress(self.packed_detail).split(b"\n", 1)

    @cached_property
    def detail(self) -> _Detail:
        detail: _Detail = _json(_Detail).validate_json(self._lines[-1])
        return detail

    @cached_property
    def after(self) -> World:
        """The part of the world around its gangs, with its orders carried out."""
        whole: _Change = _json(_Change).validate_json(self._lines[0])
        return whole.applied(World())

    def unpack(self, battle: Battle, orders: Mapping[int, Order]) -> ResolvedReport:
        before = assemble({NEUTRAL: self.detail.before.applied(self.after)})
        resolution = self.detail.report.resolution(before, battle.snapshot_id, battle.campaign)
        world, done = resolution.world, []
        for pk, step in self.detail.orders.items():
            order = _with_gang(orders[pk], battle)
            part = world.around([order.gang.key])
            resolved = step.resolution(part, order.snapshot_id, battle.campaign)
            done.append(WaitingOrder(order, part, resolved))
            world = world if step.problems else step.change.applied(world)
        return ResolvedReport(battle, before, resolution, done, world)
