"""Orders: all that a gang does between battles."""

from dataclasses import replace
from typing import Any

from rest_framework import serializers as s

from battles.models import Order
from battles.queries import queue
from battles.queries.orders import OrderInput, preview_input, unless_too_early
from battles.services import orders
from battles.web.api.shapes import Consequences, consequences, typed_dice
from campaigns.locating import fog_safe
from campaigns.queries.events import new_resolution
from campaigns.queries.fog import seen
from campaigns.web.api.routing import Call, Fields, Router
from campaigns.web.api.shapes import Answers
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
    bar = s.CharField(source="blocked_reason", help_text="Why it cannot be given after all.")


class NewOrder(Fields):
    verb = s.CharField()
    subject = s.CharField(default="", allow_blank=True)
    answers = Answers(help_text="By a preview's `questions`. The rest take their likely answer.")
    dice = Answers()
    overrule = s.CharField(default="", help_text="An arbitrator's reason to set a rule aside.")


class OrderPreviewed(Consequences):
    warnings = s.ListField(child=s.CharField(), help_text="What it would lose, or put at risk.")


class OrderGiven(Consequences):
    id = s.IntegerField()
    battle = s.IntegerField(allow_null=True, help_text="The pending report that it waits with.")


def _order_input(call: Call) -> OrderInput:
    return replace(OrderInput(**call.body), dice=typed_dice(call))


@route("GET", "gangs/<int:gang>/chores/", gives=Offered, many=True)
@fog_safe
def list_chores(call: Call, gang: Gang) -> Any:
    """The orders that make sense now: the gang's own, then hiring, then buying for the stash."""
    call.viewer.require_acting_for(gang)
    campaign = call.viewer.campaign
    resolved = queue.resolve_queue(campaign, [gang])
    resolution = new_resolution(campaign, resolved.world_for(gang))
    groups = [campaign.game_format.available_orders(resolution, gang.key)]
    if gang.has_roster:
        rosters = campaign.game_format.require_rosters()
        roster = rosters.roster(resolution, gang.key)
        carried = [item for card in roster.fighters for item in (*card.gear, *card.fittings)]
        groups += [rosters.fighter_orders(resolution, card.key) for card in roster.fighters]
        groups += [list(item.available_orders) for item in (*roster.stash, *carried)]
        groups += rosters.recruits(resolution, gang.key).values()
        groups += rosters.wares(resolution, gang.key, "").values()
    return [unless_too_early(resolved, resolution, gang, each) for g in groups for each in g]


@route("POST", "gangs/<int:gang>/orders/", NewOrder, OrderGiven, creates=True)
@fog_safe
def give_order(call: Call, gang: Gang) -> dict[str, Any]:
    """It waits with the gang's pending report if there is one, and is otherwise entered now."""
    order, resolution = orders.give_order(call.viewer, gang, _order_input(call))
    assert resolution is not None
    result = consequences(seen(call.viewer, resolution), list(call.viewer.campaign.gangs.all()))
    return result | {"id": order.pk, "battle": order.battle_id}


@route("POST", "gangs/<int:gang>/orders/preview/", NewOrder, OrderPreviewed)
@fog_safe
def preview_order(call: Call, gang: Gang) -> dict[str, Any]:
    """What an order would ask and do. Nothing is stored and nothing is rolled."""
    shown = preview_input(call.viewer, gang, _order_input(call))
    gangs = list(call.viewer.campaign.gangs.all())
    return consequences(seen(call.viewer, shown.resolution), gangs) | {"warnings": shown.warnings}


@route("POST", "orders/<int:order>/cancel/")
@fog_safe
def cancel_order(call: Call, order: Order) -> None:
    """Take back an order that still waits with a report."""
    orders.cancel_order(call.viewer, order)
