"""Credits owed to a gang that a battle or an order cannot see.

They are taken from the payer at once, recorded as a mark, and paid when the Cycle closes.
"""

from rules.engine.resolution import Resolution
from rules.engine.state import MARK


def set_aside(resolution: Resolution, gang: str, credits: int, name: str, to: str = "") -> None:
    """The credits have already left the stash. With nobody named, a rival is drawn."""
    if credits > 0:
        reason = f"{credits} credits, handed over when the Cycle closes"
        resolution.add(gang, MARK, "debt", name, reason, credits=credits, to=to)


def settle(resolution: Resolution) -> None:
    """With nobody left to pay, the credits go back."""
    for gang in sorted(resolution.world.gangs):
        for debt in resolution.world.marks(gang, "debt"):
            named = debt.text("to")
            among = resolution.world.gangs.values() if named else resolution.world.contenders
            rivals = [g.key for g in among if g.key != gang and named in ("", g.key)]
            label = f"{debt.name}: who is paid"
            if payee := resolution.pick(gang, f"debt.{debt.key}", rivals or [gang], label):
                resolution.remove(debt, f"paid to {resolution[payee].name}")
                reason = f"{debt.name}, from {resolution[gang].name}"
                resolution.adjust(payee, "credits", debt.count("credits"), reason)
