"""How far a campaign is from its start. No step is stored, and none holds the start back."""

from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries.house_rules import in_force

ENOUGH_GANGS = 2


class Checklist:
    def __init__(self, viewer: Viewer) -> None:
        campaign = viewer.campaign
        members = campaign.members.active().select_related("user")
        others = [member for member in members.order_by("pk") if member != viewer.member]
        gangs = list(campaign.gangs.filter(retired=False, arbitrated=False))
        founders, settled = {gang.player_id for gang in gangs}, {gang.zone_id for gang in gangs}
        zones = list(campaign.zones.all())
        self.players, self.gangs = len(others), len(gangs)
        self.unclaimed = sum(gang.player_id is None for gang in gangs)
        self.gangless = [m for m in others if m.role == m.Role.PLAYER and m.user_id not in founders]
        self.has_own_gang = any(map(viewer.plays, gangs))
        self.divides_by_hand = len(zones) > 1 and campaign.zoning == Campaign.Zoning.HAND
        self.empty_zones = [z for z in zones if self.divides_by_hand and z.pk not in settled]
        self.rules_wait = bool(campaign.proposed_rules)
        self.is_blank = bool(campaign.game_format.starting_points) and all(
            change.entries[0].section.slug == "houses" for change in in_force(campaign)
        )
        """The club has yet to describe a campaign of its own."""
        self.can_move_in = can_move_in(campaign)

    @property
    def has_players(self) -> bool:
        """A club that keeps its gangs on paper invites nobody."""
        return self.players > 0 or self.unclaimed >= ENOUGH_GANGS

    @property
    def has_gangs(self) -> bool:
        return self.gangs >= ENOUGH_GANGS and not self.gangless

    @property
    def is_complete(self) -> bool:
        return (
            self.has_players
            and self.has_gangs
            and not (self.empty_zones or self.rules_wait or self.is_blank)
        )


def can_move_in(campaign: Campaign) -> bool:
    """A tournament's rounds follow from its earlier draws, so none of them can be skipped."""
    game_format = campaign.game_format
    return bool(game_format.joins_midway and game_format.importer and game_format.calendar.is_timed)
