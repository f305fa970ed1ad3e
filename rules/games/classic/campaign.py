"""The one format of this game. Its source sets no length and no victory, so those are ours."""

from collections.abc import Mapping
from itertools import count

from rules.engine.contest import Honour, leaders
from rules.engine.order_handling import AvailableOrder, give_with_defaults, with_blocked_reason
from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.state import HoldingState
from rules.formats.captives import Captive
from rules.formats.format import Format
from rules.formats.game import Game
from rules.formats.labels import Labels
from rules.formats.map import Map
from rules.formats.stakes import Stakes
from rules.formats.standings import Standings
from rules.games.classic import advancement, battle, captives, fighters, orders, pre_battle, rating
from rules.games.classic.cards import Cards
from rules.games.classic.content import Classic
from rules.games.classic.importer import ClassicImporter
from rules.games.classic.territories import income_of

NOW, TO_DO = "To decide", "To enter"


class ClassicStandings(Standings):
    def honours(self, resolution: Resolution) -> list[Honour]:
        if not (best := leaders(resolution.world.contenders, self.sort_key)):
            return []
        wins, held, rated = self.sort_key(best[0])
        detail = f"Wins {wins}, territories {held}, rating {rated:,}"
        return [Honour("Top gang", tuple(gang.key for gang in best), detail)]


class ClassicStakes(Stakes):
    def describe(self, resolution: Resolution, place: HoldingState) -> list[str]:
        return [f"Pays {income_of(place)} credits after each battle."]


class ClassicCampaign(Format):
    slug = "classic"
    name = "Classic Necromunda"
    options = ("rating_formula",)
    most_sides = 2
    order_types = orders.ORDER_TYPES
    rosters = Cards()
    has_captives = True
    labels = Labels(
        family="Other games",
        summary=(
            "The 1995 rules: injuries, advances and seven scenarios. They have no gang lists or "
            "prices here, so players enter their own fighters and territories, or import them."
        ),
        victory="The most wins, then the most territories, then the highest rating.",
        before_battle="First choose any new skills, and see that both ratings are up to date.",
    )
    game = Game(
        "necromunda-1995",
        Classic,
        "The first edition, with rosters that you type in or import.",
        has_bottling=True,
    )
    standings = ClassicStandings(
        ranked_by=("wins", "territories", "rating"),
        columns=("wins", "rating", "territories", "credits"),
    )
    stakes = ClassicStakes(battle.NO_STAKES)
    map = Map()
    apply_options = staticmethod(rating.follow_option)
    prepare = staticmethod(pre_battle.prepare)

    def __init__(self) -> None:
        self.importer = ClassicImporter(self)

    def resolve(self, resolution: Resolution, report: Report) -> None:
        battle.resolve(resolution, report)
        self.reconcile(resolution)

    def pressing_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        roster = fighters.roster(resolution, gang)
        due = [
            ("learn", each.key, f"{each.name} has earned a skill. Choose its table.")
            for each in roster
            if any(each[owed] for owed in advancement.OWED.values())
        ]
        due += [
            ("invent", each.key, f"{each.name} has built something.")
            for each in roster
            if each["inventions"]
        ]
        return [
            AvailableOrder(verb, "Decide", key, text, NOW, pressing=True) for verb, key, text in due
        ]

    def optional_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        offered = list(captives.available_orders(resolution, gang))
        if fighters.is_founding(resolution, gang):
            detail = "Enter each of the gang's territories, with its income."
            offered.append(AvailableOrder("add-territory", "Add one", "", detail, TO_DO))
        if rating.is_stale(resolution, gang):
            detail = "The gang has fought since its rating was entered."
            offered.append(AvailableOrder("accounts", "Enter it", "", detail, TO_DO))
        return [
            with_blocked_reason(resolution, gang, available, self.carry_out)
            for available in offered
        ]

    def captives(self, resolution: Resolution) -> list[Captive]:
        return list(captives.listed(resolution))

    def close_cycle(
        self, resolution: Resolution, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        for gang in sorted(gained):
            captives.free_from_the_retired(resolution, gang, gained)
            for number in count():
                due = self.pressing_orders(resolution, gang)
                if not (
                    due and give_with_defaults(resolution, gang, due[0], number, self.carry_out)
                ):
                    break
