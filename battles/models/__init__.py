from battles.models.challenge import Challenge, Preparation
from battles.models.night import Attendance, Night, NightTable
from battles.models.order import Order
from battles.models.report import Battle, Draft, Side, Step, StoredOutcome

__all__ = [
    "Attendance",
    "Battle",
    "Challenge",
    "Draft",
    "Night",
    "NightTable",
    "Order",
    "Preparation",
    "Side",
    "Step",
    "StoredOutcome",
]
