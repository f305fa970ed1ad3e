"""Which phase each of a campaign's Cycles belongs to."""

from collections.abc import Mapping, Sequence
from typing import Any

from campaigns.models import Campaign
from rules.errors import Conflict, Invalid

MOST_CYCLES = 104


def plan(campaign: Campaign, settings: Mapping[str, Any]) -> None:
    """Set the schedule from `phases` or `cycles`. What has been played stays as it was."""
    play, old, now = campaign.play, campaign.schedule, campaign.cycle
    if settings.get("phases"):
        field, new = "phases", _from_runs(campaign, settings["phases"])
        if new[:now] != old[:now]:
            raise Conflict(f"The phases up to {campaign.cycle_name(now)} cannot change.", field)
    elif not old or settings.get("cycles", campaign.cycles) != campaign.cycles:
        field, count = "cycles", settings.get("cycles", play.usual_cycles)
        if not max(1, now) <= count <= MOST_CYCLES:
            raise Invalid(f"Choose {max(1, now)} to {MOST_CYCLES} {play.cycle_name}s.", field)
        new = play.schedule(count)
        # A run of phases has had this Cycle's opening. A last Cycle may still stop being the last.
        kept = now if play.length == "phases" else max(0, now - 1)
        new = old[:kept] + new[kept:]
    else:
        return
    phase = campaign.phase_of(now)
    is_over = campaign.status == Campaign.Status.FINISHED or (phase and not phase.numbered)
    if is_over and new != old:
        raise Conflict(f"The last {play.cycle_name} has closed, so their number is fixed.", field)
    campaign.schedule = new


def _from_runs(campaign: Campaign, runs: Sequence[Mapping[str, Any]]) -> list[str]:
    if campaign.play.length != "phases":
        raise Invalid(f"{campaign.play.name} has no phases to arrange.", "phases")
    known = campaign.rules.phase
    if any(run["phase"] not in known for run in runs):
        raise Invalid(f"Choose among: {', '.join(known)}.", "phases")
    lengths = [run["cycles"] for run in runs]
    if min(lengths) < 1 or sum(lengths) > MOST_CYCLES:
        raise Invalid(f"A phase lasts 1 Cycle at least, and all of them {MOST_CYCLES}.", "phases")
    return [run["phase"] for run in runs for _ in range(run["cycles"])]
