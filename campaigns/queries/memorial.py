from collections.abc import Iterable

from campaigns.models import Campaign
from campaigns.queries.events import books_now
from gangs.models import Entry, Gang
from gangs.queries import standing, world_of
from rules.rosters import DEAD, Card


def fallen(campaign: Campaign, gangs: Iterable[Gang], since: int = 0) -> list[tuple[Gang, Card]]:
    """The fighters who died after that ledger entry and are still dead, the latest first."""
    batches = standing(campaign.pk).filter(pk__gt=since)
    deaths = Entry.objects.filter(batch__in=batches, effect__field="fate", effect__new=DEAD)
    died = dict(deaths.order_by("-pk").values_list("holding", "gang"))
    bereaved = [gang for gang in gangs if gang.pk in died.values()]
    if not bereaved:
        return []
    books = books_now(campaign, world_of(campaign.pk, bereaved), [])
    dead = {
        card.key: (gang, card)
        for gang in bereaved
        for card in campaign.play.require_rosters().roster(books, gang.key).gone
        if card.status == DEAD
    }
    return [dead[key] for key in died if key in dead]
