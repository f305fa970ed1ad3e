"""The option that rates a fighter on all their gear, and not on their dearest set."""

from rules.engine.resolution import Resolution
from rules.engine.state import ALL_GEAR_RATED
from rules.games.necromunda.roster.fighters import rules_of


def apply_option(resolution: Resolution, gang: str) -> None:
    """The ledger works ratings out with no ruleset, so the option is kept as a counter."""
    wanted = 1 if rules_of(resolution).options.equipment_sets == "all" else 0
    resolution.set_counter(gang, ALL_GEAR_RATED, wanted, "equipment sets")
