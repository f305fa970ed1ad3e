from collections.abc import Iterable
from dataclasses import dataclass

from campaigns.models import Campaign, CycleEvent
from gangs.models import Batch
from rules.books import Books
from rules.reports import InForce
from rules.schema import Event
from rules.state import World


@dataclass(frozen=True)
class Happening:
    """An event in force, with its rule data."""

    event: Event
    state: InForce
    batch: Batch


def in_force(campaign: Campaign, cycle: int) -> list[CycleEvent]:
    rows = CycleEvent.objects.filter(cycle__campaign=campaign, cycle__number=cycle)
    return list(rows.filter(batch__undone_by=None).select_related("batch"))


def happenings(campaign: Campaign) -> list[Happening]:
    rows = in_force(campaign, campaign.cycle) if campaign.is_under_way else []
    return [Happening(campaign.rules.event[row.state.slug], row.state, row.batch) for row in rows]


def books_now(campaign: Campaign, world: World, events: Iterable[Happening] | None = None) -> Books:
    """For reading a roster or its chores under this Cycle's events."""
    states = [each.state for each in (happenings(campaign) if events is None else events)]
    return Books(campaign.rules, world, "", events=states, cycle=campaign.cycle)
