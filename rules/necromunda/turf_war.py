"""The Turf War: Reputation decides it, Turf pays for it."""

from collections.abc import Collection, Mapping, Sequence

from rules.books import Books
from rules.facts import Facts
from rules.format import Format
from rules.necromunda import (
    accounts,
    casualties,
    chores,
    events,
    experience,
    fighters,
    hiring,
    income,
    jobs,
    pre_battle,
    rewards,
    turf,
    wrap_up,
)
from rules.necromunda.cards import Cards
from rules.reports import InForce, Order, Report, SideReport
from rules.rosters import Chore, Plan
from rules.state import ALL_GEAR_RATED, TERRITORY, tally

RECORD = {"win": "wins", "draw": "draws", "loss": "losses"}


class TurfWar(Format):
    slug = "turf-war"
    name = "Turf War"
    summary = "Gangs fight for Reputation over a run of Cycles, and draw income from their Turf."
    ruleset = "necromunda-2017"
    ranked_by = ("reputation", "rating", "turf", "wins")
    columns = ("reputation", "turf", "rating", "credits")
    verbs = chores.VERBS
    rosters = Cards()

    def found(self, books: Books, gang: str, rating: int, credits: int) -> None:
        figures = {counter.slug: counter.start for counter in books.rules.counters}
        figures |= {"rating": rating, "credits": credits}
        if not turf.holds_turf(books, gang):
            del figures["turf"]
        for counter, amount in figures.items():
            books.adjust(gang, counter, amount, "at founding")
        self.apply_options(books, gang)
        if rating + credits > books.rules.budget:
            books.flags.append(
                f"Founded with {rating + credits:,} in rating and credits; "
                f"the budget is {books.rules.budget:,}."
            )

    def apply_options(self, books: Books, gang: str) -> None:
        wanted = books.rules.options.equipment_sets == "all"
        books.adjust(gang, ALL_GEAR_RATED, wanted - books[gang][ALL_GEAR_RATED], "equipment sets")

    def prepare(self, books: Books, gangs: Sequence[str], answers: Mapping[str, object]) -> Plan:
        return pre_battle.prepare(books, gangs, answers)

    def resolve(self, books: Books, report: Report) -> None:
        facts = Facts(books, report)
        musters = casualties.muster(books, facts)
        holder = casualties.field_holder(books, facts, musters)
        for each in musters.values():
            self._check_founding(books, each.gang)
            wrap_up.recover(books, each, "house")
            experience.award(books, facts, each, musters)
        for each in musters.values():
            wrap_up.injure(books, facts, each, musters, holder)
            wrap_up.free_and_forfeit(books, facts, each)
        taken = wrap_up.take_captives(books, facts, musters, holder)
        for side in report.sides:
            if income.collect(books, side.gang, report.cycle, side.aftermath):
                wrap_up.perks_pay(books, side.gang, "raiments")
        rewards.receive(books, facts)
        turf.settle_stake(books, report)
        for side in report.sides:
            books.adjust(side.gang, RECORD[side.result], 1, facts.scenario.name)
            books.adjust(side.gang, tally("fought", report.cycle), 1, "")
            for foe in facts.foes(side):
                books.adjust(side.gang, tally("met", foe.gang), 1, "")
            if side.gang in musters:
                wrap_up.perks_pay(books, side.gang, "fixer")
                wrap_up.tidy(books, musters[side.gang], taken, musters)
                continue
            for job in jobs.open_jobs(books, side.gang):
                jobs.work(books, side.gang, job, side.aftermath)
            accounts.count_takedowns(books, side.gang, side.aftermath)
            accounts.keep(books, side.gang, side.aftermath)

    def _check_founding(self, books: Books, gang: str) -> None:
        if fighters.is_founding(books, gang):
            broken = [rule for kept, rule in hiring.advice(books, gang) if not kept]
            books.flags += [
                f"{books[gang].name} begin outside the rules. {rule}." for rule in broken
            ]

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
        accounts.keep(books, gang, answers, left_open)

    def carry_out(self, books: Books, order: Order) -> Books:
        return chores.carry_out(books, order)

    def chores(self, books: Books, gang: str) -> list[Chore]:
        return chores.chores(books, gang)

    def draw_events(self, books: Books, count: int) -> list[str]:
        return events.draw(books, count)

    def begin_event(self, books: Books, slug: str) -> InForce:
        return events.begin(books, slug)

    def close_cycle(self, books: Books, gained: Mapping[str, Mapping[str, int]]) -> None:
        for state in (each for each in books.events if books.rules.event[each.slug].prize):
            events.award(books, state, gained)
        for gang in sorted(gained):
            chores.lapse(books, gang)
