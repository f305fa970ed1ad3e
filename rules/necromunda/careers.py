"""The tables of a fighter's life: injuries, advancements and House Favours."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal, Self

from pydantic import model_validator

from rules.tables import (
    NO_ROLL,
    Data,
    Name,
    Named,
    Row,
    Slug,
    Span,
    Whole,
    by_slug,
    check_table,
    require_known,
)

Stat = Slug


class Characteristic(Named):
    short: Name
    suffix: Literal["", "+", '"'] = ""
    """With a plus it is a target number, and lower is better."""
    best: int | None = None
    most_raised: int | None = None
    """Above the fighter's basic profile."""
    worst: int = 1
    usual: Whole | None = None
    """For a profile that does not state it."""

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if (self.suffix == "+") != bool(self.best):
            raise ValueError("A target number needs its best value, and nothing else has one.")
        return self


class Injury(Row, Named):
    roll: Span = NO_ROLL
    outcome: Literal["none", "recovery", "critical", "death"] = "recovery"
    lowers: tuple[Stat, ...] = ()
    teaches: bool = False


class Advancement(Named):
    xp: Whole
    value: Whole
    stats: tuple[Stat, ...] = ()
    """One of them is raised."""
    sets: Literal["primary", "secondary", "any"] | None = None
    chosen: bool = False
    promotes: bool = False


class GangerAdvancement(Row):
    stats: tuple[Stat, ...] = ()
    """With none, the Ganger becomes a Specialist."""
    value: Whole = 0


class Favour(Row):
    gives: Literal["tithe", "nothing", "arms", "juve", "trainer", "champion"]


class Careers(Data):
    stats: tuple[Characteristic, ...]
    injuries: tuple[Injury, ...]
    advancements: tuple[Advancement, ...]
    surcharge: Whole
    """More XP for each advancement the fighter has, unless they are a Juve."""
    ganger_xp: Whole
    maxima_by_type: bool = False
    """Rises are measured from the profile of the fighter's current type, and not their first."""
    ganger_advancements: tuple[GangerAdvancement, ...]
    favours: tuple[Favour, ...]
    scripted_scenarios: tuple[Row, ...]
    """The house rules' D6 table. It gives names only."""

    @cached_property
    def characteristics(self) -> dict[Stat, Characteristic]:
        return by_slug("Characteristics", self.stats)

    def stated(self, stat: Stat, *profiles: Mapping[Stat, int]) -> int:
        """By the first profile that has it. 0 means that there is no fixed value."""
        usual = self.characteristics[stat].usual or 0
        return next((profile[stat] for profile in profiles if stat in profile), usual)

    @cached_property
    def injury(self) -> dict[str, Injury]:
        return by_slug("Injuries", self.injuries)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        check_table("The Lasting Injury table", "D66", self.injuries)
        check_table("The Ganger table", "2D6", self.ganger_advancements)
        check_table("The scripted scenarios", "D6", self.scripted_scenarios)
        for dice in ("2D6", "2D6+3"):
            check_table("House Favours", dice, self.favours)
        rises: list[Advancement | GangerAdvancement] = [
            *self.advancements,
            *self.ganger_advancements,
        ]
        for rise in rises:
            require_known(rise.name, "characteristic", self.characteristics, *rise.stats)
        for injury in self.injury.values():
            require_known(injury.name, "characteristic", self.characteristics, *injury.lowers)
        return self
