"""The one format of this game."""

from collections.abc import Mapping, Sequence
from random import Random

from rules.engine.contest import Links, Match, Terms, WalkOver
from rules.engine.named_fighters import serving
from rules.engine.order_handling import AvailableOrder
from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.state import GangState, HoldingState
from rules.formats.battle_plan import BattlePlan
from rules.formats.calendar import Calendar
from rules.formats.draws import Draws
from rules.formats.format import Format
from rules.formats.game import MENTIONS, Game, Mention
from rules.formats.labels import Labels
from rules.formats.stakes import Stakes
from rules.formats.standings import Standings
from rules.games.city_blocks import score
from rules.games.city_blocks.board import grid, knowledge
from rules.games.city_blocks.content import POLICE, CityBlocks, rules_of
from rules.games.city_blocks.orders import types
from rules.games.city_blocks.roster import people
from rules.games.city_blocks.roster.cards import Cards
from rules.games.city_blocks.stages import battle, courts, meetings
from rules.games.city_blocks.turns import CityTurns, carry_out, pressing


class CityStandings(Standings):
    honours = staticmethod(score.honours)

    def sort_key(self, gang: GangState) -> tuple[int, ...]:
        return gang[score.WON], *super().sort_key(gang)


class CityStakes(Stakes):
    """A battle's stake is the block where it is fought."""

    can_be_given = False

    def is_stakeable(self, place: HoldingState) -> bool:
        return True

    def describe(self, resolution: Resolution, place: HoldingState) -> list[str]:
        return [text] if (text := resolution.rules.territory[place.slug].text) else []

    def is_expected(self, resolution: Resolution, scenario: str) -> bool:
        return True

    def objection(self, resolution: Resolution, terms: Terms, links: Links | None) -> str:
        return "" if terms.stake in battle.venues(resolution, terms.gangs) else battle.NO_BATTLE


class CityDraws(Draws):
    """Battles come only from gangs that meet in a block."""

    allows_challenges = False
    reads = ()

    def matches(
        self, resolution: Resolution, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        return meetings.matches(resolution)

    def brief(self, resolution: Resolution, terms: Terms, cycle: int) -> list[str]:
        return (
            meetings.brief(resolution, terms.gangs, terms.stake or "")
            if cycle == resolution.cycle
            else []
        )


class CityCampaign(Format):
    slug = "city-blocks"
    name = "City Blocks"
    options = ("victory", "stages")
    order_types = types.ORDER_TYPES
    rosters = Cards()
    labels = Labels(
        on_forfeit=(
            "The other side wins the block for this turn, and later does what it came for, "
            "unopposed. It may loot or wreck your businesses there, and take all the cash that "
            "you keep in one."
        ),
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
        "A refereed war for a city, played by secret orders under a fog of war.",
        mentions=(Mention("reputation", "Rising star", "gained {} Reputation"), *MENTIONS),
        has_fog=True,
    )
    standings = CityStandings(
        ranked_by=("points", "credits"), columns=("points", "credits", "reputation", "blocks")
    )
    calendar = Calendar(usual_cycles=20)
    stakes = CityStakes()
    draws = CityDraws()
    turns = CityTurns()
    reconcile = staticmethod(score.recount)
    carry_out = staticmethod(carry_out)
    pressing_orders = staticmethod(pressing)

    def found(self, resolution: Resolution, gang: str, rating: int, credits: int) -> None:
        rules, house = rules_of(resolution), resolution[gang].house
        if house == POLICE:
            return
        super().found(resolution, gang, 0, credits)
        for number in range(rules.crews.founders):
            rank, name = (people.GANGER, f"Ganger {number}") if number else (people.LEADER, "Boss")
            people.enlist(resolution, gang, rank, name, "", "a founder")
        for background in (each for each in rules.houses if each.slug == house):
            resolution.adjust(gang, "credits", background.cash, background.name)
            for _ in range(background.favours):
                courts.owe_favour(resolution, gang, 1, "at founding")

    def deal(self, resolution: Resolution) -> None:
        grid.deal(resolution)
        knowledge.publish_gangs(resolution)

    def walk_over(self, resolution: Resolution, terms: Terms, how: WalkOver) -> None:
        battle.walk_over(resolution, terms)

    def prepare(
        self, resolution: Resolution, terms: Terms, answers: Mapping[str, object]
    ) -> BattlePlan:
        steps = [
            (f"The battle in {grid.label(block)}", meetings.brief(resolution, terms.gangs, block))
            for block in battle.venues(resolution, terms.gangs)
        ]
        return BattlePlan(
            steps or [("No battle", [battle.NO_BATTLE])],
            scenario=terms.scenario or "street-fight",
            is_complete=True,
        )

    def resolve(self, resolution: Resolution, report: Report) -> None:
        battle.resolve(resolution, report)
        self.reconcile(resolution)

    def optional_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        return [
            AvailableOrder(
                "advance",
                "Spend it",
                each.key,
                f"{each.name} has {each.count('xp')} XP.",
                "Experience",
            )
            for each in serving(resolution.world, gang)
            if types.can_advance(resolution, each)
        ]

    def phase_is_over(self, resolution: Resolution) -> bool:
        return any(gang[score.WON] for gang in resolution.world.contenders)
