"""What a scenario needs before it can be played."""

from rules.books import Books
from rules.classic import fighters
from rules.classic.content import Encounter
from rules.state import TERRITORY


def objection(books: Books, scenario: Encounter, attacker: str, defender: str) -> str:
    """Why that gang cannot attack the other in it. A summary gang's captives are on paper."""
    one, other = books[attacker], books[defender]
    if scenario.is_rescue and one.has_roster and not fighters.held_by(books, attacker, defender):
        return f"{scenario.name} needs a captive: {other.name} hold nobody of {one.name}."
    is_raid = any(spoil.do == "raid" for spoil in scenario.spoils)
    if is_raid and not books.world.held(defender, TERRITORY):
        return f"{scenario.name} needs a territory to attack: {other.name} have entered none."
    return ""
