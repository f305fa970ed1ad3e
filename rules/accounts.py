"""The figures that a summary gang works out on its own roster and simply states."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from rules.books import Books, Problem
from rules.errands import Errand
from rules.questions import Answer, Question
from rules.schema import Ruleset
from rules.state import STASHED

TAKEDOWNS = Question("takedowns", "Enemies taken out of action", "number", most=200)
CASH = ("spent", "gained", "note")
Caution = Callable[[Books, str], str]
"""What to tell a gang that spends just now."""


def _questions(rules: Ruleset) -> list[Question]:
    money = rules.money
    asked = [
        Question("spent", f"{money.capitalize()} spent", "number", hint="Hiring, gear, care."),
        Question("note", "What on?", "text"),
        Question("gained", f"Other {money} gained", "number", hint="Such as sales and ransoms."),
        Question("rating", "Gang rating now", "number", least=1, hint="Leave empty if unchanged."),
    ]
    label, hint = "Worth of the gear in the stash now", "It counts as Wealth."
    return asked + [Question(STASHED, label, "number", hint=hint)] * (STASHED in rules.counter)


def _ask(books: Books, gang: str, question: Question, answers: Mapping[str, object]) -> Answer:
    return books.ask(replace(question, gang=gang, can_wait=True), answers)


def count_takedowns(
    books: Books,
    gang: str,
    answers: Mapping[str, object],
    label: str = TAKEDOWNS.label,
    counted: int = 0,
) -> None:
    """Those already `counted` are part of the answer."""
    told = int(_ask(books, gang, replace(TAKEDOWNS, label=label), answers) or 0)
    books.adjust(gang, "takedowns", max(0, told - counted), "as reported")


def keep(
    books: Books,
    gang: str,
    answers: Mapping[str, object],
    only: Collection[str] | None = None,
    caution: Caution | None = None,
) -> None:
    questions = [each for each in _questions(books.rules) if only is None or each.key in only]
    money = books.rules.money
    given = {question.key: _ask(books, gang, question, answers) for question in questions}
    name, note = books[gang].name, f": {given['note']}" if given.get("note") else ""
    if gained := int(given.get("gained") or 0):
        books.adjust(gang, "credits", gained, f"entered by hand{note}")
        books.flags.append(f"Entered by hand. {name} gain {gained:,} {money}{note}")
    spent, purse = int(given.get("spent") or 0), books[gang]["credits"]
    if spent and caution and (marked := caution(books, gang)):
        books.note(gang, marked)
    if spent <= max(0, purse):
        books.adjust(gang, "credits", -spent, f"spent{note}")
    elif not books.needed:
        message = f"{name} cannot spend {spent:,} {money}: they have {purse:,}."
        books.problems.append(Problem(message, "spent", gang))
    if rating := int(given.get("rating") or 0):
        books.adjust(gang, "rating", rating - books[gang].rating, "as stated by the player")
    if (stashed := given.get(STASHED)) is not None:
        books.adjust(gang, STASHED, int(stashed) - books[gang][STASHED], "as stated by the player")


def update(errand: Errand, caution: Caution | None = None) -> None:
    only = CASH if errand.books[errand.gang].has_roster else None
    keep(errand.books, errand.gang, errand.order.answers, only, caution)
