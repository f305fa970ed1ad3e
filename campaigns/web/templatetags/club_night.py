from typing import Any

from django import template

from battles.club_night import nights, sheets
from campaigns.permissions import Viewer
from gangs.models import Gang

register = template.Library()


@register.inclusion_tag("club_night/card.html")
def club_night_card(viewer: Viewer, mine: Gang | None) -> dict[str, Any]:
    """The next night, with the viewer's answer or table. It takes no query if there is none."""
    campaign = viewer.campaign
    if (night := nights.next_night(campaign)) is None:
        return {}
    said = nights.answers(night)
    is_coming = said.get(mine.pk) if mine else None
    tables = nights.tables_of(night) if is_coming else []
    own = [table for table in tables if mine and mine.key in table.challenge.pairing.split()]
    return {
        "viewer": viewer,
        "campaign": campaign,
        "night": night,
        "count": sum(said.values()),
        "can_answer": mine and not (own or campaign.game_format.why_out(mine.state)),
        "is_coming": is_coming,
        "rows": sheets.rows(campaign, own) if own else [],
    }
