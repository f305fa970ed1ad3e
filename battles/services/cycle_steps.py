"""Opening and winding up Cycles in order, each once the reports before it are settled."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Q

from battles.services import fixtures, turn_stages
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries.events import campaign_resolution
from campaigns.services import cycles, phases

CYCLES_AT_ONCE = 3
"""After a long stop the rest are left to the job, so that no write holds the lock for long."""


class Progress(NamedTuple):
    has_entered: bool
    has_more: bool = False


def run_due_steps(viewer: Viewer, undecided: Collection[int]) -> Progress:
    """`undecided` holds the Cycles of the pending reports."""
    campaign, changed = viewer.campaign, False
    oldest = min(undecided, default=len(campaign.schedule) + 1)
    due = Q(set_going=False, number__lte=oldest)
    due |= Q(wound_up=False, closed_at__isnull=False, number__lt=oldest)
    while True:
        for done, cycle in enumerate(campaign.cycle_set.filter(due)):
            if done == CYCLES_AT_ONCE:
                return Progress(changed, has_more=True)
            if not cycle.set_going:
                phases.open_cycle(viewer, cycle)
                fixtures.draw(viewer, cycle.number)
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
