"""The tables of a fighter's life: injuries, advancements and House Favours."""

from functools import cached_property
from typing import Literal, Self

from pydantic import model_validator

from rules.tables import Data, Named, Row, by_slug, check_table

Stat = Literal["m", "ws", "bs", "s", "t", "w", "i", "a", "ld", "cl", "wil", "int"]


class Characteristic(Data):
    short: str
    name: str
    suffix: Literal["", "+", '"'] = ""
    """With a plus it is a target number, and lower is better."""
    best: int | None = None
    most_raised: int | None = None
    """Above the fighter's first profile."""
    worst: int = 1


class Injury(Row, Named):
    outcome: Literal["none", "recovery", "critical", "death"] = "recovery"
    lowers: tuple[Stat, ...] = ()
    teaches: bool = False


class Advancement(Named):
    xp: int
    value: int
    stats: tuple[Stat, ...] = ()
    """One of them is raised."""
    sets: Literal["primary", "secondary", "any"] | None = None
    chosen: bool = False
    promotes: bool = False


class GangerAdvancement(Row):
    stats: tuple[Stat, ...] = ()
    """With none, the Ganger becomes a Specialist."""
    value: int = 0


class Favour(Row):
    gives: Literal["tithe", "nothing", "arms", "juve", "trainer", "champion"]


class Careers(Data):
    characteristics: dict[Stat, Characteristic]
    injuries: tuple[Injury, ...]
    advancements: tuple[Advancement, ...]
    surcharge: int
    """More XP for each advancement the fighter has, unless they are a Juve."""
    ganger_xp: int
    ganger_advancements: tuple[GangerAdvancement, ...]
    favours: tuple[Favour, ...]
    scripted_scenarios: tuple[Row, ...]
    """The house rules' D6 table. It gives names only."""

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
        return self
