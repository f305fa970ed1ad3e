from collections.abc import Iterable
from dataclasses import dataclass

from campaigns.models import Campaign, CycleEvent
from gangs.models import Batch, Entry, Gang
from gangs.queries import standing
from rules.reports import InForce
from rules.schema import Event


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


def unanswered(events: Iterable[Happening], gangs: Iterable[Gang]) -> list[tuple[Happening, Gang]]:
    """Each choice that one of these gangs has yet to make."""
    asking, gangs = [h for h in events if h.event.choice], [g for g in gangs if not g.retired]
    if not (asking and gangs):
        return []
    choices = standing(gangs[0].campaign_id).filter(kind=Batch.Kind.CHOICE)
    entries = Entry.objects.filter(batch__in=choices.filter(group__in=[h.batch.group for h in asking]))
    made = set(entries.values_list("batch__group", "gang"))
    return [(h, gang) for h in asking for gang in gangs if (h.batch.group, gang.pk) not in made]
