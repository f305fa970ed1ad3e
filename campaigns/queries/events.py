from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from campaigns.models import Campaign, CycleEvent
from gangs.compiled import compiled
from gangs.models import Batch
from gangs.queries import world_of
from rules.data.schema import Event
from rules.engine.reports import InForce
from rules.engine.resolution import Resolution
from rules.engine.state import World


@dataclass(frozen=True)
class ActiveEvent:
    """An event in force, with its rule data."""

    event: Event
    state: InForce
    batch: Batch
    is_permanent: bool


@compiled
def in_force(campaign: int, cycle: int) -> QuerySet[CycleEvent]:
    rows = CycleEvent.objects.filter(cycle__campaign=campaign, cycle__number__lte=cycle)
    rows = rows.filter(Q(until=None) | Q(until__gte=cycle), batch__undone_by=None)
    return rows.select_related("batch")


def _with_phase(campaign: Campaign, cycle: int, events: Iterable[InForce]) -> list[InForce]:
    phase = campaign.phase_of(cycle)
    return [InForce(phase.slug), *events] if phase else list(events)


def conditions(campaign: Campaign, cycle: int) -> list[InForce]:
    """All that the rules must know of a Cycle: its phase, and its events."""
    return _with_phase(campaign, cycle, (row.state for row in in_force(campaign, cycle)))


def active_events(campaign: Campaign) -> list[ActiveEvent]:
    rows = in_force(campaign, campaign.cycle) if campaign.is_under_way else []
    known = campaign.rules.event
    return [ActiveEvent(known[r.state.slug], r.state, r.batch, r.until is None) for r in rows]


def new_resolution(
    campaign: Campaign, world: World, events: Iterable[ActiveEvent] | None = None
) -> Resolution:
    """For reading a roster or its available orders under this Cycle's phase and events."""
    states = (each.state for each in (active_events(campaign) if events is None else events))
    now = _with_phase(campaign, campaign.cycle if campaign.is_under_way else 0, states)
    return Resolution(campaign.rules, world, "", events=now, cycle=campaign.cycle)


def campaign_resolution(campaign: Campaign) -> Resolution:
    """Every gang, as approved."""
    return new_resolution(campaign, world_of(campaign.pk, campaign.gangs.all()), [])
