"""The arbitrator's buttons for Cycles, events and mail."""

from functools import partial

from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext

from battles.models import Battle
from battles.queries.challenges import draw_of
from battles.queries.holdups import Ending
from battles.services.approval import settle
from battles.services.rehearsal import Act
from battles.services.voiding import reopen_campaign
from campaigns.delivery import outbox
from campaigns.links.linking import request_reading
from campaigns.links.reading import not_read_lately
from campaigns.permissions import Viewer
from campaigns.services import cycles, events
from campaigns.web.confirming import confirm_then
from campaigns.web.forms.common import ExtendForm
from campaigns.web.pages import Interrupted, action, number
from rules.errors import Invalid


@action
def start(request: HttpRequest, viewer: Viewer) -> str:
    cycles.start(viewer)
    settle(viewer)
    return gettext("The campaign has begun.")


@action
def next_cycle(request: HttpRequest, viewer: Viewer) -> str:
    campaign = viewer.campaign
    close = partial(cycles.next_cycle, closing=number(request, "cycle"))
    if campaign.game_format.turns:
        confirm_then(
            request,
            viewer,
            close,
            gettext("Close the orders now"),
            gettext("Players can no longer change them, and the turn's stages fall due."),
            undoing=gettext("You can undo each stage, and then reopen the orders."),
        )
        return gettext("The orders are closed.")
    unread = not_read_lately(campaign) if campaign.is_under_way else []
    is_this_cycle = number(request, "cycle") in (None, campaign.cycle)
    if unread and is_this_cycle and "after-reading" not in request.POST:
        viewer.require_arbitrator()
        for gang in unread:
            request_reading(viewer, gang)
        raise Interrupted(redirect("before-close", campaign.pk))
    is_waiting = campaign.battles.filter(stage__in=Battle.WAITING).exists()
    waits = [gettext("Reports are waiting, so its prizes and defaults come once they are settled.")]
    waits += [
        gettext("Not reported: %(table)s.") % {"table": each}
        for each in draw_of(campaign, campaign.cycle)
        if each.is_open
    ]
    stale = gettext("These have not been read lately, so their last figures count: %(gangs)s.")
    confirm_then(
        request,
        viewer,
        close,
        gettext("Close %(cycle)s now") % {"cycle": campaign.cycle_name(campaign.cycle)},
        *(waits if is_waiting else ()),
        stale % {"gangs": ", ".join(map(str, unread))} if unread else "",
        undoing=gettext("It cannot be opened again, but late reports still count.")
        if campaign.next_cycle_name
        else gettext("You can reopen the campaign under Settings."),
    )
    return gettext("The %(cycle)s is closed.") % {"cycle": viewer.campaign.game_format.labels.cycle}


@action
def reopen(request: HttpRequest, viewer: Viewer) -> str:
    confirm_then(
        request,
        viewer,
        reopen_campaign,
        gettext("Take back the end of the campaign"),
        gettext("It has no winners until it ends again."),
        gettext("The reports that came too late for the result will count.")
        if Ending(viewer.campaign).left_out
        else "",
        undoing=gettext("You can end it again."),
    )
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
    act: Act = events.roll_event
    if which := request.POST.get("event") or number(request, "roll"):
        act = partial(events.choose_event, which=which, permanent="permanent" in request.POST)
    elif "permanent" in request.POST:
        viewer.require_arbitrator()
        raise Invalid(gettext("Choose which event is to be permanent."))
    confirm_then(
        request,
        viewer,
        act,
        gettext("Change the events in force"),
        undoing=gettext("You can lift an event from the dashboard."),
    )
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
