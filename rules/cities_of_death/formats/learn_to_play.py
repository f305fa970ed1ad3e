"""Four games for two players, each bringing in more of the rules."""

from collections.abc import Sequence
from dataclasses import replace

from rules.books import Books
from rules.cities_of_death import estates
from rules.cities_of_death.content import rules_of, stage_of
from rules.cities_of_death.formats import rounds
from rules.cities_of_death.formats.base import CitiesFormat
from rules.cities_of_death.formats.races import OpenDraws, OpenStandings
from rules.cities_of_death.formats.rounds import Table
from rules.contest import Honour, Terms
from rules.formats.calendar import Calendar
from rules.reports import Report
from rules.state import GangState, tally

LESSONS = ["first-lesson", "second-lesson", "third-lesson", "decider"]


class LessonStandings(OpenStandings):
    def sort_key(self, gang: GangState) -> tuple[int, ...]:
        return gang[tally("win", len(LESSONS))], gang["wins"]

    def honours(self, books: Books) -> list[Honour]:
        won = tuple(g.key for g in books.world.contenders if g[tally("win", len(LESSONS))])
        return [
            Honour(
                "Winner", won, "Won the fourth game" if won else "Nobody has won the fourth game"
            )
        ]


class Lessons(Calendar):
    def schedule(self, cycles: int) -> list[str]:
        return list(LESSONS)


class LessonDraws(OpenDraws):
    def tables(self, books: Books) -> Sequence[Table]:
        """The attacker sits first."""
        gangs, wanted = [gang.key for gang in rounds.playing(books)], stage_of(books).attacker
        if len(gangs) < 2:
            return []
        if wanted:
            earned = [
                gang for gang in gangs if rounds.result(books[gang], books.cycle - 1) == wanted
            ]
            attacker = books.pick(None, "attacker", earned or gangs, "Who attacks")
            gangs.sort(key=lambda gang: gang != attacker)
        return [gangs]

    def fix_scenarios(self, books: Books) -> None:
        for cycle, lesson in enumerate(LESSONS, 1):
            named = next(stage.scenario for stage in rules_of(books).phases if stage.slug == lesson)
            among = (
                [rules_of(books).battle[named]] if named else rounds.drawable(books, ["pitched"])
            )
            rounds.fix(books, cycle, among)

    def brief(self, books: Books, terms: Terms, cycle: int) -> list[str]:
        scenario = books.rules.scenario.get(terms.scenario)
        first = min(terms.gangs, key=lambda gang: books[gang][tally("seat", cycle)])
        return [f"{books[first].name} attack."] if scenario and scenario.roles else []


class LearnToPlay(CitiesFormat):
    slug = "cod-learn-to-play"
    name = "Learn-to-Play"
    layers = ("learn-to-play",)
    most_gangs = 2
    labels = replace(
        CitiesFormat.labels,
        summary="Two new players meet four times, and each game brings in more of the rules.",
        victory="Whoever wins the fourth game wins.",
        cycle="Game",
    )
    standings = LessonStandings(ranked_by=("wins",), columns=("wins", "credits", "rating"))
    calendar = Lessons(usual_cycles=len(LESSONS), length="fixed", is_timed=False)
    draws = LessonDraws(standings)

    def settle_properties(self, books: Books, report: Report) -> None:
        stage = stage_of(books)
        for side in (s for s in report.sides if not books[s.gang][tally("fought", report.cycle)]):
            for slug in stage.winner_gains if side.result == "win" else stage.others_gain:
                estates.gain(
                    books, side.gang, rules_of(books).estate[slug], f"after a {side.result}"
                )
