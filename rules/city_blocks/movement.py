"""The second stage: units move, cars are stolen, gangs meet, and the fixer sees her callers."""

from rules.asking import Asker
from rules.books import Books
from rules.city_blocks import city, clerk, courts, figures, fixer, meetings, plans, premises
from rules.city_blocks.content import STATION, row_for, rules_of
from rules.city_blocks.meetings import Trouble
from rules.city_blocks.plans import AGGRESSIVE, NEUTRAL, STEAL
from rules.state import HoldingState

POLICE_ON = 3
"""Thieves in another gang's block are seen by the police on this or less, and otherwise by it."""


def _unit(books: Books, plan: HoldingState) -> list[HoldingState]:
    at_start = figures.free(books, plan.gang or "", plan.text("origin"))
    return [each for each in at_start if each.key in plans.named_in(plan)]


def _go(books: Books, plan: HoldingState) -> None:
    origin, block = plan.text("origin"), plan.text("block")
    if (unit := _unit(books, plan)) and block != origin:
        for each in unit:
            books.set(each.key, "block", block, f"{city.label(origin)} to {city.label(block)}")
            books.set(each.key, "last", origin)


def _trapped(books: Books, unit: list[HoldingState]) -> None:
    for each in unit:
        if each.count("car-arrests"):
            courts.arrest(books, each, "car-theft")
        else:
            figures.keep_away(books, each, 1, "in the cells")
            books.set(each.key, "bail", 1)
        books.count(each.key, "car-arrests", 1)


def _spotted(books: Books, gang: str, plan: HoldingState, trouble: Trouble) -> None:
    """A gang that sees them attacks, calls the police or looks away, by its stance."""
    block, key = plan.text("block"), plans.named_in(plan)[0]
    others = [
        o for o in clerk.players(books) if o != gang and block in premises.controlled(books, o)
    ]
    label = f"Who spots the thieves in {city.label(block)}"
    if others and clerk.roll(books, gang, f"spotter.{key}", "D6", label) > POLICE_ON:
        stances = {p.stance for o in others for p in plans.parties(books, o) if p.block == block}
        for other in others:
            books.note(other, f"{books[gang].name} were seen after a car in {city.label(block)}.")
        if AGGRESSIVE in stances:
            _go(books, plan)
        if AGGRESSIVE in stances or NEUTRAL not in stances:
            return
    is_near = any(b.slug == STATION and city.adjoins(b.key, block) for b in city.blocks(books))
    dice = "D3+3" if is_near else "D3+1"
    officers = clerk.roll(books, gang, f"officers.{key}", dice, "Officers after the car thieves")
    trouble.add(gang, block, "police-fight", f"{officers} officers come for the car thieves.")
    _go(books, plan)


def _chop(books: Books, gang: str, block: str, cars: list[HoldingState], trouble: Trouble) -> None:
    shops = (
        premises.opened(books, gang, block, "chop-shop") if plans.staff(books, gang, block) else []
    )
    for shop in shops:
        kind, most = premises.kind(books, shop), rules_of(books).trade.cars
        taken, cars = cars[:most], cars[most:]
        if not taken:
            return
        label = f"The {premises.title(shop)}"
        result = clerk.roll(books, gang, f"chop.{shop.key}", kind.table_dice, label)
        row = kind.events and row_for(kind.events, kind.table_dice, result + shop.count("luck"))
        books.set(shop.key, "luck", row.next_roll if row else 0)
        if row and row.then:
            books.note(gang, f"{label}: {clerk.lower(row.name)}.")
        if row and row.then == "police":
            patrol = clerk.roll(books, gang, f"patrol.{shop.key}", "2D6", "Patrol officers")
            swat = clerk.roll(books, gang, f"swat.{shop.key}", "D6", "SWAT officers")
            text = f"{patrol} patrol officers and {swat} SWAT raid a chop shop."
            trouble.add(gang, block, "police-fight", text)
            premises.close(books, shop, "destroyed by the police")
        for plan in taken:
            if row and row.then == "police":
                books.set(plan.key, "car", None)
            elif not (row and row.then):
                books.set(plan.key, "chopped", shop.key)


def _steal_cars(books: Books, gang: str, trouble: Trouble) -> None:
    teams = [plan for plan in plans.of(books, gang, STEAL) if _unit(books, plan)]
    stolen: dict[str, list[HoldingState]] = {}
    for plan in teams:
        with clerk.step():
            unit, label = _unit(books, plan), f"Car theft in {city.label(plan.text('block'))}"
            chart = rules_of(books).chart["car-theft"]
            natural = clerk.roll(books, gang, f"car.{unit[0].key}", chart.dice, label)
            row = row_for(chart.rows, chart.dice, natural)
            if row.then != "arrest":
                shift = figures.best(books, unit, "driver") - (len(teams) - 1)
                row = row_for(chart.rows, chart.dice, natural + shift)
            books.note(gang, f"{label}: {clerk.lower(row.name)}.")
            if row.then == "arrest":
                _trapped(books, unit)
            elif row.then == "police":
                _spotted(books, gang, plan, trouble)
            else:
                books.set(plan.key, "car", row.then or "plain")
                cars = stolen.setdefault(plan.text("origin"), [])
                cars.insert(0 if row.then else len(cars), plan)
    for block, cars in sorted(stolen.items()):
        with clerk.step():
            _chop(books, gang, block, cars, trouble)


def run(ask: Asker) -> None:
    books, trouble = ask.books, Trouble()
    for gang in clerk.players(books):
        for plan in plans.of(books, gang):
            if plans.named_in(plan) and plan.slug != STEAL:
                _go(books, plan)
    for gang in clerk.players(books):
        _steal_cars(books, gang, trouble)
    meetings.hold(ask, trouble)
    fixer.open_for_business(books)
