from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from functools import cache
from typing import Any

from django.db.models import Prefetch, Q, QuerySet
from django.utils.translation import gettext

from battles.models import Battle, Side
from campaigns.models import Campaign
from gangs.compiled import attach, compiled
from gangs.models import Gang

SAME_EVENING = timedelta(days=1)
"""Two players may date one late game either side of midnight."""


def with_sides(battles: QuerySet[Battle]) -> QuerySet[Battle]:
    sides = Prefetch("sides", Side.objects.select_related("gang"))
    return battles.select_related("cycle").prefetch_related(sides)


def battles_of(campaign: Campaign) -> QuerySet[Battle]:
    """Newest first."""
    return with_sides(campaign.battles.order_by("-order"))


def _sides_of(battles: QuerySet[Battle]) -> QuerySet[Side]:
    sides = Side.objects.filter(battle__in=battles.values("pk"))
    return sides.select_related("battle__cycle", "gang").order_by("-battle__order", "pk")


def whole(sides: Iterable[Side]) -> list[Battle]:
    """The battles of these sides, which come with them, so that both take one query."""
    by_battle: dict[Battle, list[Side]] = defaultdict(list)
    for side in sides:
        by_battle[side.battle].append(side)
    for battle, own in by_battle.items():
        attach(battle, "sides", own)
    return list(by_battle)


@compiled
def _waiting(campaign: int) -> QuerySet[Side]:
    return _sides_of(Battle.objects.filter(campaign=campaign, stage__in=Battle.WAITING))


def waiting(campaign: Campaign) -> list[Battle]:
    """The queue, in order."""
    return whole(_waiting(campaign))[::-1]


@compiled
def _with_ids(campaign: int, ids: list[int]) -> QuerySet[Side]:
    return _sides_of(Battle.objects.filter(campaign=campaign, pk__in=ids))


def by_id(campaign: Campaign, ids: Iterable[int]) -> dict[int, Battle]:
    return {battle.pk: battle for battle in whole(_with_ids(campaign, list(ids)))}


def why_unable(campaign: Campaign, gang: Gang) -> str:
    """Why the gang can take on no new battle."""
    if gang.retired:
        return gettext("%(gang)s have retired.") % {"gang": gang}
    return campaign.game_format.why_out(gang.state)


@compiled
def playing(campaign: int) -> QuerySet[Gang]:
    """The gangs that have not retired, by name."""
    gangs = Gang.objects.filter(campaign=campaign, retired=False)
    return gangs.select_related("zone").order_by("name")


@cache
def _latest(count: int) -> Callable[..., list[Side]]:
    @compiled
    def sides(campaign: int) -> QuerySet[Side]:
        battles = Battle.objects.filter(campaign=campaign)
        latest = battles.filter(stage__in=Battle.COUNTED).order_by("-order")[:count]
        queue = battles.filter(stage__in=Battle.WAITING)
        wanted = Q(pk__in=latest.values("pk")) | Q(pk__in=queue.values("pk"))
        return _sides_of(Battle.objects.filter(wanted))

    return sides


def recent(campaign: Campaign, count: int) -> list[Battle]:
    """The latest few that count, and the whole queue however long it is."""
    return whole(_latest(count)(campaign))


@compiled
def _latest_of_gang(campaign: int, gang: int) -> QuerySet[Side]:
    battles = Battle.objects.filter(campaign=campaign, sides__gang=gang)
    return _sides_of(battles.exclude(stage=Battle.Stage.WITHDRAWN).order_by("-order")[:8])


def latest_of(campaign: Campaign, gang: Gang) -> list[Battle]:
    """Its last eight, newest first."""
    return whole(_latest_of_gang(campaign, gang.pk))


def reread(battle: Battle, campaign: Campaign) -> Battle:
    if found := by_id(campaign, [battle.pk]):
        return found[battle.pk]
    raise Battle.DoesNotExist


def pairing(gangs: Iterable[Gang]) -> str:
    return " ".join(sorted(gang.key for gang in gangs))


@compiled
def _meetings(campaign: int, pairings: list[str]) -> QuerySet[Battle, Any]:
    battles = Battle.objects.filter(campaign=campaign, pairing__in=pairings)
    counted = battles.filter(stage__in=Battle.COUNTED).order_by("order")
    return counted.values_list("pk", "order", "pairing", "played_on")


def same_game(campaign: Campaign, gangs: list[Gang], day: date) -> Battle | None:
    """The latest pending or approved report that could be of this very game."""
    meetings = _meetings(campaign, [pairing(gangs)])
    alike = [pk for pk, *_rest, played_on in meetings if abs(played_on - day) <= SAME_EVENING]
    return next(iter(by_id(campaign, alike[-1:]).values()), None)


def duplicates(campaign: Campaign, battles: Sequence[Battle]) -> dict[int, int]:
    """For each of these battles that looks like a second report of one game, the first's id."""
    rows = _meetings(campaign, list({battle.pairing for battle in battles}))
    return {
        battle.pk: pk
        for battle in battles
        for pk, order, gangs, day in rows
        if order < battle.order and gangs == battle.pairing
        if abs(day - battle.played_on) <= SAME_EVENING
    }


@compiled
def _fought_in(campaign: int, cycle: int) -> QuerySet[Side, tuple[int]]:
    battles = Battle.objects.filter(campaign=campaign, cycle__number=cycle)
    counted = battles.filter(stage__in=Battle.COUNTED)
    return Side.objects.filter(battle__in=counted).values_list("gang")


def idle_gangs(campaign: Campaign, gangs: Iterable[Gang]) -> list[Gang]:
    """The gangs with no pending or approved report in the open Cycle."""
    if not (campaign.phase and campaign.phase.numbered) or campaign.game_format.draws.every_cycle:
        return []
    played = {pk for (pk,) in _fought_in(campaign, campaign.cycle)}
    return [gang for gang in gangs if gang.contends and gang.pk not in played]
