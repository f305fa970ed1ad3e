"""What a bot does with its gang between battles. It only gives orders that a page would offer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from django.db.models import QuerySet

from battles.queries import queue
from battles.queries.orders import OrderInput
from battles.services.orders import give_order
from campaigns.permissions import Viewer
from campaigns.queries.events import new_resolution
from gangs.compiled import compiled
from gangs.models import Gang
from rules.engine.order_handling import AvailableOrder
from rules.engine.resolution import Resolution
from rules.errors import Conflict, Invalid
from rules.formats.rosters import Card, Rosters

CREW, MOST_CREW = 7, 11
CREDITS_A_HEAD = 150


@compiled
def _with_campaign(gang: int) -> QuerySet[Gang]:
    return Gang.objects.filter(pk=gang).select_related("campaign")


@dataclass
class Bot:
    viewer: Viewer
    gang: Gang
    random: Random
    _seen: Resolution | None = None

    def look(self) -> Resolution:
        """The gang as it stands. It is read again only after the bot has given an order."""
        if self._seen is None:
            [gang] = _with_campaign(self.gang)
            self.viewer, self.gang = replace(self.viewer, campaign=gang.campaign), gang
            world = queue.resolve_queue(gang.campaign, [gang]).world_for(gang)
            self._seen = new_resolution(gang.campaign, world)
        return self._seen

    def do(self, available: AvailableOrder, **answers: object) -> None:
        """Like a player, a bot is sometimes refused: an earlier order may have spent the means."""
        self._seen = None
        with suppress(Conflict, Invalid):
            order_input = OrderInput(
                available.verb, available.subject, {**available.answers, **answers}
            )
            give_order(self.viewer, self.gang, order_input)

    @property
    def rosters(self) -> Rosters:
        return self.viewer.campaign.game_format.require_rosters()

    def fighters(self) -> Sequence[Card]:
        return self.rosters.roster(self.look(), self.gang.key).fighters

    def build(self) -> None:
        """A Leader and two others, made up with the rank and file, and each of them armed."""
        self.give_orders()
        kinds = self._recruits()
        for available in [*kinds[:2], self.random.choice(kinds[2:])]:
            self.do(available)
        crew = max(CREW, self.viewer.campaign.rules.budget // CREDITS_A_HEAD)
        for _ in range(min(crew, MOST_CREW) - 3):
            self.do(self._needed(self._recruits() or kinds))
        for card in self.fighters():
            self._equip(card, 90)
        self.give_orders()

    def _needed(self, kinds: list[AvailableOrder]) -> AvailableOrder:
        """The kind that the rules of composition name last, which is the rank and file."""
        advice = self.rosters.roster(self.look(), self.gang.key).advice
        named = [kind for _, rule in advice for kind in kinds if rule.startswith(kind.label)]
        return (named or kinds)[-1]

    def _recruits(self) -> list[AvailableOrder]:
        sections = self.rosters.recruits(self.look(), self.gang.key)
        return [each for each in next(iter(sections.values())) if not each.blocked_reason]

    def _equip(self, card: Card, most: int) -> None:
        """Arm a fighter from the first sections, and otherwise buy from any."""
        if not card.can_shop or card.status != "active":
            return
        sections = self.rosters.wares(self.look(), self.gang.key, card.key)
        armed = any(gear.lines for gear in card.gear)
        wares = [
            ware
            for section in list(sections.values())[: None if armed else 3]
            for ware in section
            if not ware.blocked_reason and 0 < (ware.price or 0) <= most
            if ware.label not in [gear.name for gear in card.gear]
        ]
        if wares:
            self.do(max(self.random.choices(wares, k=3), key=lambda ware: ware.price or 0))

    def give_orders(self, keenness: float = 1) -> None:
        """Those that wait on a pressing one get their turn after it."""
        seen: list[tuple[str, str]] = []
        while fresh := [c for c in self._available_orders() if (c.verb, c.subject) not in seen]:
            seen += [(available.verb, available.subject) for available in fresh]
            for available in fresh:
                if not available.blocked_reason and self.random.random() < keenness:
                    self.do(available)
            if not any(available.pressing for available in fresh):
                return

    def _available_orders(self) -> list[AvailableOrder]:
        return self.viewer.campaign.game_format.available_orders(self.look(), self.gang.key)

    def shop(self) -> None:
        cards, recruits = self.fighters(), self._recruits()
        if recruits and (len(cards) < CREW or self.random.random() < 0.3):
            self.do(self.random.choice(recruits))
        unarmed = [card for card in cards if not any(gear.lines for gear in card.gear)]
        if cards:
            self._equip(self.random.choice(unarmed or cards), 150)
