"""The one format of this game. Its source sets no length and no victory, so those are ours."""

from collections.abc import Collection, Mapping
from itertools import count

from rules import accounts, errands
from rules.books import Books
from rules.classic import advancement, battle, captives, fighters, orders, pre_battle, rating
from rules.classic.cards import Cards
from rules.classic.content import Classic
from rules.classic.importing import Newcomers
from rules.classic.territories import income_of
from rules.contest import Honour, Terms, leaders
from rules.format import Format
from rules.formats.game import Game
from rules.formats.labels import Labels
from rules.formats.map import Map
from rules.formats.stakes import Stakes
from rules.formats.standings import Standings
from rules.reports import Order, Report, SideReport
from rules.rosters import Chore, Plan
from rules.state import HoldingState

NOW, TO_DO = "To decide", "To enter"


class ClassicStandings(Standings):
    def honours(self, books: Books) -> list[Honour]:
        if not (best := leaders(books.world.contenders, self.sort_key)):
            return []
        wins, held, rated = self.sort_key(best[0])
        detail = f"Wins {wins}, territories {held}, rating {rated:,}"
        return [Honour("Top gang", tuple(gang.key for gang in best), detail)]


class ClassicStakes(Stakes):
    def describe(self, books: Books, place: HoldingState) -> list[str]:
        return [f"Pays {income_of(place)} credits after each battle."]


class ClassicCampaign(Format):
    slug = "classic"
    name = "Classic Necromunda"
    options = ("rating_formula",)
    verbs = orders.VERBS
    rosters = Cards()
    labels = Labels(
        family="Other games",
        summary=(
            "The 1995 rules: injuries, advances and seven scenarios. They have no gang lists or "
            "prices here, so players enter their own fighters and territories, or import them."
        ),
        victory="The most wins, then the most territories, then the highest rating.",
        before_battle="First choose any new skills, and see that both ratings are up to date.",
    )
    game = Game("necromunda-1995", Classic, has_bottling=True)
    standings = ClassicStandings(
        ranked_by=("wins", "territories", "rating"),
        columns=("wins", "rating", "territories", "credits"),
    )
    stakes = ClassicStakes(battle.NO_STAKES)
    map = Map()

    def __init__(self) -> None:
        self.importer = Newcomers(self)

    def apply_options(self, books: Books, gang: str) -> None:
        rating.follow_option(books, gang)

    def prepare(self, books: Books, terms: Terms, answers: Mapping[str, object]) -> Plan:
        return pre_battle.prepare(books, terms, answers)

    def resolve(self, books: Books, report: Report) -> None:
        battle.resolve(books, report)
        self.reconcile(books)

    def resolve_late(self, books: Books, side: SideReport, left_open: Collection[str]) -> None:
        accounts.keep(books, side.gang, side.aftermath, left_open)

    def carry_out(self, books: Books, order: Order) -> Books:
        return errands.carry_out(books, order, self.verbs, lambda own, _: self.reconcile(own))

    def pressing(self, books: Books, gang: str) -> list[Chore]:
        due = [
            ("learn", each.key, f"{each.name} has earned a skill. Choose its table.")
            for each in advancement.pupils(books, gang)
        ]
        due += [
            ("invent", each.key, f"{each.name} has built something.")
            for each in fighters.roster(books, gang)
            if each["inventions"]
        ]
        return [Chore(verb, "Decide", key, text, NOW, pressing=True) for verb, key, text in due]

    def chores(self, books: Books, gang: str) -> list[Chore]:
        offered = list(captives.chores(books, gang))
        if fighters.is_founding(books, gang):
            detail = "Enter each of the gang's territories, with its income."
            offered.append(Chore("add-territory", "Add one", "", detail, TO_DO))
        if rating.is_stale(books, gang):
            detail = "The gang has fought since its rating was entered."
            offered.append(Chore("accounts", "Enter it", "", detail, TO_DO))
        tried = [errands.tried(books, gang, chore, self.carry_out) for chore in offered]
        return [*self.pressing(books, gang), *tried]

    def close_cycle(
        self, books: Books, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        for gang in sorted(gained):
            captives.free_from_the_retired(books, gang, gained)
            for number in count():
                due = self.pressing(books, gang)
                if not (due and errands.by_default(books, gang, due[0], number, self.carry_out)):
                    break
