"""Rolling for orders and entering them, whenever their turn comes."""

from collections.abc import Mapping

from battles.models import Battle, Order
from battles.queries import queue
from campaigns.permissions import Seat
from campaigns.queries.events import in_force
from campaigns.services.bookkeeping import enter, give_notice
from gangs.models import Batch, Gang
from gangs.queries import world_of
from gangs.services import dice
from rules.books import Books
from rules.rolls import Tray
from rules.state import World


def roll_order(seat: Seat, order: Order, before: World, typed: Mapping[str, str]) -> Books:
    def resolve(tray: Tray) -> tuple[Books, None]:
        return queue.carry_out(order, before, tray), None

    return dice.roll_missing(seat.campaign.pk, order.key, resolve, typed, seat.user)[0]


def enter_order(seat: Seat, order: Order, books: Books) -> None:
    """An answer to an event joins that event's group, and is undone if the event is lifted."""
    asking = [
        row for row in in_force(seat.campaign, order.cycle) if row.state.slug == order.subject
    ]
    batch = Batch(
        source=f"order:{order.key}",
        group=asking[0].batch.group if asking else "",
        kind=Batch.Kind.ORDER,
        title=str(order),
        cycle=order.cycle,
        actor_id=order.by_id,
    )
    order.batch = enter(seat, books, batch) if books.effects or books.problems else None
    order.save()


def rehome_orders(seat: Seat, battle: Battle) -> None:
    """A report has left the queue. Its orders go ahead without it where they can.

    One that cannot stays with the report, and comes back if the report does.
    """
    campaign = seat.campaign
    for order in campaign.orders.filter(battle=battle, cancelled=False):
        gang = order.gang = Gang.objects.get(pk=order.gang_id)
        earlier = [
            p for p in queue.fold(campaign, [gang]).of(gang) if p.battle.order < battle.order
        ]
        before = earlier[-1].after if earlier else world_of(campaign.pk, [gang])
        books = roll_order(seat, order, before.around([gang.key]), {})
        if books.problems:
            title = f"{order}, dropped with its report"
            give_notice(seat, title, gang, books.problems[0].message)
        elif earlier:
            order.battle = earlier[-1].battle
            order.save()
        else:
            order.battle = None
            enter_order(seat, order, books)
