"""What a bot orders in a refereed game. It peeks at the whole board, to pick fights."""

from battles.simulator.player import Bot
from campaigns.queries.events import campaign_resolution
from rules.engine.order_handling import AvailableOrder
from rules.formats.rosters import OrdersBySection
from rules.formats.turns import Square, Turns

FIRST_HIRES, TRIES, ROAM = 2, 4, 3
EXPANDS = 0.3
RESERVE = 200
"""What it likes to have over after hiring."""


def _unblocked(sections: OrdersBySection) -> list[AvailableOrder]:
    return [
        available
        for section in sections.values()
        for available in section
        if not available.blocked_reason
    ]


class Commander(Bot):
    def build(self) -> None:
        for _ in range(FIRST_HIRES):
            self.do(self.random.choice(self._recruits()))
        for card in self.fighters():
            self._equip(card, 40)

    def play_turn(self) -> None:
        """It minds its businesses, grows, and sends whoever is left to make trouble."""
        self.give_orders()
        self._spend()
        for square in self.turns.board(self.look(), self.gang.key).squares:
            if square.units and (square.holders or self.random.random() < EXPANDS):
                self._invest(square)
        for _ in range(TRIES):
            if not self._send_someone():
                break

    @property
    def turns(self) -> Turns:
        return self.viewer.campaign.game_format.require_turns()

    def _invest(self, square: Square) -> None:
        offers = _unblocked(self.turns.orders(self.look(), self.gang.key, square.key))
        if priced := [available for available in offers if available.price is not None]:
            self.do(
                max(self.random.choices(priced, k=2), key=lambda available: available.price or 0)
            )

    def _send_someone(self) -> bool:
        """Return whether anybody was left to send."""
        resolution, gang = self.look(), self.gang.key
        squares = self.turns.board(resolution, gang).squares
        idle = [s for s in squares if any(len(u.names) > 1 and not u.has_orders for u in s.units)]
        if not idle:
            return False
        start = self.random.choice(idle)
        near = [
            s for s in squares if max(abs(s.row - start.row), abs(s.column - start.column)) <= ROAM
        ]
        held = {
            s.key
            for s in self.turns.whole_board(campaign_resolution(self.viewer.campaign)).squares
            for u in s.units
            if u.gang != gang
        }
        kinds = [[s for s in near if s.key in held], [s for s in near if s.landmark], near]
        square = self.random.choice(self.random.choices(kinds, (3, 2, 1))[0] or near)
        offers = _unblocked(self.turns.orders(resolution, gang, square.key))
        if available_orders := [
            available for available in offers if available.subject == square.key
        ]:
            self.do(self.random.choice(available_orders))
        return True

    def _spend(self) -> None:
        resolution, gang, cards = self.look(), self.gang.key, self.fighters()
        spare = resolution[gang]["credits"] - sum(
            each.cost for each in self.turns.planned(resolution, gang)
        )
        for available in self._recruits()[:1] * 2:
            spare -= available.price or 0
            if spare >= RESERVE and self.random.random() < 0.5:
                self.do(available)
        if self.random.random() < 0.3 and cards:
            self._equip(self.random.choice(cards), 40)
        if (
            others := _unblocked(self.turns.orders(self.look(), gang))
        ) and self.random.random() < 0.15:
            self.do(self.random.choice(others))
