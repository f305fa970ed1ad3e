"""Pending reports, resolved in order on top of the approved state. Nothing here is ever stored."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import cast

from django.utils.translation import gettext as _

from battles.models import Battle, Order, Side
from battles.queries.battles import waiting
from campaigns.models import Campaign, RulesSnapshot
from campaigns.models.cycle import IN_FORCE
from gangs.models import Gang
from gangs.queries import stored_rolls, world_of
from rules.data.schema import Ruleset
from rules.engine.reports import Report, Result, SideReport
from rules.engine.resolution import Resolution, digest
from rules.engine.rolls import DiceSource
from rules.engine.state import World


def ended_turn_message() -> str:
    return _("It is dated in a turn that is over. Withdraw or reject it, and report it again.")


@dataclass(frozen=True)
class WaitingOrder:
    """An order that follows a pending report."""

    order: Order
    before: World
    resolution: Resolution

    @property
    def failure(self) -> str:
        return self.resolution.problems[0].message if self.resolution.problems else ""


@dataclass(frozen=True)
class PendingReport:
    battle: Battle
    before: World
    resolution: Resolution
    orders: list[WaitingOrder]
    after: World
    """With its orders carried out."""
    behind: list[Battle]
    """Earlier reports that share a gang or a territory, and must be settled first."""

    @property
    def steps(self) -> list[Resolution]:
        return [self.resolution, *(each.resolution for each in self.orders)]

    @property
    def problems(self) -> list[str]:
        failed = [f"{each.order}. {each.failure}" for each in self.orders if each.failure]
        return [problem.message for problem in self.resolution.problems] + failed

    @property
    def touches(self) -> set[str | None]:
        changed = {effect.gang for resolution in self.steps for effect in resolution.effects}
        return {*self.battle.pairing.split(), *changed, self.battle.stake} - {None, ""}

    @property
    def obstacle(self) -> str:
        """Why it cannot be approved now, whoever asks."""
        if self.battle.stage == Battle.Stage.RETURNED:
            return _("It was sent back, and waits for its players.")
        if self.battle.cycle.closed_at and self.battle.campaign.game_format.turns:
            return ended_turn_message()
        if self.behind:
            return _("An earlier report must be settled first: %(battle)s.") % {
                "battle": self.behind[0]
            }
        return next(iter(self.problems), "")

    @property
    def digest(self) -> str:
        return f"{self.battle.version}-{digest(self.steps)}"


@dataclass
class Queue:
    approved: World
    world: World
    """Provisional: as it would be were every pending report approved."""
    reports: dict[int, PendingReport] = field(default_factory=dict)

    def of(self, gang: Gang) -> list[PendingReport]:
        return [pending for pending in self.reports.values() if gang in pending.battle.gangs]

    def world_for(self, gang: Gang) -> World:
        """What the gang's next order would act on."""
        pending = self.of(gang)
        return pending[-1].after if pending else self.approved


def side_report(side: Side) -> SideReport:
    result = cast(Result, side.result)
    return SideReport(
        side.gang.key, result, side.bottled, side.attacker, side.rating, side.zone, side.aftermath
    )


def report_of(battle: Battle) -> Report:
    return Report(
        battle.key,
        battle.scenario,
        battle.cycle.number,
        tuple(map(side_report, battle.sides.all())),
        battle.answers,
        battle.stake or None,
        tuple(map(IN_FORCE.validate_python, battle.events)),
        battle.is_drawn,
    )


def resolve(
    campaign: Campaign, rules: Ruleset, world: World, report: Report, dice_source: DiceSource
) -> Resolution:
    """Work out a report's effects. Previews and approval all use this."""
    part = world.around([side.gang for side in report.sides])
    resolution = Resolution(rules, part, report.key, dice_source, report.events, report.cycle)
    campaign.game_format.resolve(resolution, report)
    return resolution


def carry_out(order: Order, world: World, dice_source: DiceSource) -> Resolution:
    """Work out an order's effects. Previews and entry all use this."""
    rules = RulesSnapshot.read_pinned(order.snapshot_id, order.campaign.snapshot_id)
    resolution = Resolution(rules, world, order.key, dice_source)
    return order.campaign.game_format.carry_out(resolution, order.state)


def resolve_queue(
    campaign: Campaign, about: Collection[Gang] | None = None, battles: list[Battle] | None = None
) -> Queue:
    """Resolve the queue, or as much of it as bears on these gangs."""
    battles = waiting(campaign) if battles is None else battles
    return _resolve_in_order(campaign, None if about is None else frozenset(about), battles)


def _resolve_in_order(
    campaign: Campaign, about: frozenset[Gang] | None, battles: list[Battle]
) -> Queue:
    battles = battles if about is None else _bearing_on(about, battles)
    gangs = {g.pk: g for g in [*(about or ()), *(g for battle in battles for g in battle.gangs)]}
    approved = world_of(campaign.pk, gangs.values())
    queue, orders = Queue(approved, approved), defaultdict(list)
    for order in campaign.orders.filter(battle__in=battles, cancelled=False):
        order.gang = gangs[order.gang_id]
        orders[order.battle_id].append(order)
    scopes = [b.key for b in battles] + [order.key for b in battles for order in orders[b.pk]]
    rolls = stored_rolls(campaign.pk, scopes)
    earlier: list[tuple[Battle, set[str | None]]] = []
    for battle in battles:
        before, report = queue.world, report_of(battle)
        part, dice = before.around([side.gang for side in report.sides]), rolls[battle.key]
        resolution = resolve(campaign, battle.rules, part, report, DiceSource(dice))
        world, waiting_orders = before.updated(resolution.world), []
        for order in orders[battle.pk]:
            part, dice = world.around([order.gang.key]), rolls[order.key]
            done = carry_out(order, part, DiceSource(dice))
            waiting_orders.append(WaitingOrder(order, part, done))
            if not waiting_orders[-1].failure:
                world = world.updated(waiting_orders[-1].resolution.world)
        pending = queue.reports[battle.pk] = PendingReport(
            battle, before, resolution, waiting_orders, world, []
        )
        touches = pending.touches
        pending.behind.extend(other for other, touched in earlier if touched & touches)
        earlier.append((battle, touches))
        queue.world = world
    return queue


def _bearing_on(gangs: Iterable[Gang], battles: list[Battle]) -> list[Battle]:
    """The reports linked to these gangs through shared gangs, their ties, or any stake."""

    def reach(among: Iterable[Gang]) -> set[str]:
        return {key for gang in among for key in (gang.key, *gang.state.ties)}

    keys, reaches = reach(gangs), {battle: reach(battle.gangs) for battle in battles}
    while found := [b for b, reached in reaches.items() if b.stake or reached & keys]:
        keys = keys.union(*map(reaches.pop, found))
    return [battle for battle in battles if battle not in reaches]


def resolve_late(
    side: Side, answers: Mapping[str, object], world: World, dice_source: DiceSource
) -> Resolution:
    """Resolve what a side left open when its battle was approved."""
    battle = side.battle
    resolution = Resolution(
        battle.rules, world, battle.key, dice_source, report_of(battle).events, battle.cycle.number
    )
    report_side = SideReport(side.gang.key, cast(Result, side.result), aftermath=answers)
    battle.campaign.game_format.resolve_late(resolution, report_side, side.left_open)
    return resolution
