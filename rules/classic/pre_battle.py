"""Before a battle: the scenario, the underdog, old wounds and the crews. It changes no figure."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations
from typing import TypeVar

from rules import gaps
from rules.asking import Asker
from rules.books import Books, Problem
from rules.classic import fighters, needs
from rules.classic.battle import TWO_GANGS
from rules.classic.content import Encounter, rules_of
from rules.classic.fighters import Fighter
from rules.contest import Terms
from rules.questions import joined
from rules.rosters import DEALT, Plan
from rules.scenarios import for_role

T = TypeVar("T")


class _Waiting(Exception):
    """An answer or a roll is missing, so the sequence stops here for now."""


def _known(value: T | None) -> T:
    if value is None or value == "":
        raise _Waiting
    return value


@dataclass
class _Sequence:
    books: Books
    ask: Asker
    terms: Terms
    plan: Plan

    def run(self) -> None:
        self._ratings()
        scenario = self._scenario()
        for gang in self.terms.gangs:
            self._crew(gang, scenario)
        self.plan.is_complete = True

    def _ratings(self) -> None:
        low, high = sorted((self.books[gang] for gang in self.terms.gangs), key=lambda g: g.rating)
        lines = [f"{gang.name}: {gang.rating:,}" for gang in (low, high)]
        bonus, gap = rules_of(self.books).underdog_bonus, high.rating - low.rating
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
            if not needs.objection(self.books, scenario, attacker, defender)
        ]

    def _scenario(self) -> Encounter:
        books, rules, slug = self.books, rules_of(self.books), self.terms.scenario
        offered = {s.slug: s.name for s in rules.scenarios if not s.hidden and self._attackers(s)}
        why_not = ""
        if slug and not self._attackers(agreed := rules.encounter(slug)):
            gangs = sorted(self.terms.gangs, key=lambda gang: gang != self.terms.challenger)
            slug, why_not = "", needs.objection(books, agreed, *gangs)
        if not slug and (gap := rules.gap["scenarios"]).rows:
            slug = _known(gaps.consult(self.ask, gap, "table", "The scenario")).outcome
            slug = slug if slug in offered else ""
        label = "Which scenario?"
        slug = slug or _known(self.ask.choice("scenario", label, offered, None, hint=why_not))
        scenario = rules.encounter(slug)
        self.plan.scenario, lines = slug, [scenario.summary]
        self.plan.steps.append((scenario.name, lines))
        if scenario.roles:
            names = {gang: books[gang].name for gang in self._attackers(scenario)}
            hint, likely = "The gang that chose the scenario.", None
            if self.terms.challenger in names:
                likely = self.terms.challenger
            elif len(names) == 1:
                (likely,) = names
            attacker = _known(self.ask.choice("attacker", "Who attacks?", names, likely, hint=hint))
            self.plan.attackers = [attacker]
            lines.append(f"{names[attacker]} attack.")
        for question in (q for q in scenario.questions if q.key == scenario.rolls_for):
            roll = _known(books.roll(None, question.key, "D6", f"The {question.key}"))
            options = list(question.options.values())[roll - 1 :]
            lines.append(f"The {question.key}: {next(iter(options), 'the attacker chooses')}.")
        return scenario

    def _crew(self, gang: str, scenario: Encounter) -> None:
        books, lines = self.books, list[str]()
        self.plan.steps.append((f"The crew of {books[gang].name}", lines))
        fit = [each for each in fighters.at_liberty(books, gang) if _turns_out(each, lines)]
        rule = for_role(scenario.crews, gang in self.plan.attackers)
        if rule.size is None:
            lines.append("Everyone who is fit.")
        else:
            size = _known(books.roll(gang, f"crew-{rule.size}", rule.size, "The size of the crew"))
            way = "picked at random" if rule.method == "random" else "of the player's choice"
            lines.append(f"{size} {way}{', and then reinforcements' * rule.reinforcements}.")
            if fit and rule.method == "random":
                drawn = self._draw(gang, fit, size)
                lines.append(", ".join(each.name for each in drawn) + ".")
                fit = fit if rule.reinforcements else drawn
            elif fit and not rule.reinforcements:
                label = f"Who fights for {books[gang].name}?"
                fit = self.ask.some(
                    f"crew.{gang}", label, fit, fit[:size], most=size, forgiving=True
                )
                lines.append(", ".join(each.name for each in fit) + ".")
        if books[gang].has_roster:
            self.plan.aftermath[gang] = {"crew": joined(each.key for each in fit)}

    def _draw(self, gang: str, among: list[Fighter], size: int) -> list[Fighter]:
        drawn: list[Fighter] = []
        while len(drawn) < min(size, len(among)):
            rest = [each for each in among if each not in drawn]
            drawn.append(_known(self.books.pick(gang, f"{DEALT}crew", rest, "A fighter")))
        return drawn


def _turns_out(fighter: Fighter, lines: list[str]) -> bool:
    for injury in fighter.rules.injuries:
        if injury.before_battle and fighter.suffered(injury.slug):
            roll = _known(fighter.roll(injury.slug, "D6", injury.name))
            if injury.before_battle == "temper":
                lines.append(f"{fighter.name} is {'frenzied' if roll > 3 else 'stupid'} today.")
            elif roll == 1:
                lines.append(f"{fighter.name} misses the battle: {injury.name}.")
                return False
    return True


def prepare(books: Books, terms: Terms, answers: Mapping[str, object]) -> Plan:
    plan = Plan()
    if len(terms.gangs) != 2:
        books.problems.append(Problem(TWO_GANGS, "foes"))
        return plan
    with suppress(_Waiting):
        _Sequence(books, Asker(books, answers), terms, plan).run()
    return plan
