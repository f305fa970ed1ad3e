"""The pre-battle sequence, on one phone or on both."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from battles.forms import sheet
from battles.models import Preparation
from battles.queries.preparation import Table
from battles.services import preparing
from campaigns.locating import fog_safe
from campaigns.permissions import Seat
from campaigns.queries.fog import seen
from campaigns.rendering import foreseen
from campaigns.web import seated, show
from rules.errors import Conflict, Invalid
from rules.rosters import DEALT


@seated
@fog_safe
def prepare(request: HttpRequest, seat: Seat) -> HttpResponse:
    seat.require_member()
    gangs = list(seat.campaign.gangs.filter(retired=False).order_by("name"))
    mine = [gang for gang in gangs if seat.plays(gang)]
    if not (mine or seat.arbitrates):
        return redirect("found-gang", seat.campaign.pk)
    if request.method == "POST":
        chosen = [gang for gang in gangs if gang.key in request.POST.getlist("gangs")]
        return redirect(preparing.begin(seat, chosen))
    return show(request, seat, "battles/prepare.html", gangs=gangs, mine=mine)


@seated
@fog_safe
def preparation_page(request: HttpRequest, seat: Seat, preparation: Preparation) -> HttpResponse:
    campaign, data, errors = seat.campaign, request.POST, []
    table = Table.of(campaign, preparation)
    seat.require_acting_for(*table.gangs)
    if preparation.battle:
        return redirect(preparation.battle)
    if preparation.cycle != campaign.cycle:
        raise Conflict(_("That preparation lapsed with its Cycle."))
    typed, dice = sheet.typed_answers(data, None, all_of_them=True), sheet.typed_dice(data)
    if sending := data.get("do") == "send":
        try:
            preparing.go_on(seat, preparation, typed, dice)
            return redirect(preparation)
        except (Invalid, Conflict) as refusal:
            errors.append(refusal.message)
    answers = table.merged(seat, typed, dice) if typed else preparation.answers
    books, plan = table.preview(answers, dice)
    books = seen(seat, books)
    hidden = table.hidden_from(seat, plan).values()
    for choice in hidden:
        plan.steps[choice.step] = choice.face_down
    barred = {choice.question for choice in hidden}
    blanks = sheet.blanks(books, None, answers)
    rolls = foreseen(campaign, table.gangs, books).rolls
    form = {
        "blanks": [blank for blank in blanks if blank.asked.question.key not in barred],
        "dice": sheet.die_blanks(books, dice, [None, *books.world.gangs]),
        "errors": errors or [problem.message for problem in books.problems],
        "outcome": {"rolls": [roll for roll in rolls if f"/{DEALT}" not in roll["key"]]},
    }
    # An arbitrator who plays in it sees no rival's hand.
    playing = [gang for gang in table.gangs if seat.plays(gang)]
    hands = [
        (gang, plan.hands[gang.key])
        for gang in table.gangs
        if seat.knows(gang)
        if plan.hands.get(gang.key) and (gang in playing or not playing or not gang.player_id)
    ]
    context = {"form": form, "plan": plan, "table": table, "hands": hands, "refused": sending}
    context["is_saved"] = plan.is_complete and not data
    return show(request, seat, "battles/preparation.html", **context)
