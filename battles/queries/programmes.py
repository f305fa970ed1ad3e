"""What the format says of its draws: brackets, fixture lists and each table's terms."""

from collections.abc import Sequence
from dataclasses import replace

from battles.models import Challenge
from campaigns.models import Campaign
from campaigns.queries.events import campaign_resolution, new_resolution
from gangs.queries import world_of
from rules.engine.resolution import Resolution
from rules.formats.programmes import Programme


def _resolution(campaign: Campaign) -> Resolution:
    if kinds := campaign.game_format.draws.reads:
        return new_resolution(campaign, world_of(campaign.pk, campaign.gangs.all(), *kinds), [])
    return campaign_resolution(campaign)


def briefs(campaign: Campaign, challenges: Sequence[Challenge]) -> dict[int, list[str]]:
    """For each drawn table that is still to be fought."""
    rows = [row for row in challenges if row.is_drawn and row.is_open]
    resolution = _resolution(campaign) if rows else None
    return {
        row.pk: campaign.game_format.draws.brief(resolution, row.terms, row.cycle)
        for row in rows
        if resolution
    }


def programmes(campaign: Campaign) -> list[Programme]:
    zones = {zone.key: zone.name for zone in campaign.zones.all()}
    found = campaign.game_format.draws.programmes(_resolution(campaign))
    return [replace(each, title=zones.get(each.zone, each.title)) for each in found]
