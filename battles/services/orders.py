"""Giving and cancelling orders: hiring, shopping, advancing and all else between battles."""

import uuid
from dataclasses import replace

from django.utils.translation import gettext as _

from battles.models import Order
from battles.queries import queue
from battles.queries.orders import OrderInput, may_cancel, preview_input
from battles.services.approval import settle
from battles.services.order_entry import cancel, enter_order, roll_order
from campaigns.locking import writes
from campaigns.permissions import Viewer
from campaigns.services import cycles
from campaigns.services.bookkeeping import refuse_problems
from gangs import text
from gangs.models import Gang
from rules.engine.resolution import Resolution
from rules.errors import Conflict, Invalid


@writes
def give_order(
    viewer: Viewer, gang: Gang, order_input: OrderInput, token: str = ""
) -> tuple[Order, Resolution | None]:
    """Return the order and what it did. A repeat of an earlier one does nothing."""
    viewer.require_member()
    if token and (earlier := viewer.campaign.orders.filter(gang=gang, token=token).first()):
        return earlier, None
    cycles.catch_up(viewer)
    gang.refresh_from_db()
    overrule = text.one_line(order_input.overrule, "overrule", text.LONGEST_REASON)
    subject = text.one_line(order_input.subject, "subject", 130)
    preview = preview_input(viewer, gang, replace(order_input, subject=subject, overrule=overrule))
    refuse_problems(preview.resolution)
    order = preview.order
    resolution = roll_order(viewer, order, preview.before, order_input.dice)
    refuse_problems(resolution)
    order.answers = {asked.question.key: asked.answer for asked in resolution.asked}
    if stray := order_input.answers.keys() - order.answers.keys():
        raise Invalid(_("This order has no question “%(key)s”.") % {"key": min(stray)}, "answers")
    if stray := order_input.dice.keys() - {roll.key for roll in resolution.dice_source.rolls}:
        raise Invalid(_("This order has no roll “%(key)s”.") % {"key": min(stray)}, "dice")
    for earlier_try in preview.replaces:
        cancel(viewer, earlier_try)
    order.token = token or uuid.uuid4().hex
    if order.battle:
        order.save()
    else:
        if (
            viewer.plays(gang)
            and viewer.campaign.game_format.order_types[order.verb].arbitrator_only
        ):
            resolution.flags.append("An arbitrator adjusted their own gang.")
        enter_order(viewer, order, resolution)
    return order, resolution


@writes
def cancel_order(viewer: Viewer, order: Order) -> None:
    order.refresh_from_db()
    viewer.require_acting_for(order.gang)
    if order.cancelled:
        return
    resolved = queue.resolve_queue(viewer.campaign)
    if order.battle_id not in resolved.outcomes:
        if order.batch_id is None:
            raise Conflict(_("That order is no longer waiting, and nothing came of it."))
        raise Conflict(
            _("That order is no longer waiting. An arbitrator can undo it from the log.")
        )
    [waiting] = [each for each in resolved.report(order.battle_id).orders if each.order == order]
    if not may_cancel(viewer, waiting):
        raise Conflict(_("Its dice have been rolled, so only an arbitrator can cancel it."))
    cancel(viewer, replace(waiting, order=order))
    settle(viewer)
