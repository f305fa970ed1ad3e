"""The projector's page. A whole room reads it, so it shows nothing that the fog of war hides."""

from math import ceil
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from battles.club_night import nights, sheets
from battles.models import Night
from battles.queries import challenges, turn_progress
from battles.queries.battles import recent
from battles.queries.boards import BoardView
from battles.queries.contested import at_stake
from battles.web.board_drawing import Drawing
from battles.web.views.draws import tables_drawn
from campaigns.locating import fog_safe
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import fog, maps, standings
from campaigns.queries.events import active_events
from campaigns.queries.honours import Results
from campaigns.queries.map_history import map_state
from campaigns.queries.newsletter import sent_issues
from campaigns.web.pages import campaign_view, show
from campaigns.web.views.map import drawing_of

TABLES_PER_SCREEN, GANGS_PER_SCREEN, HEADLINES = 8, 12, 4


@campaign_view
@fog_safe
def screen(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Many tables or gangs are shown a screenful at a time, and each screen leads to the next."""
    campaign, night = viewer.campaign, nights.next_night(viewer.campaign)
    room, gangs = Viewer(campaign), standings.ranked(campaign)
    context = _map(room)
    if room.in_fog:
        context |= {"tables": [], "ranks": [g for g in fog.by_name(gangs) if g.contends]}
    else:
        context |= _tables(campaign, night) | {"results": Results(campaign, gangs)}
        zones = standings.by_zone(campaign, gangs)
        context["ranks"] = [(zone, place) for zone, places in zones for place in places]
    sizes = {"tables": TABLES_PER_SCREEN, "ranks": GANGS_PER_SCREEN}
    screens = max(1, *(ceil(len(context[name]) / size) for name, size in sizes.items()))
    asked = request.GET.get("page", "")
    page = int(asked[:4]) % screens if asked.isdecimal() else 0
    for name, size in sizes.items():
        own_page = page % max(1, ceil(len(context[name]) / size))
        context[name] = context[name][own_page * size :][:size]
    figures = campaign.game_format.standings.columns_in_brief
    return show(
        request,
        room,
        "club_night/screen.html",
        night=night,
        counters=[campaign.rules.counter[slug] for slug in figures],
        headlines=_headlines(room),
        page=page + 1,
        screens=screens,
        **context,
    )


def _tables(campaign: Campaign, night: Night | None) -> dict[str, Any]:
    """The round's draw, or else the club night's tables, or else the battles to come."""
    if campaign.game_format.draws.every_cycle:
        drawn = tables_drawn(campaign, campaign.cycle)
        slugs = {row.scenario for row in drawn["tables"] if row.opponent}
        scenario = campaign.rules.scenario.get(slugs.pop()) if len(slugs) == 1 else None
        return drawn | {"scenario": scenario}
    if night and (tables := nights.tables_of(night)):
        out = nights.sitting_out(night, tables)
        return {"tables": sheets.rows(campaign, tables), "is_paired": True, "sitting_out": out}
    arranged = challenges.arranged(campaign)
    is_quiet = campaign.is_under_way and not (arranged or night)
    return {"tables": arranged, "places": maps.place_names(campaign), "is_quiet": is_quiet}


def _map(room: Viewer) -> dict[str, Any]:
    campaign = room.campaign
    if campaign.game_format.turns:
        view, gangs = BoardView(room), {gang.key: gang for gang in campaign.gangs.order_by("name")}
        return {"board_view": view, "turns": view.turns, "drawing": Drawing(view, gangs)}
    if campaign.game_format.map and (found := map_state(campaign, None)).landmarks:
        return {"found": found, "drawing": drawing_of(campaign, found, at_stake(campaign), None)}
    return {}


def _headlines(room: Viewer) -> list[str]:
    """The latest issue's, the latest event, and the newest results or public news."""
    campaign = room.campaign
    lines = [issue.content["headline"] for issue in sent_issues(campaign)[:1]]
    for each in active_events(campaign)[-1:]:
        lines.append(_("In force: %(event)s") % {"event": each.event.name})
    if not room.in_fog:
        latest = recent(campaign, campaign.gangs.all(), 2 * HEADLINES)
        lines += [str(each) for each in latest if not each.is_waiting]
    elif campaign.cycles_ended:
        lines += turn_progress.turn_report(campaign, None, campaign.cycles_ended).news
    return list(dict.fromkeys(lines))[:HEADLINES]
