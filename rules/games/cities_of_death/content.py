"""The shape of this game's rule data."""

from typing import Any, ClassVar, Literal, Self, cast, get_args

from pydantic import Field, model_validator

from rules.data import schema
from rules.data.scenarios import FormulaChecker, Scenario
from rules.data.tables import (
    Data,
    Formula,
    Hideable,
    Named,
    Notation,
    Slug,
    SlugIndex,
    Whole,
    require_known,
)
from rules.engine.gaps import RulesetWithGaps
from rules.engine.resolution import Resolution

Characteristic = Literal["move", "mac", "rac", "def", "tac"]
CHARACTERISTICS = {"move": "Move", "mac": "MAC", "rac": "RAC", "def": "DEF", "tac": "TAC"}
Melee = Literal["basic", "chain", "energy", "shock"]
Ranged = Literal["pistol", "assault", "rifle", "heavy"]
Weapon = Literal[Melee, Ranged]
Category = Literal[
    Weapon,
    "grenade",
    "ammunition",
    "attachment",
    "armour",
    "shield",
    "gear",
    "stim",
    "prosthetic",
    "implant",
]
School = Literal["acrobatic", "endurance", "fighting", "leadership", "scholastic", "shooting"]
Perk = Literal[
    "accountant",
    "administrator",
    "chemist",
    "cogitator",
    "doctor",
    "initializer",
    "melee-expert",
    "mentor",
    "merchant",
    "pack-rat",
    "ranged-expert",
    "recruiter",
]
CRIMINAL = "criminal"
SIGNED = ("credits", "points")
"""The counters that can fall below nothing."""


class Line(Data):
    name: str = ""
    attacks: str = "-"
    short: str = "-"
    long: str = "-"
    ammo: str = "-"
    pierce: str = "-"
    traits: str = ""


class Item(Named):
    category: Category
    cost: Whole
    text: str = ""
    hands: Whole = 0
    needs: Weapon | None = None
    """A second category that its bearer must be able to wield."""
    fits: tuple[Slug, ...] = ()
    """The weapons, or categories, of which its bearer needs one."""
    slot: Slug | None = None
    """A weapon takes only one thing in each."""
    changes: dict[Characteristic, int] = {}
    cures: tuple[Slug, ...] = ()
    """It mends one injury with any of these words in its name."""
    perk: Perk | None = None
    lines: tuple[Line, ...] = ()

    @property
    def is_permanent(self) -> bool:
        return self.category in ("prosthetic", "implant")


class Skill(Named):
    school: School
    text: str = ""
    perk: Perk | None = None
    given: bool = False
    """It is never chosen."""


class Offer(Hideable):
    item: Slug
    cost: Whole
    officers_only: bool = False
    only: tuple[Slug, ...] = ()


class Levy(Data):
    """What each Officer brings in, in place of income, upkeep and recruiting rolls."""

    pool: Notation
    cash_per_point: Whole


class House(schema.House):
    text: str = ""
    hands: Whole = 3
    most_officers: Whole = 6
    most_members: Whole = 18
    percent_richer: Whole = 0
    livery: Slug | None = None
    """Every Officer has one for nothing, and the gang never buys or stashes it."""
    supply: Literal["merchants", "armoury", "issued"] = "merchants"
    levy: Levy | None = None
    always: tuple[Slug, ...] = ()
    """On sale at founding, and from any merchant."""
    armoury: tuple[Offer, ...] = ()


class FighterType(Named):
    house: Slug
    rank: Literal["leader", "officer", "enlisted", "hangaround"]
    cost: Whole = 0
    cost_equipped: Whole | None = None
    profile: dict[Characteristic, int]
    most: Whole = 1
    """Officers at founding, or groups at any time."""
    size: int = Field(1, ge=1, le=30)
    xp: Whole = 0
    schools: tuple[School, ...] = ()
    wields: tuple[Weapon, ...] = ()
    gear: tuple[Slug, ...] = ()
    """What Hangarounds carry."""
    leads: bool = True
    promotes: bool = True
    learns: bool = True
    bare: bool = False


class Property(schema.Territory):
    text: str = ""
    trade: Slug = "utility"
    dice: Notation = "0"
    best_of_two: bool = False
    """When its holder has another of the same trade."""
    per_neighbour: Whole = 0
    per_warehouse: Whole = 0
    """For each other property that has this too."""
    partner: Slug | None = None
    with_partner: Whole = 0
    pool: Whole = 0
    market: Slug | None = None
    """The merchant whose stock it opens. With none named, it opens them all."""
    market_from: Whole = 0
    gamble: Slug | None = None
    """The table that is rolled on in place of its dice."""


class Battle(Scenario):
    table: Literal["pitched", "asymmetric", "multiplayer", "special"] = "special"
    is_finale: bool = False
    """It is never drawn."""
    counts_value: bool = False
    lone_feat: bool = False
    tests_hangarounds: bool = False
    """Half of the full members sit it out, and twice the usual Hangarounds fight."""
    abandons: Formula = "0"
    """True of a side whose fighters left on the table roll for injuries."""
    dissolves: Formula = "0"
    pool: Formula = "0"
    thefts: Formula = "0"
    loot: Formula = "0"
    """It buys one item for each theft, and nothing else."""
    prize: Slug | None = None
    prize_times: Formula = "1"

    @model_validator(mode="before")
    @classmethod
    def _complete_stored_rules(cls, data: Any) -> Any:
        """The first release's snapshots lack this field."""
        if isinstance(data, dict) and data.get("slug") == "proving-ground":
            return {"tests_hangarounds": True} | data
        return data

    @model_validator(mode="after")
    def _pays_by_known_facts(self) -> Self:
        checker = FormulaChecker(self.name, self.questions)
        for formula in (
            self.abandons,
            self.dissolves,
            self.pool,
            self.thefts,
            self.loot,
            self.prize_times,
        ):
            checker.check(formula, number=True)
        return self


class Stage(schema.Phase):
    scenario: Slug | None = None
    aftermath: Literal["none", "wounds", "all"] = "all"
    forgives: bool = False
    """The players may set aside injuries that would take a fighter away."""
    attacker: Literal["win", "loss"] | None = None
    """The attacker's result in the game before."""
    winner_gains: tuple[Slug, ...] = ()
    others_gain: tuple[Slug, ...] = ()


class Figures(Data):
    officer_upkeep: Whole
    enlisted_upkeep: Whole
    officer_thresholds: tuple[Whole, ...]
    enlisted_thresholds: tuple[Whole, ...]
    promotion_xp: Whole
    members_per_hangaround: int = Field(ge=1)
    properties_rolled: int = Field(ge=0, le=20)
    properties_picked: int = Field(ge=0, le=20)
    founding_battles: int = Field(ge=1)
    """A gang hires and buys as at founding until it has fought this many."""
    winning_points: int = Field(ge=1)
    for_a_win: int
    for_a_draw: int
    for_a_loss: int


class CitiesOfDeath(RulesetWithGaps):
    book_counters = schema.COMMON_COUNTERS | {"points"}

    houses: tuple[House, ...]
    scenarios: tuple[Battle, ...]
    territories: tuple[Property, ...] = ()
    phases: tuple[Stage, ...] = ()
    fighter_types: tuple[FighterType, ...]
    items: tuple[Item, ...]
    skills: tuple[Skill, ...]
    figures: Figures

    fighter_type: ClassVar[SlugIndex[FighterType]] = SlugIndex("Fighter types", "fighter_types")
    item: ClassVar[SlugIndex[Item]] = SlugIndex("Items", "items")
    skill: ClassVar[SlugIndex[Skill]] = SlugIndex("Skills", "skills")
    estate: ClassVar[SlugIndex[Property]] = SlugIndex("Properties", "territories")
    battle: ClassVar[SlugIndex[Battle]] = SlugIndex("Scenarios", "scenarios")

    def floor(self, counter: str) -> int | None:
        return None if counter in SIGNED else super().floor(counter)

    def types_of(self, house: str, *ranks: str) -> list[FighterType]:
        return [kind for kind in self.fighter_types if kind.house == house and kind.rank in ranks]

    def recruit_list(self) -> list[dict[str, Any]]:
        return [vars(kind) | {"profiles": [kind.profile]} for kind in self.fighter_types]

    def leading_types(self) -> list[str]:
        return [kind.slug for kind in self.fighter_types if kind.rank == "leader"]

    def price_list(self) -> list[dict[str, Any]]:
        return [vars(i) | {"section": i.category.capitalize(), "rarity": None} for i in self.items]

    def describe_territory(self, slug: str, house: str = "") -> list[str]:
        place = self.estate[slug]
        trade, dice = place.trade.capitalize(), place.dice.replace("x", "×")
        partner = self.estate[place.partner].name if place.partner else ""
        stock = self.gap[place.market].name if place.market else "merchant's"
        details = {
            f"{trade}. Income of {dice}.": not place.gamble,
            f"{trade}. Whoever collects here takes a risk.": place.gamble,
            f"The better of two dice, with another {trade} property.": place.best_of_two,
            f"+{place.per_neighbour} for each other {trade} property.": place.per_neighbour,
            f"+{place.per_warehouse} for each other Warehouse.": place.per_warehouse,
            f"+{place.with_partner} with the {partner}.": partner,
            f"+{place.pool} to the Experience Pool.": place.pool,
            f"Any {stock} gear of rarity {place.market_from} and up is on sale.": place.market_from,
            place.text: place.text,
        }
        return [" ".join(line for line, holds in details.items() if holds)]

    @model_validator(mode="after")
    def _nothing_dangles(self) -> Self:
        for house in self.houses:
            offered = [offer.item for offer in house.armoury]
            require_known(house.name, "item", self.item, house.livery, *house.always, *offered)
            require_known(
                house.name,
                "fighter type",
                self.fighter_type,
                *(s for o in house.armoury for s in o.only),
            )
        for kind in self.fighter_types:
            require_known(kind.name, "House", self.house, kind.house)
            require_known(kind.name, "item", self.item, *kind.gear)
            if kind.profile.keys() != CHARACTERISTICS.keys():
                raise ValueError(f"{kind.name} needs all five characteristics.")
        for item in self.items:
            require_known(item.name, "weapon", [*self.item, *get_args(Weapon)], *item.fits)
        for place in self.estate.values():
            require_known(place.name, "property", self.estate, place.partner)
            require_known(place.name, "table", self.gap, place.market, place.gamble)
        if not any(place.trade != CRIMINAL and not place.hidden for place in self.territories):
            raise ValueError("At least one property that is not Criminal must stay on offer.")
        for scenario in self.scenarios:
            require_known(scenario.name, "table", self.gap, scenario.prize)
        for stage in self.phases:
            require_known(stage.name, "scenario", self.scenario, stage.scenario)
            require_known(
                stage.name, "property", self.estate, *stage.winner_gains, *stage.others_gain
            )
        for row in self.table["officer-injuries"].rows:
            require_known(self.table["officer-injuries"].name, "table", self.gap, *row.tags)
        for gap in self.gaps:
            for result in gap.rows:
                require_known(gap.name, "item", self.item, *result.items)
                require_known(gap.name, "characteristic", CHARACTERISTICS, *result.changes)
        for merchant in self.gap["merchant-types"].outcomes:
            require_known(self.gap["merchant-types"].name, "table", self.gap, merchant)
        return self


def rules_of(resolution: Resolution) -> CitiesOfDeath:
    return cast(CitiesOfDeath, resolution.rules)


def house_of(resolution: Resolution, gang: str) -> House:
    return cast(House, resolution.rules.house[resolution[gang].house])


def stage_of(resolution: Resolution) -> Stage:
    return cast(Stage, resolution.rules.phase[resolution.phase or "campaign"])
