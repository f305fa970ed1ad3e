"""A refereed game's board, the orders given from it, its editor, and the turn reports."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _

from battles.forms import sheet
from battles.queries import stages
from battles.queries.boards import Outlook
from battles.services.stages import edit_board
from battles.views.board_drawing import draw
from campaigns.locating import fog_safe
from campaigns.permissions import Seat
from campaigns.web import seated, show
from gangs.models import Gang
from rules.errors import Conflict, Invalid

EVERYTHING = "all"


def _viewpoint(request: HttpRequest, seat: Seat) -> Gang | None:
    """Their own gang's, unless they ask for another."""
    gangs, asked = seat.campaign.gangs, request.GET.get("gang", "")
    if asked.isdecimal():
        if not seat.knows(gang := get_object_or_404(gangs, pk=int(asked[:18]))):
            raise Http404
        return gang
    if asked == EVERYTHING or seat.member is None:
        return None
    return gangs.filter(player=seat.user, retired=False).first()


def _drawn(request: HttpRequest, outlook: Outlook) -> dict[str, Any]:
    gangs = {gang.key: gang for gang in outlook.seat.campaign.gangs.order_by("name")}
    return {
        "outlook": outlook,
        "turns": outlook.turns,
        "gangs": gangs,
        "square": outlook.squares.get(request.GET.get("square", "")),
        "drawing": draw(outlook, gangs),
    }


@seated
@fog_safe
def board(request: HttpRequest, seat: Seat) -> HttpResponse:
    outlook = Outlook(seat, _viewpoint(request, seat))
    context, played = _drawn(request, outlook), seat.campaign.cycles_ended
    square = context["square"]
    return show(
        request,
        seat,
        "turns/board.html",
        gang=outlook.gang,
        played=played,
        offers=outlook.offers(square.key) if square else {},
        news=stages.turn_report(seat.campaign, None, played).news if played else [],
        **context,
    )


@seated
def edit(request: HttpRequest, seat: Seat) -> HttpResponse:
    """Changes the chosen square or, with none, lays the board out afresh."""
    seat.require_arbitrator()
    context, errors = _drawn(request, Outlook(seat)), []
    key, turns = request.GET.get("square", ""), context["turns"]
    if key and context["square"] is None:
        messages.error(request, _("There is no such %(square)s.") % {"square": turns.square_name})
        return redirect("edit-board", seat.campaign.pk)
    typed = sheet.typed_answers(request.POST, None)
    books = stages.preview_board(seat.campaign, key, typed)
    if request.method == "POST":
        asked = {each.question.key for each in books.asked}
        try:
            answers = {name: typed[name] for name in typed.keys() & asked}
            edit_board(seat, key, answers, sheet.sending_token(request.POST))
            messages.success(request, _("%(board)s is saved.") % {"board": turns.board_name})
            return redirect(request.get_full_path())
        except (Invalid, Conflict) as refusal:
            errors.append(refusal.message)
    return show(
        request,
        seat,
        "turns/edit.html",
        blanks=sheet.blanks(books, None, typed),
        errors=errors,
        **context,
    )


@seated
@fog_safe
def turn_report(request: HttpRequest, seat: Seat, gang: Gang, number: int) -> HttpResponse:
    seat.require_acting_for(gang)
    campaign, turns = seat.campaign, seat.campaign.play.require_turns()
    if not 0 < number <= campaign.cycle:
        raise Http404
    return show(
        request,
        seat,
        "turns/report.html",
        gang=gang,
        turns=turns,
        report=stages.turn_report(campaign, gang, number),
        is_whole=number <= campaign.cycles_ended,
        numbers=range(1, max(number, campaign.cycles_ended) + 1),
        board_url=f"{reverse('board', args=[campaign.pk])}?gang={gang.pk}",
    )


campaign_pages = [
    path("board/", board, name="board"),
    path("board/edit/", edit, name="edit-board"),
]
gang_pages = [path("turns/<int:number>/", turn_report, name="turn-report")]
