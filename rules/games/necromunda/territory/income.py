"""Income, collected after a gang's first battle of each Cycle but the first."""

from collections.abc import Mapping

from rules.data.schema import Income
from rules.engine.asking import Asker
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, HoldingState, tally
from rules.games.necromunda.battle import allowances
from rules.games.necromunda.battle.jobs import earn, offer, work

PER_TURF = 10


def is_due(resolution: Resolution, gang: str, cycle: int) -> bool:
    return cycle != 1 and not resolution[gang][tally("income", cycle)]


def collect(resolution: Resolution, gang: str, cycle: int, answers: Mapping[str, object]) -> bool:
    """Return whether this battle was the one that collects."""
    if not is_due(resolution, gang, cycle):
        return False
    resolution.adjust(gang, tally("income", cycle), 1, "")
    source = "reputation" if resolution.modifier(gang, "income_from_reputation")[0] else "turf"
    stopped, cause = resolution.modifier(gang, "no_turf_income")
    if stopped and source == "turf":
        resolution.note(gang, f"No income from Turf: {cause}.")
    else:
        size = resolution[gang][source]
        reason = f"income ({resolution.rules.counter[source].name} {size})"
        resolution.adjust(gang, "credits", size * PER_TURF, reason)
    for holding in resolution.world.held(gang, TERRITORY):
        territory = resolution.rules.territory[holding.slug]
        if not (territory.income or territory.job):
            continue
        if cause := resolution.closed_by(holding):
            resolution.note(gang, f"{holding.name} gives nothing: {cause}.")
        elif territory.income:
            _collect_territory(resolution, gang, holding, territory.income, answers)
        elif territory.job and resolution[gang].has_roster:
            offer(resolution, gang, territory.job, holding)
        elif territory.job:
            work(resolution, gang, territory.job, answers, holding)
    return True


def _collect_territory(
    resolution: Resolution,
    gang: str,
    holding: HoldingState,
    income: Income,
    answers: Mapping[str, object],
) -> None:
    if income.instead and resolution[gang].has_roster:
        allowances.grant(resolution, gang, f"recruit.{holding.key}")
    elif income.instead:
        label = f"{holding.name}: take {income.instead} instead of {income.amount} credits?"
        if Asker(resolution, answers, gang).flag(f"instead.{holding.key}", label):
            resolution.note(gang, f"{holding.name}: add {income.instead} to your roster.")
            return
    credits = income.amount * (resolution[gang][income.per] if income.per else 1)
    earn(resolution, gang, min(credits, income.cap or credits), holding.name, income.counter)
