"""What a gang left undone after one battle, which its next report settles first.

Otherwise an Officer who has died would fight again, and income that is due would lapse.
"""

from dataclasses import replace

from rules import errands
from rules.books import Books
from rules.cities_of_death import chores
from rules.errands import Carrier
from rules.reports import Order, SideReport

MOST_DEFAULTS = 40
AFTER_BATTLE = ("injury", "crown", "collect")


def settle(books: Books, side: SideReport, carry_out: Carrier) -> None:
    gang, waiting = side.gang, len(books.needed)
    for n in range(MOST_DEFAULTS):
        due = [chore for chore in chores.pressing(books, gang) if chore.verb in AFTER_BATTLE]
        if not due or len(books.needed) > waiting:
            return
        if n == 0:
            name = books[gang].name
            books.flags.append(f"{name} had not finished with their last battle, so this does it.")
        if due[0].verb == "injury":
            is_done = _ask_injury(books, side, due[0].subject, n, carry_out)
        else:
            is_done = errands.by_default(books, gang, due[0], n, carry_out)
        if not is_done:
            return


def _ask_injury(books: Books, side: SideReport, mark: str, n: int, carry_out: Carrier) -> bool:
    """The order's questions become the gang's own questions in the report."""
    stem, officer = f"{mark}.", books.world.holdings[books.world.holdings[mark].text("bearer")]
    answers = {k.removeprefix(stem): v for k, v in side.aftermath.items() if k.startswith(stem)}
    key, events = f"{books.key}-{side.gang}-{n}", tuple(books.events)
    done = carry_out(books, Order(key, side.gang, "injury", mark, answers, books.cycle, events))
    for asked in done.asked:
        label = f"{officer.name}, from the battle before. {asked.question.label}"
        question = replace(asked.question, key=stem + asked.question.key, label=label)
        books.asked.append(replace(asked, question=question))
    books.problems += [replace(each, question=stem + each.question) for each in done.problems]
    if not done.problems:
        books.write(*done.effects)
        books.unrolled += done.unrolled
        books.flags += done.flags
    return not done.problems
