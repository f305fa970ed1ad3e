"""A roster's rating: as its player enters it, or by the campaign's formula."""

from rules.engine.resolution import Resolution
from rules.engine.state import RATING_STATED, XP_RATED, tally
from rules.games.classic.content import rules_of

STATED_AFTER = tally("rating", "stated-after")
"""How many battles the gang had fought when its rating was last entered."""


def is_entered(resolution: Resolution) -> bool:
    return rules_of(resolution).options.rating_formula == "entered"


def state(resolution: Resolution, gang: str, rating: int, why: str) -> None:
    if resolution[gang].has_roster:
        resolution.set_counter(gang, RATING_STATED, 1, "no longer the fighters' cost")
        resolution.set_counter(gang, STATED_AFTER, resolution[gang].battles)
    resolution.set_counter(gang, "rating", rating, why)


def is_stale(resolution: Resolution, gang: str) -> bool:
    now = resolution[gang]
    return bool(now.has_roster and now[RATING_STATED] and now[STATED_AFTER] < now.battles)


def follow_option(resolution: Resolution, gang: str) -> None:
    formula, now, why = (
        rules_of(resolution).options.rating_formula,
        resolution[gang],
        "the rating formula",
    )
    if is_entered(resolution) and now[XP_RATED] and now.has_roster:
        state(resolution, gang, now.rating, "kept as it stood")
    elif not is_entered(resolution) and now[RATING_STATED] and now.has_roster:
        resolution.set_counter(gang, "rating", 0, why)
        resolution.set_counter(gang, RATING_STATED, 0, why)
    resolution.set_counter(gang, XP_RATED, formula == "cost-and-xp", why)
