"""The Turf War: Reputation decides it, Turf pays for it."""

from collections.abc import Collection, Mapping

from rules.books import Books
from rules.facts import Facts
from rules.format import Format
from rules.necromunda import accounts, events, income, jobs, rewards, turf
from rules.reports import InForce, Report, SideReport
from rules.state import TERRITORY, tally

RECORD = {"win": "wins", "draw": "draws", "loss": "losses"}


class TurfWar(Format):
    slug = "turf-war"
    name = "Turf War"
    summary = "Gangs fight for Reputation over a run of Cycles, and draw income from their Turf."
    ruleset = "necromunda-2017"
    ranked_by = ("reputation", "rating", "turf", "wins")
    columns = ("reputation", "turf", "rating", "credits")

    def found(self, books: Books, gang: str, rating: int, credits: int) -> None:
        figures = {counter.slug: counter.start for counter in books.rules.counters}
        figures |= {"rating": rating, "credits": credits}
        if not turf.holds_turf(books, gang):
            del figures["turf"]
        for counter, amount in figures.items():
            books.adjust(gang, counter, amount, "at founding")
        if rating + credits > books.rules.budget:
            books.flags.append(
                f"Founded with {rating + credits:,} in rating and credits; "
                f"the budget is {books.rules.budget:,}."
            )

    def resolve(self, books: Books, report: Report) -> None:
        facts = Facts(books, report)
        for side in report.sides:
            income.collect(books, side.gang, report.cycle, side.aftermath)
        rewards.receive(books, facts)
        turf.settle_stake(books, report)
        for side in report.sides:
            for job in jobs.open_jobs(books, side.gang):
                jobs.work(books, side.gang, job, side.aftermath)
            accounts.count_takedowns(books, side.gang, side.aftermath)
            accounts.keep(books, side.gang, side.aftermath)
            books.adjust(side.gang, RECORD[side.result], 1, facts.scenario.name)
            for foe in facts.foes(side):
                books.adjust(side.gang, tally("met", foe.gang), 1, facts.scenario.name)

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

    def keep_accounts(self, books: Books, gang: str, answers: Mapping[str, object]) -> None:
        accounts.keep(books, gang, answers)

    def add_accounts(
        self, aftermath: Mapping[str, object], answers: Mapping[str, object]
    ) -> dict[str, object]:
        return accounts.add(aftermath, answers)

    def draw_events(self, books: Books, count: int) -> list[str]:
        return events.draw(books, count)

    def begin_event(self, books: Books, slug: str) -> InForce:
        return events.begin(books, slug)

    def choose(self, books: Books, event: InForce, gang: str, accept: bool) -> None:
        events.choose(books, event, gang, accept)

    def award(self, books: Books, event: InForce, gained: Mapping[str, Mapping[str, int]]) -> None:
        events.award(books, event, gained)
