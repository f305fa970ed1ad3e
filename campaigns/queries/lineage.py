"""Campaigns that follow one another, and the gangs that can pass from one to the next."""

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext

from campaigns.models import Campaign
from campaigns.queries.events import campaign_resolution
from campaigns.queries.honours import Results
from gangs.models import Gang, Holding
from rules.engine.contest import Forebear
from rules.errors import Conflict
from rules.games import catalogue


def earlier(campaign: Campaign) -> list[Campaign]:
    """The campaigns that this one follows, the latest first."""
    return [campaign.previous, *earlier(campaign.previous)] if campaign.previous else []


def sequel_of(campaign: Campaign) -> Campaign | None:
    return Campaign.objects.filter(previous=campaign).first()


def _same_gang_ways() -> set[str]:
    formats = catalogue.FORMATS.values()
    return {way for each in formats for way, kin in each.lineages.items() if kin.is_same_gang}


def heir_of(campaign: Campaign, *gangs: Gang) -> Gang | None:
    """One of these gangs as it plays on in a later campaign, if any does."""
    if campaign.status != Campaign.Status.FINISHED:
        return None
    heirs = Gang.objects.filter(forebear__in=gangs, lineage__in=_same_gang_ways(), retired=False)
    return heirs.select_related("campaign").first()


def require_not_carried_over(campaign: Campaign, *gangs: Gang) -> None:
    """Refuse to change a gang that has moved on to the next campaign, which would not see it."""
    if heir := heir_of(campaign, *gangs):
        raise Conflict(
            gettext(
                "%(heir)s have moved on to %(campaign)s, so their books here are closed. "
                "Enter any earnings or spending there."
            )
            % {"heir": heir, "campaign": heir.campaign}
        )


def forebears(campaign: Campaign, player: User | None) -> dict[str, list[Gang]]:
    """For each of the format's lineages, the player's gangs that it is open to."""
    series, found = earlier(campaign), {}
    moved_on = Q(lineage__in=_same_gang_ways()) | Q(campaign=campaign)
    spent = Gang.objects.filter(moved_on, retired=False, forebear__isnull=False)
    own = Gang.objects.filter(player=player).exclude(pk__in=spent.values("forebear"))
    own = own.select_related("campaign").order_by("-pk")
    alike = [
        s
        for s, game_format in catalogue.FORMATS.items()
        if game_format.game.slug == campaign.game_format.game.slug
    ]
    for way, lineage in campaign.game_format.lineages.items():
        if lineage.from_series:
            found[way] = list(own.filter(campaign__in=series))
        elif player:
            over = own.filter(campaign__status=Campaign.Status.FINISHED, campaign__format__in=alike)
            found[way] = list(over)
    return found


def forebear_of(campaign: Campaign, gang: Gang) -> Forebear:
    resolution = campaign_resolution(gang.campaign)
    results = Results(gang.campaign, list(gang.campaign.gangs.all()))
    honours = results.honours if gang.campaign == campaign.previous else []
    kin = Holding.objects.filter(gang__forebear=gang, gang__retired=False, in_play=True)
    kin = kin.filter(campaign__in=earlier(campaign))
    is_champion = any(gang.key in honour.gangs for honour in honours)
    return Forebear(resolution, gang.key, is_champion, [row.state(None) for row in kin])
