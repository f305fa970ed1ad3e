from django import template

from campaigns.permissions import Viewer
from campaigns.queries import offers as queries
from campaigns.queries.offers import GIVEN, OPEN, SECRET, Posted
from gangs.models import Gang
from rules.offers import AWARD, EVENT

register = template.Library()

MOST_SHOWN = 4


@register.simple_tag
def own_secrets(viewer: Viewer) -> list[Posted]:
    """Never another gang's, even for an arbitrator, whose screen others may be looking at."""
    return [each for each in queries.secret_missions(viewer, only_own=True) if each.state == SECRET]


@register.simple_tag
def offer_board(viewer: Viewer) -> dict[str, object]:
    """For the campaign's page: this Cycle's events, the viewer's own business, then the newest."""
    campaign, found = viewer.campaign, queries.posted(viewer)
    today = campaign.cycle if campaign.is_under_way else None
    events = [each for each in found if each.offer.kind == EVENT and each.offer.first == today]
    live = [each for each in reversed(found) if each.state == OPEN]
    live.sort(key=lambda each: not (each.gang and viewer.plays(each.gang)))
    shown = [*events, *own_secrets(viewer), *live[:MOST_SHOWN]]
    return {"shown": shown, "more": len(live[MOST_SHOWN:]), "has_history": bool(found)}


@register.simple_tag
def gang_offers(viewer: Viewer, gang: Gang) -> list[Posted]:
    """What is open on the gang or for it, and its awards."""
    secrets = own_secrets(viewer) if viewer.plays(gang) else []
    return [
        each
        for each in (*secrets, *queries.posted(viewer, [gang]))
        if each.gang == gang
        if each.state in (SECRET, OPEN) or (each.state, each.offer.kind) == (GIVEN, AWARD)
    ]
