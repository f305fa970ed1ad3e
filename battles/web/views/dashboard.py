from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import ngettext

from battles.queries.boards import BoardView
from battles.queries.review import dashboard_state
from battles.services import approval
from campaigns.permissions import Viewer
from campaigns.queries import maps
from campaigns.queries.checklist import checklist
from campaigns.web.forms.common import ExtendForm
from campaigns.web.pages import action, campaign_view, show
from campaigns.web.rendering import previewed, waiting_orders
from gangs.web.views.import_previews import import_desk
from rules.errors import Conflict


@campaign_view
def dashboard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, state = viewer.campaign, dashboard_state(viewer)
    queue = [
        (
            r,
            previewed(campaign, r.battle.gangs, r.pending.resolution),
            waiting_orders(viewer, r.pending.orders),
        )
        for r in state.reviews
    ]
    return show(
        request,
        viewer,
        "battles/dashboard.html",
        desk=state,
        board_view=BoardView(viewer) if campaign.game_format.turns and campaign.cycle else None,
        checklist=None if campaign.cycle else checklist(viewer),
        imports=import_desk(viewer),
        queue=queue,
        places=maps.place_names(campaign) if state.unfought else {},
        extend=ExtendForm(initial={"closes_at": campaign.turns_at}),
        mail_is_kept=not settings.MAIL_IS_SENT,
    )


@action
def approve_confirmed(request: HttpRequest, viewer: Viewer) -> str:
    shown = [value.partition(" ") for value in request.POST.getlist("shown")]
    digests = {int(pk[:18]): digest for pk, _, digest in shown if pk.isdecimal()}
    approved = approval.approve_confirmed(viewer, digests)
    waiting = viewer.campaign.battles.filter(pk__in=digests).exclude(stage="approved").count()
    if waiting:
        said = ngettext(
            "Approved %(approved)d. %(waiting)d changed meanwhile: check again.",
            "Approved %(approved)d. %(waiting)d changed meanwhile: check again.",
            waiting,
        )
        raise Conflict(said % {"approved": len(approved), "waiting": waiting})
    done = ngettext("Approved %(count)d report.", "Approved %(count)d reports.", len(digests))
    return done % {"count": len(digests)}
