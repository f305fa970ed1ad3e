"""Undoing what the ledger holds. It lives here because any undo may take battles with it."""

from collections.abc import Collection, Sequence

from django.db.models import Q
from django.utils.translation import gettext as _

from battles.models import Battle, Challenge
from battles.queries import holdups
from battles.queries.battles import reread
from battles.queries.challenges import draw_of
from battles.services import cycle_steps, fixtures, turn_stages
from battles.services.approval import settle
from battles.services.history import move_to
from campaigns.locking import writes
from campaigns.permissions import Viewer
from campaigns.queries.lineage import require_not_carried_over, sequel_of
from campaigns.services import cycles, phases
from gangs import text
from gangs.models import Batch
from gangs.queries import batches_in_force
from gangs.services.undo import undo
from rules.errors import Conflict


@writes
def undo_entry(
    viewer: Viewer, batch: Batch, reason: str, also: Collection[int] = ()
) -> list[Batch]:
    """Return all that was undone, newest first.

    `also` names the later entries in the way that the arbitrator agrees to undo too.
    """
    viewer.require_arbitrator()
    reason = text.reason(reason)
    undone = undo(batch, viewer.user, reason, also)
    _follow_undo(viewer, undone, reason)
    return undone


def _follow_undo(viewer: Viewer, undone: Sequence[Batch], reason: str) -> None:
    touched = {line.effect.gang for each in undone for line in each.lines}
    require_not_carried_over(viewer.campaign, *viewer.campaign.gangs.filter(key__in=touched))
    for battle in Battle.objects.filter(batch__in=undone):
        move_to(viewer, battle, Battle.Stage.VOID, "Voided", reason)
    for challenge in viewer.campaign.challenges.filter(
        Q(battle__batch__in=undone) | Q(batch__in=undone)
    ):
        fixtures.reopen(viewer.campaign, challenge, only_drawn=True)
    if viewer.campaign.game_format.turns:
        turn_stages.follow_undo(viewer, undone)
    if any(each.kind == Batch.Kind.OPENING for each in undone):
        fixtures.redraw_finals(viewer)
    phases.reconcile(viewer, touched)
    settle(viewer)


@writes
def void_battle(viewer: Viewer, battle: Battle, reason: str, also: Collection[int] = ()) -> None:
    viewer.require_arbitrator()
    batch = reread(battle, viewer.campaign).batch
    if batch is None:
        raise Conflict(_("Only an approved battle can be voided."))
    undo_entry(viewer, batch, reason, also)


@writes
def resume_phase(viewer: Viewer, also: Collection[int] = ()) -> None:
    """Go back to a phase that ended early, on a result that no longer stands."""
    viewer.require_arbitrator()
    if not holdups.ended_too_early(viewer.campaign):
        raise Conflict(_("No phase has ended too early."))
    _follow_undo(viewer, cycle_steps.go_back(viewer, also), "Its phase ended too early")


@writes
def reopen_campaign(viewer: Viewer) -> None:
    """Take back the end, as when the battle that brought it early is void."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if campaign.status != campaign.Status.FINISHED:
        return
    if sequel := sequel_of(campaign):
        raise Conflict(
            _("%(sequel)s has been opened, so this campaign stays closed.") % {"sequel": sequel}
        )
    byes = draw_of(campaign, campaign.cycle).filter(state=Challenge.State.BYE)
    closing = Q(kind=Batch.Kind.CLOSING, cycle=campaign.cycle) | Q(pk__in=byes.values("batch"))
    for batch in batches_in_force(campaign.pk).filter(closing).order_by("-pk"):
        undo(batch, viewer.user, "The campaign was reopened", ())
    byes.update(batch=None)
    cycles.reopen(viewer)
    for table in draw_of(campaign, campaign.cycle).filter(state=Challenge.State.LAPSED):
        fixtures.reopen(campaign, table, only_drawn=True)
    fixtures.redraw_finals(viewer)
    settle(viewer)
    if campaign.is_under_way:
        return
    if campaign.game_format.turns:
        raise Conflict(_("It would end again at once. Undo its last stage in the log instead."))
    raise Conflict(_("It would end again at once. First void the battle that ended it."))
