"""What an arbitrator may choose about Necromunda's rules."""

from typing import Literal

from pydantic import Field

from rules.data.options import Options, choice


class NecromundaOptions(Options):
    across_zones: Literal["halved", "full"] = choice(
        "A battle across Zones", halved="Halves Reputation and moves no Turf", full="Counts in full"
    )
    equipment_sets: Literal["dearest", "all"] = choice(
        "A fighter with several equipment sets is rated on",
        dearest="The dearest set",
        all="Everything they own",
    )
    gang_rating: Literal["book", "house"] = choice(
        "Ratings compared before a battle",
        book="As they stand; a roll-off breaks ties",
        house="Without captives, plus 50 a territory; battles fought and Reputation break ties",
    )
    scenario_choice: Literal["book", "house"] = choice(
        "The scenario comes from",
        book="A rescue, or the 2D6 table",
        house="The arbitrator, a rescue, a Turf Struggle, agreement, then a D6; Turf can fall to 0",
    )
    crew_rating: Literal["book", "house"] = choice(
        "A crew's rating", book="Is its fighters' cost", house="Also counts 50 a territory"
    )
    underdog: Literal["book", "house"] = choice(
        "Underdog cards follow", book="What the scenario compares", house="Crew ratings, always"
    )
    recovery: Literal["book", "house"] = choice(
        "A fighter who sat out in Recovery",
        book="Takes no post-battle action",
        house="Is fit in time for one",
    )
    pack: Literal["one-day", "two-day"] = choice(
        "Rules pack",
        **{
            "one-day": "One day: 1,250 credits, 8 to 12 fighters",
            "two-day": "Two days: 1,750 credits, 10 to 20 fighters",
        },
    )
    bonus_points: Literal["none", "margins", "captives", "both"] = choice(
        "Bonus points",
        none="None",
        margins="1 for a win by 5 or more victory points, or a loss by only 1",
        captives="1 for taking a captive",
        both="Both of those",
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
