"""The rules' own questions and dice, as form fields. The rules read and check the answers."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from django.http import QueryDict
from django.utils.translation import gettext as _

from rules.engine.questions import Asked, joined, keys_in
from rules.engine.resolution import Resolution
from rules.engine.rolls import Roll
from rules.errors import Invalid
from rules.formats.battle_plan import DEALT

SHARED, OWN, DIE, DEFAULT = "q.", "own.", "d.", "was."
MOST_NUMBERS, MOST_BUTTONS = 7, 24


def prefix(gang: str | None) -> str:
    return f"{OWN}{gang}." if gang else SHARED


def _answer(data: QueryDict, name: str) -> str:
    # A group of boxes begins with a hidden "none", so that ticking none of them is an answer.
    first, *ticked = data.getlist(name) or [""]
    return joined(ticked) if ticked else first


def typed_answers(data: QueryDict, gang: str | None, all_of_them: bool = False) -> dict[str, str]:
    """An answer still on the default it was shown with follows the result, so it is left out."""
    found = {}
    for name in (name for name in data if name.startswith(prefix(gang))):
        answer = _answer(data, name)
        if all_of_them or answer != data.get(DEFAULT + name):
            found[name.removeprefix(prefix(gang))] = answer
    return found


def typed_dice(data: QueryDict) -> dict[str, str]:
    names = [name for name in data if name.startswith(DIE) and data[name]]
    return {name.removeprefix(DIE): str(data[name]) for name in names}


def dice_in_use(resolution: Resolution, dice: Mapping[str, str]) -> dict[str, str]:
    rolls = {roll.key for roll in resolution.dice_source.rolls}
    return {key: faces for key, faces in dice.items() if key in rolls}


def carried(
    data: QueryDict, shown: Iterable["QuestionField | DieField"] = ()
) -> list[tuple[str, str]]:
    """What was typed into fields that are not asked just now, and may be again."""
    asked = {field.name for field in shown}
    return [
        (name, answer)
        for name in data
        if name.startswith((SHARED, OWN, DIE)) and name not in asked
        if (answer := _answer(data, name)) and answer != data.get(DEFAULT + name)
    ]


def overtaken(data: QueryDict, fields: Iterable["QuestionField"]) -> dict[str, str]:
    """The answers that were sent on a default which has since moved, and are still possible."""
    found = {}
    for field in fields:
        shown, question = data.get(field.name), field.asked.question
        if shown and shown == data.get(DEFAULT + field.name) != field.value:
            with suppress(Invalid):
                found[question.key] = str(question.read(shown))
    return found


def sending_token(data: QueryDict) -> str:
    """The same form sent twice counts once. Gone back to and changed, it is another."""
    fields = sorted(item for item in data.lists() if item[0] not in ("csrfmiddlewaretoken", "do"))
    digest = hashlib.sha256(repr(fields).encode()).hexdigest()[:24]
    return f"{page_token(data)}.{digest}" if page_token(data) else ""


def page_token(data: QueryDict) -> str:
    return "".join(filter(str.isalnum, data.get("token", "")))[:60]


@dataclass(frozen=True)
class QuestionField:
    """One question on a page."""

    asked: Asked
    name: str
    value: str
    error: str

    @property
    def default(self) -> str:
        question = self.asked.question
        if question.kind == "several":
            return joined(key for key, _ in question.options if key in keys_in(question.default))
        return "" if question.default is None else str(question.default)

    @cached_property
    def ticked(self) -> list[str]:
        return keys_in(self.value) if self.asked.question.kind == "several" else [self.value]

    @cached_property
    def buttons(self) -> list[tuple[str, str]]:
        """Short lists of answers are one tap each. Anything else is typed or picked from a list."""
        question = self.asked.question
        if question.kind == "flag" or (
            question.kind == "number" and question.most == 1 and not question.least
        ):
            return [("0", _("No")), ("1", _("Yes"))]
        if question.kind == "number" and question.most - question.least < MOST_NUMBERS:
            return [(str(n), str(n)) for n in range(question.least, question.most + 1)]
        fits = question.kind == "several" or len(question.options) <= MOST_BUTTONS
        return list(question.options) if fits else []

    @property
    def is_folded(self) -> bool:
        return self.asked.question.minor and self.asked.question.kind == "several"

    @property
    def in_brief(self) -> str:
        count, options = len(self.ticked), len(self.asked.question.options)
        return (
            _("%(count)s of %(options)s") % {"count": count, "options": options}
            if count > 3
            else self.asked.words
        )


@dataclass(frozen=True)
class DieField:
    roll: Roll
    name: str
    value: str
    gang: str


def question_fields(
    resolution: Resolution, gang: str | None, answers: Mapping[str, object]
) -> list[QuestionField]:
    errors = {
        problem.question: problem.message for problem in resolution.problems if problem.gang == gang
    }
    found = []
    for asked in resolution.asked:
        if (question := asked.question).gang == gang:
            value = answers.get(question.key) if asked.error else asked.answer
            error = asked.error or errors.get(question.key, "")
            name = prefix(gang) + question.key
            found.append(QuestionField(asked, name, "" if value is None else str(value), error))
    return found


def die_fields(
    resolution: Resolution, typed: Mapping[str, str], gangs: Collection[str | None] | None
) -> list[DieField]:
    """These gangs' dice that are still to be rolled. With None, every die can be typed over."""
    return [
        DieField(
            roll,
            DIE + roll.key,
            typed.get(roll.key, ""),
            resolution[roll.gang].name if roll.gang else "",
        )
        for roll in resolution.dice_source.rolls
        if gangs is None or (not roll.stored and roll.gang in gangs and f"/{DEALT}" not in roll.key)
    ]


def live_form(
    data: QueryDict, blanks: list[QuestionField], dice: list[DieField], errors: list[str]
) -> dict[str, object]:
    """What `battles/live.html` needs of a form that holds only the rules' questions and dice."""
    hidden = carried(data, [*blanks, *dice])
    return {"blanks": blanks, "dice": dice, "carried": hidden, "errors": [*dict.fromkeys(errors)]}
