"""A refereed game's board, the orders given from it, its editor, and the turn reports."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from battles.queries import turn_progress
from battles.queries.boards import BoardView
from battles.services.turn_rulings import edit_board
from battles.web.board_drawing import Drawing
from battles.web.forms import questions
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.web.confirming import confirm_then
from campaigns.web.pages import campaign_view, redirect_saying, refusals_in, show
from gangs.models import Gang

EVERYTHING = "all"


def _viewpoint(request: HttpRequest, viewer: Viewer) -> Gang | None:
    """The gang whose view is shown: the viewer's own, unless they ask for another."""
    gangs, asked = viewer.campaign.gangs, request.GET.get("gang", "")
    if asked.isdecimal():
        if not viewer.knows(gang := get_object_or_404(gangs, pk=int(asked[:18]))):
            raise Http404
        return gang
    if asked == EVERYTHING or viewer.member is None:
        return None
    return gangs.filter(player=viewer.user, retired=False).first()


def _board_context(request: HttpRequest, board_view: BoardView) -> dict[str, Any]:
    gangs = {gang.key: gang for gang in board_view.viewer.campaign.gangs.order_by("name")}
    return {
        "board_view": board_view,
        "turns": board_view.turns,
        "gangs": gangs,
        "square": board_view.squares.get(request.GET.get("square", "")),
        "drawing": Drawing(board_view, gangs),
    }


@campaign_view
@fog_safe
def board(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    board_view = BoardView(viewer, _viewpoint(request, viewer))
    context, played = _board_context(request, board_view), viewer.campaign.cycles_ended
    square, gang = context["square"], board_view.gang
    return show(
        request,
        viewer,
        "turns/board.html",
        gang=gang,
        viewpoint=gang or (_("every secret") if board_view.is_whole else _("what everybody knows")),
        is_standing_in=gang and viewer.arbitrates and not viewer.plays(gang),
        played=played,
        offers=board_view.offers(square.key) if square else {},
        news=turn_progress.turn_report(viewer.campaign, None, played).news if played else [],
        **context,
    )


@campaign_view
def edit(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Changes the chosen square or, with none, lays the board out afresh."""
    viewer.require_arbitrator()
    context = _board_context(request, BoardView(viewer))
    errors: list[str] = []
    key, turns = request.GET.get("square", ""), context["turns"]
    if key and context["square"] is None:
        messages.error(request, _("There is no such %(square)s.") % {"square": turns.square_name})
        return redirect("edit-board", viewer.campaign.pk)
    typed = questions.typed_answers(request.POST, None)
    resolution = turn_progress.preview_board(viewer.campaign, key, typed)
    if request.method == "POST":
        asked = {each.question.key for each in resolution.asked}
        with refusals_in(errors):
            answers = {name: typed[name] for name in typed.keys() & asked}
            token = questions.sending_token(request.POST)
            act = partial(edit_board, square=key, answers=answers, token=token)
            if key or not context["drawing"].rows:
                act(viewer)
            else:
                confirm_then(
                    request,
                    viewer,
                    act,
                    _("Lay it all out afresh"),
                    _("Everything on the board is replaced at random."),
                    undoing=_("The old layout cannot be brought back."),
                )
            return redirect_saying(
                request,
                _("%(board)s is saved.") % {"board": turns.board_name},
                request.get_full_path(),
            )
    laying_out = _("Lay it out afresh") if context["drawing"].rows else _("Lay it out")
    return show(
        request,
        viewer,
        "turns/edit.html",
        heading=context["square"].name if key else laying_out,
        has_form=key or errors or not context["board_view"].last_stage,
        blanks=questions.question_fields(resolution, None, typed),
        errors=errors,
        **context,
    )


@campaign_view
@fog_safe
def turn_report(request: HttpRequest, viewer: Viewer, gang: Gang, number: int) -> HttpResponse:
    viewer.require_acting_for(gang)
    campaign, turns = viewer.campaign, viewer.campaign.game_format.require_turns()
    if not 0 < number <= campaign.cycle:
        raise Http404
    return show(
        request,
        viewer,
        "turns/report.html",
        gang=gang,
        turns=turns,
        report=turn_progress.turn_report(campaign, gang, number),
        is_whole=number <= campaign.cycles_ended,
        numbers=range(1, max(number, campaign.cycles_ended) + 1),
        board_url=f"{reverse('board', args=[campaign.pk])}?gang={gang.pk}",
    )
