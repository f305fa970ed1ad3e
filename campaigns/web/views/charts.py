"""The campaign in figures: trends, the head-to-head grid and the top fighters."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext, gettext_lazy

from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.queries import standings
from campaigns.queries.honours import Results
from campaigns.queries.trends import head_to_head, trends
from campaigns.web.drawing.charts import chart
from campaigns.web.pages import campaign_view, show

MOST_LINES = 8
MOST_IN_GRID = 24
"""With more gangs, the grid has rows for the chosen ones and columns for those they have met."""
FEATS = (
    (gettext_lazy("Most feared"), "takedowns", gettext_lazy("taken out")),
    (gettext_lazy("Dearest"), "cost", ""),
    (gettext_lazy("Most seasoned"), "battles", gettext_lazy("battles")),
)


@campaign_view
@fog_safe
def charts(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    everyone = viewer.known(standings.ranked(campaign))
    gangs = [gang for gang in everyone if not gang.retired]
    picked = [gang for gang in gangs if gang.key in request.GET.getlist("gangs")]
    shown = (picked or sorted(gangs, key=lambda gang: not viewer.plays(gang)))[:MOST_LINES]
    columns = campaign.game_format.standings.columns
    names = {slug: campaign.rules.counter[slug].name for slug in columns if slug != "credits"}
    names |= {"rating": gettext("Rating"), "wealth": gettext("Wealth")}
    moved = trends(campaign, shown, names) if shown and campaign.cycle else {}
    met, results = {} if viewer.in_fog else head_to_head(campaign), Results(campaign, everyone)
    rows = foes = gangs
    if is_crowded := len(gangs) > MOST_IN_GRID:
        rows, foes = shown, [foe for foe in gangs if any((g.pk, foe.pk) in met for g in shown)]
    return show(
        request,
        viewer,
        "campaigns/charts.html",
        gangs=gangs,
        shown=shown,
        cycles=range(campaign.cycle + 1),
        charts=[chart(names[c], {g: moved[g, c] for g in shown}) for c in names if moved],
        grid=[(g, [(foe, met.get((g.pk, foe.pk))) for foe in foes]) for g in rows if met],
        foes=foes,
        is_crowded=is_crowded,
        feats=[
            (title, unit or campaign.rules.money, results.best_by(figure))
            for title, figure, unit in FEATS
        ],
    )
