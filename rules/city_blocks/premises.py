"""Businesses as things that stand in a block: where they fit, and how they go."""

from collections.abc import Iterable

from rules.books import Books
from rules.city_blocks import city, clerk, figures
from rules.city_blocks.city import BUSINESS
from rules.city_blocks.content import STREET, Business, rules_of
from rules.state import MARK, HoldingState

BAN, RUIN = "ban", "ruin"


def kind(books: Books, business: HoldingState) -> Business:
    return rules_of(books).business[business.slug]


def owned(books: Books, gang: str, block: str = "", role: str = "") -> list[HoldingState]:
    return [
        each
        for each in books.world.held(gang, BUSINESS)
        if block in ("", each.text("block")) and role in ("", kind(books, each).role)
    ]


def opened(books: Books, gang: str, block: str = "", role: str = "") -> list[HoldingState]:
    return [each for each in owned(books, gang, block, role) if not each.count("building")]


def in_block(books: Books, block: str) -> list[HoldingState]:
    """Everybody's, so only a stage may ask."""
    return [each for gang in clerk.players(books) for each in owned(books, gang, block)]


def is_building(books: Books, business: HoldingState) -> bool:
    """It has a door of its own, so it can be found, looted and burnt."""
    return bool(kind(books, business).plots)


def expansions(books: Books, business: HoldingState) -> list[HoldingState]:
    return [e for e in owned(books, business.gang or "") if e.text("parent") == business.key]


def title(business: HoldingState) -> str:
    return f"{clerk.lower(business.name)} in {city.label(business.text('block'))}"


def free_plots(books: Books, block: str, there: Iterable[Business]) -> int:
    plots = books.world.holdings[block].count("plots")
    return max(0, plots - sum(plots if each.role == "mall" else each.plots for each in there))


def no_room(books: Books, block: str, new: Business, there: list[Business]) -> str:
    """Why it cannot stand among those."""
    where, free = city.label(block), free_plots(books, block, there)
    if city.kind_of(books, block) != STREET:
        return "Nothing can be built at a landmark."
    if new.role == "mall" and free < books.world.holdings[block].count("plots"):
        return f"A mall needs all of {where}."
    if new.plots > free:
        return f"{where} has too few free plots."
    others = [each for each in there if each.expands]
    if new.expands and (len(others) >= new.most or any(each != new for each in others)):
        return f"{where} has its one expansion already."
    return ""


def headquarters(books: Books, gang: str) -> str:
    """The block of one that is working, as it is only with the leader in it."""
    boss = figures.leader(books, gang)
    is_there = boss and figures.is_free(boss) and opened(books, gang, boss.text("block"), "hq")
    return boss.text("block") if boss and is_there else ""


def strongroom(books: Books, gang: str) -> HoldingState | None:
    """Where the cash is kept: the headquarters, the chosen business, or else the oldest."""
    rooms = [each for each in opened(books, gang) if is_building(books, each)]
    return min(
        rooms,
        key=lambda r: (kind(books, r).role != "hq", -r.count("strongroom"), r.count("begun")),
        default=None,
    )


def close(books: Books, business: HoldingState, reason: str, leaves: str = "") -> None:
    """With its expansions. It may leave a ban on another, or a ruin that is quicker to rebuild."""
    for each in (*expansions(books, business), business):
        clerk.drop(books, each, f"{reason} ({city.label(business.text('block'))})")
    if leaves:
        name = f"{'Ban on the' if leaves == BAN else 'Ruin of the'} {title(business)}"
        where = {"block": business.text("block"), "business": business.slug}
        books.add(business.gang, MARK, leaves, name[: clerk.LONGEST_NAME], "", **where)


def left(books: Books, gang: str, what: str, block: str, slug: str) -> list[HoldingState]:
    return [m for m in clerk.marks(books, gang, what, block) if m.text("business") == slug]


def controlled(books: Books, gang: str) -> list[str]:
    """Its home and wherever it has a business open, while it keeps enough people there."""
    claimed = {city.home(books, gang), *(each.text("block") for each in opened(books, gang))}
    enough = rules_of(books).trade.staff
    return sorted(b for b in claimed if b and len(figures.free(books, gang, b)) >= enough)
