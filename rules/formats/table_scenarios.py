"""A scenario for a table that its gangs did not arrange, found by the format's own sequence."""

from collections.abc import Sequence
from random import Random

from rules.engine.contest import Terms
from rules.engine.questions import NOBODY, Question
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from rules.formats.format import Format

MOST_QUESTIONS = 20


def choose(game_format: Format, start: Resolution, gangs: Sequence[str], seed: str) -> Terms:
    """Roll on the format's scenario table, and pick a usual one wherever a player would choose.

    Any attacker comes first in the terms. The same seed gives the same scenario.
    """
    usual = game_format.usual_scenarios(start.rules, len(gangs))
    answers: dict[str, str] = {}
    scenario, attackers = "", list[str]()
    # The books' tables are for two gangs.
    for _ in range(MOST_QUESTIONS if len(gangs) == 2 else 0):
        dice = DiceSource(random=Random(seed))
        resolution = Resolution(start.rules, start.world, "", dice, start.events, start.cycle)
        plan = game_format.prepare(resolution, Terms(tuple(gangs)), answers)
        scenario, attackers = plan.scenario, plan.attackers
        asked = [each.question for each in resolution.asked if each.question.options]
        question = next((each for each in asked if each.key not in answers), None)
        if question is None or (
            scenario and (attackers or not start.rules.scenario[scenario].roles)
        ):
            break
        answers[question.key] = _answer(question, usual, gangs, Random(seed + question.key))
    ordered = sorted(gangs, key=lambda gang: gang not in attackers)
    return Terms(tuple(ordered), None, scenario or Random(seed).choice(usual))


def _answer(question: Question, usual: Sequence[str], gangs: Sequence[str], random: Random) -> str:
    """Nobody attempts anything special, and a role goes to the first gang that can take it."""
    options = [value for value, _label in question.options]
    if NOBODY in options:
        return NOBODY
    if able := [gang for gang in gangs if gang in options]:
        return able[0]
    return random.choice([each for each in options if each in usual] or options)
