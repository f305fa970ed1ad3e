"""The challenge form. The stakes on offer follow the opponent, so it is read on every change."""

from datetime import date

from django.http import QueryDict
from django.utils.translation import gettext as _

from battles.queries import challenges
from campaigns.permissions import Viewer
from campaigns.queries import calendar
from rules.errors import Invalid


def day_in(data: QueryDict) -> date | None:
    try:
        return date.fromisoformat(str(data["play_on"])) if data.get("play_on") else None
    except ValueError:
        raise Invalid(_("Give the day as a date."), "play_on") from None


class ChallengeForm:
    def __init__(self, viewer: Viewer, data: QueryDict) -> None:
        campaign, self.data = viewer.campaign, data
        playing = campaign.gangs.filter(retired=False).order_by("name")
        self.speakers = sorted(filter(viewer.acts_for, playing), key=lambda g: not viewer.plays(g))
        self.gang = next((g for g in self.speakers if g.key == data.get("gang")), self.speakers[0])
        self.rivals = challenges.rivals(campaign, self.gang)
        self.today = calendar.today(campaign)
        self.groups = list(campaign.rules.scenario_groups.items())
        scenario = data.get("scenario", "")
        self.scenario = scenario if scenario in campaign.rules.scenario else ""
        held = campaign.holdings.filter(key=data.get("stake", ""), gang__isnull=False)
        wanted = data.get("opponent") or held.values_list("gang__key", flat=True).first()
        gangs = [rival.gang for rival in self.rivals]
        self.opponent = next(
            (gang for gang in gangs if gang.key == wanted), next(iter(gangs), None)
        )
        self.barred = challenges.why_barred(viewer, self.gang)
        self.errors: list[str] = []
        self.stakes: list[challenges.Stake] = []
        if self.opponent:
            sides = [self.gang, self.opponent]
            resolution = challenges.resolution_for(campaign, sides)
            open_ = challenges.stakes(campaign, resolution, sides, self.scenario)
            self.stakes = [stake for stake in open_ if stake.holder != self.gang.key]
            self.expects_stake = campaign.game_format.stakes.is_expected(resolution, self.scenario)
