"""The credits that a Downtime gives for recruiting. They are spent first, and never kept."""

from rules.books import Books
from rules.errands import Errand
from rules.necromunda.fighters import HIRED, Fighter
from rules.state import HoldingState, tally

FUND = "recruitment"
ROUND = tally("recruitment", "rounds")
"""Numbers the gang's Downtimes. A recruit carries the number of the one that hired them."""


def _is_open(books: Books, gang: str) -> bool:
    return bool(books[gang][ROUND] and books.modifier(gang, "recruitment")[0])


def grant(books: Books, gang: str) -> None:
    credits, cause = books.modifier(gang, "recruitment")
    books.adjust(gang, ROUND, 1, "")
    books.adjust(gang, FUND, credits, cause)


def lapse(books: Books, gang: str) -> None:
    books.adjust(gang, FUND, -books[gang][FUND], "not spent in time")


def left(books: Books, gang: str) -> int:
    return books[gang][FUND] if _is_open(books, gang) else 0


def for_hiring(books: Books, gang: str, rank: str) -> int:
    return 0 if rank in HIRED else left(books, gang)


def for_gear(books: Books, gang: str, fighter: Fighter | None) -> int:
    return left(books, gang) if fighter and fighter["fresh"] == books[gang][ROUND] else 0


def pay(errand: Errand, price: int, reason: str, available: int) -> dict[str, int]:
    """Return the fields that record the payment on what was bought."""
    funded = min(price, available)
    errand.books.adjust(errand.gang, FUND, -funded, reason)
    errand.pay(price - funded, reason)
    return {"paid": price, "funded": funded}


def pay_for_recruit(errand: Errand, rank: str, price: int, reason: str) -> dict[str, int]:
    books, gang = errand.books, errand.gang
    fresh = books[gang][ROUND] * (rank not in HIRED and _is_open(books, gang))
    return pay(errand, price, reason, for_hiring(books, gang, rank)) | {"fresh": fresh}


def refund(books: Books, gang: str, bought: list[HoldingState], reason: str) -> None:
    """Credits go back where they came from, unless that has since lapsed."""
    paid, funded = (sum(each.count(field) for each in bought) for field in ("paid", "funded"))
    books.adjust(gang, "credits", paid - funded, reason)
    books.adjust(gang, FUND, funded * _is_open(books, gang), reason)


def spend_on_paper(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    errand.need(not books[gang].has_roster, "Hire on the roster: these credits are spent first.")
    available = errand.need(left(books, gang), "There are no recruitment credits to spend.")
    label = "What did your new recruits and their equipment cost?"
    hint = f"Anything over {available} comes from the stash. It all adds to your rating."
    cost = errand.ask.number("cost", label, available, least=1, hint=hint)
    pay(errand, cost, "fresh recruits", available)
    books.adjust(gang, "rating", cost, "fresh recruits")
