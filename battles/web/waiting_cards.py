"""A waiting report in the few lines that the dashboard gives it."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from battles.models import Battle, Side
from battles.queries import silence
from battles.queries.review import Review

MOST_LINES = 4
"""Of weighty consequences. The others are counted, and the details have them all."""


DAY = "j\N{NO-BREAK SPACE}M"


@dataclass(frozen=True)
class Card:
    pk: int
    id: str
    """The same as text, which a template neither formats nor groups into thousands."""
    url: str
    result: str
    status: str
    status_label: str
    setting: str
    weighty: str
    flags: list[str]
    note: str
    refusal: str
    digest: str
    hides_stake: bool


def _awaited(side: Side) -> str:
    if side.word == Side.Word.SILENT:
        return _("%(gang)s confirmed it by silence.") % {"gang": side.gang}
    if side.word == Side.Word.NONE and side.gang.player_id is None:
        return _("%(gang)s have no player to confirm it.") % {"gang": side.gang}
    if side.word == Side.Word.NONE and not silence.is_awaited(side):
        return _("%(gang)s have not confirmed it.") % {"gang": side.gang}
    return ""


def card_of(review: Review, places: Mapping[str, str]) -> Card:
    battle, brief, refusal = review.battle, review.brief, review.refusal
    weighty = [each.told(places) for each in brief.weighty[:MOST_LINES]]
    if more := len(brief.weighty) - len(weighty):
        weighty.append(ngettext("And %d more change.", "And %d more changes.", more) % more)
    if refusal in brief.problems:
        refusal = _("It no longer works, as flagged above. Amend it, send it back or reject it.")
    status = battle.status
    sides = list(battle.sides.all()) if battle.stage == Battle.Stage.PENDING else []
    notes = [*map(_awaited, sides), *silence.outlooks(sides)]
    return Card(
        battle.pk,
        str(battle.pk),
        battle.get_absolute_url(),
        str(battle),
        status,
        _("Confirmed") if status == "confirmed" else battle.status_label,
        f"{battle.scenario_rules.name} · {date_format(battle.played_on, DAY)}",
        " ".join(weighty),
        review.flags,
        " ".join(filter(None, notes)),
        refusal,
        review.digest,
        brief.hides_stake,
    )
