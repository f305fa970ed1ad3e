"""What a new version of a report takes over from the one before: its world, keys and dice."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import OuterRef, Q, Subquery

from battles.models import Battle
from battles.queries.resolving import report_of, resolve
from campaigns.permissions import Viewer
from campaigns.queries import fog
from campaigns.queries.offers import in_play
from gangs.models import Batch, Entry, Roll
from gangs.queries import NOT_AN_UNDO, world_of
from rules import offers
from rules.dice import parse
from rules.engine import effects, stated_figures
from rules.engine.effects import Adjust, Line
from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource, Thrown
from rules.engine.state import TIE, World

Json = dict[str, Any]


def world_before(battle: Battle) -> World:
    """An approved battle's gangs as it found them, by running the ledger backwards."""
    campaign = battle.campaign
    ties = Entry.objects.filter(gang__in=battle.gangs, effect__counter__startswith=TIE)
    tied = {tie.removeprefix(TIE) for tie in ties.values_list("effect__counter", flat=True)}
    gangs = list(campaign.gangs.filter(key__in={*battle.pairing.split(), *tied}))
    now, keys = world_of(campaign.pk, gangs), {gang.key for gang in gangs}
    world = World(
        {key: now.gangs[key] for key in keys},
        {key: held for key, held in now.holdings.items() if held.gang in {None, *keys}},
    )
    since = Entry.objects.filter(
        Q(gang__in=gangs) | Q(gang=None), batch__campaign=campaign, batch__gte=battle.batch_id
    )
    done = [effects.load(effect) for effect in since.values_list("effect", flat=True)]
    back = (replace(e, floor=None) if isinstance(e, Adjust) else e for e in effects.invert(done))
    return offers.as_today(effects.apply(world, back)[0], now, battle.key)


def stated_late(battle: Battle) -> set[str]:
    """The gangs that stated figures after approval, in entries that a correction leaves alone."""
    late = Entry.objects.filter(
        batch__campaign=battle.campaign_id,
        batch__group=battle.key,
        batch__kind=Batch.Kind.AFTERMATH,
    )
    return set(late.exclude(gang=None).values_list("gang__key", flat=True))


def without_figures(report: Report, gangs: Collection[str]) -> Report:
    def rest(answers: Mapping[str, object]) -> dict[str, object]:
        return {key: answers[key] for key in answers if key not in stated_figures.FIGURES}

    sides = (
        replace(s, aftermath=rest(s.aftermath)) if s.gang in gangs else s for s in report.sides
    )
    return replace(report, sides=tuple(sides))


def as_it_stands(battle: Battle, before: World, rolls: Mapping[str, Thrown]) -> Resolution:
    """Under today's code, so that it differs from a new version only by what was corrected."""
    report = without_figures(report_of(battle), stated_late(battle))
    if battle.stage == Battle.Stage.APPROVED:
        report = offers.as_paid(report, in_play(battle.campaign))
    return resolve(battle.campaign, battle.rules, before, report, DiceSource(rolls))


def corrected_lines(viewer: Viewer, battle: Battle) -> list[Line]:
    lines = [Line(**line | {"effect": effects.load(line["effect"])}) for line in battle.corrected]
    return [line for line in lines if fog.sees(viewer, line.effect.gang)]


def entered_dice(viewer: Viewer, battles: Sequence[Battle]) -> dict[str, list[Json]]:
    """By a battle's key, the dice that count in the ledger."""
    found: dict[str, dict[str, Json]] = {battle.key: {} for battle in battles}
    batches = viewer.campaign.batches.filter(NOT_AN_UNDO, group__in=found).order_by("pk")
    for key, kind, rolls in batches.values_list("group", "kind", "rolls"):
        kept = found[key] if kind == Batch.Kind.AFTERMATH else {}
        found[key] = kept | {r["key"]: r for r in rolls if fog.sees(viewer, r["gang"])}
    return {key: list(rolls.values()) for key, rolls in found.items()}


def set_aside(viewer: Viewer, counting: Mapping[str, Collection[str]]) -> dict[str, list[Json]]:
    """By a battle's key, its dice that do not count, and those of its dropped orders."""
    found: dict[str, list[Json]] = {key: [] for key in counting}
    is_off = Q(cancelled=True) | (Q(batch=None) & ~Q(battle__stage__in=Battle.COUNTED))
    dropped = viewer.campaign.orders.filter(is_off, battle__key__in=counting)
    rows = viewer.campaign.rolls.filter(
        Q(scope__in=counting) | Q(scope__in=dropped.values("key"))
    ).annotate(battle=Subquery(dropped.filter(key=OuterRef("scope")).values("battle__key")))
    for row in rows.order_by("pk"):
        battle = row.battle or row.scope
        if row.key not in counting[battle] and fog.sees(viewer, row.gang):
            found[battle].append(_described(row))
    return found


def _described(row: Roll) -> Json:
    """A die stored before dice had labels is known only by its purpose and its faces."""
    return {
        "key": row.key,
        "gang": row.gang,
        "label": row.label or row.key.split("/")[-2].partition(".")[0],
        "dice": row.dice,
        "faces": row.faces,
        "total": parse(row.dice).total(row.faces) if row.dice else sum(row.faces),
        "origin": row.origin,
    }
