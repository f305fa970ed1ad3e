"""The hall of fame, and the way on to the next campaign."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from campaigns.permissions import Viewer, member_of
from campaigns.queries import lineage, standings
from campaigns.queries.honours import Results
from campaigns.services import sequels
from campaigns.web.forms.common import SequelForm
from campaigns.web.pages import campaign_view, posted, redirect_saying, refusals_on, show


@campaign_view
def hall_of_fame(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    series = [viewer.campaign, *lineage.earlier(viewer.campaign)]
    can_open = {war: Viewer(war, member=member_of(war, viewer.user)).can_see for war in series}
    # A public campaign does not give away the private ones before it.
    shown = [
        (Results(war, standings.ranked(war)), can_open[war])
        for war in series
        if can_open[war] or viewer.member
    ]
    return show(request, viewer, "campaigns/honours.html", wars=shown)


@campaign_view
def sequel(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if opened := lineage.sequel_of(campaign):
        return redirect(opened)
    sequels.require_ready_for_sequel(campaign)
    series = [campaign, *lineage.earlier(campaign)]
    form = SequelForm(
        posted(request), initial={"name": f"{series[-1].name[:74]} {len(series) + 1}"}
    )
    if form.is_valid():
        with refusals_on(form):
            opened = sequels.open_sequel(viewer, **form.cleaned_data)
            return redirect_saying(request, gettext("Registration is open."), opened)
    return show(request, viewer, "campaigns/sequel.html", form=form, untold=sequels.untold(viewer))
