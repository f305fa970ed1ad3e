"""Orders: all that a gang does between battles."""

from dataclasses import replace
from typing import Any

from rest_framework import serializers as s

from battles.api.shapes import Consequences, consequences, typed_dice
from battles.models import Order
from battles.queries import queue
from battles.queries.orders import Given, foresee
from battles.services import orders
from campaigns.api.routing import Call, Fields, Router
from campaigns.api.shapes import Answers
from campaigns.locating import fog_safe
from campaigns.queries.events import books_now
from campaigns.queries.fog import seen
from gangs.models import Gang

route = Router()


class Offered(Fields):
    verb = s.CharField()
    subject = s.CharField()
    answers = s.DictField(child=s.CharField())
    label = s.CharField()  # type: ignore[assignment]
    detail = s.CharField()
    price = s.IntegerField(allow_null=True)
    pressing = s.BooleanField(help_text="It takes a default when the Cycle closes.")
    bar = s.CharField(help_text="Why it cannot be given after all.")


class NewOrder(Fields):
    verb = s.CharField()
    subject = s.CharField(default="", allow_blank=True)
    answers = Answers(help_text="By a preview's `questions`. The rest take their likely answer.")
    dice = Answers()
    overrule = s.CharField(default="", help_text="An arbitrator's reason to set a rule aside.")


class OrderGiven(Consequences):
    id = s.IntegerField()
    battle = s.IntegerField(allow_null=True, help_text="The pending report that it waits with.")


def _given(call: Call) -> Given:
    return replace(Given(**call.body), dice=typed_dice(call))


@route("GET", "gangs/<int:gang>/chores/", gives=Offered, many=True)
@fog_safe
def list_chores(call: Call, gang: Gang) -> Any:
    """The orders that make sense now: the gang's own, then hiring, then buying for the stash."""
    call.seat.require_acting_for(gang)
    campaign = call.seat.campaign
    play, books = campaign.play, books_now(campaign, queue.fold(campaign, [gang]).standpoint(gang))
    shelves = [play.chores(books, gang.key)]
    if gang.has_roster:
        roster = play.require_rosters().roster(books, gang.key)
        gear = [
            *roster.stash,
            *(g for card in roster.fighters for g in (*card.gear, *card.fittings)),
        ]
        shelves += [
            play.require_rosters().fighter_chores(books, card.key) for card in roster.fighters
        ]
        shelves += [list(each.chores) for each in gear]
        shelves += play.require_rosters().recruits(books, gang.key).values()
        shelves += play.require_rosters().wares(books, gang.key, "").values()
    return [chore for shelf in shelves for chore in shelf]


@route("POST", "gangs/<int:gang>/orders/", NewOrder, OrderGiven, creates=True)
@fog_safe
def give_order(call: Call, gang: Gang) -> dict[str, Any]:
    """It waits with the gang's pending report if there is one, and is otherwise entered now."""
    order, books = orders.give_order(call.seat, gang, _given(call))
    assert books is not None
    told = consequences(seen(call.seat, books), list(call.seat.campaign.gangs.all()))
    return told | {"id": order.pk, "battle": order.battle_id}


@route("POST", "gangs/<int:gang>/orders/preview/", NewOrder, Consequences)
@fog_safe
def preview_order(call: Call, gang: Gang) -> dict[str, Any]:
    """What an order would ask and do. Nothing is stored and nothing is rolled."""
    books = foresee(call.seat, gang, _given(call)).books
    return consequences(seen(call.seat, books), list(call.seat.campaign.gangs.all()))


@route("POST", "orders/<int:order>/cancel/")
@fog_safe
def cancel_order(call: Call, order: Order) -> None:
    """Take back an order that still waits with a report."""
    orders.cancel_order(call.seat, order)
