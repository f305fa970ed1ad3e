"""How each linked gang stands, for pages and the API."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from battles.queries import queue
from campaigns.links import addresses
from campaigns.links.addresses import Address
from campaigns.models import Campaign, Sync
from gangs.compiled import compiled
from gangs.models import Gang
from rules.engine.state import LINKED, World, tally
from rules.imports import linked
from rules.imports.linked import ToEnter

TICKS = tally("linked", "ticks")
"""Counts the lists ticked off, so that one list is ticked off once."""


@dataclass(frozen=True)
class Link:
    gang: Gang
    address: Address
    listed_in: Address | None
    """The tool's own campaign, which has the gang's figures but not its fighters."""
    to_enter: ToEnter
    unexplained: int
    number: int
    """Of the list, among those that have been ticked off."""
    sync: Sync | None

    @property
    def can_be_read(self) -> bool:
        return bool(self.address.kind.data)

    @property
    def is_due(self) -> bool:
        return bool(self.sync and self.sync.due_at)


@compiled
def _syncs(gangs: list[int]) -> QuerySet[Sync]:
    return Sync.objects.filter(gang__in=gangs)


def links(campaign: Campaign, gangs: Sequence[Gang], world: World | None = None) -> list[Link]:
    """What waiting reports would pay is counted, since players enter it before it is approved."""
    if not (gangs := [gang for gang in gangs if gang.state[LINKED]]):
        return []
    world = world or queue.resolve_queue(campaign, gangs).world
    syncs = {sync.gang_id: sync for sync in _syncs(gangs)}
    found = []
    for gang in gangs:
        mark, state = linked.link_of(world, gang.key), world.gangs[gang.key]
        # A campaign file may hold anything, so an address is checked whenever it is used.
        if mark and (address := addresses.find(mark.text("address"))):
            listed_in = addresses.find(mark.text("campaign"))
            found.append(
                Link(
                    gang,
                    address,
                    listed_in if listed_in and listed_in.kind.is_campaign else None,
                    linked.to_enter(state, campaign.rules.money),
                    linked.unexplained(state),
                    state[TICKS],
                    syncs.get(gang.pk),
                )
            )
    return found


def link_of(campaign: Campaign, gang: Gang, world: World | None = None) -> Link | None:
    return next(iter(links(campaign, [gang], world)), None)


def all_links(campaign: Campaign) -> list[Link]:
    if not campaign.game_format.takes_links:
        return []
    return links(campaign, list(campaign.gangs.filter(retired=False).order_by("name")))
