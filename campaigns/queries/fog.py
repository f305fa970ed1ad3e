"""What the fog of war leaves of the ledger for one seat. Without fog, that is all of it.

A line under a gang is that gang's secret, and one under no gang is public.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from campaigns.permissions import Viewer
from gangs.models import Batch, Entry, Gang
from rules.engine.effects import Line, Note
from rules.engine.resolution import Resolution

Kind = Batch.Kind

SHARED = (Kind.BATTLE, Kind.WALK_OVER)
"""Every gang with a line in one of these was there."""
ANNOUNCED = (Kind.STAGE, Kind.OPENING, Kind.CLOSING, Kind.EVENT)
"""Everybody knows that these happened, whatever they did."""
OWN_DICE = (Kind.BATTLE, Kind.AFTERMATH, Kind.ORDER)
"""Other dice are the referee's, whichever gang they name."""


def _eyes(viewer: Viewer) -> set[str | None]:
    return {None, *(gang.key for gang in viewer.own_gangs)}


def by_name(gangs: Iterable[Gang]) -> list[Gang]:
    """An order that gives nothing away."""
    return sorted(gangs, key=lambda gang: (gang.name.casefold(), gang.pk))


def seen(viewer: Viewer, resolution: Resolution) -> Resolution:
    """A resolution with only this seat's part of it. Its world is still whole, and is not shown."""
    if not viewer.in_fog:
        return resolution
    eyes = _eyes(viewer)
    return replace(
        resolution,
        lines=[line for line in resolution.lines if line.effect.gang in eyes],
        asked=[asked for asked in resolution.asked if asked.question.gang in eyes],
        problems=[problem for problem in resolution.problems if problem.gang in eyes],
        unrolled=[note for note in resolution.unrolled if note.gang in eyes],
        dice_source=replace(
            resolution.dice_source,
            rolls=[roll for roll in resolution.dice_source.rolls if roll.gang in eyes],
        ),
        flags=[],
    )


def known_batches(viewer: Viewer, batches: QuerySet[Batch]) -> QuerySet[Batch]:
    """Those that this seat knows to have happened. An undo is as well known as what it undoes."""
    if not viewer.in_fog:
        return batches
    lines = Entry.objects.filter(batch=OuterRef("pk"))
    own = Q(Exists(lines.filter(gang__in=viewer.own_gangs)))
    others = Q(Exists(lines.exclude(gang=None).exclude(gang__in=viewer.own_gangs)))
    known = viewer.campaign.batches.filter(undoes=None).filter(
        Q(kind__in=ANNOUNCED)
        | (Q(kind__in=(*SHARED, Kind.FOUNDING)) & own)
        | (~others & (own | Q(kind=Kind.NOTICE)))
    )
    return batches.filter(Q(pk__in=known) | Q(undoes__in=known))


@dataclass(frozen=True)
class Record:
    lines: list[Line]
    rolls: list[dict[str, Any]]
    flags: list[str]
    reason: str


def record(viewer: Viewer, batch: Batch) -> Record:
    """What this seat may read of a batch that it knows of."""
    lines = batch.lines
    if not viewer.in_fog:
        return Record(lines, batch.rolls, batch.flags, batch.reason)
    eyes = _eyes(viewer)
    own = [line for line in lines if line.effect.gang in eyes]
    rolls = [roll for roll in batch.rolls if batch.kind in OWN_DICE and roll["gang"] in eyes]
    # An arbitrator's reason may speak of anything that the batch touched.
    is_whole = len(own) == len(lines) and (batch.undoes or batch).kind != Kind.STAGE
    return Record(own, rolls, [], batch.reason if is_whole else "")


def public_news(stage: Batch) -> list[str]:
    effects = (entry.line.effect for entry in stage.entries.filter(gang=None))
    return [effect.reason for effect in effects if isinstance(effect, Note)]
