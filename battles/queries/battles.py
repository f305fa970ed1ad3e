from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from django.db.models import Prefetch, Q, QuerySet

from battles.models import Battle, Side
from campaigns.models import Campaign
from gangs.models import Gang

SAME_EVENING = timedelta(days=1)
"""Two players may date one late game either side of midnight."""


def with_sides(battles: QuerySet[Battle]) -> QuerySet[Battle]:
    sides = Prefetch("sides", Side.objects.select_related("gang"))
    return battles.select_related("cycle").prefetch_related(sides)


def battles_of(campaign: Campaign) -> QuerySet[Battle]:
    """Newest first."""
    return with_sides(campaign.battles.order_by("-order"))


def waiting(campaign: Campaign) -> list[Battle]:
    """The queue, in order."""
    return list(with_sides(campaign.battles.filter(stage__in=Battle.WAITING).order_by("order")))


def playing(campaign: Campaign) -> list[Gang]:
    """The gangs that have not retired, by name."""
    return list(campaign.gangs.filter(retired=False).select_related("zone").order_by("name"))


def recent(campaign: Campaign, count: int) -> list[Battle]:
    """The latest few that count, and the whole queue however long it is."""
    latest = campaign.battles.filter(stage__in=Battle.COUNTED).order_by("-order")[:count]
    wanted = Q(pk__in=latest.values("pk")) | Q(stage__in=Battle.WAITING)
    return list(battles_of(campaign).filter(wanted))


def reread(battle: Battle, campaign: Campaign) -> Battle:
    return battles_of(campaign).get(pk=battle.pk)


def pairing(gangs: Iterable[Gang]) -> str:
    return " ".join(sorted(gang.key for gang in gangs))


def same_game(campaign: Campaign, gangs: list[Gang], day: date) -> Battle | None:
    """The latest pending or approved report that could be of this very game."""
    days = (day - SAME_EVENING, day + SAME_EVENING)
    alike = battles_of(campaign).filter(pairing=pairing(gangs), played_on__range=days)
    return alike.filter(stage__in=Battle.COUNTED).first()


def duplicates(campaign: Campaign, battles: Sequence[Battle]) -> dict[int, int]:
    """For each of these battles that looks like a second report of one game, the first's id."""
    counted = campaign.battles.filter(stage__in=Battle.COUNTED).order_by("order")
    others = counted.filter(pairing__in={battle.pairing for battle in battles})
    rows = list(others.values_list("pk", "order", "pairing", "played_on"))
    return {
        battle.pk: pk
        for battle in battles
        for pk, order, gangs, day in rows
        if order < battle.order and gangs == battle.pairing
        if abs(day - battle.played_on) <= SAME_EVENING
    }


def idle_gangs(campaign: Campaign, gangs: Iterable[Gang]) -> list[Gang]:
    """The gangs with no pending or approved report in the open Cycle."""
    if not (campaign.phase and campaign.phase.numbered) or campaign.game_format.draws.every_cycle:
        return []
    sides = Side.objects.filter(
        battle__campaign=campaign,
        battle__cycle__number=campaign.cycle,
        battle__stage__in=Battle.COUNTED,
    )
    played = set(sides.values_list("gang", flat=True))
    return [gang for gang in gangs if gang.contends and gang.pk not in played]
