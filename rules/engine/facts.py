"""Asks a scenario's questions, and answers its formulas from each side's point of view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rules.data import formulas
from rules.data.formulas import Value
from rules.data.scenarios import CASUALTY_FACTS, ScenarioQuestion
from rules.engine.questions import NOBODY, Answer, Question
from rules.engine.reports import Report, SideReport
from rules.engine.resolution import Problem, Resolution
from rules.engine.state import RECORD, TERRITORY, tally


@dataclass
class Facts:
    resolution: Resolution
    report: Report
    lists_casualties: bool = False
    """The questions that read casualties, and those after them, wait for `add_casualties`."""
    known: dict[str, dict[str, Value]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.scenario = self.resolution.rules.scenario[self.report.scenario]
        for side in self.report.sides:
            self.known[side.gang] = self._from_result(side)
        if self.lists_casualties:
            for question in self.scenario.opening_questions:
                self._ask(question)
        else:
            self._finish(self.scenario.questions)

    def add_casualties(self, by_gang: Mapping[str, Mapping[str, Value]]) -> None:
        for gang, known in self.known.items():
            # A scenario's own question keeps its name.
            for name in CASUALTY_FACTS:
                known.setdefault(name, by_gang.get(gang, {}).get(name, 0))
        self._finish(self.scenario.questions[len(self.scenario.opening_questions) :])

    def _finish(self, questions: Sequence[ScenarioQuestion]) -> None:
        for question in questions:
            self._ask(question)
        for check in self.scenario.checks:
            if not all(self.value(side, check.holds) for side in self.report.sides):
                self.resolution.problems.append(Problem(check.otherwise, check.question))

    def foes(self, side: SideReport) -> list[SideReport]:
        others = [other for other in self.report.sides if other.gang != side.gang]
        return [o for o in others if not self.scenario.roles or o.attacker != side.attacker]

    def value(self, side: SideReport, formula: str) -> Value:
        def fact(name: str) -> Value:
            who, _, what = name.rpartition(".")
            if not who:
                return self.known[side.gang][what]
            if who in ("foe", "every_foe"):
                sides = self.foes(side)
            else:
                sides = [other for other in self.report.sides if self.known[other.gang][who]]
            values = sorted(self.known[other.gang][what] for other in sides) or [0]
            return values[0] if who == "every_foe" else values[-1]

        return formulas.evaluate(formula, fact)

    def count_battle(self, side: SideReport) -> None:
        self.resolution.adjust(side.gang, RECORD[side.result], 1, self.scenario.name)
        self.resolution.adjust(side.gang, tally("fought", self.report.cycle), 1, "")
        for foe in self.foes(side):
            self.resolution.adjust(side.gang, tally("met", foe.gang), 1, "")

    def _from_result(self, side: SideReport) -> dict[str, Value]:
        gang, foes = self.resolution[side.gang], self.foes(side)
        beaten = {self.resolution[foe.gang].house for foe in foes if foe.result == "loss"}
        return {
            "won": side.result == "win",
            "lost": side.result == "loss",
            "drew": side.result == "draw",
            "bottled": side.bottled,
            "attacker": self.scenario.roles and side.attacker,
            "defender": self.scenario.roles and not side.attacker,
            "first_meeting": any(not gang[tally("met", foe.gang)] for foe in foes),
            "rating": side.rating,
            "reputation": gang["reputation"],
            "foe_count": len(foes),
            "foes_rating": sum(foe.rating for foe in foes),
            "rival": any(
                gang.house in event.houses and bool(beaten & (set(event.houses) - {gang.house}))
                for event in self.report.events
            ),
        }

    def _ask(self, data: ScenarioQuestion) -> None:
        sides = self.report.sides
        for asked_of in [[side] for side in sides] if data.each else [list(sides)]:
            question = self._question(data, asked_of)
            rosters = any(self.resolution[side.gang].has_roster for side in sides)
            wanted = any(self.value(side, data.when) for side in asked_of)
            wanted = wanted and (rosters or not data.rosters_only)
            if (
                data.kind == "territory"
                and self.resolution.modifier(sides[0].gang, "fixed_territories")[0]
            ):
                wanted = False
            # An answer that the report gives all the same overrules the casualties.
            if self._reads_casualties(data) and question.key not in self.report.answers:
                wanted = wanted and not all(self.value(side, data.settled) for side in asked_of)
            answer = (
                self.resolution.ask(question, self.report.answers) if wanted else question.default
            )
            if data.hand_entered and answer:
                self.resolution.flags.append(f"Entered by hand. {question.label} {answer}")
            for side in asked_of:
                self.known[side.gang][data.key] = _as_fact(data, answer, side)

    def _reads_casualties(self, data: ScenarioQuestion) -> bool:
        return self.lists_casualties and data.from_casualties is not None

    def _question(self, data: ScenarioQuestion, sides: list[SideReport]) -> Question:
        first = self.resolution[sides[0].gang]
        key = f"{data.key}.{first.key}" if data.each else data.key
        label = data.label.replace("{gang}", first.name)
        formula = str(data.from_casualties) if self._reads_casualties(data) else data.likely
        default = self.value(sides[0], formula)
        if data.kind in ("flag", "number"):
            most = 1 if data.kind == "flag" else data.most
            default = max(data.least, min(most, int(default)))
            return Question(key, label, data.kind, default, data.least, most, hint=data.hint)
        options = dict(data.options)
        if data.kind == "gang":
            options = {side.gang: self.resolution[side.gang].name for side in sides}
            fitting = [side.gang for side in sides if self.value(side, formula)]
            default = fitting[0] if len(fitting) == 1 else NOBODY
        if data.kind == "territory":
            defenders = [side.gang for side in sides if not side.attacker]
            held = [h for gang in defenders for h in self.resolution.world.held(gang, TERRITORY)]
            options, default = {holding.key: holding.name for holding in held}, NOBODY
        if data.kind == "choice" and default not in options:
            default = next(iter(options))
        if data.kind != "choice":
            options[NOBODY] = data.nobody
        return Question(key, label, "choice", default, options=(*options.items(),), hint=data.hint)


def _as_fact(data: ScenarioQuestion, answer: Answer, side: SideReport) -> Value:
    if data.kind == "gang":
        return answer == side.gang
    if data.kind == "territory" and answer == NOBODY:
        return ""
    return answer or 0
