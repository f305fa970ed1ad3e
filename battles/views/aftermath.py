"""A gang's own figures, after a battle or between battles."""

from collections.abc import Mapping

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from battles.forms import sheet
from battles.forms.report import writings_in
from battles.models import Battle, Side
from battles.queries import queue
from battles.queries.preview import preview_aftermath
from battles.services.aftermath import give_aftermath, keep_accounts, write_up
from campaigns.permissions import Seat
from campaigns.rendering import foreseen
from campaigns.web import seated, show
from gangs.models import Gang
from rules.books import Books
from rules.errors import Conflict, Invalid


@seated
def aftermath(request: HttpRequest, seat: Seat, side: Side) -> HttpResponse:
    seat.require_acting_for(side.gang)
    battle, errors = side.battle, []
    if battle.stage not in Battle.STANDING:
        raise Conflict(f"This report is {battle.stage}.")
    answers: Mapping[str, object] = side.aftermath if battle.is_waiting else {}
    writings, dice = {kind: getattr(side, kind) for kind in Side.WRITINGS}, {}
    if request.method == "POST":
        answers, dice = sheet.typed_answers(request.POST), sheet.typed_dice(request.POST)
        writings = writings_in(request.POST)
    if sending := request.POST.get("do") == "send":
        try:
            write_up(seat, side, writings)
            give_aftermath(seat, side, answers, dice)
            messages.success(request, f"The books of {side.gang} are up to date.")
            return redirect(battle)
        except (Invalid, Conflict) as refusal:
            errors.append(refusal.message)
    books, key = preview_aftermath(side, answers, dice), side.gang.key
    errors += [problem.message for problem in books.problems if problem.gang == key]
    form = {
        "aftermath": sheet.blanks(books, key, answers),
        "dice": sheet.die_blanks(books, dice, [key]),
        "outcome": foreseen(seat.campaign, [side.gang], books),
        "errors": list(dict.fromkeys(errors)),
        "writings": writings,
    }
    context = {"form": form, "gang": side.gang, "battle": battle, "refused": sending}
    return show(request, seat, "battles/aftermath.html", **context)


@seated
def accounts(request: HttpRequest, seat: Seat, gang: Gang) -> HttpResponse:
    seat.require_acting_for(gang)
    campaign, answers, errors = seat.campaign, sheet.typed_answers(request.POST), []
    if sending := request.POST.get("do") == "send":
        try:
            keep_accounts(seat, gang, answers, request.POST.get("token", ""))
            messages.success(request, f"The books of {gang} are up to date.")
            return redirect(gang)
        except (Invalid, Conflict) as refusal:
            errors.append(refusal.message)
    folded = queue.fold(campaign, [gang])
    books = Books(campaign.rules, folded.world, "")
    campaign.play.keep_accounts(books, gang.key, answers)
    form = {
        "aftermath": sheet.blanks(books, gang.key, answers),
        "outcome": foreseen(campaign, [gang], books),
        "errors": errors or [problem.message for problem in books.problems],
    }
    context = {"form": form, "gang": gang, "pending": folded.of(gang), "refused": sending}
    return show(request, seat, "battles/aftermath.html", **context)
