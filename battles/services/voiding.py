"""Undoing what the ledger holds. It lives here because any undo may take battles with it."""

from collections.abc import Collection

from django.db.models import Q

from battles.models import Battle
from battles.queries.battles import reread
from battles.services import fixtures
from battles.services.approval import settle
from battles.services.history import move_to
from campaigns.permissions import Seat
from campaigns.services import phases
from campaigns.services.locking import writes
from gangs import text
from gangs.models import Batch
from gangs.services.undo import undo
from rules.errors import Conflict


@writes
def undo_entry(seat: Seat, batch: Batch, reason: str, also: Collection[int] = ()) -> None:
    """`also` names the later entries in the way that the arbitrator agrees to undo too."""
    seat.require_arbitrator()
    reason = text.reason(reason)
    undone = undo(batch, seat.user, reason, also)
    for battle in Battle.objects.filter(batch__in=undone):
        move_to(seat, battle, Battle.Stage.VOID, "Voided", reason)
    for challenge in seat.campaign.challenges.filter(
        Q(battle__batch__in=undone) | Q(batch__in=undone)
    ):
        fixtures.reopen(seat.campaign, challenge, only_drawn=True)
    phases.reconcile(seat, {line.effect.gang for each in undone for line in each.lines})
    settle(seat)


@writes
def void_battle(seat: Seat, battle: Battle, reason: str, also: Collection[int] = ()) -> None:
    seat.require_arbitrator()
    batch = reread(battle, seat.campaign).batch
    if batch is None:
        raise Conflict("Only an approved battle can be voided.")
    undo_entry(seat, batch, reason, also)
