"""What a report or an order asks and does."""

from collections.abc import Sequence
from typing import Any

from rest_framework import serializers as s

from campaigns.web.api import shapes
from campaigns.web.api.routing import Call, Fields
from campaigns.web.api.shapes import EffectMade, RollMade
from gangs.models import Gang
from gangs.queries import describe_rolls
from rules.engine.resolution import Resolution


class Question(Fields):
    key = s.CharField()
    gang = s.IntegerField(allow_null=True, help_text="Set for a gang's own aftermath.")
    label = s.CharField()  # type: ignore[assignment]
    kind = s.CharField()
    options = s.DictField(child=s.CharField())
    answer = s.JSONField(allow_null=True)


class RollNeeded(Fields):
    key = s.CharField()
    label = s.CharField()  # type: ignore[assignment]
    dice = s.CharField()


class Consequences(Fields):
    rolls = RollMade(many=True)
    effects = EffectMade(many=True)
    questions = Question(many=True)
    needed = RollNeeded(many=True)
    problems = s.ListField(child=s.CharField())


def consequences(resolution: Resolution, gangs: Sequence[Gang]) -> dict[str, Any]:
    ids = shapes.gang_ids(list(gangs))
    return {
        "rolls": shapes.rolls_made(describe_rolls(resolution.dice_source.rolls), ids),
        "effects": shapes.effects_made(resolution.lines, ids),
        "questions": [
            vars(asked.question)
            | {"gang": ids.get(asked.question.gang), "options": dict(asked.question.options)}
            | {"answer": asked.answer}
            for asked in resolution.asked
        ],
        "needed": resolution.needed,
        "problems": [problem.message for problem in resolution.problems],
    }


def typed_dice(call: Call) -> dict[str, str]:
    return {
        key: " ".join(map(str, faces)) if isinstance(faces, list) else str(faces)
        for key, faces in call.body["dice"].items()
    }
