"""What the five formats share: one drawn game a round, and the same sequence after it."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from typing import Literal

from rules import accounts, errands
from rules.asking import Asker
from rules.books import Books, Problem
from rules.cities_of_death import (
    aftermath,
    business,
    chores,
    equipment,
    estates,
    hiring,
    leftovers,
    members,
)
from rules.cities_of_death.cards import Cards
from rules.cities_of_death.content import CitiesOfDeath, house_of, rules_of, stage_of
from rules.cities_of_death.formats import rounds
from rules.cities_of_death.formats.draws import CitiesDraws
from rules.cities_of_death.members import BATTLES, DISSOLVED
from rules.contest import Terms
from rules.facts import Facts
from rules.format import Format
from rules.formats.game import Game
from rules.formats.labels import Labels
from rules.formats.map import Map
from rules.formats.stakes import Stakes
from rules.formats.standings import Standings
from rules.reports import Order, Report, Result, SideReport
from rules.rosters import Chore, Plan
from rules.state import GangState, tally

RECORD = {"win": "wins", "draw": "draws", "loss": "losses"}
OFFICER_VALUE = 3


COLUMNS = ("points", "credits", "rating")


class CitiesStandings(Standings):
    def label(self, gang: GangState) -> str:
        return "Dissolved" if gang[DISSOLVED] else ""


class CitiesFormat(Format):
    rosters = Cards()
    scores_income = False
    """Income counts as Campaign Points."""
    labels = Labels(
        family="Cities of Death",
        cycle="Round",
        territory="property",
        territories="Properties",
        before_battle="First take any improvements, and hand out your gear.",
    )
    game = Game("cities-of-death", CitiesOfDeath)
    stakes = Stakes("In this game the report's own questions say which properties change hands.")
    draws: CitiesDraws
    map = Map()

    def __init__(self) -> None:
        self.verbs = chores.verbs(self.scores_income)

    def why_out(self, gang: GangState) -> str:
        return f"{gang.name} have dissolved." if gang[DISSOLVED] else ""

    def found(self, books: Books, gang: str, rating: int, credits: int) -> None:
        house, budget = house_of(books, gang), books.rules.budget
        figures = {counter.slug: counter.start for counter in books.rules.counters}
        for counter, amount in (figures | {"rating": rating, "credits": credits}).items():
            books.adjust(gang, counter, amount, "at founding")
        extra = budget * house.percent_richer // 100
        spare = budget + extra - rating - credits
        books.adjust(gang, "credits", max(0, min(extra, spare)), house.name)
        if spare < 0 and books[gang].contends:
            books.flags.append(
                f"Founded with {rating + credits:,} in rating and Cash; "
                f"the budget is {budget + extra:,}."
            )
        if house.levy and sum(g.house == house.slug for g in books.world.gangs.values()) > 1:
            books.flags.append(f"A campaign is meant to have only one {house.name} gang.")
        estates.endow(books, gang)

    def reconcile(self, books: Books) -> None:
        for gang in sorted(books.world.gangs):
            change = len(estates.held(books, gang)) - books[gang]["territories"]
            books.adjust(gang, "territories", change, "gained" if change > 0 else "lost")

    def open_cycle(self, books: Books, new_phase: bool) -> None:
        self.draws.open_round(books)

    def prepare(self, books: Books, terms: Terms, answers: Mapping[str, object]) -> Plan:
        offered = {each.slug: each.name for each in books.rules.scenarios if not each.hidden}
        slug = terms.scenario or Asker(books, answers).choice("scenario", "Scenario", offered)
        scenario = rules_of(books).battle[slug]
        plan = Plan([(scenario.name, [scenario.summary])], scenario=slug, is_complete=True)
        plan.steps[0][1].extend(
            self.draws.brief(books, Terms(terms.gangs, None, slug), books.cycle)
        )
        for gang in terms.gangs:
            crew = [each for each in members.roster(books, gang) if not each["misses"]]
            told = [
                f"{each.name} misses this battle."
                for each in members.officers(books, gang)
                if each["misses"]
            ]
            if crew:
                told.append(f"{sum(each.heads for each in crew)} models, with the Hangarounds.")
            if crew and scenario.counts_value:
                told.append(f"Gang Value {sum(map(value_of, crew))}.")
            if places := estates.held(books, gang):
                told.append(f"Holds {', '.join(place.name for place in places)}.")
            plan.steps += [(books[gang].name, told)] * bool(told)
        return plan

    def counts(self, books: Books, report: Report) -> bool:
        """Whether the battle moves properties and stands as its gangs' result for the round."""
        return True

    @abstractmethod
    def settle_properties(self, books: Books, report: Report) -> None: ...

    def score(self, books: Books, gang: str, result: Result, cycle: int, why: str) -> None:
        if not rounds.result(books[gang], cycle):
            books.adjust(gang, tally(result, cycle), 1, "")

    def resolve(self, books: Books, report: Report) -> None:
        facts, stage = Facts(books, report), stage_of(books)
        scenario = rules_of(books).battle[report.scenario]
        for side in report.sides:
            estates.pick_by_default(books, side.gang)
            leftovers.settle(books, side, self.carry_out)
            self._check(books, side.gang, report.cycle)
            business.close(books, side.gang)
        musters = [aftermath.Muster(facts, s) for s in report.sides if books[s.gang].has_roster]
        knocked_out = {}
        for muster in musters:
            if stage.aftermath != "none":
                muster.listen()
                knocked_out[muster.gang] = sum(muster.out.values())
            muster.leave_out()
        label = "Set aside injuries that would take a fighter away?"
        forgives = bool(stage.forgives and musters) and Asker(books, report.answers).flag(
            "forgive", label, True
        )
        if counts := self.counts(books, report):
            self.settle_properties(books, report)
        for side in report.sides:
            if counts:
                self.score(books, side.gang, side.result, report.cycle, f"a {side.result}")
            books.adjust(side.gang, RECORD[side.result], 1, scenario.name)
            met = [tally("met", foe.gang) for foe in facts.foes(side)]
            for counter in (BATTLES, tally("fought", report.cycle), *met):
                books.adjust(side.gang, counter, 1, "")
        for muster in musters:
            for each in muster.crew:
                books.count(each.key, "battles", 1)
            if stage.aftermath != "none":
                muster.injure(forgives)
                hiring.succeed(books, muster.gang)
                muster.teach()
        for side in report.sides:
            if facts.value(side, scenario.dissolves):
                hiring.dissolve(books, side.gang, f"it lost the {scenario.name}")
            if stage.aftermath == "all":
                aftermath.reward(books, facts, side)
            if stage.aftermath == "all" and not books[side.gang][DISSOLVED]:
                pool = int(facts.value(side, scenario.pool))
                business.open_up(books, side.gang, side.aftermath, pool, self.scores_income)
        for side in report.sides:
            if not books[side.gang].has_roster:
                aftermath.count_takedowns(books, facts, side, knocked_out)
                accounts.keep(books, side.gang, side.aftermath)
            self.tidy(books, side.gang)

    def _check(self, books: Books, gang: str, cycle: int) -> None:
        state = books[gang]
        if reason := self.why_out(state):
            books.problems.append(Problem(reason, "sides"))
        if state[tally("fought", cycle)]:
            books.flags.append(f"{state.name} have already fought in this {self.labels.cycle}.")
        if state.has_roster and state.contends and members.is_founding(books, gang):
            broken = [rule for kept, rule in hiring.advice(books, gang) if not kept]
            books.flags += [f"{state.name} begin outside the rules. {rule}." for rule in broken]

    def tidy(self, books: Books, gang: str) -> None:
        hiring.succeed(books, gang)
        equipment.shed_unwieldable(books, gang)
        self.reconcile(books)

    def resolve_late(self, books: Books, side: SideReport, left_open: Collection[str]) -> None:
        if accounts.TAKEDOWNS.key in left_open:
            accounts.count_takedowns(books, side.gang, side.aftermath)
        accounts.keep(books, side.gang, side.aftermath, left_open)

    def walk_over(
        self, books: Books, terms: Terms, how: Literal["declined", "forfeited", "bye"]
    ) -> None:
        """It goes on the record, and nothing else follows."""
        if terms.challenger or how == "declined" or len(terms.gangs) > 2:
            return
        for gang in terms.gangs:
            result: Result = "win" if gang == terms.gangs[0] else "loss"
            why = "a bye" if how == "bye" else f"a {result} by forfeit"
            self.score(books, gang, result, books.cycle, why)
            books.adjust(gang, RECORD[result], 1, why)

    def carry_out(self, books: Books, order: Order) -> Books:
        return errands.carry_out(books, order, self.verbs, self.tidy)

    def pressing(self, books: Books, gang: str) -> list[Chore]:
        return list(chores.pressing(books, gang))

    def chores(self, books: Books, gang: str) -> list[Chore]:
        return [*self.pressing(books, gang), *chores.optional(books, gang)]

    def close_cycle(
        self, books: Books, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        """When the last points are counted, every idle Officer collects."""
        for gang in sorted(gained):
            for n in range(leftovers.MOST_DEFAULTS):
                due = [chore for chore in self.pressing(books, gang) if chore.verb != "strength"]
                if (
                    not due
                    and self.scores_income
                    and not coming
                    and business.may_collect(books, gang)
                ):
                    due = [Chore("collect", "", "all")]
                if not (due and errands.by_default(books, gang, due[0], n, self.carry_out)):
                    break


def value_of(member: members.Member) -> int:
    """What they are worth in a Retribution."""
    if member.is_officer:
        return OFFICER_VALUE + ("heavy" in member.wields) + (members.LEADER in member.skills)
    return member.heads * member.is_group
