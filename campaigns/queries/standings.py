from collections.abc import Iterable
from dataclasses import dataclass

from campaigns.models import Campaign, Zone
from gangs.models import Gang


@dataclass(frozen=True)
class Place:
    rank: int
    gang: Gang


def ranked(campaign: Campaign) -> list[Gang]:
    """Every gang in standings order, the retired ones last."""
    gangs = campaign.gangs.select_related("player", "zone").order_by("-pk")
    order = sorted(gangs, key=lambda g: (not g.retired, campaign.play.standing(g.state)))
    return order[::-1]


def places(campaign: Campaign, gangs: Iterable[Gang]) -> list[Place]:
    """Rank gangs that are already in order. Those level on everything share a rank."""
    ranks: dict[tuple[int, ...], int] = {}
    return [
        Place(ranks.setdefault(campaign.play.standing(gang.state), position), gang)
        for position, gang in enumerate((gang for gang in gangs if not gang.retired), 1)
    ]


def by_zone(campaign: Campaign, gangs: list[Gang]) -> list[tuple[Zone | None, list[Place]]]:
    zones = sorted({g.zone for g in gangs if not g.retired}, key=lambda z: z.pk if z else 0)
    return [(zone, places(campaign, [g for g in gangs if g.zone == zone])) for zone in zones]
