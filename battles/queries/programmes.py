"""What the format says of its draws: brackets, fixture lists and each table's terms."""

from collections.abc import Sequence
from dataclasses import replace

from battles.models import Challenge
from campaigns.models import Campaign
from campaigns.queries.events import books_now, whole_books
from gangs.queries import world_of
from rules.books import Books
from rules.programmes import Programme


def _books(campaign: Campaign) -> Books:
    if kinds := campaign.play.draws.reads:
        return books_now(campaign, world_of(campaign.pk, campaign.gangs.all(), *kinds), [])
    return whole_books(campaign)


def briefs(campaign: Campaign, challenges: Sequence[Challenge]) -> dict[int, list[str]]:
    """For each drawn table that is still to be fought."""
    rows = [row for row in challenges if row.is_drawn and row.is_open]
    books = _books(campaign) if rows else None
    return {row.pk: campaign.play.draws.brief(books, row.terms, row.cycle) for row in rows if books}


def programmes(campaign: Campaign) -> list[Programme]:
    zones = {zone.key: zone.name for zone in campaign.zones.all()}
    found = campaign.play.draws.programmes(_books(campaign))
    return [replace(each, title=zones.get(each.zone, each.title)) for each in found]
