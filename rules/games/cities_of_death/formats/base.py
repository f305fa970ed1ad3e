"""What the five formats share: one drawn game a round, and the same sequence after it."""

from abc import abstractmethod
from collections.abc import Mapping

from rules.data.tables import on_offer
from rules.engine import stated_figures
from rules.engine.asking import Asker
from rules.engine.contest import Terms, WalkOver
from rules.engine.facts import Facts
from rules.engine.order_handling import AvailableOrder, give_with_defaults
from rules.engine.reports import Report, Result
from rules.engine.resolution import Problem, Resolution
from rules.engine.state import RECORD, TERRITORY, GangState, tally
from rules.formats.battle_plan import BattlePlan
from rules.formats.format import Format
from rules.formats.game import Game
from rules.formats.labels import Labels
from rules.formats.map import Map
from rules.formats.stakes import Stakes
from rules.formats.standings import Standings
from rules.games.cities_of_death import (
    aftermath,
    equipment,
    estates,
    hiring,
    leftovers,
    members,
    officer_jobs,
    orders,
)
from rules.games.cities_of_death.cards import Cards
from rules.games.cities_of_death.content import CitiesOfDeath, house_of, rules_of, stage_of
from rules.games.cities_of_death.formats import rounds
from rules.games.cities_of_death.formats.draws import CitiesDraws
from rules.games.cities_of_death.members import BATTLES, DISSOLVED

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
    game = Game(
        "cities-of-death",
        CitiesOfDeath,
        "Leagues, brackets and races, with whole rosters or only figures.",
    )
    stakes = Stakes("In this game the report's own questions say which properties change hands.")
    draws: CitiesDraws
    map = Map()
    post_battle = orders.SEQUENCE
    optional_orders = staticmethod(orders.optional)

    def __init__(self) -> None:
        self.order_types = orders.order_types(self.scores_income)

    def why_out(self, gang: GangState) -> str:
        return f"{gang.name} have dissolved." if gang[DISSOLVED] else ""

    def found(self, resolution: Resolution, gang: str, rating: int, credits: int) -> None:
        house, budget = house_of(resolution, gang), resolution.rules.budget
        figures = {counter.slug: counter.start for counter in resolution.rules.counters}
        for counter, amount in (figures | {"rating": rating, "credits": credits}).items():
            resolution.adjust(gang, counter, amount, "at founding")
        extra = budget * house.percent_richer // 100
        spare = budget + extra - rating - credits
        resolution.adjust(gang, "credits", max(0, min(extra, spare)), house.name)
        if budget and spare < 0 and resolution[gang].contends:
            resolution.flags.append(
                f"Founded with {rating + credits:,} in rating and Cash; "
                f"the budget is {budget + extra:,}."
            )
        if house.levy and sum(g.house == house.slug for g in resolution.world.gangs.values()) > 1:
            resolution.flags.append(f"A campaign is meant to have only one {house.name} gang.")
        estates.grant_starting_properties(resolution, gang)

    def open_cycle(self, resolution: Resolution, new_phase: bool) -> None:
        self.draws.open_round(resolution)

    def prepare(
        self, resolution: Resolution, terms: Terms, answers: Mapping[str, object]
    ) -> BattlePlan:
        offered = {each.slug: each.name for each in on_offer(resolution.rules.scenarios)}
        slug = terms.scenario or Asker(resolution, answers).choice("scenario", "Scenario", offered)
        scenario = rules_of(resolution).battle[slug]
        plan = BattlePlan([(scenario.name, [scenario.summary])], scenario=slug, is_complete=True)
        plan.steps[0][1].extend(
            self.draws.brief(resolution, Terms(terms.gangs, None, slug), resolution.cycle)
        )
        for gang in terms.gangs:
            crew = [each for each in members.roster(resolution, gang) if not each["misses"]]
            lines = [
                f"{each.name} misses this battle."
                for each in members.officers(resolution, gang)
                if each["misses"]
            ]
            if crew:
                lines.append(f"{sum(each.heads for each in crew)} models, with the Hangarounds.")
            if crew and scenario.counts_value:
                lines.append(f"Gang Value {sum(map(value_of, crew))}.")
            if places := resolution.world.held(gang, TERRITORY):
                lines.append(f"Holds {', '.join(place.name for place in places)}.")
            if lines:
                plan.steps.append((resolution[gang].name, lines))
        return plan

    def counts(self, resolution: Resolution, report: Report) -> bool:
        """Whether the battle moves properties and stands as its gangs' result for the round."""
        return True

    @abstractmethod
    def settle_properties(self, resolution: Resolution, report: Report) -> None: ...

    def score(
        self, resolution: Resolution, gang: str, result: Result, cycle: int, why: str
    ) -> None:
        if not rounds.result(resolution[gang], cycle):
            resolution.adjust(gang, tally(result, cycle), 1, "")

    def resolve(self, resolution: Resolution, report: Report) -> None:
        facts, stage = Facts(resolution, report), stage_of(resolution)
        scenario = rules_of(resolution).battle[report.scenario]
        for side in report.sides:
            estates.pick_by_default(resolution, side.gang)
            leftovers.settle(resolution, side, self.carry_out)
            self._check(resolution, side.gang, report.cycle)
            officer_jobs.end_jobs(resolution, side.gang)
        crews = [
            aftermath.Participants(facts, s) for s in report.sides if resolution[s.gang].has_roster
        ]
        knocked_out = {}
        for crew in crews:
            if stage.aftermath != "none":
                crew.ask_questions()
                knocked_out[crew.gang] = sum(crew.out.values())
            crew.ask_absentees()
        label = "Set aside injuries that would take a fighter away?"
        forgives = bool(stage.forgives and crews) and Asker(resolution, report.answers).flag(
            "forgive", label, True
        )
        if counts := self.counts(resolution, report):
            self.settle_properties(resolution, report)
        for side in report.sides:
            if counts:
                self.score(resolution, side.gang, side.result, report.cycle, f"a {side.result}")
            resolution.adjust(side.gang, RECORD[side.result], 1, scenario.name)
            met = [tally("met", foe.gang) for foe in facts.foes(side)]
            for counter in (BATTLES, tally("fought", report.cycle), *met):
                resolution.adjust(side.gang, counter, 1, "")
        for crew in crews:
            for each in crew.crew:
                resolution.count(each.key, "battles", 1)
            if stage.aftermath != "none":
                crew.roll_injuries(forgives)
                hiring.settle_succession(resolution, crew.gang)
                crew.award_experience()
        for side in report.sides:
            if facts.value(side, scenario.dissolves):
                hiring.dissolve(resolution, side.gang, f"it lost the {scenario.name}")
            if stage.aftermath == "all":
                aftermath.reward(resolution, facts, side)
            if stage.aftermath == "all" and not resolution[side.gang][DISSOLVED]:
                pool = int(facts.value(side, scenario.pool))
                officer_jobs.start_jobs(
                    resolution, side.gang, side.aftermath, pool, self.scores_income
                )
        for side in report.sides:
            if not resolution[side.gang].has_roster:
                aftermath.count_takedowns(resolution, facts, side, knocked_out)
                stated_figures.ask_and_record(resolution, side.gang, side.aftermath)
            self.after_change(resolution, side.gang)

    def _check(self, resolution: Resolution, gang: str, cycle: int) -> None:
        state = resolution[gang]
        if reason := self.why_out(state):
            resolution.problems.append(Problem(reason, "sides"))
        if state[tally("fought", cycle)]:
            resolution.flags.append(
                f"{state.name} have already fought in this {self.labels.cycle}."
            )
        if state.has_roster and state.contends and members.is_founding(resolution, gang):
            broken = [rule for kept, rule in hiring.advice(resolution, gang) if not kept]
            resolution.flags += [
                f"{state.name} begin outside the rules. {rule}." for rule in broken
            ]

    def after_change(self, resolution: Resolution, gang: str) -> None:
        hiring.settle_succession(resolution, gang)
        equipment.shed_unwieldable(resolution, gang)
        self.reconcile(resolution)

    def walk_over(self, resolution: Resolution, terms: Terms, how: WalkOver) -> None:
        """A forfeit or a bye counts as a result, and has no aftermath."""
        if terms.challenger or how == "declined" or len(terms.gangs) > 2:
            return
        for gang in terms.gangs:
            result: Result = "win" if gang == terms.gangs[0] else "loss"
            why = "a bye" if how == "bye" else f"a {result} by forfeit"
            self.score(resolution, gang, result, resolution.cycle, why)
            resolution.adjust(gang, RECORD[result], 1, why)

    def pressing_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        return list(orders.pressing(resolution, gang))

    def close_cycle(
        self, resolution: Resolution, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        """When the last points are counted, every idle Officer collects."""
        for gang in sorted(gained):
            for n in range(leftovers.MOST_DEFAULTS):
                due = [
                    available
                    for available in self.pressing_orders(resolution, gang)
                    if available.verb != "strength"
                ]
                if (
                    not due
                    and self.scores_income
                    and not coming
                    and officer_jobs.may_collect(resolution, gang)
                ):
                    due = [AvailableOrder("collect", "", "all")]
                if not (due and give_with_defaults(resolution, gang, due[0], n, self.carry_out)):
                    break


def value_of(member: members.Member) -> int:
    """What they are worth in a Retribution."""
    if member.is_officer:
        return OFFICER_VALUE + sum(("heavy" in member.wields, members.LEADER in member.skills))
    return member.heads if member.is_group else 0
