"""What an arbitrator may choose about a campaign's rules. Each format lists those it reads."""

from collections.abc import Collection
from typing import Any, Literal, cast

from pydantic import Field

from rules.tables import Data


def _option(title: str, **choices: str) -> Any:
    """The first choice is the rulebook's."""
    return Field(next(iter(choices)), title=title, json_schema_extra={"choices": dict(choices)})


class Options(Data):
    across_zones: Literal["halved", "full"] = _option(
        "A battle across Zones", halved="Halves Reputation and moves no Turf", full="Counts in full"
    )
    equipment_sets: Literal["dearest", "all"] = _option(
        "A fighter with several equipment sets is rated on",
        dearest="The dearest set",
        all="Everything they own",
    )
    gang_rating: Literal["book", "house"] = _option(
        "Ratings compared before a battle",
        book="As they stand; a roll-off breaks ties",
        house="Without captives, plus 50 a territory; battles fought and Reputation break ties",
    )
    scenario_choice: Literal["book", "house"] = _option(
        "The scenario comes from",
        book="A rescue, or the 2D6 table",
        house="The arbitrator, a rescue, a Turf Struggle, agreement, then a D6; Turf can fall to 0",
    )
    crew_rating: Literal["book", "house"] = _option(
        "A crew's rating", book="Is its fighters' cost", house="Also counts 50 a territory"
    )
    underdog: Literal["book", "house"] = _option(
        "Underdog cards follow", book="What the scenario compares", house="Crew ratings, always"
    )
    recovery: Literal["book", "house"] = _option(
        "A fighter who sat out in Recovery",
        book="Takes no post-battle action",
        house="Is fit in time for one",
    )

    pack: Literal["one-day", "two-day"] = _option(
        "Rules pack",
        **{
            "one-day": "One day: 1,250 credits, 8 to 12 fighters",
            "two-day": "Two days: 1,750 credits, 10 to 20 fighters",
        },
    )
    bonus_points: Literal["none", "margins", "captives", "both"] = _option(
        "Bonus points",
        none="None",
        margins="1 for a win by 5 or more victory points, or a loss by only 1",
        captives="1 for taking a captive",
        both="Both of those",
    )

    rating_formula: Literal["entered", "cost", "cost-and-xp"] = _option(
        "A roster's rating is",
        **{
            "entered": "Entered by its player (until then, the fighters' cost)",
            "cost": "The cost of its fighters and their gear",
            "cost-and-xp": "That cost plus their Experience",
        },
    )

    victory: Literal["points", "money"] = _option(
        "The winner is the first to reach",
        points="The target in points, for reputation, money and territory",
        money="The target in money",
    )
    stages: Literal["job", "arbitrator"] = _option(
        "Each stage of a turn is entered",
        job="As soon as it is due. An arbitrator can undo it",
        arbitrator="By an arbitrator, who sees it first",
    )

    rating_cap: int = Field(
        0,
        ge=0,
        le=100_000,
        title="Rating cap",
        description="No hiring or equipping takes a gang above it. Advancements may.",
    )
    underdog_allowance: int = Field(
        0,
        ge=0,
        le=1000,
        title="Underdog allowance",
        description="Credits after a battle, for each full 100 by which a gang was outrated.",
    )
    rewarded_battles: int = Field(
        0,
        ge=0,
        le=100,
        title="Rewarded battles in a Cycle",
        description="Further ones bring no rewards, income or Experience. Losses still count.",
    )

    @classmethod
    def limits(cls, among: Collection[str] | None = None) -> dict[str, tuple[str, str]]:
        """The options that are numbers, for which 0 means off: each one's title, and its help."""
        return {
            name: (str(field.title), str(field.description))
            for name, field in cls.model_fields.items()
            if field.annotation is int and (among is None or name in among)
        }

    @classmethod
    def offered(cls, among: Collection[str] | None = None) -> dict[str, tuple[str, dict[str, str]]]:
        """Each option's title, and its choices in words."""
        return {
            name: (str(field.title), cast(dict[str, Any], field.json_schema_extra)["choices"])
            for name, field in cls.model_fields.items()
            if field.json_schema_extra and (among is None or name in among)
        }
