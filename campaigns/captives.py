"""Who holds whom, since when, and what this person can do about it."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Q

from battles.models import Battle
from battles.queries import queue
from battles.queries.orders import unless_too_early
from campaigns.permissions import Viewer
from campaigns.queries.events import new_resolution
from gangs.models import Batch, Entry, Gang
from gangs.queries import batches_in_force
from rules.engine.order_handling import AvailableOrder, with_blocked_reason
from rules.formats.captives import Captive

TAKING = (
    Q(effect__op="add")
    | Q(effect__field="captor")
    | Q(effect__field="status", effect__new="captured")
)


@dataclass(frozen=True)
class Captivity:
    captive: Captive
    gang: Gang
    captor: Gang | None
    since: Batch | None
    """None while the report that began it awaits approval."""
    orders: list[tuple[Gang, AvailableOrder]]

    @property
    def battle(self) -> Battle | None:
        return getattr(self.since, "battle", None)

    @property
    def day(self) -> date | None:
        if self.battle:
            return self.battle.played_on
        return self.gang.campaign.day_of(self.since.at) if self.since else None


def captivities(viewer: Viewer) -> list[Captivity]:
    """Waiting reports count, as they do for the orders. The longest held come first."""
    campaign, game_format = viewer.campaign, viewer.campaign.game_format
    if not game_format.has_captives:
        return []
    gangs = {gang.key: gang for gang in campaign.gangs.all()}
    resolved = queue.resolve_queue(campaign, list(gangs.values()))
    resolution = new_resolution(campaign, resolved.world)
    captives = game_format.captives(resolution)
    approved = game_format.captives(new_resolution(campaign, resolved.approved, []))
    entered = {(each.key, each.captor) for each in approved}
    entries = Entry.objects.filter(
        TAKING, batch__in=batches_in_force(campaign.pk), holding__in=[c.key for c in captives]
    )
    began = {each.holding: each.batch for each in entries.select_related("batch__battle")}
    involved = [gangs[key] for key in gangs if any(key in (c.gang, c.captor) for c in captives)]
    offered = {
        gang: game_format.available_orders(resolution, gang.key)
        for gang in involved
        if viewer.acts_for(gang) and not gang.retired
    }

    def orders(captive: Captive) -> list[tuple[Gang, AvailableOrder]]:
        return [
            (gang, each)
            for gang in offered
            if gang.key in (captive.gang, captive.captor)
            for each in offered[gang]
            if each.subject == captive.key or (gang.key, each.verb, each.subject) in captive.orders
            if not with_blocked_reason(
                resolution, gang.key, each, game_format.carry_out
            ).blocked_reason
            if not unless_too_early(resolved, resolution, gang, each).blocked_reason
        ]

    found = [
        Captivity(
            each,
            gangs[each.gang],
            gangs.get(each.captor),
            began.get(each.key) if (each.key, each.captor) in entered else None,
            orders(each),
        )
        for each in captives
    ]
    return sorted(found, key=lambda each: (not each.since, each.since.pk if each.since else 0))
