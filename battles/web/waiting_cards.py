"""A waiting report in the few lines that the dashboard gives it."""

from dataclasses import dataclass

from django.utils.formats import date_format
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from battles.queries.review import Review

MOST_LINES = 4
"""Of weighty consequences. The others are counted, and the details have them all."""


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


def card_of(review: Review) -> Card:
    battle, brief, refusal = review.battle, review.brief, review.refusal
    weighty = brief.weighty[:MOST_LINES]
    if more := len(brief.weighty) - len(weighty):
        weighty.append(ngettext("And %d more change.", "And %d more changes.", more) % more)
    if refusal in brief.problems:
        refusal = _("It no longer works, as flagged above. Amend it, send it back or reject it.")
    status, note = battle.status, ""
    if status == "submitted":
        gangs = get_text_list([gang.name for gang in battle.unconfirmed], _("and"))
        note = _("%(gangs)s have not confirmed it.") % {"gangs": gangs}
    return Card(
        battle.pk,
        str(battle.pk),
        battle.get_absolute_url(),
        str(battle),
        status,
        _("Confirmed") if status == "confirmed" else battle.status_label,
        f"{battle.scenario_rules.name} · {date_format(battle.played_on, 'j M')}",
        " ".join(weighty),
        review.flags,
        note,
        refusal,
        review.digest,
        brief.hides_stake,
    )
