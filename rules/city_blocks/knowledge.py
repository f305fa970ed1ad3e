"""What a gang has learnt of the others, and the little that everybody knows."""

from rules.books import Books
from rules.city_blocks import city, clerk, premises
from rules.state import MARK, HoldingState

FOUND, SEEN, RUMOUR, MALL, GANG = "found", "seen", "rumour", "mall", "gang"


def knows(books: Books, gang: str, business: HoldingState) -> bool:
    return any(mark.text("site") == business.key for mark in clerk.marks(books, gang, FOUND))


def find(books: Books, gang: str, business: HoldingState) -> None:
    owner, block = business.gang or "", business.text("block")
    name = f"{business.name} of {books[owner].name}"[: clerk.LONGEST_NAME]
    fields = {"block": block, "whom": owner, "site": business.key, "business": business.slug}
    books.add(gang, MARK, FOUND, name, f"found in {city.label(block)}", turn=books.cycle, **fields)


def forget_the_gone(books: Books, gang: str, block: str) -> None:
    there = {each.key for each in premises.in_block(books, block)}
    for mark in clerk.marks(books, gang, FOUND, block):
        if mark.text("site") not in there:
            clerk.drop(books, mark, "no longer there")


def see(books: Books, gang: str, block: str, others: dict[str, int]) -> None:
    """Who else is in a block, which replaces what was seen there before."""
    for mark in clerk.marks(books, gang, SEEN, block):
        clerk.drop(books, mark)
    for other, count in others.items():
        name, fields = (
            f"{count} of {books[other].name}",
            {"block": block, "whom": other, "heads": count},
        )
        books.add(
            gang, MARK, SEEN, name, f"seen in {city.label(block)}", turn=books.cycle, **fields
        )


def hear_of_a_block(books: Books, gang: str, purpose: str) -> None:
    held = {other: premises.controlled(books, other) for other in clerk.players(books)}
    if not (others := [other for other in held if other != gang and held[other]]):
        return
    whom = clerk.pick(books, gang, f"whose.{purpose}", others, "Whose block is revealed")
    block = clerk.pick(books, gang, f"which.{purpose}", held[whom], "Which block is revealed")
    name = f"{books[whom].name} control {city.label(block)}"
    books.add(gang, MARK, RUMOUR, name, "learnt", block=block, whom=whom, turn=books.cycle)


def publish_malls(books: Books) -> None:
    gangs = clerk.players(books)
    open_ = {m.text("block") for g in gangs for m in premises.opened(books, g, role="mall")}
    known = {mark.text("block"): mark for mark in clerk.marks(books, None, MALL)}
    for block in sorted(open_ - known.keys()):
        books.add(None, MARK, MALL, "Shopping mall", "", block=block)
        books.note(None, f"A shopping mall has opened in {city.label(block)}.")
    for block in sorted(known.keys() - open_):
        clerk.drop(books, known[block])
        books.note(None, f"The shopping mall in {city.label(block)} has closed.")


def publish_gangs(books: Books) -> None:
    """An order is checked on one gang's books, where the others can be named only by these."""
    playing = {(gang, books[gang].name) for gang in clerk.players(books)}
    listed = {(mark.text("whom"), mark.name): mark for mark in clerk.marks(books, None, GANG)}
    for entry in sorted(listed.keys() - playing):
        clerk.drop(books, listed[entry])
    for gang, name in sorted(playing - listed.keys()):
        books.add(None, MARK, GANG, name, "", whom=gang)
