"""A refereed game as one viewer may see it: the board, and a gang's orders for the turn."""

from dataclasses import dataclass
from functools import cached_property

from battles.models import Challenge
from battles.queries import turn_progress
from battles.queries.orders import with_overrules
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries.events import campaign_resolution
from gangs.models import Batch, Gang
from rules.engine.order_handling import AvailableOrder
from rules.engine.resolution import Resolution
from rules.formats.rosters import OrdersBySection
from rules.formats.turns import Board, Planned, Square, Turns, Unit


@dataclass(frozen=True)
class BoardView:
    """With no gang, an arbitrator sees everything, and others what is public until the end."""

    viewer: Viewer
    gang: Gang | None = None

    def __post_init__(self) -> None:
        if self.gang:
            self.viewer.require_acting_for(self.gang)

    @cached_property
    def turns(self) -> Turns:
        return self.viewer.campaign.game_format.require_turns()

    @cached_property
    def resolution(self) -> Resolution:
        return campaign_resolution(self.viewer.campaign)

    @cached_property
    def progress(self) -> turn_progress.Progress:
        return turn_progress.Progress(self.viewer.campaign)

    @cached_property
    def last_stage(self) -> Batch | None:
        return turn_progress.last_stage(self.viewer.campaign)

    @property
    def is_whole(self) -> bool:
        is_over = self.viewer.campaign.status == Campaign.Status.FINISHED
        return self.gang is None and (self.viewer.arbitrates or is_over)

    @cached_property
    def board(self) -> Board:
        if self.is_whole:
            return self.turns.whole_board(self.resolution)
        return self.turns.board(self.resolution, self.gang.key if self.gang else None)

    @cached_property
    def squares(self) -> dict[str, Square]:
        return {square.key: square for square in self.board.squares}

    @cached_property
    def battles(self) -> list[Challenge]:
        return [each for each in self.progress.awaited if self.is_whole or self.gang in each.gangs]

    @cached_property
    def plans(self) -> dict[Gang, list[Planned]]:
        """Of every gang that plays, for an arbitrator."""
        gangs = [self.gang] if self.gang else []
        if self.is_whole:
            playing = self.viewer.campaign.gangs.filter(retired=False, arbitrated=False)
            gangs = list(playing.select_related("player").order_by("name"))
        return {gang: self.turns.planned(self.resolution, gang.key) for gang in gangs}

    @property
    def ordered(self) -> list[Gang]:
        return [gang for gang, plans in self.plans.items() if plans]

    @property
    def planned(self) -> list[Planned]:
        return self.plans[self.gang] if self.gang else []

    @property
    def can_order(self) -> bool:
        """An arbitrator may change a late order, until the turn's first stage is entered."""
        campaign = self.viewer.campaign
        if self.gang is None or self.gang.retired or self.gang.arbitrated:
            return False
        is_in_time = campaign.takes_orders or (self.viewer.arbitrates and not self.progress.done)
        return campaign.is_under_way and is_in_time

    @property
    def cost(self) -> int:
        return sum(plan.cost for plan in self.planned)

    @property
    def cash_left(self) -> int:
        """Once a stage is entered, the orders have been paid for."""
        cash = self.resolution[self.gang.key]["credits"] if self.gang else 0
        return cash if self.progress.done else cash - self.cost

    @property
    def idle(self) -> list[tuple[str, Unit]]:
        """The units that have no orders, each with the key of its square."""
        found = ((square.key, unit) for square in self.board.squares for unit in square.units)
        return [(key, unit) for key, unit in found if not unit.has_orders]

    @property
    def dossier(self) -> list[tuple[str, str]]:
        if self.gang is None or self.gang.arbitrated:
            return []
        return self.turns.dossier(self.resolution, self.gang.key)

    @property
    def pressing_orders(self) -> list[AvailableOrder]:
        game_format = self.viewer.campaign.game_format
        return (
            game_format.pressing_orders(self.resolution, self.gang.key)
            if self.gang and self.can_order
            else []
        )

    def offers(self, square: str = "") -> OrdersBySection:
        if self.gang and self.can_order:
            offers = self.turns.orders(self.resolution, self.gang.key, square)
            return with_overrules(self.viewer, self.resolution, self.gang, offers)
        return {}
