"""Giving and cancelling orders: hiring, shopping, advancing and all else between battles."""

import uuid
from dataclasses import replace

from django.utils.translation import gettext as _

from battles.models import Order
from battles.queries import queue
from battles.queries.orders import Given, foresee, may_cancel
from battles.services.approval import settle
from battles.services.errands import enter_order, roll_order
from campaigns.permissions import Seat
from campaigns.services import cycles
from campaigns.services.bookkeeping import refusal_in
from campaigns.services.locking import writes
from gangs import text
from gangs.models import Gang
from rules.books import Books
from rules.errors import Conflict, Invalid


@writes
def give_order(seat: Seat, gang: Gang, given: Given, token: str = "") -> tuple[Order, Books | None]:
    """Return the order and what it did. A repeat of an earlier one does nothing."""
    seat.require_member()
    if token and (earlier := seat.campaign.orders.filter(gang=gang, token=token).first()):
        return earlier, None
    cycles.catch_up(seat)
    gang.refresh_from_db()
    overrule = text.one_line(given.overrule, "overrule", text.LONGEST_REASON)
    subject = text.one_line(given.subject, "subject", 130)
    shown = foresee(seat, gang, replace(given, subject=subject, overrule=overrule))
    if refusal := refusal_in(shown.books):
        raise refusal
    order = shown.order
    books = roll_order(seat, order, shown.before, given.dice)
    if refusal := refusal_in(books):
        raise refusal
    order.answers = {asked.question.key: asked.answer for asked in books.asked}
    if stray := given.answers.keys() - order.answers.keys():
        raise Invalid(_("This order has no question “%(key)s”.") % {"key": min(stray)}, "answers")
    if stray := given.dice.keys() - {roll.key for roll in books.tray.rolls}:
        raise Invalid(_("This order has no roll “%(key)s”.") % {"key": min(stray)}, "dice")
    order.token = token or uuid.uuid4().hex
    if order.battle:
        order.save()
    else:
        if seat.plays(gang) and seat.campaign.play.verbs[order.verb].arbitrator_only:
            books.flags.append("An arbitrator adjusted their own gang.")
        enter_order(seat, order, books)
    return order, books


@writes
def cancel_order(seat: Seat, order: Order) -> None:
    order.refresh_from_db()
    seat.require_acting_for(order.gang)
    if order.cancelled:
        return
    pending = queue.fold(seat.campaign, [order.gang]).reports.get(order.battle_id or 0)
    if pending is None:
        raise Conflict(
            _("That order is no longer waiting. An arbitrator can undo it from the log.")
        )
    if not may_cancel(seat, next(each for each in pending.orders if each.order == order)):
        raise Conflict(_("Its dice have been rolled, so only an arbitrator can cancel it."))
    order.cancelled = True
    order.save()
    settle(seat)
