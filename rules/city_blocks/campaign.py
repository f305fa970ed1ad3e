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
from rules.city_blocks.content import POLICE, rules_of
from rules.contest import Honour, Links, Match, Terms
from rules.format import Format
from rules.reports import Order, Report, SideReport
from rules.rosters import Chore, Plan
from rules.state import GangState, HoldingState
from rules.turns import Turns


class CityCampaign(Format):
    slug = "city-blocks"
    name = "City Blocks"
    family = "Other games"
    summary = (
        "A refereed war for a modern city. Players give secret orders from a map, build "
        "businesses and fight where their gangs meet. Each sees only what their gang knows."
    )
    victory = "The first to 250 points for reputation, money and territory, or to $10,000."
    ruleset = "city-blocks"
    options = ("victory", "stages")
    ranked_by = ("points", "credits")
    columns = ("points", "credits", "reputation", "blocks")
    cycle_name = "Turn"
    usual_cycles = 20
    has_turns = True
    has_fog = True
    territories_name = "Blocks"
    territory_name = "block"
    verbs = orders.VERBS
    rosters = Cards()

    @property
    def turns(self) -> Turns:
        return referee.Referee()

    def standing(self, gang: GangState) -> tuple[int, ...]:
        return gang[score.WON], *super().standing(gang)

    def schedule(self, cycles: int) -> list[str]:
        return ["campaign"] * cycles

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

    def describe(self, books: Books, place: HoldingState) -> list[str]:
        return [text] if (text := books.rules.territory[place.slug].text) else []

    def expects_stake(self, books: Books, scenario: str) -> bool:
        return True

    def stake_objection(self, books: Books, terms: Terms, links: Links | None) -> str:
        return "" if terms.stake in battle.venues(books, terms.gangs) else battle.NO_BATTLE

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

    def draw(
        self, books: Books, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        return meetings.matches(books)

    def brief(self, books: Books, terms: Terms, cycle: int) -> list[str]:
        return meetings.brief(books, terms.gangs, terms.stake or "") if cycle == books.cycle else []

    def phase_is_over(self, books: Books) -> bool:
        return any(gang[score.WON] for gang in books.world.contenders)

    def close_cycle(
        self, books: Books, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        """The last stage has done it all."""

    def honours(self, books: Books) -> list[Honour]:
        return score.honours(books)
