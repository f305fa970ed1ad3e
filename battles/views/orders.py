"""Giving an order: with one tap where nothing need be asked, and otherwise on its own form."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from battles.forms import sheet
from battles.models import Order
from battles.queries.orders import Given, foresee
from battles.services import orders
from campaigns.permissions import Seat
from campaigns.rendering import foreseen
from campaigns.web import action, came_from, go_to, own_page, seated, show
from gangs.models import Gang
from rules.changes import summarise
from rules.errors import Conflict, Invalid


def _send(request: HttpRequest, seat: Seat, gang: Gang, given: Given) -> None:
    order, books = orders.give_order(seat, gang, given, sheet.sending_token(request.POST))
    if books is None:
        messages.success(request, _("Already done. %(order)s.") % {"order": order})
        return
    changes = summarise(books.rules, books.lines).get(gang.key)
    messages.success(request, changes.gist if changes and changes.gist else _("Nothing changed."))


def _asked_for(address: QueryDict, gang: Gang, verb: str) -> Given:
    return Given(verb, address.get("subject", ""), sheet.typed_answers(address, gang.key))


@require_POST
@seated
def chore(request: HttpRequest, seat: Seat, gang: Gang) -> HttpResponse:
    verb, _mark, query = request.POST.get("chore", "").partition("?")
    address, back = QueryDict(query, mutable=True), came_from(request) or gang.get_absolute_url()
    if seat.campaign.orders.filter(token=sheet.sending_token(request.POST)).exists():
        return redirect(back)
    given = _asked_for(address, gang, verb)
    shown = foresee(seat, gang, given)
    if shown.is_routine and not shown.books.problems:
        _send(request, seat, gang, given)
        return redirect(back)
    address["next"] = back
    return go_to(request, f"{reverse('order', args=[gang.pk, verb])}?{address.urlencode()}")


@seated
def order_form(request: HttpRequest, seat: Seat, gang: Gang, verb: str) -> HttpResponse:
    given, data, errors = _asked_for(request.GET, gang, verb), request.POST, []
    back = own_page(request, request.GET.get("next", "")) or gang.get_absolute_url()
    if request.method == "POST":
        answers, dice = sheet.typed_answers(data, gang.key), sheet.typed_dice(data)
        given = replace(given, answers=answers, dice=dice, overrule=data.get("overrule", ""))
    shown = foresee(seat, gang, given)
    books = shown.books
    if sending := data.get("do") == "send":
        # What the form showed is what is sent, even if its default has changed since.
        shown_answers = sheet.typed_answers(data, gang.key, all_of_them=True)
        asked = {each.question.key for each in books.asked} & shown_answers.keys()
        answers, dice = {k: shown_answers[k] for k in asked}, sheet.still_wanted(books, given.dice)
        try:
            _send(request, seat, gang, replace(given, answers=answers, dice=dice))
            return redirect(back)
        except (Invalid, Conflict) as refusal:
            errors.append(refusal.message)
    form = {
        "blanks": sheet.blanks(books, gang.key, given.answers),
        "dice": sheet.die_blanks(books, given.dice, books.world.gangs),
        "outcome": None if books.problems else foreseen(seat.campaign, [gang], books),
        "errors": errors or [problem.message for problem in books.problems],
        "token": sheet.page_token(data),
        "overrule": given.overrule,
        "can_overrule": given.overrule or any(p.can_overrule for p in books.problems),
    }
    about = shown.before.holdings.get(given.subject)
    context = {"form": form, "gang": gang, "order": shown.order, "about": about, "back": back}
    return show(request, seat, "battles/order.html", refused=sending, **context)


@action
def cancel(request: HttpRequest, seat: Seat, order: Order) -> str:
    orders.cancel_order(seat, order)
    return f"Cancelled. {order}."
