"""Confirming or disputing a report that another side sent, in words or by silence."""

from django.utils.translation import gettext as _

from battles.models import Battle, Side
from battles.queries import silence
from battles.queries.battles import reread
from battles.queries.todo import answerable
from battles.services import fixtures
from battles.services.approval import settle
from battles.services.history import record_step, require_version, require_waiting
from campaigns.locking import in_turns, writes
from campaigns.models import Message
from campaigns.permissions import Viewer
from campaigns.services.bookkeeping import mark_unsettled
from gangs import clock, text
from gangs.models import Gang
from rules.errors import Conflict, Forbidden

Word = Side.Word


def _answer_report(
    viewer: Viewer, battle: Battle, gang: Gang | None, version: int | None, word: str, reason: str
) -> None:
    battle = reread(battle, viewer.campaign)
    sides = [side for side in answerable(viewer, battle) if gang is None or side.gang == gang]
    if not sides:
        raise Forbidden(_("Only an opponent of whoever reported this battle can answer it."))
    if word == Word.DISPUTED:
        reason = text.reason(reason)
    sides = [side for side in sides if (side.word, side.dispute) != (word, reason)]
    if not sides:
        return
    require_waiting(battle)
    require_version(battle, version)
    if battle.stage == Battle.Stage.RETURNED:
        raise Conflict(_("This report was sent back, and must be corrected first."))
    for side in sides:
        side.word, side.dispute = word, reason
        side.save()
        whose = "by" if viewer.plays(side.gang) else "on behalf of"
        record_step(viewer, battle, f"{word.capitalize()} {whose} {side.gang}", reason)
    if word == Word.CONFIRMED:
        fixtures.reveal_stake(viewer, battle)
    settle(viewer)


@writes
def confirm_report(
    viewer: Viewer, battle: Battle, gang: Gang | None = None, version: int | None = None
) -> None:
    _answer_report(viewer, battle, gang, version, Word.CONFIRMED, "")


@writes
def dispute_report(
    viewer: Viewer,
    battle: Battle,
    reason: str,
    gang: Gang | None = None,
    version: int | None = None,
) -> None:
    _answer_report(viewer, battle, gang, version, Word.DISPUTED, reason)


@writes
def note_seen(viewer: Viewer, battle: Battle, version: int | None) -> None:
    """That version has been on this person's screen, with the warning that silence confirms it."""
    battle = reread(battle, viewer.campaign)
    for side in battle.sides.all() if version == battle.version else ():
        if viewer.plays(side.gang) and silence.is_untold(side):
            mail = side.mail if side.told_to_id == side.gang.player_id else None
            side.told_at = (mail and mail.sent_at) or clock.now()
            side.told_to_id = side.gang.player_id
            side.save(update_fields=["told_to", "told_at"])


@writes
def note_mail(viewer: Viewer, side: Side, mail: Message) -> None:
    """It counts only once it has been sent. The side must have been read under the lock."""
    if silence.is_untold(side):
        side.told_to_id, side.told_at, side.mail = side.gang.player_id, None, mail
        side.save(update_fields=["told_to", "told_at", "mail"])


def confirm_by_silence(viewer: Viewer) -> None:
    """The job's part, with a transaction for each report. The caller then settles the queue."""
    if viewer.campaign.silence_confirms:
        due = silence.due().filter(battle__campaign=viewer.campaign).order_by("battle__order")
        for pk in in_turns(dict.fromkeys(due.values_list("battle", flat=True))):
            _confirm_by_silence(viewer, pk)


@writes
def _confirm_by_silence(viewer: Viewer, battle_id: int) -> None:
    for side in silence.due().filter(battle=battle_id).select_related("battle", "gang", "mail"):
        side.told_at = side.told_at or (side.mail.sent_at if side.mail else None)
        if side.told_at and side.told_at + silence.SILENCE <= clock.now():
            side.word = Word.SILENT
            action = f"Confirmed by silence: {side.gang} did not answer in three days"
            record_step(viewer, side.battle, action)
            fixtures.reveal_stake(viewer, side.battle)
            mark_unsettled(viewer)
        side.save(update_fields=["told_at", "word"])
