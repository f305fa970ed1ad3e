"""A roster's rating: as its player enters it, or by the campaign's formula."""

from rules.books import Books
from rules.classic.content import rules_of
from rules.state import RATING_STATED, XP_RATED, tally

STATED_AFTER = tally("rating", "stated-after")
"""How many battles the gang had fought when its rating was last entered."""


def is_entered(books: Books) -> bool:
    return rules_of(books).options.rating_formula == "entered"


def _switch(books: Books, gang: str, counter: str, wanted: int, why: str) -> None:
    books.adjust(gang, counter, wanted - books[gang][counter], why)


def state(books: Books, gang: str, rating: int, why: str) -> None:
    if books[gang].has_roster:
        _switch(books, gang, RATING_STATED, 1, "no longer the fighters' cost")
        _switch(books, gang, STATED_AFTER, books[gang].battles, "")
    books.adjust(gang, "rating", rating - books[gang].rating, why)


def is_stale(books: Books, gang: str) -> bool:
    now = books[gang]
    return bool(now.has_roster and now[RATING_STATED] and now[STATED_AFTER] < now.battles)


def follow_option(books: Books, gang: str) -> None:
    formula, now, why = rules_of(books).options.rating_formula, books[gang], "the rating formula"
    if is_entered(books) and now[XP_RATED] and now.has_roster:
        state(books, gang, now.rating, "kept as it stood")
    elif not is_entered(books) and now[RATING_STATED] and now.has_roster:
        _switch(books, gang, "rating", 0, why)
        _switch(books, gang, RATING_STATED, 0, why)
    _switch(books, gang, XP_RATED, formula == "cost-and-xp", why)


def forget(books: Books, gang: str) -> None:
    """A new roster's rating has not been entered, whatever an earlier one's was."""
    _switch(books, gang, RATING_STATED, 0, "")
