from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from campaigns.models import Campaign, Zone
from gangs.compiled import compiled
from gangs.models import Gang


@dataclass(frozen=True)
class Place:
    rank: int
    gang: Gang
    label: str


@compiled
def _newest_first(campaign: int) -> QuerySet[Gang]:
    return Gang.objects.filter(campaign=campaign).select_related("player", "zone").order_by("-pk")


def ranked(campaign: Campaign) -> list[Gang]:
    """Every gang in standings order, with those that cannot win last."""
    gangs = _newest_first(campaign)
    order = sorted(
        gangs, key=lambda g: (g.contends, campaign.game_format.standings.sort_key(g.state))
    )
    return order[::-1]


def places(campaign: Campaign, gangs: Iterable[Gang]) -> list[Place]:
    """Rank gangs that are already in order. Those level on everything share a rank."""
    game_format, ranks = campaign.game_format, dict[tuple[int, ...], int]()
    return [
        Place(
            ranks.setdefault(game_format.standings.sort_key(gang.state), position),
            gang,
            game_format.standings.label(gang.state),
        )
        for position, gang in enumerate((gang for gang in gangs if gang.contends), 1)
    ]


def by_zone(campaign: Campaign, gangs: list[Gang]) -> list[tuple[Zone | None, list[Place]]]:
    def zone_of(gang: Gang) -> Zone | None:
        return gang.zone if campaign.game_format.standings.is_divided else None

    zones = sorted({zone_of(g) for g in gangs if g.contends}, key=lambda z: z.pk if z else 0)
    return [(zone, places(campaign, [g for g in gangs if zone_of(g) == zone])) for zone in zones]
