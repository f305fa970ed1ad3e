"""Rolling for orders and entering them, whenever their turn comes."""

from collections.abc import Mapping
from functools import partial

from battles.models import Battle, Order
from battles.queries import queue
from battles.queries.resolving import carry_out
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


def reassign_orders(viewer: Viewer, battle: Battle) -> None:
    """A report has left the queue. Its orders go ahead without it where they can.

    One that cannot stays with the report, and comes back if the report does.
    """
    campaign = viewer.campaign
    for order in campaign.orders.filter(battle=battle, cancelled=False):
        gang = order.gang = Gang.objects.get(pk=order.gang_id)
        ahead = queue.resolve_queue(campaign, [gang], ahead_of=battle)
        earlier, before = ahead.last_report(gang), ahead.world_for(gang)
        resolution = roll_order(viewer, order, before.around([gang.key]), {})
        if resolution.problems:
            title = f"{order}, dropped with its report"
            log_notice(viewer, title, gang, resolution.problems[0].message, CANCELLED)
        elif earlier:
            order.battle = earlier
            order.save()
        else:
            order.battle = None
            enter_order(viewer, order, resolution)
