from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q

from campaigns.models import Campaign, CycleEvent
from campaigns.queries.memo import remembered
from gangs.models import Batch
from gangs.queries import world_of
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
    is_permanent: bool


@remembered
def in_force(campaign: Campaign, cycle: int) -> list[CycleEvent]:
    rows = CycleEvent.objects.filter(cycle__campaign=campaign, cycle__number__lte=cycle)
    rows = rows.filter(Q(until=None) | Q(until__gte=cycle), batch__undone_by=None)
    return list(rows.select_related("batch"))


def _with_phase(campaign: Campaign, cycle: int, events: Iterable[InForce]) -> list[InForce]:
    phase = campaign.phase_of(cycle)
    return [InForce(phase.slug), *events] if phase else list(events)


def conditions(campaign: Campaign, cycle: int) -> list[InForce]:
    """All that the rules must know of a Cycle: its phase, and its events."""
    return _with_phase(campaign, cycle, (row.state for row in in_force(campaign, cycle)))


def happenings(campaign: Campaign) -> list[Happening]:
    rows = in_force(campaign, campaign.cycle) if campaign.is_under_way else []
    known = campaign.rules.event
    return [Happening(known[r.state.slug], r.state, r.batch, r.until is None) for r in rows]


def books_now(campaign: Campaign, world: World, events: Iterable[Happening] | None = None) -> Books:
    """For reading a roster or its chores under this Cycle's phase and events."""
    states = (each.state for each in (happenings(campaign) if events is None else events))
    now = _with_phase(campaign, campaign.cycle * campaign.is_under_way, states)
    return Books(campaign.rules, world, "", events=now, cycle=campaign.cycle)


def whole_books(campaign: Campaign) -> Books:
    """Every gang, as approved."""
    return books_now(campaign, world_of(campaign.pk, campaign.gangs.all()), [])
