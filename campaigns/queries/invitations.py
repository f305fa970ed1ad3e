from django.db.models import F, QuerySet
from django.utils.translation import gettext

from campaigns.models import Campaign, Placeholder
from gangs.models import Gang
from rules.errors import Conflict, Invalid


def invited_to(code: str) -> tuple[Campaign, Gang | None]:
    """What a link leads to: a campaign by its invitation, or a gang by its claim link."""
    gang = Gang.objects.filter(claim_code=code, player=None).select_related("campaign").first()
    campaign = gang.campaign if gang else Campaign.objects.filter(invite_code=code).first()
    if campaign is None:
        raise Invalid(gettext("It has been used or replaced. Ask your arbitrator for a new one."))
    return campaign, gang


def require_open_to_newcomers(campaign: Campaign) -> None:
    if campaign.status == Campaign.Status.FINISHED:
        raise Conflict(gettext("This campaign is over, so its invitation admits nobody."))


def awaited(campaign: Campaign) -> QuerySet[Placeholder]:
    """Imported players who have yet to claim their gang. Any handing over changes its code."""
    waiting = campaign.placeholders.filter(claim_code=F("gang__claim_code"))
    return waiting.select_related("user", "gang").order_by("gang__name")
