"""The option that rates a fighter on all their gear, and not on their dearest set."""

from rules.books import Books
from rules.necromunda.fighters import rules_of
from rules.state import ALL_GEAR_RATED


def apply_option(books: Books, gang: str) -> None:
    """The ledger works ratings out with no ruleset, so the option is kept as a counter."""
    wanted = 1 if rules_of(books).options.equipment_sets == "all" else 0
    books.adjust(gang, ALL_GEAR_RATED, wanted - books[gang][ALL_GEAR_RATED], "equipment sets")
