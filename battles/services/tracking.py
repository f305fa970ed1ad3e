"""Switching a gang between keeping a summary and keeping a full roster.

A roster is typed in as a draft, so the gang stays a summary, and can fight, until it is complete.
"""

from collections.abc import Sequence
from functools import partial

from django.utils.translation import gettext as _

from battles.queries.imports import TYPED, ImportPreview, why_not_restated
from battles.services.imports import enter_import
from campaigns.locking import writes
from campaigns.models.imports import Import
from campaigns.permissions import Viewer
from campaigns.queries.calendar import require_unfinished
from campaigns.queries.events import conditions
from campaigns.services.bookkeeping import enter, resolve_step, source_from_token
from gangs.models import Batch, Gang
from rules.errors import Conflict
from rules.imports.statement import StatedFighter, StatedGang, Statement


def require_can_switch(viewer: Viewer, gang: Gang) -> None:
    viewer.require_acting_for(gang)
    require_unfinished(viewer.campaign)
    viewer.campaign.game_format.require_rosters()
    if gang.retired:
        raise Conflict(_("%(gang)s have retired.") % {"gang": gang})


def typed(gang: Gang, fighters: Sequence[StatedFighter], stash: Sequence[str]) -> Statement:
    """The fighters cost no credits. With none at all, a new gang has its budget to hire with."""
    figures = {"credits": gang.state["credits"]} if fighters else {}
    return Statement(TYPED, [StatedGang(gang.name, "", "", figures, fighters, stash)])


@writes
def save_draft(
    viewer: Viewer, gang: Gang, fighters: Sequence[StatedFighter], stash: Sequence[str]
) -> None:
    gang.refresh_from_db()
    require_can_switch(viewer, gang)
    if gang.has_roster:
        raise Conflict(_("%(gang)s have a roster already.") % {"gang": gang})
    draft = viewer.campaign.imports.filter(gang=gang, stage=Import.Stage.DRAFT).first() or Import(
        campaign=viewer.campaign,
        gang=gang,
        stage=Import.Stage.DRAFT,
        token=source_from_token("draft", ""),
    )
    draft.keep(typed(gang, fighters, stash))
    draft.save()


@writes
def keep_roster(
    viewer: Viewer, gang: Gang, fighters: Sequence[StatedFighter], stash: Sequence[str] = ()
) -> ImportPreview | None:
    gang.refresh_from_db()
    require_can_switch(viewer, gang)
    if gang.has_roster:
        return None
    return enter_import(viewer, typed(gang, fighters, stash), gang)[1]


@writes
def keep_summary(viewer: Viewer, gang: Gang) -> None:
    gang.refresh_from_db()
    require_can_switch(viewer, gang)
    campaign = viewer.campaign
    if not gang.has_roster:
        return
    if obstacle := why_not_restated(campaign, [gang]):
        raise Conflict(obstacle)
    scope = f"i{campaign.batches.count()}"
    step = partial(campaign.game_format.require_roster_importer().archive, gang=gang.key)
    resolution, _result = resolve_step(
        viewer, scope, [gang], step, conditions(campaign, campaign.cycle)
    )
    title = f"{gang} keep only their figures"
    enter(viewer, resolution, Batch(source=scope, kind=Batch.Kind.IMPORT, title=title))
