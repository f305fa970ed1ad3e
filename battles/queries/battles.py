from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from functools import cache
from typing import Any

from django.db.models import DateField, Func, Prefetch, Q, QuerySet, Subquery, Value
from django.db.models.functions import Cast
from django.utils.translation import gettext

from battles.models import Battle, Side
from campaigns.models import Campaign
from gangs import clock
from gangs.compiled import attach, compiled
from gangs.models import Gang

LATEST = 5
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
    return for_report(campaign).filter(retired=False).order_by("name")


def for_report(campaign: int) -> QuerySet[Gang]:
    """Each gang has its Zone, and the campaign's `report_count`, which numbers the next report."""
    count = Battle.objects.filter(campaign=campaign).values(count=Func("pk", function="COUNT"))
    gangs = Gang.objects.filter(campaign=campaign).select_related("zone")
    return gangs.annotate(report_count=Subquery(count.order_by()))


@cache
def _latest(count: int) -> Callable[..., list[Side]]:
    @compiled
    def sides(campaign: int) -> QuerySet[Side]:
        battles = Battle.objects.filter(campaign=campaign)
        latest = battles.filter(stage__in=Battle.COUNTED).order_by("-order")[:count]
        queue = battles.filter(stage__in=Battle.WAITING)
        wanted = Q(pk__in=latest.values("pk")) | Q(pk__in=queue.values("pk"))
        found = _sides_of(Battle.objects.filter(wanted))
        return found.select_related(None).select_related("battle__cycle")

    return sides


def recent(campaign: Campaign, gangs: Iterable[Gang], count: int) -> list[Battle]:
    """The latest few that count, and the whole queue however long it is, with these `gangs`."""
    sides, known = _latest(count)(campaign), {gang.pk: gang for gang in gangs}
    for side in sides:
        # One that was founded since the caller read the rest is read on demand.
        if side.gang_id in known:
            side.gang = known[side.gang_id]
    return whole(sides)


@compiled
def _latest_of_gang(campaign: int, gang: int, also: list[int]) -> QuerySet[Side]:
    own = Battle.objects.filter(campaign=campaign, sides__gang=gang)
    latest = own.exclude(stage=Battle.Stage.WITHDRAWN).order_by("-order")[:LATEST]
    return _sides_of(Battle.objects.filter(Q(pk__in=latest.values("pk")) | Q(pk__in=also)))


def latest_of(campaign: Campaign, gang: Gang, also: Iterable[int] = ()) -> list[Battle]:
    """Its `LATEST` few and those with these ids, newest first."""
    return whole(_latest_of_gang(campaign, gang.pk, [0, *also]))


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


@compiled
def _like(campaign: int, gangs: str, first: str, last: str) -> QuerySet[Side]:
    battles = Battle.objects.filter(campaign=campaign, pairing=gangs)
    days = [Cast(Value(day), DateField()) for day in (first, last)]
    alike = battles.filter(stage__in=Battle.COUNTED, played_on__range=days).order_by("-order")[:1]
    return _sides_of(battles.filter(Q(stage=Battle.Stage.WITHDRAWN) | Q(pk__in=alike.values("pk"))))


def earlier_reports(
    campaign: Campaign, gangs: Sequence[Gang], day: date
) -> tuple[Battle | None, Battle | None]:
    """The latest reports that could be of this very game: one that counts, and one withdrawn."""
    days = str(day - SAME_EVENING), str(day + SAME_EVENING)
    found, lately = whole(_like(campaign, pairing(gangs), *days)), clock.now() - SAME_EVENING
    withdrawn = (
        each
        for each in found
        if each.stage == Battle.Stage.WITHDRAWN
        if abs(each.played_on - day) <= SAME_EVENING or each.steps.latest("at").at > lately
    )
    return next((b for b in found if b.stage in Battle.COUNTED), None), next(withdrawn, None)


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
