"""The credits that a Downtime gives for recruiting. They are spent first, and never kept."""

from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import HoldingState, tally
from rules.games.necromunda.roster.fighters import HIRED, Fighter

FUND = "recruitment"
ROUND = tally("recruitment", "rounds")
"""Numbers the gang's Downtimes. A recruit carries the number of the one that hired them."""


def _is_open(resolution: Resolution, gang: str) -> bool:
    return bool(resolution[gang][ROUND] and resolution.modifier(gang, "recruitment")[0])


def grant(resolution: Resolution, gang: str) -> None:
    credits, cause = resolution.modifier(gang, "recruitment")
    resolution.adjust(gang, ROUND, 1, "")
    resolution.adjust(gang, FUND, credits, cause)


def left(resolution: Resolution, gang: str) -> int:
    return resolution[gang][FUND] if _is_open(resolution, gang) else 0


def for_hiring(resolution: Resolution, gang: str, rank: str) -> int:
    return 0 if rank in HIRED else left(resolution, gang)


def for_gear(resolution: Resolution, gang: str, fighter: Fighter | None) -> int:
    return left(resolution, gang) if fighter and fighter["fresh"] == resolution[gang][ROUND] else 0


def pay(context: OrderContext, price: int, reason: str, available: int) -> dict[str, int]:
    """Return the fields that record the payment on what was bought."""
    funded = min(price, available)
    context.resolution.adjust(context.gang, FUND, -funded, reason)
    context.pay(price - funded, reason)
    return {"paid": price, "funded": funded}


def pay_for_recruit(context: OrderContext, rank: str, price: int, reason: str) -> dict[str, int]:
    resolution, gang = context.resolution, context.gang
    fresh = resolution[gang][ROUND] if rank not in HIRED and _is_open(resolution, gang) else 0
    return pay(context, price, reason, for_hiring(resolution, gang, rank)) | {"fresh": fresh}


def refund(resolution: Resolution, gang: str, bought: list[HoldingState], reason: str) -> None:
    """Credits go back where they came from, unless that has since lapsed."""
    paid, funded = (sum(each.count(field) for each in bought) for field in ("paid", "funded"))
    resolution.adjust(gang, "credits", paid - funded, reason)
    resolution.adjust(gang, FUND, funded if _is_open(resolution, gang) else 0, reason)


def spend_on_paper(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    context.need(
        not resolution[gang].has_roster, "Hire on the roster: these credits are spent first."
    )
    available = context.need(left(resolution, gang), "There are no recruitment credits to spend.")
    label = "What did your new recruits and their equipment cost?"
    hint = f"Anything over {available} comes from the stash. It all adds to your rating."
    cost = context.ask.number("cost", label, available, least=1, hint=hint)
    pay(context, cost, "fresh recruits", available)
    resolution.adjust(gang, "rating", cost, "fresh recruits")
