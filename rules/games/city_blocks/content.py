"""This game's rule data."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from rules.data.options import Options, choice
from rules.data.schema import House, Table
from rules.data.tables import (
    Data,
    Handful,
    Named,
    Notation,
    Row,
    Slug,
    SlugIndex,
    Whole,
    check_table,
    require_known,
)
from rules.dice import parse
from rules.engine.gaps import RulesetWithGaps
from rules.engine.resolution import Resolution

STREET, FIXER, GUN_SHOP, BANK, PARK = "street", "fixer", "gun-shop", "bank", "park"
STATION, POLICE = "police-station", "police"
LANDMARKS = (FIXER, GUN_SHOP, BANK, PARK, STATION)
MOST_PLOTS, LONGEST_SIDE = 8, 26

Area = Literal["property", "medicine", "arms", "recruits"]
Some = Annotated[int, Field(ge=1, le=100)]
Step = Annotated[int, Field(ge=1)]
Percent = Annotated[int, Field(ge=0, le=100)]

Sequel = Literal[
    "close",  # the business is gone
    "ban",  # and cannot be built there again
    "raid",
    "toss",  # its income is lost on a D6 of 1 to 3
    "recruit",
    "volunteer",
    "desert",
    "heat",
    "reveal",
    "favour",
    "police",  # a fight with them
    "stop",  # nothing more comes of it this turn
    "arrest",
    "patronage",
    "luxury",
    "drained",
    "or-weapon",
    "dead",
    "missing",
    "major",
    "minor",
    "short",  # a chip works in reverse, and is ruined
]


class Fortune(Row):
    """A row of any of this game's tables. Each table reads the fields that mean something to it."""

    share: int = 100
    """The percentage of the income that is kept. Below 0 it is lost instead."""
    gain: Notation = "0"
    loss: Notation = "0"
    wage: Whole = 0
    next_roll: int = 0
    items: tuple[Slug, ...] = ()
    then: Sequel | None = None


class Chart(Table):
    rows: tuple[Fortune, ...]


class Business(Named):
    cost: Whole
    turns: Handful = 1
    plots: Handful = 1
    income: Notation = "0"
    find: int = 0
    role: (
        Literal["donor", "chop-shop", "church", "hq", "laundry", "protection", "mall", "smith"]
        | None
    ) = None
    expands: Slug | None = None
    most: Some = 1
    """How many of an expansion one business takes."""
    replaces: bool = False
    """An expansion whose income stands in for its parent's."""
    event_dice: Notation | None = None
    """With none, its events are read off the dice of its income."""
    events: tuple[Fortune, ...] = ()
    advert_cost: Whole = 0
    advert_gain: Notation = "0"
    hq_losses: bool = False
    """A headquarters swells its losses too."""

    @property
    def table_dice(self) -> str:
        dice = parse(self.income)
        return self.event_dice or (f"{dice.count}D{dice.sides}" if dice.count else "0")

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if parse(self.income).as_digits:
            raise ValueError(f"{self.name}: an income is added up, so it cannot be a D66.")
        if self.events:
            check_table(self.name, self.table_dice, self.events)
        return self


class Shop(Named):
    income: Notation
    trouble: Literal["refit", "feud"]
    trouble_on: tuple[int, ...] = (2, 3, 4)
    police: Notation = "0"
    """Officers who are in it when a fight starts."""


class Skill(Named):
    text: str = ""
    cost: Whole
    chip: tuple[Whole, ...] = ()
    """A chip's price for each level. With none, there is no chip."""


class Item(Named):
    section: str
    cost: Whole
    bulk: Whole = 0
    """In half points of encumbrance."""
    kind: Literal["gun", "blade", "armour", "cyberware", "kit"] = "kit"
    area: Literal[Area, "none"] = "arms"
    profile: tuple[str, ...] = ()
    text: str = ""
    weight: Literal["light", "medium", "heavy"] | None = None
    part: Slug | None = None
    most: Some = 1
    """How many can be worn or fitted on its part."""
    surcharge: Whole = 0
    """For cyberware that replaces a sound limb."""
    chips: Whole = 0


class Mercenary(Named):
    skills: tuple[Slug, ...] = ()
    kit: str = ""
    base: Whole


class Background(House):
    cash: Whole = 0
    favours: Handful = 0


class City(Data):
    blocks_a_gang: Some
    fewest_blocks: Annotated[int, Field(ge=9, le=LONGEST_SIDE**2)]
    plots: Notation
    reach: Some
    diagonals: bool

    @model_validator(mode="after")
    def _fits_a_block(self) -> Self:
        if not all(1 <= plots <= MOST_PLOTS for plots in parse(self.plots).results()):
            raise ValueError(f"A block has 1 to {MOST_PLOTS} plots.")
        return self


class Crews(Data):
    founders: Some
    recruit: Whole
    random_skill: Whole
    unit: Some
    attackers: Some
    defenders: Some
    hq_defenders: Whole
    caught_on: Whole
    carries: Whole
    donkey_carries: Whole
    mercenary: Whole
    retainer: Whole
    contract: Some
    advance: Step
    chosen_skills: bool
    training: Whole
    training_xp: Notation
    discounts: tuple[Percent, ...] = Field(min_length=1)


class Trade(Data):
    staff: Some
    famous: Whole
    competition: Whole
    protection: Whole
    church_chance: Percent
    church_most: Some
    hq_bonus: Whole
    hq_hurry: Whole
    hq_soonest: Whole
    garage: Whole
    laundering: Notation
    patronage: Whole
    shops: Some
    tax: Percent
    tax_step: Some
    raids: Some
    guns: Whole
    cars: Whole
    volunteer_xp: Notation
    closes_on: Whole


class Fixer(Data):
    loan: Whole
    interest: Whole
    least_payment: Percent
    donors: Whole
    snitch: Whole
    snitch_bonus: Whole
    cures: dict[Literal["minor", "major", "missing", "limb"], Whole]


class Crime(Data):
    found_on: Some
    car_reach: Some
    car: Notation
    chop_factor: Whole
    bail: Whole
    muggers: Some
    mugging: Notation
    corpse: Notation
    bribe: Step
    favour: Whole
    tip_off: Step
    notorious: Whole


class Charge(Named):
    needs: Whole


class Goal(Data):
    points: Whole
    least: Whole
    most: Whole
    block: Whole
    business: Whole
    dollars: Step
    money: Whole
    less_debts: bool


class CityOptions(Options):
    victory: Literal["points", "money"] = choice(
        "The winner is the first to reach",
        points="The target in points, for reputation, money and territory",
        money="The target in money",
    )
    stages: Literal["job", "arbitrator"] = choice(
        "Each stage of a turn is entered",
        job="As soon as it is due. An arbitrator can undo it",
        arbitrator="By an arbitrator, who sees it first",
    )


class CityBlocks(RulesetWithGaps):
    options: CityOptions = CityOptions()
    city: City
    crews: Crews
    trade: Trade
    fixer: Fixer
    crime: Crime
    goal: Goal
    houses: tuple[Background, ...]
    businesses: tuple[Business, ...]
    shops: tuple[Shop, ...]
    charts: tuple[Chart, ...]
    charges: tuple[Charge, ...]
    skills: tuple[Skill, ...]
    items: tuple[Item, ...]
    mercenaries: tuple[Mercenary, ...]

    business: ClassVar[SlugIndex[Business]] = SlugIndex("Businesses", "businesses")
    shop: ClassVar[SlugIndex[Shop]] = SlugIndex("Shops", "shops")
    chart: ClassVar[SlugIndex[Chart]] = SlugIndex("Tables", "charts")
    charge: ClassVar[SlugIndex[Charge]] = SlugIndex("Charges", "charges")
    skill: ClassVar[SlugIndex[Skill]] = SlugIndex("Skills", "skills")
    item: ClassVar[SlugIndex[Item]] = SlugIndex("Equipment", "items")
    mercenary: ClassVar[SlugIndex[Mercenary]] = SlugIndex("Mercenaries", "mercenaries")

    @model_validator(mode="after")
    def _names_known_things(self) -> Self:
        for business in self.business.values():
            require_known(business.name, "business", self.business, business.expands)
        for chart in self.chart.values():
            for row in chart.rows:
                require_known(chart.name, "item", self.item, *row.items)
        for mercenary in self.mercenary.values():
            require_known(mercenary.name, "skill", self.skill, *mercenary.skills)
        if sum(not shop.hidden for shop in self.shop.values()) < self.trade.shops:
            raise ValueError(f"A mall needs {self.trade.shops} shops on offer.")
        if all(skill.hidden for skill in self.skills):
            raise ValueError("At least one skill must stay on offer.")
        return self


def rules_of(resolution: Resolution) -> CityBlocks:
    assert isinstance(resolution.rules, CityBlocks)
    return resolution.rules
