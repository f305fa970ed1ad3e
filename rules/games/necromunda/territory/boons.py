"""Reading the boons that a gang enjoys."""

from typing import TypeVar

from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, HoldingState, tally
from rules.games.necromunda.roster.fighters import gang_list, rules_of
from rules.games.necromunda.territories import Territory

B = TypeVar("B")

COUNTS_AS = "counts-as"


def house_of(resolution: Resolution, gang: str) -> str:
    """The House whose enhanced boons it takes. Empty for a gang that has yet to choose."""
    among = gang_list(resolution, gang).counts_as
    if len(among) == 1:
        return among[0]
    return next((house for house in among if resolution[gang][tally(COUNTS_AS, house)]), "")


def card(resolution: Resolution, place: HoldingState) -> Territory:
    return rules_of(resolution).territory_card[place.slug]


def held(resolution: Resolution, gang: str, kind: type[B]) -> list[tuple[HoldingState, B]]:
    house = house_of(resolution, gang)
    return [
        (place, boon)
        for place in resolution.world.held(gang, TERRITORY)
        for boon in card(resolution, place).boons_for(house)
        if isinstance(boon, kind)
    ]


def working(resolution: Resolution, gang: str, kind: type[B]) -> list[tuple[HoldingState, B]]:
    """Without those of a Territory that an event has closed."""
    return [
        (place, boon)
        for place, boon in held(resolution, gang, kind)
        if not resolution.closed_by(place)
    ]
