from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html

from campaigns.web.front.sharing import Shared, shared
from gangs.models import Gang
from gangs.text import quoted

register = template.Library()
register.filter(quoted)


@register.simple_tag(takes_context=True)
def link_preview(context: template.Context) -> Shared:
    return shared(context["campaign"], context)


@register.simple_tag
def portrait(gang: Gang, fighter: str) -> str:
    if fighter not in gang.portraits:
        return ""
    address = reverse("picture", args=[gang.campaign_id, gang.portraits[fighter]])
    return format_html('<img class="portrait" src="{}" alt="" loading="lazy">', address)


@register.filter
def piece_size(piece: dict[str, Any]) -> str:
    """A newsletter's map, or a long list, is laid out apart from the short pieces."""
    if piece.get("map"):
        return "mapped"
    return "long" if len(piece["lines"]) > 6 or len(piece["rows"]) > 16 else ""
