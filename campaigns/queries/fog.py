"""The part of the ledger that one viewer may see. Without fog of war, that is all of it.

A line under a gang is that gang's secret, and one under no gang is public.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from campaigns.permissions import Viewer
from gangs.models import Batch, Entry, Gang
from gangs.queries import NOT_AN_UNDO
from rules.engine.effects import Line, Note
from rules.engine.resolution import Resolution

Kind = Batch.Kind

SHARED = (Kind.BATTLE, Kind.CORRECTION, Kind.WALK_OVER)
"""Every gang with a line in one of these was there."""
ANNOUNCED = (Kind.STAGE, Kind.OPENING, Kind.CLOSING, Kind.EVENT, Kind.OFFER, Kind.AWARD)
"""Everybody knows that these happened, whatever they did."""
OWN_DICE = (Kind.BATTLE, Kind.CORRECTION, Kind.AFTERMATH, Kind.ORDER)
"""Other dice are the referee's, whichever gang they name."""


def _visible_gangs(viewer: Viewer) -> set[str | None]:
    return {None, *(gang.key for gang in viewer.own_gangs)}


def sees(viewer: Viewer, gang: str | None) -> bool:
    """Whether the viewer may read what is filed under that gang."""
    return not viewer.in_fog or gang in _visible_gangs(viewer)


def by_name(gangs: Iterable[Gang]) -> list[Gang]:
    """An order that gives nothing away."""
    return sorted(gangs, key=lambda gang: (gang.name.casefold(), gang.pk))


def seen(viewer: Viewer, resolution: Resolution) -> Resolution:
    """A resolution with only the viewer's part. Its world is still whole, and is not shown."""
    if not viewer.in_fog:
        return resolution
    visible = _visible_gangs(viewer)
    return replace(
        resolution,
        lines=[line for line in resolution.lines if line.effect.gang in visible],
        asked=[asked for asked in resolution.asked if asked.question.gang in visible],
        problems=[problem for problem in resolution.problems if problem.gang in visible],
        unrolled=[note for note in resolution.unrolled if note.gang in visible],
        dice_source=replace(
            resolution.dice_source,
            rolls=[roll for roll in resolution.dice_source.rolls if roll.gang in visible],
        ),
        flags=[],
    )


def known_batches(viewer: Viewer, batches: QuerySet[Batch]) -> QuerySet[Batch]:
    """Those that the viewer knows to have happened. An undo is as well known as what it undoes."""
    if not viewer.in_fog:
        return batches
    lines = Entry.objects.filter(batch=OuterRef("pk"))
    own = Q(Exists(lines.filter(gang__in=viewer.own_gangs)))
    others = Q(Exists(lines.exclude(gang=None).exclude(gang__in=viewer.own_gangs)))
    known = viewer.campaign.batches.filter(NOT_AN_UNDO).filter(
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
    """What the viewer may read of a batch that it knows of."""
    lines = batch.lines
    if not viewer.in_fog:
        return Record(lines, batch.rolls, batch.flags, batch.reason)
    visible = _visible_gangs(viewer)
    own = [line for line in lines if line.effect.gang in visible]
    rolls = [roll for roll in batch.rolls if batch.kind in OWN_DICE and roll["gang"] in visible]
    # An arbitrator's reason may speak of anything that the batch touched.
    is_whole = len(own) == len(lines) and (batch.undoes or batch).kind != Kind.STAGE
    return Record(own, rolls, [], batch.reason if is_whole else "")


def public_news(stage: Batch) -> list[str]:
    effects = (entry.line.effect for entry in stage.entries.filter(gang=None))
    return [effect.reason for effect in effects if isinstance(effect, Note)]
