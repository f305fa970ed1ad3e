"""Income, collected after a gang's first battle of each Cycle but the first."""

from collections.abc import Mapping

from rules.books import Books
from rules.necromunda import allowances
from rules.necromunda.jobs import earn, offer, work
from rules.questions import Question
from rules.schema import Income
from rules.state import TERRITORY, HoldingState, tally

PER_TURF = 10


def is_due(books: Books, gang: str, cycle: int) -> bool:
    return cycle != 1 and not books[gang][tally("income", cycle)]


def collect(books: Books, gang: str, cycle: int, answers: Mapping[str, object]) -> bool:
    """Return whether this battle was the one that collects."""
    if not is_due(books, gang, cycle):
        return False
    books.adjust(gang, tally("income", cycle), 1, "")
    source = "reputation" if books.modifier(gang, "income_from_reputation")[0] else "turf"
    stopped, cause = books.modifier(gang, "no_turf_income")
    if stopped and source == "turf":
        books.note(gang, f"No income from Turf: {cause}.")
    else:
        size = books[gang][source]
        reason = f"income ({books.rules.counter[source].name} {size})"
        books.adjust(gang, "credits", size * PER_TURF, reason)
    for holding in books.world.held(gang, TERRITORY):
        territory = books.rules.territory[holding.slug]
        if not (territory.income or territory.job):
            continue
        if cause := books.closed_by(holding):
            books.note(gang, f"{holding.name} gives nothing: {cause}.")
        elif territory.income:
            _yield(books, gang, holding, territory.income, answers)
        elif territory.job and books[gang].has_roster:
            offer(books, gang, territory.job, holding)
        elif territory.job:
            work(books, gang, territory.job, answers, holding)
    return True


def _yield(
    books: Books, gang: str, holding: HoldingState, income: Income, answers: Mapping[str, object]
) -> None:
    if income.instead and books[gang].has_roster:
        allowances.grant(books, gang, f"recruit.{holding.key}")
    elif income.instead:
        label = f"{holding.name}: take {income.instead} instead of {income.amount} credits?"
        if books.ask(Question(f"instead.{holding.key}", label, "flag", 0, gang=gang), answers):
            books.note(gang, f"{holding.name}: add {income.instead} to your roster.")
            return
    credits = income.amount * (books[gang][income.per] if income.per else 1)
    earn(books, gang, min(credits, income.cap or credits), holding.name, income.counter)
