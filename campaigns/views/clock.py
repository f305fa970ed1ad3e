"""The arbitrator's buttons for Cycles, events and mail."""

from django.http import HttpRequest
from django.utils.translation import gettext

from battles.services.approval import settle
from battles.services.voiding import reopen_campaign
from campaigns.forms import ExtendForm
from campaigns.permissions import Seat
from campaigns.services import cycles, events, outbox
from campaigns.web import action, number
from rules.errors import Invalid


@action
def start(request: HttpRequest, seat: Seat) -> str:
    cycles.start(seat)
    settle(seat)
    return gettext("The campaign has begun.")


@action
def next_cycle(request: HttpRequest, seat: Seat) -> str:
    cycles.next_cycle(seat, number(request, "cycle"))
    settle(seat)
    if seat.campaign.play.turns:
        return gettext("The orders are closed.")
    return gettext("The %(cycle)s is closed.") % {"cycle": seat.campaign.play.labels.cycle}


@action
def reopen(request: HttpRequest, seat: Seat) -> str:
    reopen_campaign(seat)
    return gettext("The campaign is under way again.")


@action
def extend(request: HttpRequest, seat: Seat) -> str:
    seat.require_arbitrator()
    form = ExtendForm(request.POST)
    if not form.is_valid():
        raise Invalid(str(form.errors["closes_at"][0]))
    cycles.extend(seat, form.cleaned_data["closes_at"])
    return gettext("The Cycle has its new closing time.")


@action
def pause(request: HttpRequest, seat: Seat) -> str:
    cycles.pause(seat)
    return gettext("Paused. No Cycle turns and no newsletter goes until you resume.")


@action
def resume(request: HttpRequest, seat: Seat) -> str:
    cycles.resume(seat)
    return gettext("The clock is running again.")


@action
def add_event(request: HttpRequest, seat: Seat) -> str:
    if which := request.POST.get("event") or number(request, "roll"):
        events.choose_event(seat, which, "permanent" in request.POST)
    elif "permanent" in request.POST:
        seat.require_arbitrator()
        raise Invalid(gettext("Choose which event is to be permanent."))
    else:
        events.roll_event(seat)
    if "permanent" in request.POST:
        return gettext("The event is in force, for good.")
    return gettext("The event is in force for this Cycle.")


@action
def retry_mail(request: HttpRequest, seat: Seat) -> str:
    if "dismiss" in request.POST:
        outbox.dismiss_mail(seat)
        return ""
    outbox.retry_mail(seat)
    return gettext("That mail will be tried again in a moment.")
