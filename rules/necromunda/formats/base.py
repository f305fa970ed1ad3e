"""What every Necromunda format shares. Each overrides the steps that it does its own way."""

from collections.abc import Collection, Mapping

from rules import accounts
from rules.books import Books, Problem
from rules.contest import Links, Terms
from rules.facts import Facts
from rules.format import Format
from rules.formats.events import Events
from rules.formats.game import MENTIONS, Game, Mention
from rules.formats.labels import Labels
from rules.formats.stakes import Stakes
from rules.necromunda import (
    bounties,
    brakes,
    casualties,
    chores,
    equipment_sets,
    events,
    experience,
    fighters,
    income,
    injuries,
    jobs,
    lineage,
    market,
    pre_battle,
    rewards,
    stored_rules,
    turf,
    wrap_up,
)
from rules.necromunda.cards import Cards
from rules.necromunda.companions import Pattern, Stockists
from rules.necromunda.content import Necromunda
from rules.necromunda.importing.newcomers import Newcomers
from rules.reports import InForce, Order, Report, SideReport
from rules.rosters import Chore, Plan, Rosters
from rules.state import TERRITORY, HoldingState

HOUSE_RULES = ("equipment_sets", "gang_rating", "crew_rating", "underdog", *brakes.OPTIONS)


GAME = Game(
    "necromunda-2017",
    Necromunda,
    companions={"houses": Pattern, "items": Stockists},
    mentions=(
        Mention("reputation", "Rising star", "gained {} Reputation"),
        Mention("turf", "Biggest expansion", "took {} Turf"),
        *MENTIONS,
    ),
    api_counters=("reputation", "turf"),
    has_bottling=True,
    migrate=stored_rules.complete,
)


class NecromundaEvents(Events):
    def __init__(self, format: "NecromundaFormat") -> None:
        self.format = format

    def draw(self, books: Books, count: int) -> list[str]:
        return events.draw(books, count)

    def begin(self, books: Books, slug: str) -> InForce:
        state = events.begin(books, slug, self.format.shift_turf)
        self.format.reconcile(books)
        return state


class TerritoryStakes(Stakes):
    def is_stakeable(self, place: HoldingState) -> bool:
        return not place.text("within") and not place.count("home")

    def objection(self, books: Books, terms: Terms, links: Links | None) -> str:
        place = books.world.holdings.get(terms.stake or "")
        if place is None or place.kind != TERRITORY or place.gang not in (None, *terms.gangs):
            return "The stake must be a territory that is neutral or held by a gang in this battle."
        return "" if self.is_stakeable(place) else f"This {place.name} can never be staked."


class NecromundaFormat(Format):
    verbs = chores.VERBS
    rosters: Rosters = Cards()
    labels = Labels(
        before_battle=(
            "First take any advancements and House Favours, and hire any guns. They count in the "
            "ratings."
        )
    )
    game = GAME
    stakes: Stakes = TerritoryStakes()

    def __init__(self) -> None:
        self.events, self.importer = NecromundaEvents(self), Newcomers(self)

    def starts_with(self, books: Books, gang: str, counter: str) -> bool:
        return counter != "turf" or turf.holds_turf(books, gang)

    def scenario_objection(self, books: Books, terms: Terms) -> str:
        gang = terms.challenger
        if terms.scenario != pre_battle.RESCUE or pre_battle.may_rescue(books, gang, terms.gangs):
            return ""
        return f"There is nobody to rescue: that gang holds no fighter of {books[gang].name}."

    def prepare(self, books: Books, terms: Terms, answers: Mapping[str, object]) -> Plan:
        return pre_battle.prepare(books, terms, answers)

    def resolve(self, books: Books, report: Report) -> None:
        for side in report.sides:
            bounties.begin_battle(books, side.gang)
        rosters = [side for side in report.sides if books[side.gang].has_roster]
        for side in rosters:
            injuries.settle_critical(books, side)
        facts = Facts(books, report, lists_casualties=bool(rosters))
        brakes.before_battle(books, report)
        musters = casualties.muster(books, facts)
        field = casualties.ask_field(books, facts, musters)
        for each in musters.values():
            self.check_founding(books, each.gang)
            wrap_up.free(books, each)
            wrap_up.recover(books, each, "early")
            experience.award(books, facts, each, musters)
        for each in musters.values():
            wrap_up.injure(books, facts, each, musters, field)
            wrap_up.forfeit(books, facts, each)
        taken = wrap_up.take_captives(books, facts, musters, field.holder)
        paid = bounties.pay_for_summary_dead(books, facts, musters)
        self.pay_out(books, facts)
        self.reconcile(books)
        for side in report.sides:
            if cap := books[side.gang][lineage.CAP]:
                books.flags.append(f"{books[side.gang].name} have not cut their rating to {cap:,}.")
            self.count_battle(books, facts, side)
            if side.gang in musters:
                wrap_up.tidy(books, musters[side.gang], taken, side.gang in paid)
                continue
            for job in jobs.open_jobs(books, side.gang):
                jobs.work(books, side.gang, job, side.aftermath)
            experience.count_takedowns(books, facts, side, musters)
            self._keep_accounts(books, side, None)

    def _keep_accounts(self, books: Books, side: SideReport, only: Collection[str] | None) -> None:
        before = books[side.gang].rating
        accounts.keep(books, side.gang, side.aftermath, only, market.embargo)
        books.flags += filter(None, [brakes.over_cap(books, side.gang, before)])

    def check_founding(self, books: Books, gang: str) -> None:
        if fighters.is_founding(books, gang) and books[gang].contends:
            advice = self.rosters.roster(books, gang).advice
            books.flags += [
                f"{books[gang].name} begin outside the rules. {rule}."
                for kept, rule in advice
                if not kept
            ]

    def pay_out(self, books: Books, facts: Facts) -> None:
        """Income, rewards and the stake, in the order that this format takes them."""
        for side in facts.report.sides:
            self.collect_income(books, side.gang, facts.report.cycle, side.aftermath)
        rewards.receive(books, facts, self.change_turf)
        self.settle_stake(books, facts)
        for side in (side for side in facts.report.sides if side.gang not in books.unrewarded):
            wrap_up.perks_pay(books, side.gang, "fixer")

    def collect_income(
        self, books: Books, gang: str, cycle: int, answers: Mapping[str, object]
    ) -> None:
        if income.collect(books, gang, cycle, answers):
            wrap_up.perks_pay(books, gang, "raiments")

    def change_turf(
        self, books: Books, facts: Facts, side: SideReport, amount: int, why: str
    ) -> None:
        turf.change_turf(books, side.gang, amount, why)

    def shift_turf(self, books: Books, gang: str, amount: int, why: str) -> None:
        """What an event's change of Turf means here."""
        turf.shift(books, gang, amount, why)

    def settle_stake(self, books: Books, facts: Facts) -> None:
        """Only a lone winner can take the stake."""
        report = facts.report
        if report.stake is None:
            if self.stakes.is_expected(books, report.scenario):
                books.flags.append("Nothing was at stake.")
            return
        terms = Terms(tuple(side.gang for side in report.sides), report.stake, report.scenario)
        if objection := self.stakes.objection(books, terms, None):
            books.problems.append(Problem(objection, "territory"))
            return
        place = books.world.holdings[report.stake]
        if not self.stakes.is_expected(books, report.scenario):
            books.flags.append(f"Agreed by the players: {place.name} was at stake.")
        winners = [side.gang for side in report.sides if side.result == "win"]
        if len(winners) != 1 or winners[0] == place.gang:
            books.note(place.gang, f"{place.name} was at stake and does not change hands.")
        else:
            self.seize(books, place, winners[0], "the stake")

    def seize(self, books: Books, place: HoldingState, gang: str, why: str) -> None:
        turf.hand_over(books, place, gang, why)

    def count_battle(self, books: Books, facts: Facts, side: SideReport) -> None:
        facts.count_battle(side)

    def resolve_late(self, books: Books, side: SideReport, left_open: Collection[str]) -> None:
        gang, answers = side.gang, side.aftermath
        for holding in books.world.held(gang, TERRITORY):
            job = books.rules.territory[holding.slug].job
            if job and jobs.job_key(job, holding) in left_open:
                jobs.work(books, gang, job, answers, holding)
        for job in jobs.open_jobs(books, gang):
            if jobs.job_key(job) in left_open:
                jobs.work(books, gang, job, answers)
        if accounts.TAKEDOWNS.key in left_open:
            accounts.count_takedowns(books, gang, answers)
        self._keep_accounts(books, side, left_open)

    def carry_out(self, books: Books, order: Order) -> Books:
        return chores.carry_out(books, order, self.verbs, self.reconcile)

    def pressing(self, books: Books, gang: str) -> list[Chore]:
        return list(chores.pressing(books, gang))

    def optional(self, books: Books, gang: str) -> list[Chore]:
        return chores.optional(books, gang)

    def chores(self, books: Books, gang: str) -> list[Chore]:
        offered = [chore for chore in self.optional(books, gang) if chore.verb in self.verbs]
        tried = [chores.tried(books, gang, chore, self.verbs) for chore in offered]
        return [*self.pressing(books, gang), *tried]

    def close_cycle(
        self, books: Books, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        for state in (each for each in books.events if books.rules.event[each.slug].prize):
            events.award(books, state, gained)
        for gang in sorted(gained):
            chores.lapse(books, gang, self)

    def apply_options(self, books: Books, gang: str) -> None:
        equipment_sets.apply_option(books, gang)
