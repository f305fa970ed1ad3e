"""Four games for two players, each bringing in more of the rules."""

from collections.abc import Sequence
from dataclasses import replace

from rules.engine.contest import Honour, Terms
from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.state import GangState, tally
from rules.formats.calendar import Calendar
from rules.games.cities_of_death.content import rules_of, stage_of
from rules.games.cities_of_death.formats import rounds
from rules.games.cities_of_death.formats.base import CitiesFormat
from rules.games.cities_of_death.formats.races import OpenDraws, OpenStandings

LESSONS = ("first-lesson", "second-lesson", "third-lesson", "decider")


class LessonStandings(OpenStandings):
    def sort_key(self, gang: GangState) -> tuple[int, ...]:
        return gang[tally("win", len(LESSONS))], gang["wins"]

    def honours(self, resolution: Resolution) -> list[Honour]:
        won = tuple(g.key for g in resolution.world.contenders if g[tally("win", len(LESSONS))])
        return [
            Honour(
                "Winner", won, "Won the fourth game" if won else "Nobody has won the fourth game"
            )
        ]


class LessonDraws(OpenDraws):
    def tables(self, resolution: Resolution) -> Sequence[rounds.Table]:
        """The attacker sits first."""
        gangs, wanted = (
            [gang.key for gang in rounds.playing(resolution)],
            stage_of(resolution).attacker,
        )
        if len(gangs) < 2:
            return []
        if wanted:
            earned = [
                gang
                for gang in gangs
                if rounds.result(resolution[gang], resolution.cycle - 1) == wanted
            ]
            attacker = resolution.pick(None, "attacker", earned or gangs, "Who attacks")
            gangs.sort(key=lambda gang: gang != attacker)
        return [gangs]

    def fix_scenarios(self, resolution: Resolution) -> None:
        for cycle, lesson in enumerate(LESSONS, 1):
            named = next(
                stage.scenario for stage in rules_of(resolution).phases if stage.slug == lesson
            )
            among = (
                [rules_of(resolution).battle[named]]
                if named
                else rounds.drawable(resolution, ["pitched"])
            )
            rounds.draw_scenario(resolution, cycle, among)

    def brief(self, resolution: Resolution, terms: Terms, cycle: int) -> list[str]:
        scenario = resolution.rules.scenario.get(terms.scenario)
        first = min(terms.gangs, key=lambda gang: resolution[gang][tally("seat", cycle)])
        return [f"{resolution[first].name} attack."] if scenario and scenario.roles else []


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
    calendar = Calendar(
        usual_cycles=len(LESSONS), length="fixed", is_timed=False, fixed_schedule=LESSONS
    )
    draws = LessonDraws(standings)

    def settle_properties(self, resolution: Resolution, report: Report) -> None:
        stage = stage_of(resolution)
        for side in (
            s for s in report.sides if not resolution[s.gang][tally("fought", report.cycle)]
        ):
            for slug in stage.winner_gains if side.result == "win" else stage.others_gain:
                resolution.add_territory(side.gang, slug, f"after a {side.result}")
