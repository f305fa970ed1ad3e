"""The arbitrator's buttons for Cycles, events and mail."""

from django.http import HttpRequest
from django.utils.translation import gettext

from battles.services.approval import settle
from battles.services.voiding import reopen_campaign
from campaigns.delivery import outbox
from campaigns.permissions import Viewer
from campaigns.services import cycles, events
from campaigns.web.forms.common import ExtendForm
from campaigns.web.pages import action, number
from rules.errors import Invalid


@action
def start(request: HttpRequest, viewer: Viewer) -> str:
    cycles.start(viewer)
    settle(viewer)
    return gettext("The campaign has begun.")


@action
def next_cycle(request: HttpRequest, viewer: Viewer) -> str:
    cycles.next_cycle(viewer, number(request, "cycle"))
    settle(viewer)
    if viewer.campaign.game_format.turns:
        return gettext("The orders are closed.")
    return gettext("The %(cycle)s is closed.") % {"cycle": viewer.campaign.game_format.labels.cycle}


@action
def reopen(request: HttpRequest, viewer: Viewer) -> str:
    reopen_campaign(viewer)
    return gettext("The campaign is under way again.")


@action
def extend(request: HttpRequest, viewer: Viewer) -> str:
    viewer.require_arbitrator()
    form = ExtendForm(request.POST)
    if not form.is_valid():
        raise Invalid(str(form.errors["closes_at"][0]))
    cycles.extend(viewer, form.cleaned_data["closes_at"])
    return gettext("The Cycle has its new closing time.")


@action
def pause(request: HttpRequest, viewer: Viewer) -> str:
    cycles.pause(viewer)
    return gettext("Paused. No Cycle turns and no newsletter goes until you resume.")


@action
def resume(request: HttpRequest, viewer: Viewer) -> str:
    cycles.resume(viewer)
    return gettext("The clock is running again.")


@action
def add_event(request: HttpRequest, viewer: Viewer) -> str:
    if which := request.POST.get("event") or number(request, "roll"):
        events.choose_event(viewer, which, "permanent" in request.POST)
    elif "permanent" in request.POST:
        viewer.require_arbitrator()
        raise Invalid(gettext("Choose which event is to be permanent."))
    else:
        events.roll_event(viewer)
    if "permanent" in request.POST:
        return gettext("The event is in force, for good.")
    return gettext("The event is in force for this Cycle.")


@action
def retry_mail(request: HttpRequest, viewer: Viewer) -> str:
    if "dismiss" in request.POST:
        outbox.dismiss_mail(viewer)
        return ""
    outbox.retry_mail(viewer)
    return gettext("That mail will be tried again in a moment.")
