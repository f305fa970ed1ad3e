"""Rolling for orders and entering them, whenever their turn comes."""

from collections.abc import Mapping
from functools import partial

from battles.models import Battle, Order
from battles.queries import queue
from battles.queries.orders import has_rolled
from battles.queries.resolving import carry_out
from battles.queries.stored_queue.outcomes import WaitingOrder, orders_after
from campaigns.permissions import Viewer
from campaigns.queries.events import in_force
from campaigns.services.bookkeeping import enter, log_notice, resolve_with_dice
from gangs.models import Batch, Gang
from rules.engine.resolution import Resolution
from rules.engine.state import World

CANCELLED = "cancelled"
"""Begins the source of the log's entry for an order that was cancelled or dropped."""


def roll_order(viewer: Viewer, order: Order, before: World, typed: Mapping[str, str]) -> Resolution:
    return resolve_with_dice(viewer, order.key, partial(carry_out, order, before), typed)


def enter_order(viewer: Viewer, order: Order, resolution: Resolution) -> None:
    """An answer to an event joins that event's group, and is undone if the event is lifted."""
    asking = [
        row for row in in_force(viewer.campaign, order.cycle) if row.state.slug == order.subject
    ]
    batch = Batch(
        source=f"order:{order.key}",
        group=asking[0].batch.group if asking else "",
        kind=Batch.Kind.ORDER,
        title=str(order),
        cycle=order.cycle,
        actor_id=order.by_id,
    )
    order.batch = (
        enter(viewer, resolution, batch) if resolution.effects or resolution.problems else None
    )
    order.save()


def cancel(viewer: Viewer, waiting: WaitingOrder) -> None:
    """Only a player's own order that rolled nothing goes without a word in the log."""
    order = waiting.order
    order.cancelled = True
    order.save()
    flags = ["Its dice were set aside."] if has_rolled(order) else []
    if flags or not viewer.plays(order.gang):
        what = waiting.failure or (waiting.gist and f"It would have been: {waiting.gist}")
        log_notice(viewer, f"{order}, cancelled", order.gang, what, CANCELLED, flags)


def recall_orders(viewer: Viewer, battle: Battle) -> None:
    """A withdrawn report is back. So are those of its orders that have rolled, and still work."""
    campaign = viewer.campaign
    if not (orders := campaign.orders.filter(battle=battle, cancelled=False)):
        return
    pending = queue.resolve_queue(campaign).report(battle.pk)
    returning = orders_after(pending.battle, pending.resolution.world, is_revived=True)
    orders.exclude(pk__in=[each.order.pk for each in returning]).update(cancelled=True)
    for each in returning:
        if each.failure:
            cancel(viewer, each)


def reassign_orders(viewer: Viewer, battle: Battle) -> None:
    """A report has left the queue. Its orders go ahead without it where they can.

    One that cannot stays with the report. If it has rolled, it comes back when the report does.
    """
    campaign = viewer.campaign
    for order in campaign.orders.filter(battle=battle, cancelled=False):
        gang = order.gang = Gang.objects.get(pk=order.gang_id)
        ahead = queue.resolve_queue(campaign, [gang], ahead_of=battle)
        earlier, before = ahead.last_report(gang), ahead.world_for(gang)
        before = before.around([gang.key])
        resolution = roll_order(viewer, order, before, {})
        if why := WaitingOrder(order, before, resolution).failure:
            why = f"It does not work without that battle. {why}"
            if battle.stage == Battle.Stage.WITHDRAWN and has_rolled(order):
                why += " Its dice are kept, in case the game is reported again."
            log_notice(viewer, f"{order}, dropped with its report", gang, why, CANCELLED)
        elif earlier:
            order.battle = earlier
            order.save()
        else:
            order.battle = None
            enter_order(viewer, order, resolution)
