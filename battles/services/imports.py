"""Entering imports. It lives here because a pending report must not be counted twice."""

from functools import partial

from django.utils.translation import gettext as _

from battles.queries import imports as queries
from battles.queries.imports import Prospect, foresee
from campaigns.models.imports import Import
from campaigns.permissions import Seat
from campaigns.services import founding, house_rules, phases
from campaigns.services.bookkeeping import enter, give_notice, once, work_out
from campaigns.services.locking import writes
from gangs import text
from gangs.models import Batch, Gang
from gangs.services import register
from rules.errors import Conflict
from rules.imports import Statement

Stage = Import.Stage


@writes
def bring_in(
    seat: Seat,
    statement: Statement,
    gang: Gang | None = None,
    mine: bool = False,
    token: str = "",
    basis: int | None = None,
) -> tuple[Import, Prospect | None]:
    """Enter it, or send it to an arbitrator. A repeat of the token does nothing.

    `basis` is that of the preview that was shown, if one was.
    """
    seat.require_member()
    campaign, token = seat.campaign, once("import", token and f"{seat.user} {token}")
    if earlier := campaign.imports.filter(token=token).first():
        return earlier, None
    prospect = foresee(seat, statement, gang and campaign.gangs.get(pk=gang.pk), mine)
    if basis not in (None, prospect.basis):
        raise Conflict(_("The books have changed since this preview. Check it again."))
    sent = Import(campaign=campaign, token=token, by=seat.user, basis=prospect.basis)
    if statement.prices:
        house_rules.propose(seat, prospect.additions.layer)
        sent.stage = Stage.PROPOSED
    elif not prospect.changes_anything:
        sent.stage = Stage.UNCHANGED
    elif prospect.waits:
        _close(seat, prospect.updated, Stage.WAITING)
        sent.stage = Stage.WAITING
        sent.keep(statement)
    else:
        _enter(seat, sent, prospect)
    sent.gang = prospect.arrivals[0].gang if len(prospect.arrivals) == 1 else None
    sent.save()
    return sent, prospect


def _close(seat: Seat, gangs: list[Gang], stage: str) -> None:
    open_ = seat.campaign.imports.filter(gang__in=gangs, stage=stage)
    open_.update(stage=Stage.WITHDRAWN, stated={})


def _enter(seat: Seat, sent: Import, prospect: Prospect) -> None:
    campaign, arrivals = seat.campaign, prospect.changing
    if prospect.obstacle:
        raise Conflict(prospect.obstacle)
    who = str(arrivals[0].gang) if len(arrivals) == 1 else f"{len(arrivals)} gangs"
    if prospect.additions.layer:
        house_rules.adopt(seat, prospect.additions.layer, f"Custom entries added for {who}")
    for each in arrivals:
        gang = each.gang
        if each.is_new:
            made = founding.found_gang(
                seat,
                gang.name,
                gang.house,
                mine=gang.player is not None,
                colour=gang.colour,
                tracking=gang.tracking,
                deals=False,
            )
            gang.pk, gang.key = made.pk, made.key
        elif each.new_name:
            founding.restyle_gang(seat, gang, each.new_name, gang.colour, gang.emblem)
        gang.refresh_from_db()
        if each.stated.source_id:
            register.trace(gang, each.stated.source_id)
    scope, step = (
        f"i{campaign.batches.count()}",
        partial(queries.restate, campaign, prospect=prospect),
    )
    books, _result = work_out(seat, scope, list(campaign.gangs.all()), step)
    if seat.arbitrates and campaign.cycle and any(map(seat.plays, prospect.updated)):
        books.flags.append("An arbitrator adjusted their own gang.")
    source = prospect.statement.source
    title = f"{who}: {source.lower()}" if source == queries.TYPED else f"{who} imported ({source})"
    sent.batch = enter(seat, books, Batch(source=scope, kind=Batch.Kind.IMPORT, title=title))
    sent.stage, sent.stated = Stage.ENTERED, {}
    sent.prints = {each.gang.key: each.fingerprint for each in arrivals}
    # A late answer would be counted on top of the figures just stated.
    queries.open_questions(prospect.updated).update(left_open=[])
    _close(seat, [e.gang for e in arrivals if e.stated.fighters is not None], Stage.DRAFT)
    if campaign.is_under_way and any(each.is_new for each in arrivals):
        phases.deal(seat)


def _waiting(seat: Seat, gang: Gang, number: int | None, done: str) -> Import | None:
    """The gang's waiting update, or None if what is asked has been done already."""
    sent = seat.campaign.imports.filter(gang=gang).exclude(stage__in=(Stage.DRAFT, Stage.UNCHANGED))
    waiting = sent.filter(stage=Stage.WAITING)
    found = sent.filter(pk=number).first() if number else waiting.first() or sent.last()
    if found is None or found.stage not in (Stage.WAITING, done):
        raise Conflict(
            _("That update of %(gang)s is not waiting. It may have been replaced.") % {"gang": gang}
        )
    return found if found.stage == Stage.WAITING else None


@writes
def approve(seat: Seat, gang: Gang, number: int | None = None) -> None:
    """`number` is the id of the update that the arbitrator saw."""
    seat.require_arbitrator()
    if sent := _waiting(seat, gang, number, Stage.ENTERED):
        review = queries.review(seat, sent)
        if review.obstacle or review.prospect is None:
            raise Conflict(review.obstacle)
        _enter(seat, sent, review.prospect)
        sent.save()


@writes
def reject(seat: Seat, gang: Gang, reason: str, number: int | None = None) -> None:
    seat.require_arbitrator()
    if sent := _waiting(seat, gang, number, Stage.REJECTED):
        sent.stage, sent.stated, sent.reason = Stage.REJECTED, {}, text.reason(reason)
        sent.save()
        give_notice(seat, f"An update of {gang} was rejected", gang, sent.reason)


@writes
def withdraw(seat: Seat, gang: Gang, number: int | None = None) -> None:
    seat.require_acting_for(gang)
    if _waiting(seat, gang, number, Stage.WITHDRAWN):
        _close(seat, [gang], Stage.WAITING)
