"""Resolving a step with the campaign's rules, and entering its effects in the ledger."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from campaigns.permissions import Viewer
from campaigns.queries.lineage import require_not_carried_over
from campaigns.services import landmarks
from gangs.models import Batch, Gang
from gangs.queries import describe_rolls, world_of
from gangs.services import dice, ledger
from rules.engine.effects import Note
from rules.engine.reports import InForce
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from rules.engine.state import World
from rules.errors import Conflict, Invalid, Refusal

T = TypeVar("T")


def resolve_step(
    viewer: Viewer,
    scope: str,
    gangs: Sequence[Gang],
    step: Callable[[Resolution], T],
    events: Sequence[InForce] = (),
    cycle: int | None = None,
) -> tuple[Resolution, T]:
    """Resolve a step against the approved state, with its dice stored under the scope."""
    return resolve_in(viewer, scope, world_of(viewer.campaign.pk, gangs), step, events, cycle)


def resolve_in(
    viewer: Viewer,
    scope: str,
    world: World,
    step: Callable[[Resolution], T],
    events: Sequence[InForce] = (),
    cycle: int | None = None,
) -> tuple[Resolution, T]:
    campaign = viewer.campaign

    def resolve(dice_source: DiceSource) -> tuple[Resolution, T]:
        number = campaign.cycle if cycle is None else cycle
        resolution = Resolution(campaign.rules, world, scope, dice_source, events, number)
        return resolution, step(resolution)

    return dice.roll_missing(campaign.pk, scope, resolve, {}, viewer.user)


def resolve_and_reconcile(
    viewer: Viewer,
    scope: str,
    gangs: Sequence[Gang],
    step: Callable[[Resolution], object],
    events: Sequence[InForce] = (),
    cycle: int | None = None,
) -> Resolution:
    """As `resolve_step`, and then let the format apply whatever follows from the step."""

    def reconciled(resolution: Resolution) -> None:
        step(resolution)
        viewer.campaign.game_format.reconcile(resolution)

    return resolve_step(viewer, scope, gangs, reconciled, events, cycle)[0]


def resolve_with_dice(
    viewer: Viewer,
    scope: str,
    resolve: Callable[[DiceSource], Resolution],
    typed: Mapping[str, str],
) -> Resolution:
    """Use the scope's stored dice, then the typed ones, and roll and store the rest."""
    return dice.roll_missing(
        viewer.campaign.pk, scope, lambda source: (resolve(source), None), typed, viewer.user
    )[0]


def refusal_in(resolution: Resolution, gang: str | None = None) -> Refusal | None:
    """The first problem, or one gang's first: bad input, or a conflict with a gang's state."""
    unreadable = {asked.question.key for asked in resolution.asked if asked.error}
    unreadable |= {roll.key for roll in resolution.dice_source.rolls if roll.error}
    for problem in resolution.problems:
        if gang is None or problem.gang == gang:
            kind = Conflict if problem.gang and problem.question not in unreadable else Invalid
            return kind(problem.message, problem.question)
    return None


def refuse_problems(resolution: Resolution, gang: str | None = None) -> None:
    if refusal := refusal_in(resolution, gang):
        raise refusal


def enter_effects(
    viewer: Viewer, resolution: Resolution, source: str, kind: str, title: str, **rest: Any
) -> Batch | None:
    """A step that changed nothing leaves no entry."""
    batch = Batch(source=source, kind=kind, title=title, **rest)
    return enter(viewer, resolution, batch) if resolution.effects else None


def enter(viewer: Viewer, resolution: Resolution, batch: Batch) -> Batch:
    complete(viewer, resolution, batch)
    batch = ledger.record(batch, resolution.effects)
    if batch.kind == Batch.Kind.FOUNDING or landmarks.adds_a_place(resolution.effects):
        landmarks.place_landmarks(viewer.campaign)
    return batch


def complete(viewer: Viewer, resolution: Resolution, batch: Batch) -> None:
    """Make a batch ready for the ledger, or refuse it."""
    refuse_problems(resolution)
    campaign = viewer.campaign
    if campaign.status == campaign.Status.FINISHED and not viewer.is_job:
        touched = {effect.gang for effect in resolution.effects}
        require_not_carried_over(campaign, *campaign.gangs.filter(key__in=touched))
    batch.campaign, batch.actor = campaign, batch.actor or viewer.user
    batch.cycle = campaign.cycle if batch.cycle is None else batch.cycle
    batch.rolls, batch.flags = describe_rolls(resolution.dice_source.rolls), resolution.flags
    mark_unsettled(viewer)


def mark_unsettled(viewer: Viewer) -> None:
    """Ask the sweep to look at the pending reports again."""
    if not viewer.campaign.unsettled:
        viewer.campaign.unsettled = True
        viewer.campaign.save(update_fields=["unsettled"])


def source_from_token(kind: str, token: str = "") -> str:
    """A batch source that makes a form sent twice count once. With no token, it is unique."""
    return f"{kind}:{uuid.uuid5(uuid.NAMESPACE_URL, token) if token else uuid.uuid4()}"


def log_notice(
    viewer: Viewer,
    title: str,
    gang: Gang | None = None,
    reason: str = "",
    source: str = "notice",
    flags: Sequence[str] = (),
) -> None:
    """Log something that changes no figure."""
    batch = Batch(
        campaign=viewer.campaign,
        source=source_from_token(source),
        kind=Batch.Kind.NOTICE,
        title=title,
        reason=reason,
        flags=list(flags),
        actor=viewer.user,
        cycle=viewer.campaign.cycle,
    )
    ledger.record(batch, [Note(gang.key, title)] if gang else [])
    if not viewer.campaign.cycle:
        # Gangs change Zone by notice, and until the start the map follows them.
        landmarks.place_landmarks(viewer.campaign)


def entered(viewer: Viewer, source: str) -> Batch | None:
    return viewer.campaign.batches.filter(source=source).first()
