from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from campaigns.models import Campaign, Zone
from campaigns.queries.seals import Standing, seal_of
from gangs.compiled import compiled
from gangs.models import Gang
from rules.engine.state import GangState


@dataclass(frozen=True)
class Place:
    rank: int
    gang: Gang
    label: str
    state: GangState
    """The figures that earned it. In a sealed result, they are those of the end."""


def newest_first(campaign: int) -> QuerySet[Gang]:
    return Gang.objects.filter(campaign=campaign).select_related("player", "zone").order_by("-pk")


_newest_first = compiled(newest_first)


def standing_of(campaign: Campaign, gang: GangState) -> Standing:
    rules = campaign.game_format.standings
    return Standing(gang, rules.sort_key(gang), rules.label(gang))


def _standings(campaign: Campaign, gangs: Iterable[Gang]) -> list[tuple[Gang, Standing]]:
    seal = seal_of(campaign)
    sealed = {each.state.key: each for each in seal.standings} if seal else {}
    return [(gang, sealed.get(gang.key) or standing_of(campaign, gang.state)) for gang in gangs]


def ranked(campaign: Campaign, gangs: Iterable[Gang] | None = None) -> list[Gang]:
    """Every gang in standings order, with those that cannot win last.

    A caller that has read the `gangs` with `newest_first` passes them.
    """
    rows = _standings(campaign, _newest_first(campaign) if gangs is None else gangs)
    rows.sort(key=lambda row: (row[1].state.contends, row[1].score))
    return [gang for gang, _ in reversed(rows)]


def _places(rows: Iterable[tuple[Gang, Standing]]) -> list[Place]:
    ranks = dict[tuple[int, ...], int]()
    return [
        Place(ranks.setdefault(each.score, position), gang, each.label, each.state)
        for position, (gang, each) in enumerate((r for r in rows if r[1].state.contends), 1)
    ]


def places(campaign: Campaign, gangs: Iterable[Gang]) -> list[Place]:
    """Rank gangs that are already in order. Those level on everything share a rank."""
    return _places(_standings(campaign, gangs))


def by_zone(campaign: Campaign, gangs: list[Gang]) -> list[tuple[Zone | None, list[Place]]]:
    rows = [row for row in _standings(campaign, gangs) if row[1].state.contends]
    known = {gang.zone_key: gang.zone for gang in gangs}
    if any(each.state.zone not in known for _, each in rows):
        known = {zone.key: zone for zone in campaign.zones.all()}

    def zone_of(each: Standing) -> Zone | None:
        return known.get(each.state.zone) if campaign.game_format.standings.is_divided else None

    zones = sorted({zone_of(each) for _, each in rows}, key=lambda z: z.pk if z else 0)
    return [(zone, _places(row for row in rows if zone_of(row[1]) == zone)) for zone in zones]


def are_allied(campaign: Campaign, one: Gang, other: Gang) -> bool:
    """They are in one team, whether the rules or an arbitrator made it. It takes no query."""
    team_of = campaign.game_format.standings.team_of
    return bool(team := team_of(one.state)) and team == team_of(other.state)
