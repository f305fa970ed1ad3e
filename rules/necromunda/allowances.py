"""What a battle lets a gang or a fighter do afterwards, in the player's own time.

An allowance is counted under the Cycle that earned it, and lapses when the next one closes.
"""

from rules.books import Books
from rules.state import tally


def _fields(books: Books, name: str) -> list[str]:
    return [tally(name, cycle) for cycle in (books.cycle - 1, books.cycle)]


def _count(books: Books, owner: str, field: str) -> int:
    gang = books.world.gangs.get(owner)
    return gang[field] if gang else books.world.holdings[owner].count(field)


def _change(books: Books, owner: str, field: str, amount: int) -> None:
    if owner in books.world.gangs:
        books.adjust(owner, field, amount, "")
    else:
        books.count(owner, field, amount)


def grant(books: Books, owner: str, name: str, amount: int = 1) -> None:
    _change(books, owner, tally(name, books.cycle), amount)


def left(books: Books, owner: str, name: str) -> int:
    return sum(_count(books, owner, field) for field in _fields(books, name))


def use(books: Books, owner: str, name: str) -> None:
    """The oldest goes first."""
    if held := [field for field in _fields(books, name) if _count(books, owner, field)]:
        _change(books, owner, held[0], -1)


def is_fresh(books: Books, cycle: int) -> bool:
    return cycle >= books.cycle - 1
