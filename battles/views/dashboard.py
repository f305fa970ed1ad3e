from django.conf import settings
from django.http import HttpRequest, HttpResponse

from battles.queries.review import desk
from battles.services import approval
from campaigns.forms import ExtendForm
from campaigns.permissions import Seat
from campaigns.queries import maps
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
        raise Conflict(f"Approved {len(approved)}. {waiting} changed meanwhile: check again.")
    return f"Approved {len(digests)} report{'' if len(digests) == 1 else 's'}."
