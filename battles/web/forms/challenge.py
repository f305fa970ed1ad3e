"""The challenge form. The stakes on offer follow the opponent, so it is read on every change."""

from datetime import date

from django.http import QueryDict
from django.utils.translation import gettext as _

from battles.queries import challenges
from campaigns.permissions import Viewer
from campaigns.queries import calendar, maps
from gangs.models import Gang
from rules.engine.contest import Terms
from rules.errors import Invalid


def day_in(data: QueryDict) -> date | None:
    try:
        return date.fromisoformat(str(data["play_on"])) if data.get("play_on") else None
    except ValueError:
        raise Invalid(_("Give the day as a date."), "play_on") from None


class ChallengeForm:
    """A choice that will not do stays as it was made, and `notice` says why it will not."""

    carried = ()

    def __init__(self, viewer: Viewer, data: QueryDict) -> None:
        self.campaign = campaign = viewer.campaign
        self.data, self.stake = data, data.get("stake", "")
        self.gangs = list(campaign.gangs.order_by("name"))
        speakers = [gang for gang in self.gangs if viewer.acts_for(gang) and not gang.retired]
        self.speakers = sorted(speakers, key=lambda gang: not viewer.plays(gang))
        self.gang = next((g for g in self.speakers if g.key == data.get("gang")), self.speakers[0])
        self.rivals = challenges.rivals(campaign, self.gang)
        self.today = calendar.today(campaign)
        scenario = data.get("scenario", "")
        self.scenario = scenario if scenario in campaign.rules.scenario else ""
        self.notice = self.barred = challenges.why_barred(viewer, self.gang)
        self.errors: list[str] = []
        self.stakes: list[challenges.Stake] = []
        self.unstakeable, self.about_stake, self.expects_stake = "", "", False
        self.opponent = self._read_opponent()
        if self.opponent:
            sides = [self.gang, self.opponent]
            resolution = challenges.resolution_for(campaign, sides)
            self.stakes = challenges.stakes(
                campaign, resolution, sides, self.scenario, challenger=self.gang.key
            )
            self.expects_stake = campaign.game_format.stakes.is_expected(resolution, self.scenario)
            if self.scenario and not self.notice:
                terms = Terms(
                    (self.gang.key, self.opponent.key), None, self.scenario, self.gang.key
                )
                self.notice = campaign.game_format.scenario_objection(resolution, terms)
        if self.stake and all(each.key != self.stake for each in self.stakes):
            self.unstakeable = maps.place_names(campaign).get(self.stake, _("That place"))
            names = {"place": self.unstakeable, "gang": self.opponent or _("anybody")}
            self.about_stake = _("%(place)s cannot be won from %(gang)s just now.") % names
            self.notice = self.notice or self.about_stake

    def _read_opponent(self) -> Gang | None:
        campaign = self.campaign
        if named := next((g for g in self.gangs if g.key == self.data.get("opponent")), None):
            refusal = challenges.refusal_of(
                campaign, self.gang, named, challenges.arranged(campaign)
            )
            if refusal:
                self.notice = self.notice or refusal.message
            return None if refusal else named
        if self.stake:
            return next(iter(challenges.defenders(campaign, self.gang, self.stake)), None)
        return next((rival.gang for rival in self.rivals), None)

    @property
    def is_futile(self) -> bool:
        """No choice would make a challenge by this gang."""
        return bool(self.barred or not self.rivals)
