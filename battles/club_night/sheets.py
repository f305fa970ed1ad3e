"""A night's tables in words, for its page, the printed sheet and the screen."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from battles.models import Challenge, NightTable
from battles.queries import programmes
from battles.queries.battles import by_id
from campaigns.models import Campaign
from campaigns.queries import maps
from rules.data.scenarios import Scenario


def terms_in_words(scenario: Scenario | None, stake: str) -> str:
    place = stake and _("For %(place)s.") % {"place": stake}
    return f"{scenario.name}. {place}".strip() if scenario else place


@dataclass(frozen=True)
class Row:
    table: NightTable
    challenge: Challenge
    scenario: Scenario | None
    stake: str
    brief: Sequence[str]
    result: str

    @property
    def terms(self) -> str:
        kind = _("A challenge.") if self.challenge.is_issued else ""
        return f"{kind} {terms_in_words(self.scenario, self.stake)}".strip()


def rows(campaign: Campaign, tables: Sequence[NightTable]) -> list[Row]:
    challenges = [table.challenge for table in tables]
    places = maps.place_names(campaign) if any(each.stake for each in challenges) else {}
    briefs = programmes.briefs(campaign, challenges)
    reported = [each.battle_id for each in challenges if each.battle_id]
    battles = by_id(campaign, reported) if reported else {}
    found = []
    for table, each in zip(tables, challenges, strict=True):
        if battle := battles.get(each.battle_id or 0):
            words = _("%(battle)s, awaiting approval.") if battle.is_waiting else "%(battle)s."
            result = words % {"battle": battle}
        elif each.conceded_by:
            result = _("%(gang)s forfeited.") % {"gang": each.conceded_by}
        else:
            result = "" if each.is_open else _("Not reported.")
        scenario = campaign.rules.scenario.get(battle.scenario if battle else each.scenario)
        found.append(
            Row(table, each, scenario, places.get(each.stake, ""), briefs.get(each.pk, ()), result)
        )
    return found
