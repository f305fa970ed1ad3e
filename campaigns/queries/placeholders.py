from django.db.models import F, QuerySet

from campaigns.models import Campaign, Placeholder


def awaited(campaign: Campaign) -> QuerySet[Placeholder]:
    """Those whose gang has not changed hands since the import, as that changes its claim code."""
    waiting = campaign.placeholders.filter(claim_code=F("gang__claim_code"))
    return waiting.select_related("user", "gang").order_by("gang__name")
