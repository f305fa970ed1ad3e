"""A round's draw: for players, and for its arbitrator."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from battles.queries import programmes
from battles.queries.challenges import draw_of
from battles.services import draws
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import maps
from campaigns.web.confirming import confirm_then
from campaigns.web.pages import action, campaign_view, show
from rules.errors import Conflict, Invalid, why_not


def tables_drawn(campaign: Campaign, number: int) -> dict[str, Any]:
    if not campaign.game_format.draws.every_cycle:
        raise Http404
    rows = list(draw_of(campaign, number).prefetch_related("battle__sides__gang"))
    briefs = programmes.briefs(campaign, rows)
    return {"tables": rows, "briefs": briefs, "places": maps.place_names(campaign)}


@campaign_view
def draw_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, rounds = viewer.campaign, list(viewer.campaign.cycle_set.all())
    named = [each for each in rounds if str(each.number) == request.GET.get("round")]
    shown = next(reversed(named or rounds), None)
    context = tables_drawn(campaign, shown.number if shown else 0)
    is_current = bool(shown and not shown.closed_at)
    seated = {gang for table in context["tables"] for gang in table.gangs}
    playing = campaign.gangs.filter(retired=False, arbitrated=False).order_by("name")
    can_change = viewer.arbitrates and is_current and not why_not(draws.unplayed, viewer)
    unplayed = draws.unplayed(viewer) if can_change else []
    can_swap = campaign.game_format.draws.can_swap and len(unplayed) > 1
    return show(
        request,
        viewer,
        "challenges/draw.html",
        rounds=rounds,
        programmes=programmes.programmes(campaign),
        by_key={gang.key: gang for gang in campaign.gangs.all()},
        shown=shown,
        is_current=is_current,
        can_change=can_change,
        can_redraw=can_change and draws.can_redraw(viewer),
        swappable=sorted((g for row in unplayed for g in row.gangs), key=str) if can_swap else [],
        unseated=[gang for gang in playing if gang not in seated],
        unreported=sum(table.is_open for table in context["tables"]),
        **context,
    )


@action
def change_draw(request: HttpRequest, viewer: Viewer) -> str:
    viewer.require_arbitrator()
    button = request.POST.get("do")
    if button == "redraw":
        if not draws.can_redraw(viewer):
            raise Conflict(_("Every table has reported, so there is nothing to draw."))
        confirm_then(
            request,
            viewer,
            draws.redraw,
            _("Draw the unreported tables again"),
            *(_("Broken up: %(table)s.") % {"table": each} for each in draws.unplayed(viewer)),
            undoing=_("You can swap gangs afterwards.")
            if viewer.campaign.game_format.draws.can_swap
            else _("The old draw cannot be brought back."),
        )
        return _("The tables still to be fought are drawn again.")
    if button == "scenario":
        draws.set_scenario(viewer, request.POST.get("scenario", ""))
        return _("The scenario is set.")
    gangs = list(viewer.campaign.gangs.filter(key__in=request.POST.getlist("gangs")))
    if len(gangs) != 2:
        raise Invalid(_("Choose two gangs to change places."))
    draws.swap(viewer, *gangs)
    return _("%(one)s and %(other)s have changed places.") % {"one": gangs[0], "other": gangs[1]}
