"""What a bot does with its gang between battles. It only gives orders that a page would offer."""

from contextlib import suppress
from dataclasses import dataclass
from random import Random

from battles.queries import queue
from battles.queries.orders import Given
from battles.services.orders import give_order
from campaigns.permissions import Seat
from campaigns.queries.events import books_now
from gangs.models import Gang
from rules.books import Books
from rules.errors import Conflict, Invalid
from rules.rosters import Card, Chore

CREW, MOST_CREW = 7, 11
CREDITS_A_HEAD = 150


@dataclass
class Bot:
    seat: Seat
    gang: Gang
    random: Random

    def look(self) -> Books:
        campaign = self.seat.campaign
        campaign.refresh_from_db()
        self.gang.refresh_from_db()
        return books_now(campaign, queue.fold(campaign, [self.gang]).standpoint(self.gang))

    def do(self, chore: Chore, **answers: object) -> None:
        """Like a player, a bot is sometimes refused: an earlier order may have spent the means."""
        with suppress(Conflict, Invalid):
            given = Given(chore.verb, chore.subject, {**chore.answers, **answers})
            give_order(self.seat, self.gang, given)

    def fighters(self, books: Books) -> list[Card]:
        return list(self.seat.campaign.play.require_rosters().roster(books, self.gang.key).fighters)

    def build(self) -> None:
        """A Leader and two others, made up with the rank and file, and each of them armed."""
        self.do_chores()
        kinds = self._recruits(self.look())
        for chore in [*kinds[:2], self.random.choice(kinds[2:])]:
            self.do(chore)
        crew = max(CREW, self.seat.campaign.rules.budget // CREDITS_A_HEAD)
        for _ in range(min(crew, MOST_CREW) - 3):
            self.do(self._needed(self._recruits(self.look()) or kinds))
        for card in self.fighters(self.look()):
            self._equip(card, 90)
        self.do_chores()

    def _needed(self, kinds: list[Chore]) -> Chore:
        """The kind that the rules of composition name last, which is the rank and file."""
        advice = self.seat.campaign.play.require_rosters().roster(self.look(), self.gang.key).advice
        named = [kind for _, rule in advice for kind in kinds if rule.startswith(kind.label)]
        return (named or kinds)[-1]

    def _recruits(self, books: Books) -> list[Chore]:
        shelves = self.seat.campaign.play.require_rosters().recruits(books, self.gang.key)
        return [chore for chore in next(iter(shelves.values())) if not chore.bar]

    def _equip(self, card: Card, most: int) -> None:
        """Arm a fighter from the first shelves, and otherwise buy from any."""
        if not card.can_shop or card.status != "active":
            return
        shelves = self.seat.campaign.play.require_rosters().wares(
            self.look(), self.gang.key, card.key
        )
        armed = any(gear.lines for gear in card.gear)
        wares = [
            ware
            for shelf in list(shelves.values())[: None if armed else 3]
            for ware in shelf
            if not ware.bar and 0 < (ware.price or 0) <= most
            if ware.label not in [gear.name for gear in card.gear]
        ]
        if wares:
            self.do(max(self.random.choices(wares, k=3), key=lambda ware: ware.price or 0))

    def do_chores(self, keenness: float = 1) -> None:
        """Those that wait on a pressing one get their turn after it."""
        seen: list[tuple[str, str]] = []
        while fresh := [c for c in self._chores() if (c.verb, c.subject) not in seen]:
            seen += [(chore.verb, chore.subject) for chore in fresh]
            for chore in fresh:
                if not chore.bar and self.random.random() < keenness:
                    self.do(chore)
            if not any(chore.pressing for chore in fresh):
                return

    def _chores(self) -> list[Chore]:
        return self.seat.campaign.play.chores(self.look(), self.gang.key)

    def shop(self) -> None:
        books = self.look()
        cards, recruits = self.fighters(books), self._recruits(books)
        if recruits and (len(cards) < CREW or self.random.random() < 0.3):
            self.do(self.random.choice(recruits))
        unarmed = [card for card in cards if not any(gear.lines for gear in card.gear)]
        if cards:
            self._equip(self.random.choice(unarmed or cards), 150)
