"""The second stage: units move, cars are stolen, gangs meet, and the fixer sees her callers."""

from rules.data.tables import look_up_nearest
from rules.engine.asking import Asker
from rules.engine.resolution import Resolution
from rules.engine.state import HoldingState
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid, premises
from rules.games.city_blocks.content import STATION, rules_of
from rules.games.city_blocks.orders import plans
from rules.games.city_blocks.orders.plans import AGGRESSIVE, NEUTRAL, STEAL
from rules.games.city_blocks.roster import people
from rules.games.city_blocks.stages import courts, fixer
from rules.games.city_blocks.stages.meetings import PoliceFights, resolve_meetings

POLICE_ON = 3
"""Thieves in another gang's block are seen by the police on this or less, and otherwise by it."""


def _unit(resolution: Resolution, plan: HoldingState) -> list[HoldingState]:
    at_start = people.free(resolution, plan.gang or "", plan.text("origin"))
    return [each for each in at_start if each.key in plans.named_in(plan)]


def _go(resolution: Resolution, plan: HoldingState) -> None:
    origin, block = plan.text("origin"), plan.text("block")
    if (unit := _unit(resolution, plan)) and block != origin:
        for each in unit:
            resolution.set(each.key, "block", block, f"{grid.label(origin)} to {grid.label(block)}")
            resolution.set(each.key, "last", origin)


def _trapped(resolution: Resolution, unit: list[HoldingState]) -> None:
    for each in unit:
        if each.count("car-arrests"):
            courts.arrest(resolution, each, "car-theft")
        else:
            people.keep_away(resolution, each, 1, "in the cells")
            resolution.set(each.key, "bail", 1)
        resolution.count(each.key, "car-arrests", 1)


def _spotted(resolution: Resolution, gang: str, plan: HoldingState, trouble: PoliceFights) -> None:
    """A gang that sees them attacks, calls the police or looks away, by its stance."""
    block, key = plan.text("block"), plans.named_in(plan)[0]
    others = [
        o
        for o in entries.players(resolution)
        if o != gang and block in premises.controlled(resolution, o)
    ]
    label = f"Who spots the thieves in {grid.label(block)}"
    if others and entries.roll(resolution, gang, f"spotter.{key}", "D6", label) > POLICE_ON:
        stances = {
            p.stance for o in others for p in plans.parties(resolution, o) if p.block == block
        }
        for other in others:
            resolution.note(
                other, f"{resolution[gang].name} were seen after a car in {grid.label(block)}."
            )
        if AGGRESSIVE in stances:
            _go(resolution, plan)
        if AGGRESSIVE in stances or NEUTRAL not in stances:
            return
    is_near = any(b.slug == STATION and grid.adjoins(b.key, block) for b in grid.blocks(resolution))
    dice = "D3+3" if is_near else "D3+1"
    officers = entries.roll(
        resolution, gang, f"officers.{key}", dice, "Officers after the car thieves"
    )
    trouble.add(gang, block, "police-fight", f"{officers} officers come for the car thieves.")
    _go(resolution, plan)


def _chop(
    resolution: Resolution, gang: str, block: str, cars: list[HoldingState], trouble: PoliceFights
) -> None:
    shops = (
        premises.opened(resolution, gang, block, "chop-shop")
        if plans.staff(resolution, gang, block)
        else []
    )
    for shop in shops:
        kind, most = premises.kind(resolution, shop), rules_of(resolution).trade.cars
        taken, cars = cars[:most], cars[most:]
        if not taken:
            return
        label = f"The {premises.title(shop)}"
        result = entries.roll(resolution, gang, f"chop.{shop.key}", kind.table_dice, label)
        row = kind.events and look_up_nearest(
            kind.events, kind.table_dice, result + shop.count("luck")
        )
        resolution.set(shop.key, "luck", row.next_roll if row else 0)
        if row and row.then:
            resolution.note(gang, f"{label}: {entries.lower(row.name)}.")
        if row and row.then == "police":
            patrol = entries.roll(resolution, gang, f"patrol.{shop.key}", "2D6", "Patrol officers")
            swat = entries.roll(resolution, gang, f"swat.{shop.key}", "D6", "SWAT officers")
            text = f"{patrol} patrol officers and {swat} SWAT raid a chop shop."
            trouble.add(gang, block, "police-fight", text)
            premises.close(resolution, shop, "destroyed by the police")
        for plan in taken:
            if row and row.then == "police":
                resolution.set(plan.key, "car", None)
            elif not (row and row.then):
                resolution.set(plan.key, "chopped", shop.key)


def _steal_cars(resolution: Resolution, gang: str, trouble: PoliceFights) -> None:
    teams = [plan for plan in plans.of(resolution, gang, STEAL) if _unit(resolution, plan)]
    stolen: dict[str, list[HoldingState]] = {}
    for plan in teams:
        with entries.step():
            unit, label = _unit(resolution, plan), f"Car theft in {grid.label(plan.text('block'))}"
            chart = rules_of(resolution).chart["car-theft"]
            natural = entries.roll(resolution, gang, f"car.{unit[0].key}", chart.dice, label)
            row = look_up_nearest(chart.rows, chart.dice, natural)
            if row.then != "arrest":
                shift = people.best_level(resolution, unit, "driver") - (len(teams) - 1)
                row = look_up_nearest(chart.rows, chart.dice, natural + shift)
            resolution.note(gang, f"{label}: {entries.lower(row.name)}.")
            if row.then == "arrest":
                _trapped(resolution, unit)
            elif row.then == "police":
                _spotted(resolution, gang, plan, trouble)
            else:
                resolution.set(plan.key, "car", row.then or "plain")
                cars = stolen.setdefault(plan.text("origin"), [])
                cars.insert(0 if row.then else len(cars), plan)
    for block, cars in sorted(stolen.items()):
        with entries.step():
            _chop(resolution, gang, block, cars, trouble)


def run(ask: Asker) -> None:
    resolution, trouble = ask.resolution, PoliceFights()
    for gang in entries.players(resolution):
        for plan in plans.of(resolution, gang):
            if plans.named_in(plan) and plan.slug != STEAL:
                _go(resolution, plan)
    for gang in entries.players(resolution):
        _steal_cars(resolution, gang, trouble)
    resolve_meetings(ask, trouble)
    fixer.resolve_visits(resolution)
