"""Credits owed to a gang that a battle or an order cannot see.

They leave the payer at once, wait in a mark, and arrive when the Cycle closes.
"""

from rules.books import Books
from rules.necromunda import fighters
from rules.state import MARK


def set_aside(books: Books, gang: str, credits: int, name: str, to: str = "") -> None:
    """The credits have already left the stash. With nobody named, a rival is drawn."""
    if credits > 0:
        reason = f"{credits} credits, handed over when the Cycle closes"
        books.add(gang, MARK, "debt", name, reason, credits=credits, to=to)


def settle(books: Books) -> None:
    """With nobody left to pay, the credits go back."""
    for gang in sorted(books.world.gangs):
        for debt in fighters.marks(books, gang, "debt"):
            named = debt.text("to")
            among = books.world.gangs.values() if named else books.world.contenders
            rivals = [g.key for g in among if g.key != gang and named in ("", g.key)]
            label = f"{debt.name}: who is paid"
            if payee := books.pick(gang, f"debt.{debt.key}", rivals or [gang], label):
                books.remove(debt, f"paid to {books[payee].name}")
                reason = f"{debt.name}, from {books[gang].name}"
                books.adjust(payee, "credits", debt.count("credits"), reason)
