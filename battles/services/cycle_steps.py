"""Opening and winding up Cycles in order, each once the reports before it are settled."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Q, QuerySet

from battles.models import Battle
from battles.queries import holdups
from battles.services import fixtures, turn_stages
from campaigns.models import Campaign, Cycle
from campaigns.permissions import Viewer
from campaigns.queries import calendar
from campaigns.queries.events import campaign_resolution
from campaigns.services import cycles, phases
from gangs.compiled import compiled
from gangs.models import Batch
from gangs.services import undo

CYCLES_AT_ONCE = 3
"""After a long stop the rest are left to the job, so that no write holds the lock for long."""


class Progress(NamedTuple):
    has_entered: bool
    has_more: bool = False


@compiled
def _due(campaign: int, oldest: int) -> QuerySet[Cycle]:
    due = Q(set_going=False, number__lte=oldest)
    due |= Q(wound_up=False, closed_at__isnull=False, number__lt=oldest)
    return Cycle.objects.filter(due, campaign=campaign)


def run_due_steps(viewer: Viewer, undecided: Collection[int]) -> Progress:
    """`undecided` holds the Cycles of the pending reports."""
    campaign, changed = viewer.campaign, False
    if holdups.ended_too_early(campaign) and _is_untouched(campaign):
        go_back(viewer, ())
        changed = True
    oldest = min(undecided, default=len(campaign.schedule) + 1)
    while True:
        for done, cycle in enumerate(_due(campaign, oldest)):
            if done == CYCLES_AT_ONCE:
                return Progress(changed, has_more=True)
            if not cycle.set_going:
                phases.open_cycle(viewer, cycle)
                fixtures.draw(viewer, cycle.number)
                if not cycle.closed_at and calendar.is_drawn(campaign, cycle.number):
                    cycles.give_full_length(viewer, "It runs its full length from its draw.")
            if cycle.closed_at and cycle.number < oldest:
                fixtures.close_draw(viewer, cycle.number)
                phases.close_cycle(viewer, cycle)
            changed = True
        if campaign.game_format.turns:
            if not turn_stages.run_due_steps(viewer):
                return Progress(changed)
            continue
        if oldest < campaign.cycle or not _phase_is_over(campaign):
            return Progress(changed)
        cycles.end_phase(viewer)


def _phase_is_over(campaign: Campaign) -> bool:
    phase, is_running = campaign.phase, campaign.status == Campaign.Status.RUNNING
    if not (phase and phase.ends_early and is_running):
        return False
    return campaign.game_format.phase_is_over(campaign_resolution(campaign))


def resting_on_the_turn(campaign: Campaign) -> list[Batch]:
    """The later entries that would have to be undone with this Cycle's opening."""
    turning = holdups.turning_entries(campaign)
    found = {batch for each in turning for batch in undo.plan(each).in_the_way}
    return sorted(found.difference(turning), key=lambda batch: batch.pk)


def _is_untouched(campaign: Campaign) -> bool:
    """Nobody has played in this Cycle yet, so going back takes nothing of theirs."""
    fought = campaign.battles.filter(cycle__number=campaign.cycle, stage__in=Battle.COUNTED)
    ordered = campaign.orders.filter(cycle=campaign.cycle, batch=None, cancelled=False)
    if campaign.paused_at or fought.exists() or ordered.exclude(battle=None).exists():
        return False
    turning = holdups.turning_entries(campaign)
    return all(undo.plan(each).possible for each in turning) and not resting_on_the_turn(campaign)


def go_back(viewer: Viewer, also: Collection[int]) -> list[Batch]:
    """Take back the turn that ended a phase early, and return all that was undone."""
    campaign, number, undone = viewer.campaign, viewer.campaign.cycle - 1, []
    for batch in holdups.turning_entries(campaign):
        undone += undo.undo(batch, viewer.user, "Its phase ended too early", also)
    earlier = campaign.cycle_set.get(number=number)
    campaign.battles.filter(cycle__number__gt=number).update(cycle=earlier, is_drawn=False)
    later = campaign.challenges.filter(cycle__gt=number)
    later.exclude(table=None).delete()
    later.update(cycle=number)
    cycles.rewind(viewer, number)
    return undone
