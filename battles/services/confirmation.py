"""Confirming or disputing a report that another side sent."""

from django.utils.translation import gettext as _

from battles.models import Battle, Side
from battles.queries.battles import reread
from battles.queries.todo import answerable
from battles.services import fixtures
from battles.services.approval import settle
from battles.services.history import record_step, require_version, require_waiting
from campaigns.locking import writes
from campaigns.permissions import Viewer
from gangs import text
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
