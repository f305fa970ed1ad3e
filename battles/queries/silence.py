"""When an opponent's silence confirms a report.

A side is told when its mail has been handed to a mail server, or when the report has been on its
player's screen. The three days run from the earlier of those, for that version and that player.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from battles.models import Battle, Side
from gangs import clock
from rules.engine.changes import in_words

SILENCE = timedelta(days=3)


def is_awaited(side: Side) -> bool:
    """Its silence can confirm the report, once it has been told."""
    battle = side.battle
    if side.word != Side.Word.NONE or side.gang.player_id is None:
        return False
    return battle.campaign.silence_confirms and battle.status == "submitted"


def confirms_at(side: Side) -> datetime | None:
    if side.told_at and side.told_to_id == side.gang.player_id and is_awaited(side):
        return side.told_at + SILENCE
    return None


def is_untold(side: Side) -> bool:
    return is_awaited(side) and confirms_at(side) is None


def _when(side: Side, moment: datetime) -> str:
    return date_format(moment.astimezone(side.battle.campaign.tzinfo), "l j F, H:i")


def warning(side: Side) -> str:
    """For the side's own player."""
    if moment := confirms_at(side):
        text = _("If you have not answered by %(when)s, it counts as confirmed.")
        return text % {"when": _when(side, moment)}
    if is_awaited(side):
        return _("If you do not answer within three days, it counts as confirmed.")
    return ""


def outlooks(sides: Iterable[Side]) -> list[str]:
    """For everybody else. Those who have not been told share a sentence."""
    said, untold = [], []
    for side in sides:
        if moment := confirms_at(side):
            text = _("Unless %(gang)s answer, their silence confirms it on %(when)s.")
            said.append(text % {"gang": side.gang, "when": _when(side, moment)})
        elif is_awaited(side):
            untold.append(side.gang.name)
    if untold:
        text = _("%(gang)s have not been told yet. Once they are, three days' silence confirms it.")
        said.append(text % {"gang": in_words(untold)})
    return said


def due() -> QuerySet[Side, Any]:
    """In every campaign, the sides whose three days are up, or have just begun by mail."""
    disputes = Side.objects.filter(battle=OuterRef("battle"), word=Side.Word.DISPUTED)
    is_up = Q(told_at__lte=clock.now() - SILENCE)
    is_mailed = Q(told_at=None, mail__sent_at__isnull=False)
    return Side.objects.filter(
        is_up | is_mailed,
        ~Exists(disputes),
        word=Side.Word.NONE,
        told_to=F("gang__player"),
        battle__stage=Battle.Stage.PENDING,
        battle__campaign__silence_confirms=True,
    )
