"""The figures that follow from a gang's holdings, and the two ways to win."""

from rules.books import Books
from rules.city_blocks import clerk, figures, premises
from rules.city_blocks.content import rules_of
from rules.city_blocks.dealings import LOAN
from rules.contest import Honour, leaders
from rules.state import GangState, tally

WON = tally("campaign", "won")


def savings(books: Books, gang: GangState) -> int:
    debts = gang["debt"] * rules_of(books).goal.less_debts
    return max(0, gang["credits"] + gang["deposited"] - debts)


def categories(books: Books, gang: GangState) -> dict[str, int]:
    goal = rules_of(books).goal
    earned = {
        "reputation": gang["reputation"],
        "money": savings(books, gang) // goal.dollars,
        "territory": gang["blocks"] * goal.block + gang["businesses"] * goal.business,
    }
    return {name: min(points, goal.most) for name, points in earned.items()}


def reckon(books: Books) -> None:
    for gang in clerk.players(books):
        for counter, figure in {
            "reputation": sum(each.count("rep") for each in figures.members(books, gang)),
            "debt": sum(loan.count("owed") for loan in clerk.marks(books, gang, LOAN)),
            "blocks": len(premises.controlled(books, gang)),
            "businesses": sum(each.count("running") for each in premises.opened(books, gang)),
        }.items():
            books.adjust(gang, counter, figure - books[gang][counter], "counted")
        points = sum(categories(books, books[gang]).values())
        books.adjust(gang, "points", points - books[gang]["points"], "counted")


def _measure(books: Books, gang: GangState) -> int:
    return savings(books, gang) if rules_of(books).options.victory == "money" else gang["points"]


def has_made_it(books: Books, gang: GangState) -> bool:
    goal = rules_of(books).goal
    if rules_of(books).options.victory == "money":
        return savings(books, gang) >= goal.money
    return gang["points"] >= goal.points and min(categories(books, gang).values()) >= goal.least


def judge(books: Books) -> None:
    """Of several who get there in one turn, whoever is furthest wins."""
    reckon(books)
    there = [gang for gang in books.world.contenders if has_made_it(books, gang)]
    for gang in leaders(there, lambda gang: _measure(books, gang)):
        books.adjust(gang.key, WON, 1, "won the city")
        books.note(None, f"{gang.name} have won the city.")


def honours(books: Books) -> list[Honour]:
    best = leaders(books.world.contenders, lambda gang: (gang[WON], _measure(books, gang)))
    if not best:
        return []
    figure = _measure(books, best[0])
    detail = f"${figure:,}" if rules_of(books).options.victory == "money" else f"{figure} points"
    title = "Masters of the city" if best[0][WON] else "Top gang"
    return [Honour(title, tuple(gang.key for gang in best), detail)]
