"""The tables of a fighter's life: injuries, advancements and House Favours."""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar, Literal, Self

from pydantic import model_validator

from rules.data.tables import (
    NO_ROLL,
    Data,
    Name,
    Named,
    Notation,
    Row,
    Slug,
    SlugIndex,
    Span,
    Whole,
    by_slug,
    check_table,
    on_offer,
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


class Treatment(Row):
    outcome: Literal["death", "recovery", "boosted", "vanished"] = "recovery"
    injury: Notation | None = None
    """For one who recovers, a roll on the Lasting Injury table. It can never kill them."""

    @model_validator(mode="after")
    def _only_survivors_are_scarred(self) -> Self:
        if self.injury and self.outcome != "recovery":
            raise ValueError("Only a fighter who goes into Recovery can roll for an injury.")
        return self


class ScenarioRoll(Row):
    scenario: Slug | None = None
    chooser: Literal["higher", "lower"] | None = None
    """The gang that picks the scenario, by its rating."""

    @model_validator(mode="after")
    def _decides(self) -> Self:
        if (self.scenario is None) == (self.chooser is None):
            raise ValueError("Name either a scenario or the gang that chooses one.")
        return self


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
    succumbs_on: Whole
    """A Seriously Injured fighter goes Out of Action on a D6 of this or less."""
    capture_on: Whole
    """What 2D6 and the number of fallen enemies must reach."""
    doc: tuple[Treatment, ...]
    chirurgeon: tuple[Treatment, ...]
    advancements: tuple[Advancement, ...]
    surcharge: Whole
    """More XP for each advancement the fighter has, unless they are a Juve."""
    ganger_xp: Whole
    maxima_by_type: bool = False
    """Rises are measured from the profile of the fighter's current type, and not their first."""
    ganger_advancements: tuple[GangerAdvancement, ...]
    favours: tuple[Favour, ...]
    scenario_table: tuple[ScenarioRoll, ...]
    scripted_scenarios: tuple[Row, ...]
    """The house rules' D6 table. It gives names only."""

    @cached_property
    def characteristics(self) -> dict[Stat, Characteristic]:
        return by_slug("Characteristics", self.stats)

    def stated(self, stat: Stat, *profiles: Mapping[Stat, int]) -> int:
        """By the first profile that has it. 0 means that there is no fixed value."""
        for profile in profiles:
            if stat in profile:
                return profile[stat]
        return self.characteristics[stat].usual or 0

    injury: ClassVar[SlugIndex[Injury]] = SlugIndex("Injuries", "injuries")

    @cached_property
    def critical_injury(self) -> Injury | None:
        """What a hazard that allows no roll inflicts. House rules may have done away with it."""
        return next((row for row in on_offer(self.injuries) if row.outcome == "critical"), None)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        check_table("The Lasting Injury table", "D66", self.injuries)
        check_table("The Doc's table", "D6", self.doc)
        check_table("The Wandering Chirurgeon's table", "D6", self.chirurgeon)
        for row in (*self.doc, *self.chirurgeon):
            if row.injury:
                check_table(f"{row.name}: the Lasting Injury table", row.injury, self.injuries)
        check_table("The scenario table", "2D6", self.scenario_table)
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
