from itertools import islice
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from battles.models import Battle
from battles.queries import imports
from battles.queries.boards import BoardView
from battles.queries.fog import seen_report
from battles.queries.review import DashboardState, review
from battles.queries.todo import for_request
from battles.services import approval
from battles.web.views.endings import rulings_due
from battles.web.waiting_cards import Card
from campaigns.links.status import all_links
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import maps
from campaigns.queries.checklist import Checklist
from campaigns.web.forms.common import ExtendForm
from campaigns.web.pages import campaign_view, show
from campaigns.web.rendering import previewed, waiting_orders
from gangs.web.views.import_previews import reviewed

APPROVED_AT_A_TIME = 10


def _headline(campaign: Campaign, reports: int, updates: int, board: BoardView | None) -> str:
    """The most urgent thing that waits for the arbitrator."""
    if reports:
        return ngettext("%d report waiting", "%d reports waiting", reports) % reports
    if updates:
        return ngettext("%d update waiting", "%d updates waiting", updates) % updates
    if board and board.progress.is_due and board.progress.coming:
        return _("%(stage)s waits for you") % {"stage": board.progress.coming.name}
    if board and campaign.takes_orders:
        return ngettext(
            "Orders from %(ordered)d of %(gangs)d gang",
            "Orders from %(ordered)d of %(gangs)d gangs",
            len(board.plans),
        ) % {"ordered": len(board.ordered), "gangs": len(board.plans)}
    if board and (battles := len(board.battles)):
        return ngettext("%d battle to be fought", "%d battles to be fought", battles) % battles
    return _("Nothing to approve") if campaign.cycle else _("Ready when you are")


@campaign_view
def dashboard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, state = viewer.campaign, DashboardState(viewer, request.GET.get("page"))
    is_ground_moved = any(line.place for each in state.reviews for line in each.brief.weighty)
    places = maps.place_names(campaign) if state.unfought or is_ground_moved else maps.PlaceNames()
    updates = [reviewed(viewer, sent) for sent in imports.waiting(campaign)]
    board = BoardView(viewer) if campaign.game_format.turns and campaign.cycle else None
    links = sorted(all_links(campaign), key=lambda link: -link.unexplained)
    return show(
        request,
        viewer,
        "battles/dashboard.html",
        desk=state,
        cards=[Card(viewer, each, places) for each in state.reviews],
        headline=_headline(campaign, len(state.queue), len(updates), board),
        requests=[for_request(side) for side in state.asking_for_correction],
        board_view=board,
        checklist=None if campaign.cycle else Checklist(viewer),
        updates=updates,
        flagged_imports=imports.flagged(campaign, campaign.cycle),
        rulings=rulings_due(campaign, state.queue),
        links=links,
        can_read_links=campaign.status != campaign.Status.FINISHED
        and any(each.can_be_read for each in links),
        places=places,
        extend=ExtendForm(initial={"closes_at": campaign.turns_at}),
        mail_is_kept=not settings.MAIL_IS_SENT,
    )


@require_safe
@campaign_view
def report_details(request: HttpRequest, viewer: Viewer, battle: Battle) -> HttpResponse:
    """What the dashboard folds away. It is fetched when the fold is opened."""
    viewer.require_arbitrator()
    if not request.headers.get("HX-Request"):
        return redirect(battle)
    campaign, context = viewer.campaign, dict[str, Any](battle=battle)
    if pending := seen_report(viewer, battle):
        context["review"] = review(viewer, [pending])[0]
        places = maps.place_names(campaign)
        context["outcome"] = previewed(campaign, battle.gangs, pending.resolution, places)
        context["orders"] = waiting_orders(viewer, pending.orders)
    return show(request, viewer, "battles/report_details.html", **context)


@require_POST
@campaign_view
def approve_confirmed(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Approve a few, and answer with a page that shows how far it has got and asks for more."""
    shown = [value.partition(" ") for value in request.POST.getlist("shown")]
    digests = {int(pk[:18]): digest for pk, _space, digest in shown if pk.isdecimal()}
    approved = len(list(islice(approval.approve_in_turn(viewer, digests), APPROVED_AT_A_TIME)))
    battles = viewer.campaign.battles.filter(pk__in=digests)
    waiting = battles.exclude(stage=Battle.Stage.APPROVED).count()
    done = len(digests) - waiting
    if waiting and approved == APPROVED_AT_A_TIME:
        return show(request, viewer, "battles/approving.html", digests=digests, done=done)
    if waiting:
        message = ngettext(
            "Approved %(approved)d. %(waiting)d changed meanwhile: check again.",
            "Approved %(approved)d. %(waiting)d changed meanwhile: check again.",
            waiting,
        )
        messages.error(request, message % {"approved": done, "waiting": waiting})
    else:
        message = ngettext("Approved %(count)d report.", "Approved %(count)d reports.", done)
        messages.success(request, message % {"count": done})
    return redirect("dashboard", viewer.campaign.pk)
