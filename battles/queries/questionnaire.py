"""What a report would ask, found in advance for a phone that cannot ask the server.

A scenario's questions go as they stand in the rule data. The rest are written in the rules' code,
so they are found by resolving trial battles, which roll nothing and are thrown away.
"""

import ast
import hashlib
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, cast

from django.core.cache.backends.locmem import LocMemCache

from battles.queries import resolving
from campaigns.models import Campaign
from rules.data.scenarios import ScenarioQuestion
from rules.engine.questions import Question, joined
from rules.engine.reports import Report, Result, SideReport
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from rules.engine.state import ITEM, OFFER

Json = dict[str, Any]
Trial = Callable[[Mapping[str, object]], dict[str, Question]]

OUTCOMES: dict[Result, Result] = {"win": "loss", "loss": "win", "draw": "draw"}

_tried = LocMemCache(__name__, {"TIMEOUT": 6 * 3600, "OPTIONS": {"MAX_ENTRIES": 1200}})


def of_scenario(question: ScenarioQuestion) -> Json:
    formulas = {"when": question.when, "likely": question.likely, "settled": question.settled}
    trees = {
        name: _tree(ast.parse(text.strip(), mode="eval").body) for name, text in formulas.items()
    }
    return question.model_dump() | trees | {"options": list(question.options.items())}


def _tree(node: ast.AST) -> list[Any]:
    """A formula as nested lists, each an operator and its operands."""
    match node:
        case ast.Constant(value):
            return ["Constant", value]
        case ast.Name() | ast.Attribute():
            return ["Fact", ast.unparse(node)]
        case ast.UnaryOp(sign, operand):
            return [type(sign).__name__, _tree(operand)]
        case ast.BoolOp(sign, operands):
            return [type(sign).__name__, *map(_tree, operands)]
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            return [type(sign).__name__, _tree(left), _tree(right)]
    return [type(node).__name__, *map(_tree, ast.iter_child_nodes(node))]


def between(campaign: Campaign, resolution: Resolution, gang: str, foe: str) -> list[Json]:
    """The shared questions of any battle between two gangs, each after those it hangs on.

    `likely` holds its default answer for each result after which it is asked, and `besides` names a
    question whose ticks leave its options. One that `follows` others is asked once its `about` is
    ticked there, or anything is if it has none. It may offer only what is `within` those ticks,
    or go `upTo` the answer to another.
    """
    # Trials are slow. Gear changes often and hardly affects them, so the cache key leaves it out.
    pair = [(key, resolution[key].name, resolution[key].has_roster) for key in (gang, foe)]
    held = [
        h for h in resolution.world.holdings.values() if h.gang in (gang, foe) and h.kind != ITEM
    ]
    held += resolution.world.held(None, OFFER)
    rules = campaign.format, campaign.snapshot_id, campaign.cycle, resolution.events
    key = hashlib.sha256(repr((rules, pair, sorted(map(repr, held)))).encode()).hexdigest()
    return cast(
        list[Json], _tried.get_or_set(key, partial(_try_out, campaign, resolution, gang, foe))
    )


def _try_out(campaign: Campaign, resolution: Resolution, gang: str, foe: str) -> list[Json]:
    scenario = min(resolution.rules.scenarios, key=lambda each: (each.roles, len(each.questions)))
    own = {question.key for question in scenario.questions}
    world = resolution.world.around([gang, foe])

    def trial(result: Result, answers: Mapping[str, object]) -> dict[str, Question]:
        sides = (
            SideReport(gang, result, attacker=scenario.roles, rating=resolution[gang].rating),
            SideReport(foe, OUTCOMES[result], rating=resolution[foe].rating),
        )
        report = Report(
            "", scenario.slug, campaign.cycle, sides, answers, None, (*resolution.events,)
        )
        asked = resolving.resolve(campaign, resolution.rules, world, report, DiceSource()).asked
        shared = [each.question for each in asked if each.question.gang is None]
        return {each.key: each for each in shared if each.key.partition(".")[0] not in own}

    plain = {result: trial(result, {}) for result in OUTCOMES}
    first = {key: question for asked in plain.values() for key, question in asked.items()}
    found: dict[str, Json] = {}
    for key, question in first.items():
        default = {result: asked[key].default for result, asked in plain.items() if key in asked}
        found[key] = found.get(key, {}) | _described(question) | {"likely": default}
        if question.kind != "several" or question.minor:
            continue
        ticked, followers = _tick_all(question, partial(trial, next(iter(default))))
        for follower in (each for each in followers if each["key"] not in first):
            found.setdefault(follower["key"], follower | {"follows": []})["follows"].append(key)
        for other in first.values():
            left = ticked[other.key].options if other.key in ticked else ()
            if other.kind == "several" and set(other.options) - set(left) == set(question.options):
                found[other.key] = found.pop(other.key, {}) | {"besides": key}
    return list(found.values())


def _tick_all(question: Question, trial: Trial) -> tuple[dict[str, Question], list[Json]]:
    """What is asked once every option is ticked, and how each of those hangs on the ticks."""
    options = dict(question.options)
    answers: dict[str, object] = {question.key: joined(options)}
    ticked = trial(answers)
    about = {key: last for key in ticked if (last := key.rpartition(".")[2]) in options}
    counts = {key: ticked[key].most for key in about if ticked[key].kind == "number"}
    counts = {key: most for key, most in counts.items() if most > 1}
    raised = trial(answers | counts) if counts else ticked
    found = []
    for key, other in ticked.items():
        within = other.kind == "several" and set(other.options) <= set(question.options)
        ties: Json = {"about": about.get(key), "within": within}
        ties["likely"] = dict.fromkeys(OUTCOMES, other.default if key in about else None)
        if raised.get(key, other).most != other.most:
            ties["upTo"] = next((each for each in counts if about[each] == about.get(key)), None)
        found.append(_described(other) | ties)
    return ticked, found


def _described(question: Question) -> Json:
    names = ("key", "label", "kind", "least", "most", "options", "hint", "minor")
    return {name: getattr(question, name) for name in names}
