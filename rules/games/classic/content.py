"""The shape of this game's rule data."""

from typing import ClassVar, Literal, Self, cast

from pydantic import Field, model_validator

from rules.data.options import Options, choice
from rules.data.scenarios import FormulaChecker, Scenario
from rules.data.schema import COMMON_COUNTERS, House
from rules.data.tables import (
    Data,
    Formula,
    Named,
    Notation,
    Row,
    Slug,
    SlugIndex,
    check_table,
    require_known,
)
from rules.engine.gaps import RulesetWithGaps
from rules.engine.resolution import Resolution

OUT = "out"
"""The fact that counts a side's fighters who went Out of Action."""
HIRED_GUN, LEADER = "hired-gun", "leader"


class Characteristic(Named):
    short: str
    most: int


class Rank(Named):
    cost: int = Field(0, ge=0)
    profile: dict[Slug, int] = {}
    starting_xp: Notation = "0"
    becomes: Slug | None = None
    promoted_at: int = 0
    is_member: bool = True
    """Others earn no Experience."""


class Injury(Row, Named):
    outcome: Literal[
        "lasting", "recovery", "death", "multiple", "capture", "experience",
        "eye", "fingers", "enmity",
    ] = "lasting"  # fmt: skip
    lowers: Slug | None = None
    raises: Slug | None = None
    """The first time only."""
    sided: bool = False
    first_is_free: bool = False
    before_battle: Literal["absence", "temper"] | None = None
    text: str = ""


class Underdog(Data):
    least: int
    """How far the opponent's rating is above the gang's."""
    win: int = Field(ge=0)
    loss: int = Field(ge=0)


class Band(Data):
    name: str
    least: int


class Advance(Row):
    skill: Literal["house", "any"] | None = None
    raises: tuple[Slug, ...] = ()

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if len(self.raises) != (0 if self.skill else 2):
            raise ValueError(f"{self.name}: an advance is a skill, or one of two characteristics.")
        return self


class Skill(Row, Named):
    set: Slug
    text: str = ""
    ranks: tuple[Slug, ...] = ()
    """The only ones that can learn it. None named means all."""


class Lineup(House):
    access: dict[Slug, tuple[Slug, ...]] = {}
    """The skill sets of each rank. A rank that is not listed has them all."""


class Profile(Data):
    mode: str = ""
    range: str = "-"
    to_hit: str = "-"
    strength: str = "-"
    damage: str = "-"
    save: str = "-"
    ammo: str = "-"
    notes: str = ""


class Item(Named):
    section: str = "Equipment"
    cost: int | None = Field(None, ge=0)
    profiles: tuple[Profile, ...] = ()


class Spoil(Data):
    """What a side of which `when` is true does to its foe's territories or income."""

    why: str
    do: Literal["steal", "raid", "halve", "rob"]
    when: Formula
    chance: tuple[int, ...] = ()
    """Faces of a D6 on which the territory is taken or destroyed. None named means always."""
    amount: Notation = "0"


class Encounter(Scenario):
    spoils: tuple[Spoil, ...] = ()
    monsters: bool = False
    rolls_for: str = ""
    """A question whose option a D6 gives before the battle. Past the last, the attacker picks."""

    @property
    def is_rescue(self) -> bool:
        return self.frees != "0"

    @model_validator(mode="after")
    def _spoils_read_known_facts(self) -> Self:
        checker = FormulaChecker(self.name, self.questions)
        require_known(self.name, "question", checker.answers, self.rolls_for)
        checker.answers.add(OUT)
        for spoil in self.spoils:
            checker.check(spoil.when)
        return self


class ClassicOptions(Options):
    rating_formula: Literal["entered", "cost", "cost-and-xp"] = choice(
        "A roster's rating is",
        **{
            "entered": "Entered by its player (until then, the fighters' cost)",
            "cost": "The cost of its fighters and their gear",
            "cost-and-xp": "That cost plus their Experience",
        },
    )


class Classic(RulesetWithGaps):
    book_counters = COMMON_COUNTERS

    options: ClassicOptions = ClassicOptions()
    houses: tuple[Lineup, ...]
    scenarios: tuple[Encounter, ...]
    characteristics: tuple[Characteristic, ...]
    ranks: tuple[Rank, ...]
    injuries: tuple[Injury, ...]
    underdog: tuple[Underdog, ...]
    bands: tuple[Band, ...]
    advances: tuple[Advance, ...]
    skill_sets: tuple[Named, ...]
    skills: tuple[Skill, ...]
    items: tuple[Item, ...] = ()

    characteristic: ClassVar[SlugIndex[Characteristic]] = SlugIndex(
        "Characteristics", "characteristics"
    )
    encounter: ClassVar[SlugIndex[Encounter]] = SlugIndex("Scenarios", "scenarios")
    rank: ClassVar[SlugIndex[Rank]] = SlugIndex("Ranks", "ranks")
    injury: ClassVar[SlugIndex[Injury]] = SlugIndex("Injuries", "injuries")
    skill_set: ClassVar[SlugIndex[Named]] = SlugIndex("Skill sets", "skill_sets")
    skill: ClassVar[SlugIndex[Skill]] = SlugIndex("Skills", "skills")
    item: ClassVar[SlugIndex[Item]] = SlugIndex("Equipment", "items")

    def access(self, house: str, rank: str) -> tuple[str, ...]:
        return cast(Lineup, self.house[house]).access.get(rank, tuple(self.skill_set))

    def reached(self, xp: int) -> list[Band]:
        return sorted((band for band in self.bands if band.least <= xp), key=lambda b: b.least)

    def underdog_bonus(self, difference: int, won: bool) -> int:
        rows = [row for row in self.underdog if row.least <= difference]
        row = max(rows, key=lambda row: row.least, default=None)
        return 0 if row is None else row.win if won else row.loss

    @model_validator(mode="after")
    def _careers_hang_together(self) -> Self:
        stats = self.characteristic
        check_table("The injury table", "D66", self.injuries)
        check_table("The advance table", "2D6", self.advances)
        for injury in self.injury.values():
            require_known(injury.name, "characteristic", stats, injury.lowers, injury.raises)
        for advance in self.advances:
            require_known(advance.name, "characteristic", stats, *advance.raises)
        for rank in self.rank.values():
            require_known(rank.name, "characteristic", stats, *rank.profile)
            require_known(rank.name, "rank", self.rank, rank.becomes)
        for skill in self.skill.values():
            require_known(skill.name, "skill set", self.skill_set, skill.set)
            require_known(skill.name, "rank", self.rank, *skill.ranks)
        for house in self.houses:
            require_known(house.name, "rank", self.rank, *house.access)
            for sets in house.access.values():
                require_known(house.name, "skill set", self.skill_set, *sets)
        return self


def rules_of(resolution: Resolution) -> Classic:
    return cast(Classic, resolution.rules)
