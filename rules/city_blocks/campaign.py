"""The one format of this game."""

from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import Literal

from rules.books import Books
from rules.city_blocks import (
    battle,
    city,
    courts,
    figures,
    knowledge,
    meetings,
    orders,
    referee,
    score,
)
from rules.city_blocks.cards import Cards
from rules.city_blocks.content import POLICE, CityBlocks, rules_of
from rules.contest import Honour, Links, Match, Terms
from rules.format import Format
from rules.formats.calendar import Calendar
from rules.formats.draws import Draws
from rules.formats.game import MENTIONS, Game, Mention
from rules.formats.labels import Labels
from rules.formats.stakes import Stakes
from rules.formats.standings import Standings
from rules.reports import Order, Report, SideReport
from rules.rosters import Chore, Plan
from rules.state import GangState, HoldingState


class CityStandings(Standings):
    def sort_key(self, gang: GangState) -> tuple[int, ...]:
        return gang[score.WON], *super().sort_key(gang)

    def honours(self, books: Books) -> list[Honour]:
        return score.honours(books)


class Venues(Stakes):
    """A battle's stake is the block where it is fought."""

    can_be_given = False

    def is_stakeable(self, place: HoldingState) -> bool:
        return True

    def describe(self, books: Books, place: HoldingState) -> list[str]:
        return [text] if (text := books.rules.territory[place.slug].text) else []

    def is_expected(self, books: Books, scenario: str) -> bool:
        return True

    def objection(self, books: Books, terms: Terms, links: Links | None) -> str:
        return "" if terms.stake in battle.venues(books, terms.gangs) else battle.NO_BATTLE


class Clashes(Draws):
    """Battles come only from gangs that meet in a block."""

    allows_challenges = False
    reads = ()

    def matches(
        self, books: Books, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        return meetings.matches(books)

    def brief(self, books: Books, terms: Terms, cycle: int) -> list[str]:
        return meetings.brief(books, terms.gangs, terms.stake or "") if cycle == books.cycle else []


class CityCampaign(Format):
    slug = "city-blocks"
    name = "City Blocks"
    options = ("victory", "stages")
    verbs = orders.VERBS
    rosters = Cards()
    labels = Labels(
        family="Other games",
        summary=(
            "A refereed war for a modern city. Players give secret orders from a map, build "
            "businesses and fight where their gangs meet. Each sees only what their gang knows."
        ),
        victory="The first to 250 points for reputation, money and territory, or to $10,000.",
        cycle="Turn",
        territory="block",
        territories="Blocks",
    )
    game = Game(
        "city-blocks",
        CityBlocks,
        mentions=(Mention("reputation", "Rising star", "gained {} Reputation"), *MENTIONS),
        has_fog=True,
    )
    standings = CityStandings(
        ranked_by=("points", "credits"), columns=("points", "credits", "reputation", "blocks")
    )
    calendar = Calendar(usual_cycles=20)
    stakes = Venues()
    draws = Clashes()
    turns = referee.Referee()

    def found(self, books: Books, gang: str, rating: int, credits: int) -> None:
        rules, house = rules_of(books), books[gang].house
        if house == POLICE:
            return
        super().found(books, gang, 0, credits)
        for number in range(rules.crews.founders):
            rank, name = (
                (figures.GANGER, f"Ganger {number}") if number else (figures.LEADER, "Boss")
            )
            figures.enlist(books, gang, rank, name, "", "a founder")
        for background in (each for each in rules.houses if each.slug == house):
            books.adjust(gang, "credits", background.cash, background.name)
            for _ in range(background.favours):
                courts.owe_favour(books, gang, 1, "at founding")

    def deal(self, books: Books) -> None:
        city.deal(books)
        knowledge.publish_gangs(books)

    def reconcile(self, books: Books) -> None:
        score.reckon(books)

    def walk_over(
        self, books: Books, terms: Terms, how: Literal["declined", "forfeited", "bye"]
    ) -> None:
        battle.walk_over(books, terms)

    def prepare(self, books: Books, terms: Terms, answers: Mapping[str, object]) -> Plan:
        steps = [
            (f"The battle in {city.label(block)}", meetings.brief(books, terms.gangs, block))
            for block in battle.venues(books, terms.gangs)
        ]
        return Plan(
            steps or [("No battle", [battle.NO_BATTLE])],
            scenario=terms.scenario or "street-fight",
            is_complete=True,
        )

    def resolve(self, books: Books, report: Report) -> None:
        battle.resolve(books, report)
        self.reconcile(books)

    def resolve_late(self, books: Books, side: SideReport, left_open: Collection[str]) -> None:
        """No question of this game can wait."""

    def carry_out(self, books: Books, order: Order) -> Books:
        return referee.carry_out(books, order)

    def pressing(self, books: Books, gang: str) -> list[Chore]:
        return referee.pressing(books, gang)

    def chores(self, books: Books, gang: str) -> list[Chore]:
        ready = [
            Chore(
                "advance",
                "Spend it",
                each.key,
                f"{each.name} has {each.count('xp')} XP.",
                "Experience",
            )
            for each in figures.members(books, gang)
            if each.count("xp") >= min(orders.advance_prices(books, each).values())
        ]
        return [*self.pressing(books, gang), *ready]

    def phase_is_over(self, books: Books) -> bool:
        return any(gang[score.WON] for gang in books.world.contenders)

    def close_cycle(
        self, books: Books, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        """The last stage has done it all."""
