"""Properties: generating them, and what each is worth to its holder."""

from collections.abc import Iterable, Sequence
from statistics import mean

from rules.books import Books
from rules.cities_of_death.content import CRIMINAL, Property, rules_of
from rules.dice import parse
from rules.errands import Errand
from rules.state import TERRITORY, HoldingState, tally
from rules.tables import on_offer

PICKS = tally("gang", "picks")


def held(books: Books, gang: str) -> list[HoldingState]:
    return books.world.held(gang, TERRITORY)


def kinds(books: Books, gang: str) -> list[Property]:
    return [rules_of(books).estate[place.slug] for place in held(books, gang)]


def generate(books: Books, gang: str | None, criminal: bool, label: str) -> Property | None:
    """One die for the trade and one within it. Leaving Criminal out stands for rerolling it."""
    known = [p for p in on_offer(rules_of(books).territories) if criminal or p.trade != CRIMINAL]
    trades = list(dict.fromkeys(place.trade for place in known))
    trade = books.pick(gang, "trade", trades, f"{label}: its trade")
    if trade is None:
        return None
    return books.pick(gang, "property", [p for p in known if p.trade == trade], label)


def gain(books: Books, gang: str, place: Property, why: str) -> str:
    return books.add(gang, TERRITORY, place.slug, place.name, why)


def endow(books: Books, gang: str) -> None:
    figures = rules_of(books).figures
    for n in range(figures.properties_rolled):
        if place := generate(books, gang, False, f"Property {n + 1}"):
            gain(books, gang, place, "rolled at founding")
    books.adjust(gang, PICKS, figures.properties_picked, "")


def bonus(place: Property, others: Sequence[Property]) -> int:
    neighbours = sum(other.trade == place.trade for other in others)
    warehouses = sum(bool(other.per_warehouse) for other in others)
    partnered = any(other.slug == place.partner for other in others)
    return (
        place.per_neighbour * neighbours
        + place.per_warehouse * warehouses
        + place.with_partner * partnered
    )


def rolls_twice(place: Property, others: Sequence[Property]) -> bool:
    return place.best_of_two and any(other.trade == place.trade for other in others)


def beside(books: Books, gang: str, key: str) -> list[Property]:
    return [rules_of(books).estate[place.slug] for place in held(books, gang) if place.key != key]


def promise(place: Property, others: Sequence[Property] = ()) -> float:
    """About what it would pay, which only orders the likely answers."""
    dice = parse(place.dice)
    results = dice.results()
    edge = (results[-1] - results[0]) / 5 * rolls_twice(place, others)
    return 0 if place.gamble else mean(results) + edge + bonus(place, others)


def best_first(books: Books, gang: str, places: Iterable[HoldingState]) -> list[HoldingState]:
    estate = rules_of(books).estate
    return sorted(places, key=lambda p: -promise(estate[p.slug], beside(books, gang, p.key)))


def lawful(books: Books, gang: str) -> list[Property]:
    """Those that can be picked, the most promising first."""
    known = [place for place in on_offer(rules_of(books).territories) if place.trade != CRIMINAL]
    own = kinds(books, gang)
    return sorted(known, key=lambda place: -promise(place, own))


def pick(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    errand.need(books[gang][PICKS], "There is no property left to pick.")
    options = {
        p.slug: f"{p.name}: {books.rules.describe_territory(p.slug)[0]}"
        for p in lawful(books, gang)
    }
    slug = errand.ask.choice("property", "Which property?", options)
    gain(books, gang, rules_of(books).estate[slug], "picked at founding")
    books.adjust(gang, PICKS, -1, "")


def pick_by_default(books: Books, gang: str) -> None:
    for _ in range(books[gang][PICKS]):
        gain(books, gang, lawful(books, gang)[0], "taken by default, as none was picked")
        books.adjust(gang, PICKS, -1, "")
