"""The rules' own questions and dice, as form fields. The rules read and check the answers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.http import QueryDict

from rules.books import Books
from rules.questions import Asked
from rules.rolls import Roll

SHARED, OWN, DIE, LIKELY = "q.", "own.", "d.", "was."
MOST_BUTTONS = 7


def typed_answers(data: QueryDict, prefix: str = OWN) -> dict[str, str]:
    """An answer still on the default it was shown with follows the result, so it is left out."""
    return {
        name.removeprefix(prefix): str(data[name])
        for name in data
        if name.startswith(prefix) and data[name] != data.get(LIKELY + name)
    }


def typed_dice(data: QueryDict) -> dict[str, str]:
    names = [name for name in data if name.startswith(DIE) and data[name]]
    return {name.removeprefix(DIE): str(data[name]) for name in names}


@dataclass(frozen=True)
class Blank:
    """One question on a page."""

    asked: Asked
    name: str
    value: str
    error: str

    @property
    def likely(self) -> str:
        return "" if self.asked.question.likely is None else str(self.asked.question.likely)

    @property
    def buttons(self) -> list[tuple[str, str]]:
        """Short lists of answers are one tap each. Anything else is typed."""
        question = self.asked.question
        if question.kind == "flag" or (question.kind == "number" and question.most == 1):
            return [("0", "No"), ("1", "Yes")]
        if question.kind == "number" and question.most - question.least < MOST_BUTTONS:
            return [(str(n), str(n)) for n in range(question.least, question.most + 1)]
        return list(question.options)


@dataclass(frozen=True)
class DieBlank:
    roll: Roll
    name: str
    value: str
    gang: str


def blanks(books: Books, gang: str | None, given: Mapping[str, object]) -> list[Blank]:
    errors = {
        problem.question: problem.message for problem in books.problems if problem.gang == gang
    }
    found = []
    for asked in books.asked:
        if (question := asked.question).gang == gang:
            value = given.get(question.key) if asked.error else asked.answer
            error = asked.error or errors.get(question.key, "")
            name = (OWN if gang else SHARED) + question.key
            found.append(Blank(asked, name, "" if value is None else str(value), error))
    return found


def die_blanks(books: Books, typed: Mapping[str, str], gangs: Collection[str]) -> list[DieBlank]:
    return [
        DieBlank(roll, DIE + roll.key, typed.get(roll.key, ""), books[roll.gang].name)
        for roll in books.tray.rolls
        if not roll.stored and roll.gang and roll.gang in gangs
    ]
