"""The hall of fame, and the way on to the next campaign."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from campaigns.forms import SequelForm
from campaigns.permissions import Seat, member_of
from campaigns.queries import lineage, standings
from campaigns.queries.honours import Reckoning
from campaigns.services import sequels
from campaigns.web import posted, refusals_on, seated, show


@seated
def hall_of_fame(request: HttpRequest, seat: Seat) -> HttpResponse:
    series = [seat.campaign, *lineage.earlier(seat.campaign)]
    wars = [
        (Reckoning(war, standings.ranked(war)), Seat(war, member=member_of(war, seat.user)).can_see)
        for war in series
    ]
    # A public campaign does not give away the private ones before it.
    shown = [(war, can_open) for war, can_open in wars if can_open or seat.member]
    return show(request, seat, "campaigns/honours.html", wars=shown)


@seated
def sequel(request: HttpRequest, seat: Seat) -> HttpResponse:
    seat.require_arbitrator()
    campaign = seat.campaign
    if opened := lineage.sequel_of(campaign):
        return redirect(opened)
    series = [campaign, *lineage.earlier(campaign)]
    form = SequelForm(
        posted(request), initial={"name": f"{series[-1].name[:74]} {len(series) + 1}"}
    )
    if form.is_valid():
        with refusals_on(form):
            opened = sequels.open_sequel(seat, **form.cleaned_data)
            messages.success(
                request, gettext("Registration is open, and the players are being told.")
            )
            return redirect(opened)
    return show(request, seat, "campaigns/sequel.html", form=form)
