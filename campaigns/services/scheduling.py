"""Which phase each of a campaign's Cycles belongs to."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext

from campaigns.models import Campaign
from rules.data.schema import Ruleset
from rules.errors import Conflict, Invalid
from rules.formats.format import Format

MOST_CYCLES = 104


def plan(campaign: Campaign, settings: Mapping[str, Any]) -> None:
    """Set the schedule from `phases` or `cycles`. What has been played stays as it was."""
    game_format, old, now = campaign.game_format, campaign.schedule, campaign.cycle
    if settings.get("phases"):
        field, new = "phases", _from_runs(campaign, settings["phases"])
        if new[:now] != old[:now]:
            raise Conflict(
                gettext("The phases up to %(cycle)s cannot change.")
                % {"cycle": campaign.cycle_name(now)},
                field,
            )
    elif not old or settings.get("cycles", campaign.cycles) != campaign.cycles:
        field, count = "cycles", settings.get("cycles", game_format.calendar.usual_cycles)
        if not max(1, now) <= count <= MOST_CYCLES:
            raise Invalid(
                gettext("Choose %(number)s to %(most)s %(cycle)ss.")
                % {"number": max(1, now), "most": MOST_CYCLES, "cycle": game_format.labels.cycle},
                field,
            )
        new = game_format.calendar.schedule(count)
        # A run of phases has had this Cycle's opening. A last Cycle may still stop being the last.
        kept = now if game_format.calendar.length == "phases" else max(0, now - 1)
        new = old[:kept] + new[kept:]
    else:
        return
    phase = campaign.phase_of(now)
    is_over = campaign.status == Campaign.Status.FINISHED or (phase and not phase.numbered)
    if is_over and new != old:
        raise Conflict(
            gettext("The last %(cycle)s has closed, so their number is fixed.")
            % {"cycle": game_format.labels.cycle},
            field,
        )
    campaign.schedule = new


def usual(game_format: Format) -> list[str]:
    return game_format.calendar.schedule(game_format.calendar.usual_cycles)


def under(campaign: Campaign, rules: Ruleset) -> list[str]:
    """The schedule under these rules. If they change the usual run, the Cycles to come follow."""
    if (run := usual(campaign.game_format.under(rules))) == usual(campaign.game_format):
        return list(campaign.schedule)
    return [*campaign.schedule[: campaign.cycle], *run[campaign.cycle :]]


def _from_runs(campaign: Campaign, runs: Sequence[Mapping[str, Any]]) -> list[str]:
    if campaign.game_format.calendar.length != "phases":
        raise Invalid(
            gettext("%(format)s has no phases to arrange.") % {"format": campaign.game_format.name},
            "phases",
        )
    known = campaign.rules.phase
    if any(run["phase"] not in known for run in runs):
        raise Invalid(
            gettext("Choose among: %(choices)s.") % {"choices": ", ".join(known)}, "phases"
        )
    lengths = [run["cycles"] for run in runs]
    if min(lengths) < 1 or sum(lengths) > MOST_CYCLES:
        raise Invalid(
            gettext("A phase lasts 1 Cycle at least, and all of them %(most)s.")
            % {"most": MOST_CYCLES},
            "phases",
        )
    return [run["phase"] for run in runs for _ in range(run["cycles"])]
