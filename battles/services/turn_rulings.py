"""What an arbitrator can do to a refereed turn and its board."""

from collections.abc import Collection, Mapping
from functools import partial

from django.utils.translation import gettext as _

from battles.queries import turn_progress as queries
from battles.services import turn_stages, voiding
from battles.services.approval import settle
from campaigns.locking import RefusalKeepingDice, writes
from campaigns.permissions import Viewer
from campaigns.services import cycles
from campaigns.services.bookkeeping import (
    enter_effects,
    entered,
    refusal_in,
    refuse_problems,
    resolve_and_reconcile,
    source_from_token,
)
from gangs import text
from gangs.models import Batch
from rules.engine import resolution as resolutions
from rules.engine.resolution import Resolution
from rules.errors import Conflict, Invalid

OVERRULED = "Overruled."


@writes
def roll_stage(viewer: Viewer, rulings: Mapping[str, object] | None = None) -> None:
    """Roll the coming stage's dice, so that its preview is whole. They are kept for good."""
    viewer.require_arbitrator()
    turn_stages.roll(viewer, queries.Progress(viewer.campaign).require_coming(), rulings or {}, {})


@writes
def run_stage(
    viewer: Viewer,
    turn: int,
    stage: str,
    rulings: Mapping[str, object] | None = None,
    dice: Mapping[str, str] | None = None,
    reason: str = "",
    digest: str | None = None,
) -> None:
    """Enter the coming stage now. That closes the orders, and calls off any unfought battle.

    Naming the stage makes a repeat harmless. Overruling it takes a reason. With a digest, enter
    only what that preview showed.
    """
    viewer.require_arbitrator()
    campaign, rulings, dice = viewer.campaign, rulings or {}, dice or {}
    progress = queries.Progress(campaign)
    if turn < progress.turn or (
        turn == progress.turn and stage in [done[0].slug for done in progress.done]
    ):
        return
    if progress.coming is None or (turn, stage) != (progress.turn, progress.coming.slug):
        raise Conflict(_("That is not the stage that comes next."), "stage")
    if waiting := progress.waiting_report:
        raise Conflict(_("A report must be settled first: %(report)s.") % {"report": waiting})
    preview = queries.preview(campaign, rulings, dice)
    refuse_problems(preview)
    if digest is not None and digest != resolutions.digest([preview]):
        raise Conflict(_("What this stage does has changed. Check it again."), "digest")
    reason = text.reason(reason) if reason or _overruled(preview, only_new=True) else ""
    resolution = turn_stages.roll(viewer, progress.coming, rulings, dice)
    if refusal := refusal_in(resolution) or _unknown_key_error(resolution, rulings, dice):
        raise RefusalKeepingDice(refusal)
    resolution.flags += _overruled(resolution)
    cycles.close_orders(viewer)
    turn_stages.enter_stage(viewer, progress.coming, resolution, reason)
    settle(viewer)


def _overruled(resolution: Resolution, only_new: bool = False) -> list[str]:
    """A die that was overruled before an undo is not new, and has had its reason."""
    rulings = [asked for asked in resolution.asked if asked.answer != asked.question.default]
    typed = [r for r in resolution.dice_source.rolls if r.thrown and r.thrown.origin == "table"]
    return [
        *(f"{OVERRULED} {asked.question.label} {asked.words}" for asked in rulings),
        *(f"{OVERRULED} {r.label}: {r.total}" for r in typed if not (only_new and r.stored)),
    ]


def _unknown_key_error(
    resolution: Resolution, rulings: Mapping[str, object], dice: Mapping[str, str]
) -> Invalid | None:
    if stray := rulings.keys() - {asked.question.key for asked in resolution.asked}:
        return Invalid(_("This stage has no question “%(key)s”.") % {"key": min(stray)}, "rulings")
    if stray := {k for k in dice if dice[k].strip()} - {
        roll.key for roll in resolution.dice_source.rolls
    }:
        return Invalid(_("This stage has no roll “%(key)s”.") % {"key": min(stray)}, "dice")
    return None


@writes
def undo_stage(viewer: Viewer, batch: Batch, reason: str, also: Collection[int] = ()) -> None:
    """Undo the latest stage. Its dice stand, and it then waits for an arbitrator."""
    viewer.require_arbitrator()
    if batch.kind != Batch.Kind.STAGE or batch.campaign_id != viewer.campaign.pk:
        raise Invalid(_("That entry is not a stage of a turn."), "batch")
    voiding.undo_entry(viewer, batch, reason, also)


@writes
def edit_board(viewer: Viewer, square: str, answers: Mapping[str, object], token: str = "") -> None:
    """Change one square or, with none, lay the board out afresh."""
    viewer.require_arbitrator()
    campaign, turns = viewer.campaign, viewer.campaign.game_format.require_turns()
    if entered(viewer, source := source_from_token("board", token)):
        return
    if not square and queries.last_stage(campaign):
        raise Conflict(_("Play has begun, so it cannot be laid out afresh."))
    edit = partial(turns.edit, square=square) if square else turns.lay_out

    resolution = resolve_and_reconcile(
        viewer,
        f"m{campaign.batches.count()}",
        list(campaign.gangs.all()),
        partial(edit, answers=answers),
    )
    if refusal := refusal_in(resolution) or _unknown_key_error(resolution, answers, {}):
        raise refusal
    title = f"{turns.board_name} was {'changed' if square else 'laid out'}"
    enter_effects(viewer, resolution, source, Batch.Kind.NOTICE, title)
