"""The arbitrator's rulings on how a phase or a campaign ends."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _

from battles.models import Battle
from battles.queries import holdups
from battles.services import cycle_steps, draws, voiding
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.services import sealing
from campaigns.web.confirming import confirm_then
from campaigns.web.pages import action


def rulings_due(campaign: Campaign, waiting: Sequence[Battle]) -> dict[str, Any]:
    """For the dashboard."""
    is_early = holdups.ended_too_early(campaign)
    return {
        "held_up": holdups.held_up(campaign, waiting),
        "finals": holdups.finals(campaign),
        "ending": holdups.Ending(campaign),
        "early_phase": campaign.phase_of(campaign.cycle - 1) if is_early else None,
        "in_the_way": cycle_steps.resting_on_the_turn(campaign) if is_early else [],
    }


def _entries(request: HttpRequest) -> list[int]:
    return [int(pk[:18]) for pk in request.POST.getlist("entries") if pk.isdecimal()]


@action
def name_finalists(request: HttpRequest, viewer: Viewer) -> str:
    gangs = list(viewer.campaign.gangs.filter(key__in=request.POST.getlist("gangs")))
    confirm_then(
        request,
        viewer,
        partial(draws.name_finalists, gangs=gangs),
        _("Name these Top Dogs"),
        undoing=_("You can name others until the Showdown is reported."),
    )
    return _("%(one)s and %(other)s are the Top Dogs.") % {"one": gangs[0], "other": gangs[1]}


@action
def resume_phase(request: HttpRequest, viewer: Viewer) -> str:
    confirm_then(
        request,
        viewer,
        partial(voiding.resume_phase, also=_entries(request)),
        _("Go back to the earlier phase"),
        undoing=_("What is undone has to be entered again."),
    )
    return _("The phase is under way again.")


@action
def count_late_reports(request: HttpRequest, viewer: Viewer) -> str:
    confirm_then(
        request,
        viewer,
        partial(sealing.count_late_reports, shown=_entries(request)),
        _("Count them in the result"),
        undoing=_("Voiding one takes it out of the result again."),
    )
    return _("The result now counts them, and the log says so.")
