"""From a summary to a roster, and back.

A roster is typed in as a draft, so the gang stays a summary, and can fight, until it is complete.
"""

from collections.abc import Sequence
from functools import partial

from django.utils.translation import gettext as _

from battles.queries.imports import TYPED, Prospect, pending_report, require_open
from battles.services.imports import bring_in
from campaigns.models.imports import Import
from campaigns.permissions import Seat
from campaigns.queries.events import conditions
from campaigns.services.bookkeeping import enter, once, work_out
from campaigns.services.locking import writes
from gangs.models import Batch, Gang
from rules.errors import Conflict
from rules.imports import StatedFighter, StatedGang, Statement


def _ready(seat: Seat, gang: Gang) -> None:
    gang.refresh_from_db()
    seat.require_acting_for(gang)
    require_open(seat.campaign)
    if gang.retired:
        raise Conflict(_("%(gang)s have retired.") % {"gang": gang})


def typed(gang: Gang, fighters: Sequence[StatedFighter], stash: Sequence[str]) -> Statement:
    """The fighters cost no credits. With none at all, a new gang has its budget to hire with."""
    figures = {"credits": gang.state["credits"]} if fighters else {}
    return Statement(TYPED, [StatedGang(gang.name, "", "", figures, fighters, stash)])


@writes
def save_draft(
    seat: Seat, gang: Gang, fighters: Sequence[StatedFighter], stash: Sequence[str]
) -> None:
    _ready(seat, gang)
    if gang.has_roster:
        raise Conflict(_("%(gang)s have a roster already.") % {"gang": gang})
    draft = seat.campaign.imports.filter(gang=gang, stage=Import.Stage.DRAFT).first() or Import(
        campaign=seat.campaign, gang=gang, stage=Import.Stage.DRAFT, token=once("draft", "")
    )
    draft.keep(typed(gang, fighters, stash))
    draft.save()


@writes
def keep_roster(
    seat: Seat, gang: Gang, fighters: Sequence[StatedFighter], stash: Sequence[str] = ()
) -> Prospect | None:
    _ready(seat, gang)
    if gang.has_roster:
        return None
    return bring_in(seat, typed(gang, fighters, stash), gang)[1]


@writes
def keep_summary(seat: Seat, gang: Gang) -> None:
    _ready(seat, gang)
    campaign = seat.campaign
    if not gang.has_roster:
        return
    if obstacle := pending_report(campaign, [gang]):
        raise Conflict(obstacle)
    scope, step = (
        f"i{campaign.batches.count()}",
        partial(campaign.play.require_importer().archive, gang=gang.key),
    )
    books, _result = work_out(seat, scope, [gang], step, conditions(campaign, campaign.cycle))
    title = f"{gang} keep only their figures"
    enter(seat, books, Batch(source=scope, kind=Batch.Kind.IMPORT, title=title))
