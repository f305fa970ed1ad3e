from collections.abc import Iterable

from campaigns.models import Campaign
from campaigns.queries.events import new_resolution
from gangs.models import Entry, Gang
from gangs.queries import batches_in_force, world_of
from rules.engine.state import DEAD, FIGHTER
from rules.formats.rosters import Card, named_card


def fallen(campaign: Campaign, gangs: Iterable[Gang], since: int = 0) -> list[tuple[Gang, Card]]:
    """The fighters who died after that ledger entry and are still dead, the latest first."""
    batches = batches_in_force(campaign.pk).filter(pk__gt=since)
    deaths = Entry.objects.filter(batch__in=batches, effect__field="fate", effect__new=DEAD)
    died = dict(deaths.order_by("-pk").values_list("holding", "gang"))
    bereaved = [gang for gang in gangs if gang.pk in died.values()]
    if not bereaved:
        return []
    resolution = new_resolution(campaign, world_of(campaign.pk, bereaved), [])

    def cards(gang: Gang) -> Iterable[Card]:
        if rosters := campaign.game_format.rosters:
            return rosters.roster(resolution, gang.key).gone
        return map(named_card, resolution.world.held(gang.key, FIGHTER))

    dead = {c.key: (gang, c) for gang in bereaved for c in cards(gang) if c.status == DEAD}
    return [dead[key] for key in died if key in dead]
