"""Turf, and the Special Territories that come and go with it."""

from rules.books import Books
from rules.state import TERRITORY, GangState, HoldingState, tally
from rules.tables import look_up, rollable

HEMMED_IN = tally("status", "hemmed-in")
"""Marks a gang that can take no territory beyond what it has."""


def holds_turf(books: Books, gang: str) -> bool:
    return not (books.modifier(gang, "no_turf")[0] or books.modifier(gang, "turfless")[0])


def is_settled(books: Books, gang: str) -> bool:
    """The format decides which territories there are, so chance adds and destroys none."""
    return bool(books[gang][HEMMED_IN] or books.modifier(gang, "fixed_territories")[0])


def was_dealt(gang: GangState, deal: str = "territories") -> bool:
    return bool(gang[tally("dealt", deal)])


def newcomers(books: Books, deal: str = "territories") -> list[str]:
    """The gangs that have not had this deal yet. They now count as having had it."""
    found = [gang.key for gang in books.world.contenders if not was_dealt(gang, deal)]
    for gang in found:
        books.adjust(gang, tally("dealt", deal), 1, "")
    return found


def shift(books: Books, gang: str, amount: int, reason: str) -> None:
    """Change Turf, with no chance of a territory coming or going."""
    books.adjust(gang, "turf", amount, reason)


def with_bonus(books: Books, gang: str, amount: int, reason: str) -> tuple[int, str]:
    """A battle's change of Turf and its reason, once an event has enlarged a gain."""
    bonus, cause = books.modifier(gang, "turf_gain_bonus")
    return (amount + bonus, f"{reason}, with {cause}") if amount > 0 and bonus else (amount, reason)


def change_turf(books: Books, gang: str, amount: int, reason: str) -> None:
    if books.modifier(gang, "turfless")[0]:
        return
    if not holds_turf(books, gang):
        books.note(gang, f"Turf unchanged ({reason}): this gang holds none.")
    elif amount > 0:
        _grow(books, gang, amount, reason)
    elif (lost := -books.adjust(gang, "turf", amount, reason)) and not is_settled(books, gang):
        _shrink(books, gang, lost)


def _grow(books: Books, gang: str, amount: int, reason: str) -> None:
    books.adjust(gang, "turf", amount, reason)
    bonus, cause = books.modifier(gang, "turf_gain_bonus")
    gained = amount + books.adjust(gang, "turf", bonus, cause)
    if is_settled(books, gang):
        return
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


def discover(books: Books, gang: str | None, reason: str, **fields: str | int) -> str | None:
    """Roll a new Special Territory, again for as long as it is one the gang cannot hold."""
    rows = rollable(books.rules.territories)
    open_ = {row.slug for row in rows if gang is None or may_hold(books, gang, row.slug)}
    while open_ and (roll := books.roll(gang, "territory", "D66", "Which Special Territory")):
        if (territory := look_up(books.rules.territories, roll)).slug in open_:
            return books.add(gang, TERRITORY, territory.slug, territory.name, reason, **fields)
    return None


def may_hold(books: Books, gang: str, slug: str) -> bool:
    barred = books.rules.house[books[gang].house].barred_territories
    return not (books.modifier(gang, "no_turf")[0] or books[gang][HEMMED_IN] or slug in barred)


def may_find(books: Books, gang: str, slug: str) -> bool:
    is_on_offer = not books.rules.territory[slug].hidden
    return is_on_offer and may_hold(books, gang, slug) and not is_settled(books, gang)


def hand_over(books: Books, place: HoldingState, gang: str, reason: str) -> None:
    if may_hold(books, gang, place.slug):
        books.move(place, gang, reason)
    else:
        books.remove(place, f"{reason}, lost to a gang that cannot hold it")
