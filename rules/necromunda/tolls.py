"""A toll that any gang may pay for Priority.

An order sees neutral holdings but not a stranger's, so each toll is posted as a neutral mark.
"""

from collections.abc import Collection

from rules.books import Books
from rules.errands import Errand
from rules.necromunda import boons, debts
from rules.necromunda.territories import Special
from rules.state import MARK, HoldingState, tally

PASS = tally("toll", "")


def _posted(books: Books) -> list[HoldingState]:
    return [mark for mark in books.world.held(None, MARK) if mark.slug == "toll"]


def post(books: Books, gang: str) -> None:
    tolls = {p.key: (p, boon.toll) for p, boon in boons.held(books, gang, Special) if boon.toll}
    for notice in (mark for mark in _posted(books) if mark.text("keeper") == gang):
        if not tolls.pop(notice.text("place"), None):
            books.remove(notice, "")
    for place, toll in tolls.values():
        name = f"{place.name} of {books[gang].name}"
        books.add(None, MARK, "toll", name, "", keeper=gang, place=place.key, credits=toll)


def pass_for(books: Books, gang: str, sides: Collection[str] = ()) -> str:
    """The counter of a toll paid, and good in a battle of these gangs: not against its keeper."""
    held = sorted(name for name in books[gang].counters if name.startswith(PASS))
    return next((name for name in held if name.removeprefix(PASS) not in sides), "")


def use(books: Books, gang: str, sides: Collection[str]) -> None:
    if paid := pass_for(books, gang, sides):
        books.adjust(gang, paid, -1, "")


def open_to(books: Books, gang: str) -> list[HoldingState]:
    posted = _posted(books)
    needless = pass_for(books, gang) or any(mark.text("keeper") == gang for mark in posted)
    return [] if needless else posted


def pay(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    found = [mark for mark in open_to(books, gang) if mark.key == errand.order.subject]
    toll = errand.need(found, "There is no such toll to pay.")[0]
    errand.pay(toll.count("credits"), toll.name)
    debts.set_aside(books, gang, toll.count("credits"), "A toll", toll.text("keeper"))
    books.adjust(gang, PASS + toll.text("keeper"), 1, "")
