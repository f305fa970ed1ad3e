"""All that is needed, in the order in which it is listed."""

from django.utils.translation import gettext_lazy

from campaigns.models import Campaign, Member, Notice
from campaigns.notices.needs import gangs, news, schedule
from campaigns.notices.needs.arbitration import for_arbitrator
from campaigns.notices.needs.survey import Need, Survey
from rules.errors import Conflict

STALE = gettext_lazy("That has been answered already, or has changed since.")


class Needs(Survey):
    def __init__(self, campaign: Campaign, only: Member | None = None) -> None:
        super().__init__(campaign, only)
        is_refereed = campaign.game_format.turns and campaign.cycle
        finders = [
            gangs.for_gangs,
            news.for_rulings,
            news.for_changes_by_hand,
            news.for_ending,
            news.for_result,
            news.for_offers,
        ]
        finders += [schedule.for_nights, schedule.for_turn if is_refereed else schedule.for_closing]
        self.all = [need for finder in finders for need in finder(self)]
        self.all += [need for member in self.arbitrators for need in for_arbitrator(self, member)]

    @property
    def listed(self) -> list[Need]:
        return [need for need in self.all if need.is_listed and not self._is_cleared(need)]

    def _is_cleared(self, need: Need) -> bool:
        notice = self.notices.get((need.member.pk, need.key))
        return bool(notice and (notice.stamp, notice.state) == (need.stamp, Notice.State.HIDDEN))

    def require(self, key: str, stamp: str) -> Need:
        for need in self.all:
            if (need.key, need.stamp) == (key, stamp):
                return need
        answer = key.replace("night:", "coming:", 1)
        said = (" ".join([n.text, *n.facts]) for n in self.all if n.key == answer != key)
        raise Conflict(next(said, str(STALE)))
