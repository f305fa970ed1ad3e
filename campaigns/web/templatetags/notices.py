from typing import Any

from django import template
from django.conf import settings

from campaigns.notices import inbox

register = template.Library()


@register.inclusion_tag("notices/link.html", takes_context=True)
def inbox_link(context: template.RequestContext) -> dict[str, Any]:
    """The inbox's own page has counted already, and so has the query that found a member."""
    member = getattr(context.get("viewer"), "member", None)
    known = context.get("inbox_count", getattr(member, "inbox_count", None))
    return {"count": inbox.count(context["user"]) if known is None else known}


@register.simple_tag
def discord_signs_in() -> bool:
    return bool(settings.DISCORD_SIGNS_IN)
