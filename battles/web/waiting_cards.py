"""A waiting report in the few lines that the dashboard gives it."""

from collections.abc import Mapping

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from battles.models import Battle, Side
from battles.queries import silence
from battles.queries.review import Review
from battles.queries.todo import answerable
from campaigns.permissions import Viewer

MOST_LINES = 4
"""Of weighty consequences. The others are counted, and the details have them all."""


DAY = "j\N{NO-BREAK SPACE}M"


def _awaited(side: Side) -> str:
    if side.word == Side.Word.SILENT:
        return _("%(gang)s confirmed it by silence.") % {"gang": side.gang}
    if side.word == Side.Word.NONE and side.gang.player_id is None:
        return _("%(gang)s have no player to confirm it.") % {"gang": side.gang}
    if side.word == Side.Word.NONE and not silence.is_awaited(side):
        return _("%(gang)s have not confirmed it.") % {"gang": side.gang}
    return ""


class Card:
    """Worked out once, since a page holds ten and its template asks for some parts often."""

    def __init__(self, viewer: Viewer, review: Review, places: Mapping[str, str]) -> None:
        battle, brief = review.battle, review.brief
        # A template neither formats `id`, which is text, nor groups it into thousands.
        self.pk, self.id = battle.pk, str(battle.pk)
        self.url, self.result, self.status = battle.get_absolute_url(), str(battle), battle.status
        self.status_label = _("Confirmed") if self.status == "confirmed" else battle.status_label
        self.setting = f"{battle.scenario_rules.name} · {date_format(battle.played_on, DAY)}"
        self.flags, self.digest, self.hides_stake = review.flags, review.digest, brief.hides_stake
        weighty = [each.told(places) for each in brief.weighty[:MOST_LINES]]
        if more := len(brief.weighty) - len(weighty):
            weighty.append(ngettext("And %d more change.", "And %d more changes.", more) % more)
        self.weighty = " ".join(weighty)
        sides = battle.all_sides if battle.stage == Battle.Stage.PENDING else []
        notes = [*map(_awaited, sides), *silence.outlooks(sides)]
        if battle.reported_by_id is None and battle.version == 1:
            notes.insert(0, _("It was sent from a table's slip."))
        self.note, self.version = " ".join(filter(None, notes)), battle.version
        self.refusal = review.way_on
        unconfirmed = answerable(viewer, battle) if sides and self.refusal else ()
        self.without_player = [
            s.gang for s in unconfirmed if s.word == Side.Word.NONE and not s.gang.player_id
        ]
