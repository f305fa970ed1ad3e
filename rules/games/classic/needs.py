"""What a scenario needs before it can be played."""

from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY
from rules.games.classic import fighters
from rules.games.classic.content import Encounter


def objection(resolution: Resolution, scenario: Encounter, attacker: str, defender: str) -> str:
    """Why that gang cannot attack the other in it. A summary gang's captives are on paper."""
    one, other = resolution[attacker], resolution[defender]
    if (
        scenario.is_rescue
        and one.has_roster
        and not fighters.held_by(resolution, attacker, defender)
    ):
        return f"{scenario.name} needs a captive: {other.name} hold nobody of {one.name}."
    is_raid = any(spoil.do == "raid" for spoil in scenario.spoils)
    if is_raid and not resolution.world.held(defender, TERRITORY):
        return f"{scenario.name} needs a territory to attack: {other.name} have entered none."
    return ""
