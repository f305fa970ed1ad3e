"""Turf, and the Special Territories that come and go with it."""

from rules.books import Books, Problem
from rules.reports import Report
from rules.state import TERRITORY, HoldingState
from rules.tables import look_up


def holds_turf(books: Books, gang: str) -> bool:
    return not books.modifier(gang, "no_turf")[0]


def change_turf(books: Books, gang: str, amount: int, reason: str) -> None:
    if not holds_turf(books, gang):
        books.note(gang, f"Turf unchanged ({reason}): this gang holds none.")
    elif amount > 0:
        _grow(books, gang, amount, reason)
    elif lost := -books.adjust(gang, "turf", amount, reason):
        _shrink(books, gang, lost)


def _grow(books: Books, gang: str, amount: int, reason: str) -> None:
    books.adjust(gang, "turf", amount, reason)
    bonus, cause = books.modifier(gang, "turf_gain_bonus")
    gained = amount + books.adjust(gang, "turf", bonus, cause)
    label = f"Special Territory in the new Turf, on {max(1, 7 - gained)} or more"
    roll = books.roll(gang, "turf-gained", "D6", label)
    if roll is not None and roll + gained >= 7:
        discover(books, gang, "found in new Turf")


def _shrink(books: Books, gang: str, lost: int) -> None:
    held = books.world.held(gang, TERRITORY)
    if not held:
        return
    roll = books.roll(gang, "turf-lost", "D6", f"Special Territory lost, on {lost} or less")
    if roll is not None and roll <= lost:
        names = ", ".join(f"{n} {holding.name}" for n, holding in enumerate(held, 1))
        if holding := books.pick(gang, "territory-lost", held, f"Which is lost ({names})"):
            books.remove(holding, "went with the lost Turf")


def discover(books: Books, gang: str, reason: str) -> None:
    """Roll a new Special Territory, again for as long as it is one the gang cannot hold."""
    while (roll := books.roll(gang, "territory", "D66", "Which Special Territory")) is not None:
        territory = look_up(books.rules.territories, roll)
        if may_hold(books, gang, territory.slug):
            books.add(gang, TERRITORY, territory.slug, territory.name, reason)
            return


def may_hold(books: Books, gang: str, slug: str) -> bool:
    barred = books.rules.house[books[gang].house].barred_territories
    return holds_turf(books, gang) and slug not in barred


def wreck(books: Books, holding: HoldingState, chance: tuple[int, ...], reason: str) -> None:
    label = f"{holding.name} destroyed, on {' or '.join(map(str, chance))}"
    roll = books.roll(holding.gang, f"wreck-{holding.key}", "D6", label)
    if roll in chance:
        books.remove(holding, reason)
    elif roll is not None:
        books.note(holding.gang, f"{holding.name} survives ({reason}).")


def settle_stake(books: Books, report: Report) -> None:
    """A territory the players agreed to fight over. Only a lone winner can take it."""
    if report.stake is None:
        return
    holding = books.world.holdings.get(report.stake)
    if holding is None or holding.gang not in [None, *(side.gang for side in report.sides)]:
        message = "The stake must be a territory that is neutral or held by a gang in this battle."
        books.problems.append(Problem(message, "territory"))
        return
    books.flags.append(f"Agreed by the players: {holding.name} was at stake.")
    winners = [side.gang for side in report.sides if side.result == "win"]
    if len(winners) != 1 or winners[0] == holding.gang:
        books.note(holding.gang, f"{holding.name} was at stake and does not change hands.")
    elif not may_hold(books, winners[0], holding.slug):
        books.remove(holding, "lost as the stake, to a gang that cannot hold it")
    else:
        books.move(holding, winners[0], "the stake")
