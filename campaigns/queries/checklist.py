"""How far a campaign is from its start. No step is stored, and none holds the start back."""

from dataclasses import dataclass

from campaigns.models import Campaign, Member, Zone
from campaigns.permissions import Viewer
from campaigns.queries.house_rules import in_force

ENOUGH_GANGS = 2


@dataclass(frozen=True)
class Checklist:
    players: int
    """Members other than the reader."""
    gangs: int
    unclaimed: int
    gangless: list[Member]
    """Players who have joined, and have yet to found a gang."""
    has_own_gang: bool
    divides_by_hand: bool
    empty_zones: list[Zone]
    rules_wait: bool
    is_blank: bool
    """The club has yet to describe a campaign of its own."""
    can_move_in: bool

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


def checklist(viewer: Viewer) -> Checklist:
    campaign = viewer.campaign
    members = campaign.members.active().select_related("user")
    others = [member for member in members.order_by("pk") if member != viewer.member]
    gangs = list(campaign.gangs.filter(retired=False, arbitrated=False))
    founders, settled = {gang.player_id for gang in gangs}, {gang.zone_id for gang in gangs}
    zones = list(campaign.zones.all())
    by_hand = len(zones) > 1 and campaign.zoning == Campaign.Zoning.HAND
    return Checklist(
        players=len(others),
        gangs=len(gangs),
        unclaimed=sum(gang.player_id is None for gang in gangs),
        gangless=[m for m in others if m.role == Member.Role.PLAYER and m.user_id not in founders],
        has_own_gang=any(map(viewer.plays, gangs)),
        divides_by_hand=by_hand,
        empty_zones=[zone for zone in zones if by_hand and zone.pk not in settled],
        rules_wait=bool(campaign.proposed_rules),
        is_blank=bool(campaign.game_format.starting_points)
        and all(change.entries[0].section.slug == "houses" for change in in_force(campaign)),
        can_move_in=can_move_in(campaign),
    )
