from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import ngettext

from battles.queries.boards import Outlook
from battles.queries.review import desk
from battles.services import approval
from campaigns.forms import ExtendForm
from campaigns.permissions import Seat
from campaigns.queries import maps
from campaigns.queries.checklist import checklist
from campaigns.rendering import followers, foreseen
from campaigns.web import action, seated, show
from gangs.views.prospects import import_desk
from rules.errors import Conflict


@seated
def dashboard(request: HttpRequest, seat: Seat) -> HttpResponse:
    campaign, state = seat.campaign, desk(seat)
    queue = [
        (r, foreseen(campaign, r.battle.gangs, r.pending.books), followers(seat, r.pending.orders))
        for r in state.reviews
    ]
    return show(
        request,
        seat,
        "battles/dashboard.html",
        desk=state,
        outlook=Outlook(seat) if campaign.play.turns and campaign.cycle else None,
        checklist=None if campaign.cycle else checklist(seat),
        imports=import_desk(seat),
        queue=queue,
        places=maps.place_names(campaign) if state.unfought else {},
        extend=ExtendForm(initial={"closes_at": campaign.turns_at}),
        mail_is_kept=not settings.MAIL_IS_SENT,
    )


@action
def approve_confirmed(request: HttpRequest, seat: Seat) -> str:
    shown = [value.partition(" ") for value in request.POST.getlist("shown")]
    digests = {int(pk[:18]): digest for pk, _, digest in shown if pk.isdecimal()}
    approved = approval.approve_confirmed(seat, digests)
    waiting = seat.campaign.battles.filter(pk__in=digests).exclude(stage="approved").count()
    if waiting:
        said = ngettext(
            "Approved %(approved)d. %(waiting)d changed meanwhile: check again.",
            "Approved %(approved)d. %(waiting)d changed meanwhile: check again.",
            waiting,
        )
        raise Conflict(said % {"approved": len(approved), "waiting": waiting})
    done = ngettext("Approved %(count)d report.", "Approved %(count)d reports.", len(digests))
    return done % {"count": len(digests)}
