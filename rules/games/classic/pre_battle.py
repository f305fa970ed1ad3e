"""Before a battle: the scenario, the underdog, old wounds and the crews. It changes no figure."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations

from rules.data.scenarios import for_role
from rules.engine import gaps
from rules.engine.asking import Asker
from rules.engine.contest import Terms
from rules.engine.questions import joined
from rules.engine.resolution import Problem, Resolution
from rules.engine.rolls import Undecided, known
from rules.formats.battle_plan import DEALT, BattlePlan
from rules.games.classic import needs
from rules.games.classic.battle import TWO_GANGS
from rules.games.classic.content import Encounter, rules_of
from rules.games.classic.fighters import Fighter, at_liberty


@dataclass
class _Sequence:
    resolution: Resolution
    ask: Asker
    terms: Terms
    plan: BattlePlan

    def run(self) -> None:
        self._ratings()
        scenario = self._scenario()
        for gang in self.terms.gangs:
            self._crew(gang, scenario)
        self.plan.is_complete = True

    def _ratings(self) -> None:
        low, high = sorted(
            (self.resolution[gang] for gang in self.terms.gangs), key=lambda g: g.rating
        )
        lines = [f"{gang.name}: {gang.rating:,}" for gang in (low, high)]
        bonus, gap = rules_of(self.resolution).underdog_bonus, high.rating - low.rating
        if win := bonus(gap, True):
            lines.append(
                f"Each survivor of {low.name} earns {win} more Experience for a win, "
                f"and otherwise {bonus(gap, False)}."
            )
        self.plan.steps.append(("Ratings", lines))

    def _attackers(self, scenario: Encounter) -> list[str]:
        """The gangs that have something to attack in it."""
        return [
            attacker
            for attacker, defender in permutations(self.terms.gangs)
            if not needs.objection(self.resolution, scenario, attacker, defender)
        ]

    def _scenario(self) -> Encounter:
        resolution, rules, slug = self.resolution, rules_of(self.resolution), self.terms.scenario
        offered = {s.slug: s.name for s in rules.scenarios if not s.hidden and self._attackers(s)}
        why_not = ""
        if slug and not self._attackers(agreed := rules.encounter[slug]):
            gangs = sorted(self.terms.gangs, key=lambda gang: gang != self.terms.challenger)
            slug, why_not = "", needs.objection(resolution, agreed, *gangs)
        if not slug and (gap := rules.gap["scenarios"]).rows:
            slug = known(gaps.consult(self.ask, gap, "table", "The scenario")).outcome
            slug = slug if slug in offered else ""
        label = "Which scenario?"
        slug = slug or known(self.ask.choice("scenario", label, offered, None, hint=why_not))
        scenario = rules.encounter[slug]
        self.plan.scenario, lines = slug, [scenario.summary]
        self.plan.steps.append((scenario.name, lines))
        if scenario.roles:
            names = {gang: resolution[gang].name for gang in self._attackers(scenario)}
            hint, default = "The gang that chose the scenario.", None
            if self.terms.challenger in names:
                default = self.terms.challenger
            elif len(names) == 1:
                (default,) = names
            attacker = known(self.ask.choice("attacker", "Who attacks?", names, default, hint=hint))
            self.plan.attackers = [attacker]
            lines.append(f"{names[attacker]} attack.")
        for question in (q for q in scenario.questions if q.key == scenario.rolls_for):
            roll = known(resolution.roll(None, question.key, "D6", f"The {question.key}"))
            options = list(question.options.values())[roll - 1 :]
            lines.append(f"The {question.key}: {next(iter(options), 'the attacker chooses')}.")
        return scenario

    def _crew(self, gang: str, scenario: Encounter) -> None:
        resolution, lines = self.resolution, list[str]()
        self.plan.steps.append((f"The crew of {resolution[gang].name}", lines))
        fit = [each for each in at_liberty(resolution, gang) if _turns_out(each, lines)]
        rule = for_role(scenario.crews, gang in self.plan.attackers)
        if rule.size is None:
            lines.append("Everyone who is fit.")
        else:
            size = known(
                resolution.roll(gang, f"crew-{rule.size}", rule.size, "The size of the crew")
            )
            way = "picked at random" if rule.method == "random" else "of the player's choice"
            lines.append(
                f"{size} {way}{', and then reinforcements' if rule.reinforcements else ''}."
            )
            if fit and rule.method == "random":
                drawn = known(resolution.pick_several(gang, f"{DEALT}crew", fit, size, "A fighter"))
                lines.append(", ".join(each.name for each in drawn) + ".")
                fit = fit if rule.reinforcements else drawn
            elif fit and not rule.reinforcements:
                label = f"Who fights for {resolution[gang].name}?"
                fit = self.ask.some(
                    f"crew.{gang}", label, fit, fit[:size], most=size, forgiving=True
                )
                lines.append(", ".join(each.name for each in fit) + ".")
        if resolution[gang].has_roster:
            self.plan.aftermath[gang] = {"crew": joined(each.key for each in fit)}


def _turns_out(fighter: Fighter, lines: list[str]) -> bool:
    for injury in fighter.rules.injuries:
        if injury.before_battle and fighter.suffered(injury.slug):
            roll = known(fighter.roll(injury.slug, "D6", injury.name))
            if injury.before_battle == "temper":
                lines.append(f"{fighter.name} is {'frenzied' if roll > 3 else 'stupid'} today.")
            elif roll == 1:
                lines.append(f"{fighter.name} misses the battle: {injury.name}.")
                return False
    return True


def prepare(resolution: Resolution, terms: Terms, answers: Mapping[str, object]) -> BattlePlan:
    plan = BattlePlan()
    if len(terms.gangs) != 2:
        resolution.problems.append(Problem(TWO_GANGS, "foes"))
        return plan
    with suppress(Undecided):
        _Sequence(resolution, Asker(resolution, answers), terms, plan).run()
    return plan
