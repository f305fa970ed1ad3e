"""Entering imports. It lives here because a pending report must not be counted twice."""

from functools import partial

from django.utils.translation import gettext as _

from battles.queries import imports as queries
from battles.queries.imports import ImportPreview, preview_import
from campaigns.locking import writes
from campaigns.models.imports import Import
from campaigns.permissions import Viewer
from campaigns.services import founding, house_rules, landmarks, phases
from campaigns.services.bookkeeping import enter, log_notice, resolve_step, source_from_token
from gangs import text
from gangs.models import Batch, Gang
from gangs.services import register
from rules.errors import Conflict
from rules.imports.statement import Statement

Stage = Import.Stage


@writes
def enter_import(
    viewer: Viewer,
    statement: Statement,
    gang: Gang | None = None,
    mine: bool = False,
    token: str = "",
    basis: int | None = None,
) -> tuple[Import, ImportPreview | None]:
    """Enter it, or send it to an arbitrator. A repeat of the token does nothing.

    `basis` is that of the preview that was shown, if one was.
    """
    viewer.require_member()
    campaign, token = (
        viewer.campaign,
        source_from_token("import", token and f"{viewer.user} {token}"),
    )
    if earlier := campaign.imports.filter(token=token).first():
        return earlier, None
    import_preview = preview_import(
        viewer, statement, gang and campaign.gangs.get(pk=gang.pk), mine
    )
    if basis not in (None, import_preview.basis):
        raise Conflict(_("The books have changed since this preview. Check it again."))
    sent = Import(campaign=campaign, token=token, by=viewer.user, basis=import_preview.basis)
    if statement.prices:
        house_rules.propose(viewer, import_preview.additions.layer)
        sent.stage = Stage.PROPOSED
    elif not import_preview.changes_anything:
        sent.stage = Stage.UNCHANGED
    elif import_preview.waits:
        _withdraw_open(viewer, import_preview.updated, Stage.WAITING)
        sent.stage = Stage.WAITING
        sent.keep(statement)
    else:
        _enter(viewer, sent, import_preview)
    sent.gang = import_preview.arrivals[0].gang if len(import_preview.arrivals) == 1 else None
    sent.save()
    return sent, import_preview


def _withdraw_open(viewer: Viewer, gangs: list[Gang], stage: str) -> None:
    viewer.campaign.imports.filter(gang__in=gangs, stage=stage).update(
        stage=Stage.WITHDRAWN, stated={}
    )


def _enter(viewer: Viewer, sent: Import, import_preview: ImportPreview) -> None:
    campaign, arrivals = viewer.campaign, import_preview.changing
    if import_preview.obstacle:
        raise Conflict(import_preview.obstacle)
    who = str(arrivals[0].gang) if len(arrivals) == 1 else f"{len(arrivals)} gangs"
    if import_preview.additions.layer:
        house_rules.adopt(viewer, import_preview.additions.layer, f"Custom entries added for {who}")
    for each in (each for each in arrivals if not each.is_new):
        gang = each.gang
        if each.new_name:
            founding.restyle_gang(viewer, gang, each.new_name, gang.colour, gang.emblem)
        gang.refresh_from_db()
        register.await_player(gang, each.stated.player)
        if each.stated.source_id:
            register.trace(gang, each.stated.source_id)
    new = [each for each in arrivals if each.is_new]
    for each in new:
        each.gang.key, each.gang.source_id = "", each.stated.source_id
        each.gang.player_name = register.awaited_name(each.gang, each.stated.player)
    if new:
        founding.found_together(viewer, [each.gang for each in new])
        landmarks.place_landmarks(campaign)
    scope = f"i{campaign.batches.count()}"
    step = partial(queries.restate, campaign, import_preview=import_preview)
    resolution, _result = resolve_step(viewer, scope, list(campaign.gangs.all()), step)
    if viewer.arbitrates and campaign.cycle and any(map(viewer.plays, import_preview.updated)):
        resolution.flags.append("An arbitrator adjusted their own gang.")
    source = import_preview.statement.source
    title = f"{who}: {source.lower()}" if source == queries.TYPED else f"{who} imported ({source})"
    sent.batch = enter(viewer, resolution, Batch(source=scope, kind=Batch.Kind.IMPORT, title=title))
    sent.stage, sent.stated = Stage.ENTERED, {}
    sent.prints = {each.gang.key: each.fingerprint for each in arrivals}
    # A late answer would be counted on top of the figures just stated.
    queries.open_questions(import_preview.updated).update(left_open=[])
    _withdraw_open(viewer, [e.gang for e in arrivals if e.stated.fighters is not None], Stage.DRAFT)
    if campaign.is_under_way and new:
        phases.deal(viewer)


def _waiting(viewer: Viewer, gang: Gang, number: int | None, done: str) -> Import | None:
    """The gang's waiting update, or None if what is asked has been done already."""
    sent = viewer.campaign.imports.filter(gang=gang).exclude(
        stage__in=(Stage.DRAFT, Stage.UNCHANGED)
    )
    waiting = sent.filter(stage=Stage.WAITING)
    found = sent.filter(pk=number).first() if number else waiting.first() or sent.last()
    if found is None or found.stage not in (Stage.WAITING, done):
        raise Conflict(
            _("That update of %(gang)s is not waiting. It may have been replaced.") % {"gang": gang}
        )
    return found if found.stage == Stage.WAITING else None


@writes
def approve(viewer: Viewer, gang: Gang, number: int | None = None) -> None:
    """`number` is the id of the update that the arbitrator saw."""
    viewer.require_arbitrator()
    if sent := _waiting(viewer, gang, number, Stage.ENTERED):
        review = queries.Review(viewer, sent)
        if review.obstacle or review.import_preview is None:
            raise Conflict(review.obstacle)
        _enter(viewer, sent, review.import_preview)
        sent.save()


@writes
def reject(viewer: Viewer, gang: Gang, reason: str, number: int | None = None) -> None:
    viewer.require_arbitrator()
    if sent := _waiting(viewer, gang, number, Stage.REJECTED):
        sent.stage, sent.stated, sent.reason = Stage.REJECTED, {}, text.reason(reason)
        sent.save()
        log_notice(viewer, f"An update of {gang} was rejected", gang, sent.reason)


@writes
def withdraw(viewer: Viewer, gang: Gang, number: int | None = None) -> None:
    viewer.require_acting_for(gang)
    if _waiting(viewer, gang, number, Stage.WITHDRAWN):
        _withdraw_open(viewer, [gang], Stage.WAITING)
