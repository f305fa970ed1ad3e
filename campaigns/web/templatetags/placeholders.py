from django import template
from django.conf import settings
from django.urls import reverse

from campaigns.models import Campaign, Placeholder
from campaigns.queries.placeholders import awaited

register = template.Library()


@register.simple_tag
def awaited_players(campaign: Campaign) -> list[tuple[Placeholder, str]]:
    """Each with their gang's claim link."""
    return [
        (each, settings.SITE_URL + reverse("join", args=[each.claim_code]))
        for each in awaited(campaign).filter(gang__retired=False)
    ]
