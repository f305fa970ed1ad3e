"""Giving an order: with one tap where nothing need be asked, and otherwise on its own form."""

from dataclasses import replace
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from battles.models import Order
from battles.queries.orders import OrderInput, has_rolled, preview_input
from battles.services import orders
from battles.web.forms import questions
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.queries.fog import seen
from campaigns.web.confirming import confirm_then
from campaigns.web.pages import action, came_from, campaign_view, go_to, own_page, refusals_in, show
from campaigns.web.rendering import Outcome, previewed
from gangs.models import Gang
from rules.engine.changes import summarise
from rules.engine.order_handling import dead_end
from rules.engine.resolution import Resolution


def _send(request: HttpRequest, viewer: Viewer, gang: Gang, order_input: OrderInput) -> None:
    order, resolution = orders.give_order(
        viewer, gang, order_input, questions.sending_token(request.POST)
    )
    if resolution is None:
        messages.success(request, _("Already done. %(order)s.") % {"order": order})
        return
    changes = summarise(resolution.rules, seen(viewer, resolution).lines)
    gists = [
        each.gist if key in (gang.key, None) else f"{resolution[key or ''].name}: {each.gist}"
        for key, each in changes.items()
        if each.gist
    ]
    plain = (
        _("Done. %(order)s.") % {"order": order} if resolution.effects else _("Nothing changed.")
    )
    messages.success(request, " ".join(gists) or plain)


def _outcome(viewer: Viewer, gang: Gang, resolution: Resolution) -> Outcome:
    """An order may reach other gangs too, as a ransom does."""
    shown = seen(viewer, resolution)
    reached = {line.effect.gang for line in shown.lines} - {gang.key, None}
    return previewed(viewer.campaign, [gang, *viewer.campaign.gangs.filter(key__in=reached)], shown)


def _input_from(address: QueryDict, gang: Gang, verb: str) -> OrderInput:
    return OrderInput(verb, address.get("subject", ""), questions.typed_answers(address, gang.key))


@require_POST
@campaign_view
@fog_safe
def available(request: HttpRequest, viewer: Viewer, gang: Gang) -> HttpResponse:
    verb, _mark, query = request.POST.get("chore", "").partition("?")
    address, asked = QueryDict(query, mutable=True), own_page(request, request.POST.get("next", ""))
    back = asked or came_from(request) or gang.get_absolute_url()
    if viewer.campaign.orders.filter(token=questions.sending_token(request.POST)).exists():
        return redirect(back)
    order_input = _input_from(address, gang, verb)
    shown = preview_input(viewer, gang, order_input)
    if shown.is_routine and not shown.resolution.problems:
        _send(request, viewer, gang, order_input)
        return redirect(back)
    address["next"] = back
    return go_to(request, f"{reverse('order', args=[gang.pk, verb])}?{address.urlencode()}")


@campaign_view
@fog_safe
def order_form(request: HttpRequest, viewer: Viewer, gang: Gang, verb: str) -> HttpResponse:
    order_input, data, errors = _input_from(request.GET, gang, verb), request.POST, []
    back = own_page(request, request.GET.get("next", "")) or gang.get_absolute_url()
    if request.method == "POST":
        answers, dice = questions.typed_answers(data, gang.key), questions.typed_dice(data)
        order_input = replace(
            order_input, answers=answers, dice=dice, overrule=data.get("overrule", "")
        )
    shown = preview_input(viewer, gang, order_input)
    resolution = shown.resolution
    sending = data.get("do") == "send"
    if sending and not resolution.problems and set(shown.warnings) - set(data.getlist("warned")):
        errors.append(_("Nothing is done yet. Read the warning, and send it again if you mean it."))
    elif sending:
        # What the form showed is what is sent, even if its default has changed since.
        shown_answers = questions.typed_answers(data, gang.key, all_of_them=True)
        asked = {each.question.key for each in resolution.asked} & shown_answers.keys()
        answers = {key: shown_answers[key] for key in asked}
        dice = questions.dice_in_use(resolution, order_input.dice)
        with refusals_in(errors):
            _send(request, viewer, gang, replace(order_input, answers=answers, dice=dice))
            # The page of a fighter who was taken off the roster has gone with them.
            subject = order_input.subject
            is_gone = subject and subject in back and subject not in resolution.world.holdings
            return redirect(gang if is_gone else back)
    blanks = questions.question_fields(resolution, gang.key, order_input.answers)
    rolls = questions.die_fields(resolution, order_input.dice, resolution.world.gangs)
    errors = errors or [problem.message for problem in resolution.problems]
    form = questions.live_form(data, blanks, rolls, errors) | {
        "outcome": None if resolution.problems else _outcome(viewer, gang, resolution),
        "warnings": [] if resolution.problems else shown.warnings,
        "token": questions.page_token(data),
        "overrule": order_input.overrule,
        "can_overrule": order_input.overrule or any(p.can_overrule for p in resolution.problems),
        # The button is not among the live regions, so it stays while a reason can be retyped.
        "is_futile": not order_input.overrule and dead_end(resolution, viewer.arbitrates),
    }
    about = shown.before.holdings.get(order_input.subject)
    context = {"form": form, "gang": gang, "order": shown.order, "about": about, "back": back}
    return show(request, viewer, "battles/order.html", refused=sending, **context)


@action
@fog_safe
def cancel(request: HttpRequest, viewer: Viewer, order: Order) -> str:
    has_dice = has_rolled(order)
    confirm_then(
        request,
        viewer,
        partial(orders.cancel_order, order=order),
        _("Cancel “%(order)s”") % {"order": order},
        _("Its dice are set aside. If it is given again, it rolls afresh.") if has_dice else "",
        "" if viewer.plays(order.gang) else _("The log says so, and the gang's player is told."),
        undoing=_("The gang can give the order again, for as long as it is on offer."),
        only_if_grave=True,
    )
    return _("Cancelled. %(order)s.") % {"order": order}
