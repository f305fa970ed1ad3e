"""An order as a player gives it, checked and worked out without saving anything."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import Func, QuerySet, Subquery
from django.utils.translation import gettext as _

from battles.models import Battle, Order, Side
from battles.queries import queue
from battles.queries.queue import PendingReport, Queue
from battles.queries.resolving import carry_out
from battles.queries.stored_queue.breakage import broken_by
from battles.queries.stored_queue.outcomes import WaitingOrder
from battles.queries.turn_progress import Progress
from campaigns.models.cycle import IN_FORCE
from campaigns.permissions import Viewer
from campaigns.queries.events import new_resolution
from campaigns.queries.lineage import require_not_carried_over
from gangs.compiled import compiled
from gangs.models import Gang
from gangs.queries import stored_rolls, world_of
from rules.engine.changes import losses
from rules.engine.order_handling import AvailableOrder, dead_end, try_out
from rules.engine.resolution import Problem, Resolution
from rules.engine.rolls import DiceSource
from rules.engine.state import World
from rules.errors import Conflict, Invalid
from rules.formats.breaches import breaches
from rules.formats.rosters import OrdersBySection


@dataclass(frozen=True)
class OrderInput:
    """Questions left out get their default answer, and dice left out are rolled."""

    verb: str
    subject: str = ""
    answers: Mapping[str, object] = field(default_factory=dict)
    dice: Mapping[str, str] = field(default_factory=dict)
    overrule: str = ""


@dataclass(frozen=True)
class OrderPreview:
    order: Order
    before: World
    resolution: Resolution
    replaces: Sequence[WaitingOrder] = ()
    """Earlier tries at the same thing that have rolled, and no longer work."""

    @property
    def warnings(self) -> list[str]:
        """What makes it grave. Its own player must be shown these before it is given."""
        own = [line for line in self.resolution.lines if line.effect.gang == self.order.gang.key]
        others = [line for line in self.resolution.lines if line not in own]
        secret = self.order.campaign.is_fogged
        return [*losses(own if secret else own + others), *self.resolution.warnings]

    @property
    def is_routine(self) -> bool:
        """There is nothing to roll or to lose, and nothing worth stopping a player to ask."""
        return not (self.resolution.dice_source.rolls or self.warnings) and all(
            asked.question.key in self.order.answers
            or asked.question.minor
            or (asked.question.kind == "choice" and len(asked.question.options) == 1)
            for asked in self.resolution.asked
        )


def stands_in(viewer: Viewer, gang: Gang, battle: Battle | None) -> bool:
    """One player can enter a whole battle, until the other side's player speaks for themselves."""
    if battle is None or not battle.is_waiting or not any(map(viewer.plays, battle.gangs)):
        return False
    return viewer.knows(gang) and any(
        side.gang == gang and side.word in Side.UNSPOKEN for side in battle.sides.all()
    )


def _require_in_time(viewer: Viewer) -> None:
    """An arbitrator may change a late order, until the turn's first stage is entered."""
    campaign = viewer.campaign
    if campaign.takes_orders:
        return
    if not campaign.is_under_way:
        raise Conflict(_("This campaign is over."))
    if not viewer.arbitrates or Progress(campaign).done:
        raise Conflict(_("This turn's orders have closed."))


@compiled
def _counts(campaign: int, gang: int, rating: int) -> QuerySet[Gang, Any]:
    """Of the campaign's orders, and of the gang's rivals above that rating."""
    rivals = Gang.objects.filter(retired=False, arbitrated=False, rating__gt=rating).exclude(
        pk=gang
    )
    counts = (
        Subquery(rows.filter(campaign=campaign).order_by().values(n=Func("pk", function="COUNT")))
        for rows in (Order.objects.all(), rivals)
    )
    return Gang.objects.filter(pk=gang).values_list(*counts)


def preview_input(viewer: Viewer, gang: Gang, order_input: OrderInput) -> OrderPreview:
    campaign = viewer.campaign
    if (order_type := campaign.game_format.order_types.get(order_input.verb)) is None:
        viewer.require_acting_for(gang)
        raise Invalid(
            _("Choose one of: %(names)s.") % {"names": ", ".join(campaign.game_format.order_types)},
            "verb",
        )
    if order_type.arbitrator_only or order_input.overrule:
        viewer.require_arbitrator()
    resolved = None if order_type.at_once else queue.resolve_queue(campaign, [gang])
    battle = resolved.last_report(gang) if resolved else None
    if not (order_type.stand_in and stands_in(viewer, gang, battle)):
        viewer.require_acting_for(gang)
    if gang.retired and not order_type.at_once:
        raise Conflict(_("%(gang)s have retired.") % {"gang": gang})
    require_not_carried_over(campaign, gang)
    if order_type.timed:
        _require_in_time(viewer)
    if resolved:
        before = resolved.world_for(gang).around([gang.key])
    else:
        before = world_of(campaign.pk, campaign.gangs.all())
    [(given, above)] = _counts(campaign, gang, before.gangs[gang.key].rating)
    order = Order(
        campaign=campaign,
        gang=gang,
        key=f"o{given + 1}",
        verb=order_input.verb,
        subject=order_input.subject,
        answers=order_input.answers,
        overrule=order_input.overrule,
        by=viewer.user,
        cycle=campaign.cycle,
        snapshot_id=campaign.snapshot_id,
        events=[
            IN_FORCE.dump_python(e, mode="json") for e in new_resolution(campaign, before).events
        ],
        keys_by_meaning=True,
        # In the fog, it would tell its author their rank.
        rivals_above=0 if campaign.is_fogged else above,
        battle=battle,
    )
    resolution = carry_out(order, before, DiceSource(typed=order_input.dice))
    replaces = _failed_tries(resolved, order) if resolved and viewer.acts_for(gang) else []
    shown = OrderPreview(order, before, resolution, replaces)
    if replaces:
        resolution.warnings.append(
            _("This cancels an earlier try that no longer works, and sets its dice aside.")
        )
    if order_type.arbitrator_only:
        broken = breaches(campaign.game_format.rosters, before, shown.resolution)
        shown.resolution.warnings += [breach.what for breach in broken]
    if order_type.at_once and not (viewer.in_fog or shown.resolution.problems):
        shown.resolution.warnings += broken_by(campaign, shown.resolution.world)
        if order_type.arbitrator_only:
            shown.resolution.warnings += _changed_in_waiting(order, before)
    if not viewer.acts_for(gang) and _is_grave_by_choice(shown):
        message = _("%(warning)s Only their own player can choose that.")
        shown.resolution.problems.append(
            Problem(message % {"warning": shown.warnings[0]}, gang=gang.key)
        )
    return shown


def _failed_tries(resolved: Queue, order: Order) -> list[WaitingOrder]:
    gang, aim = order.gang, (order.verb, order.subject)
    failing = [o.battle_id for o in resolved.outcomes_of(gang) if gang.key in o.summary.failing]
    tries = (each for pending in resolved.load(failing) for each in waiting_with(pending, gang))
    return [
        each
        for each in tries
        if each.failure and (each.order.verb, each.order.subject) == aim and has_rolled(each.order)
    ]


def has_rolled(order: Order) -> bool:
    return bool(stored_rolls(order.campaign_id, [order.key])[order.key])


def _changed_in_waiting(order: Order, books: World) -> list[str]:
    """A correction is entered at once, so it cannot take back what a waiting report does."""
    if not (subject := books.holdings.get(order.subject)):
        return []
    if queue.resolve_queue(order.campaign, [order.gang]).world.holdings.get(subject.key) == subject:
        return []
    warning = _(
        "A waiting report also changes %(name)s, and will still do so. To change that, amend the "
        "report or cancel its order."
    )
    return [warning % {"name": subject.name}]


def unless_too_early(
    resolved: Queue, shown: Resolution, gang: Gang, available: AvailableOrder
) -> AvailableOrder:
    """Block an order that rests on a waiting report which the order itself would not see.

    Pages count every waiting report. An order counts those up to its gang's last, or none if it is
    entered at once.
    """
    if available.blocked_reason or not resolved.outcomes:
        return available
    game_format, subject = resolved.campaign.game_format, available.subject
    at_once = game_format.order_types[available.verb].at_once
    world = resolved.approved if at_once else resolved.world_for(gang)
    if not at_once and world.holdings.get(subject) == shown.world.holdings.get(subject):
        return available
    there = Resolution(shown.rules, world, "", events=shown.events, cycle=shown.cycle)
    if dead_end(try_out(there, gang.key, available, game_format.carry_out)):
        return replace(available, blocked_reason=_("This must wait until a report is approved."))
    return available


def with_overrules(
    viewer: Viewer, resolution: Resolution, gang: Gang, sections: OrdersBySection
) -> OrdersBySection:
    """For an arbitrator, mark each blocked order that would go through with the rules set aside."""

    def marked(available: AvailableOrder) -> AvailableOrder:
        if not (available.blocked_reason and viewer.arbitrates):
            return available
        resolve = viewer.campaign.game_format.carry_out
        tried = try_out(resolution, gang.key, available, resolve, overrule="A trial")
        return replace(available, can_overrule=not tried.problems)

    return {name: [marked(each) for each in offers] for name, offers in sections.items()}


def _is_grave_by_choice(shown: OrderPreview) -> bool:
    """Dice that were typed in are only reported, so they do not count."""
    undiced = carry_out(shown.order, shown.before, DiceSource())
    return bool(shown.warnings and replace(shown, resolution=undiced).warnings)


def may_cancel(viewer: Viewer, waiting: WaitingOrder) -> bool:
    """A player cannot take back their own roll, unless its order no longer works anyway."""
    order = waiting.order
    final = bool(waiting.resolution.dice_source.rolls) and not waiting.failure
    return viewer.arbitrates or (
        viewer.plays(order.gang) and not (final and order.by_id == order.gang.player_id)
    )


def waiting_with(pending: PendingReport, gang: Gang) -> list[WaitingOrder]:
    return [each for each in pending.orders if each.order.gang == gang]


def with_latest_orders(resolved: Queue, gang: Gang) -> list[int]:
    """The ids of the gang's last two reports that have orders, and of any with a failed one."""
    own = [o for o in resolved.outcomes.values() if gang.key in o.summary.orders]
    return [o.battle_id for o in own if o in own[-2:] or gang.key in o.summary.failing]


def latest_waiting(resolved: Queue, gang: Gang) -> tuple[list[WaitingOrder], int]:
    """The orders that a gang's page shows, and the count of all."""
    shown = with_latest_orders(resolved, gang)
    orders = [each for pending in resolved.load(shown) for each in waiting_with(pending, gang)]
    return orders, sum(o.summary.orders.get(gang.key, 0) for o in resolved.outcomes.values())
