"""Properties: generating them, and what each is worth to its holder."""

from collections.abc import Iterable, Sequence
from statistics import mean

from rules.data.tables import on_offer
from rules.dice import parse
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, HoldingState, tally
from rules.games.cities_of_death.content import CRIMINAL, Property, rules_of

PICKS = tally("gang", "picks")


def kinds(resolution: Resolution, gang: str) -> list[Property]:
    return [
        rules_of(resolution).estate[place.slug] for place in resolution.world.held(gang, TERRITORY)
    ]


def generate(
    resolution: Resolution, gang: str | None, criminal: bool, label: str
) -> Property | None:
    """One die for the trade and one within it. Leaving Criminal out stands for rerolling it."""
    known = [
        p for p in on_offer(rules_of(resolution).territories) if criminal or p.trade != CRIMINAL
    ]
    trades = list(dict.fromkeys(place.trade for place in known))
    trade = resolution.pick(gang, "trade", trades, f"{label}: its trade")
    if trade is None:
        return None
    return resolution.pick(gang, "property", [p for p in known if p.trade == trade], label)


def grant_starting_properties(resolution: Resolution, gang: str) -> None:
    figures = rules_of(resolution).figures
    for n in range(figures.properties_rolled):
        if place := generate(resolution, gang, False, f"Property {n + 1}"):
            resolution.add_territory(gang, place.slug, "rolled at founding")
    resolution.adjust(gang, PICKS, figures.properties_picked, "")


def bonus(place: Property, others: Sequence[Property]) -> int:
    neighbours = sum(other.trade == place.trade for other in others)
    warehouses = sum(bool(other.per_warehouse) for other in others)
    partnered = any(other.slug == place.partner for other in others)
    return (
        place.per_neighbour * neighbours
        + place.per_warehouse * warehouses
        + (place.with_partner if partnered else 0)
    )


def rolls_twice(place: Property, others: Sequence[Property]) -> bool:
    return place.best_of_two and any(other.trade == place.trade for other in others)


def other_properties(resolution: Resolution, gang: str, key: str) -> list[Property]:
    return [
        rules_of(resolution).estate[place.slug]
        for place in resolution.world.held(gang, TERRITORY)
        if place.key != key
    ]


def expected_income(place: Property, others: Sequence[Property]) -> float:
    """Roughly what it would pay. This is used only to choose default answers."""
    dice = parse(place.dice)
    results = dice.results()
    edge = (results[-1] - results[0]) / 5 if rolls_twice(place, others) else 0
    return 0 if place.gamble else mean(results) + edge + bonus(place, others)


def best_first(
    resolution: Resolution, gang: str, places: Iterable[HoldingState]
) -> list[HoldingState]:
    estate = rules_of(resolution).estate
    return sorted(
        places,
        key=lambda p: -expected_income(estate[p.slug], other_properties(resolution, gang, p.key)),
    )


def pickable(resolution: Resolution, gang: str) -> list[Property]:
    """The properties that can be picked at founding, the best paying first."""
    known = [
        place for place in on_offer(rules_of(resolution).territories) if place.trade != CRIMINAL
    ]
    own = kinds(resolution, gang)
    return sorted(known, key=lambda place: -expected_income(place, own))


def pick(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    context.need(resolution[gang][PICKS], "There is no property left to pick.")
    options = {
        p.slug: f"{p.name}: {resolution.rules.describe_territory(p.slug)[0]}"
        for p in pickable(resolution, gang)
    }
    slug = context.ask.choice("property", "Which property?", options)
    resolution.add_territory(gang, slug, "picked at founding")
    resolution.adjust(gang, PICKS, -1, "")


def pick_by_default(resolution: Resolution, gang: str) -> None:
    for _ in range(resolution[gang][PICKS]):
        resolution.add_territory(
            gang, pickable(resolution, gang)[0].slug, "taken by default, as none was picked"
        )
        resolution.adjust(gang, PICKS, -1, "")
