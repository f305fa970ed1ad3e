"""Territories as their holders enter them, what they pay, and how battles move them."""

from dataclasses import dataclass, field
from statistics import mean
from zlib import crc32

from rules.data.tables import look_up
from rules.dice import parse
from rules.engine.asking import Asker
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, HoldingState
from rules.errors import Invalid
from rules.games.classic import fighters
from rules.games.classic.content import Spoil, rules_of
from rules.games.classic.fighter_details import LONGEST_NAME
from rules.games.classic.rerolls import Rerolls
from rules.maps.place_names import place_name

SLUG = "territory"
MOST_HELD, LARGEST_INCOME = 40, 10_000


def income_of(place: HoldingState) -> str:
    return place.text("income") or "0"


def read_income(text: str) -> str:
    dice = parse(text.strip() or "0")
    results = dice.results()
    if not 0 <= results[0] <= results[-1] <= LARGEST_INCOME:
        raise Invalid(f"An income is from 0 to {LARGEST_INCOME:,} credits.")
    return str(dice)


def _average(place: HoldingState) -> float:
    return mean(parse(income_of(place)).results())


def _ask_income(context: OrderContext, default: str) -> str:
    hint = "Dice or a fixed sum, such as 2D6x10 or 30."
    text = context.ask.text("income", "Income", default, hint=hint)
    try:
        return read_income(text)
    except Invalid as refusal:
        context.refuse("income", refusal.message)


def add(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    held, gap = resolution.world.held(gang, TERRITORY), rules_of(resolution).gap["territories"]
    context.need(len(held) < MOST_HELD, f"A gang can hold {MOST_HELD} territories at most.")
    if gap.rows:
        row = look_up(gap.rows, context.roll("territory", gap.dice, "A new territory"))
        name, income = row.name, str(parse(row.gain))
    else:
        name = context.ask.text("name", "Name", hint="Leave it empty for one of ours.")
        name = name[:LONGEST_NAME] or place_name(crc32(context.order.key.encode()) % 600)
        income = _ask_income(context, "D6x10")
    resolution.add(
        gang, TERRITORY, SLUG, name, f"entered, with an income of {income}", income=income
    )
    fighters.flag_entry(context, f"{resolution[gang].name} gain {name}, paying {income}.")


def change(context: OrderContext) -> None:
    resolution, gang, ask = context.resolution, context.gang, context.ask
    held = context.need(resolution.world.held(gang, TERRITORY), "The gang holds no territory.")
    place = context.known(ask.one("territory", "Which territory?", held))
    if ask.flag("give-up", "Give it up?"):
        resolution.remove(place, "given up")
        return
    name = ask.text("name", "Name", place.name)[:LONGEST_NAME]
    income = _ask_income(context, income_of(place))
    resolution.set(place.key, "name", name, f"now called {name}")
    if income != income_of(place):
        resolution.set(place.key, "income", income, f"now pays {income}")
        fighters.flag_entry(context, f"{name} of {resolution[gang].name} now pays {income}.")


@dataclass
class Takings:
    """What a battle has done to one gang's income."""

    gang: str
    idle: set[str] = field(default_factory=set)
    halved_for: str = ""
    robbed: dict[str, int] = field(default_factory=dict)

    def suffer(self, resolution: Resolution, spoil: Spoil, by: str) -> None:
        held = resolution.world.held(self.gang, TERRITORY)
        if spoil.do == "halve":
            self.halved_for = spoil.why
        elif spoil.do == "rob":
            amount = resolution.roll(
                by, f"rob-{spoil.amount}", spoil.amount, f"Credits, {spoil.why}"
            )
            self.robbed[spoil.why] = resolution.adjust(by, "credits", amount or 0, spoil.why)
        elif not held:
            resolution.note(self.gang, f"No territory to lose ({spoil.why}).")
        elif spoil.do == "raid":
            self._raid(resolution, spoil, held)
        elif _succeeds(resolution, spoil, by, "A territory is taken") and (
            place := resolution.pick(by, "stolen", held, "Which territory is taken")
        ):
            resolution.move(place, by, spoil.why)

    def _raid(self, resolution: Resolution, spoil: Spoil, held: list[HoldingState]) -> None:
        best = [place for place in held if _average(place) == max(map(_average, held))]
        if not (place := resolution.pick(self.gang, "raided", best, "Which territory was raided")):
            return
        self.idle.add(place.key)
        if is_lost := _succeeds(resolution, spoil, self.gang, f"{place.name} is destroyed"):
            resolution.remove(place, f"destroyed in {spoil.why}")
        elif is_lost is not None:
            resolution.note(
                self.gang, f"{place.name} was damaged in {spoil.why}, and pays nothing."
            )

    def collect(self, own: Asker) -> None:
        resolution, gang, total = own.resolution, self.gang, 0
        held = [p for p in resolution.world.held(gang, TERRITORY) if p.key not in self.idle]
        # Idle ones are asked for, so that a territory won in this battle pays by default.
        label = f"Which territories do {resolution[gang].name} leave unworked?"
        unworked = own.some("unworked", label, held, minor=True, forgiving=True)
        worked = [place for place in held if place not in unworked]
        fixers = [each for each in fighters.at_liberty(resolution, gang) if each.knows("fixer")]
        rolled = [place for place in worked if parse(income_of(place)).count]
        rerolls = Rerolls(own, fixers, rolled, "income", "The first that is below average")
        for place in worked:
            dice = parse(income_of(place))
            purpose = f"income.{place.key}.{dice.count}D{dice.sides}"
            paid = resolution.roll(gang, purpose, dice, f"Income from {place.name}")
            if paid is not None and dice.count:
                paid = rerolls.after(place, str(dice), paid, paid < _average(place))
            total += resolution.adjust(gang, "credits", max(0, paid or 0), place.name)
        if self.halved_for:
            total += resolution.adjust(gang, "credits", -(total // 2), f"halved: {self.halved_for}")
        for why, amount in self.robbed.items():
            total += resolution.adjust(gang, "credits", -min(total, amount), why)


def _succeeds(resolution: Resolution, spoil: Spoil, gang: str, label: str) -> bool | None:
    if not spoil.chance:
        return True
    faces = " or ".join(map(str, spoil.chance))
    roll = resolution.roll(gang, f"spoil-{spoil.do}", "D6", f"{label}, on {faces}")
    return None if roll is None else roll in spoil.chance
