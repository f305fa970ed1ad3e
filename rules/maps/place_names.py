"""Names for the places of the underhive."""

_STEMS = (
    "Rustmire", "Gallowglass", "Cinderfall", "Blackdamp", "Weeping", "Slagheart", "Lanternless",
    "Old Mercy", "Verdigris", "Hangwire", "Tallow", "Brinewell", "Ninefinger", "Soot Widow",
    "Ironlung", "Glimmerrot", "Pauper's", "Coldweld", "Ratchet", "Whisperpipe", "Quicklime",
    "Deadlight", "Sourwater", "Flayed Saint", "Rivetbone", "Mothgrave", "Last Ember",
    "Tithebreaker", "Scaldvent",
)  # fmt: skip
_FEATURES = (
    "Sluice", "Gantries", "Hollow", "Stacks", "Crossing", "Warrens", "Cistern", "Reach", "Dome",
    "Shambles", "Deeps", "Landing", "Spillway", "Vaults", "Flats", "Chimneys", "Gate", "Drift",
    "Galleries", "Sink", "Terraces", "Locks", "Foundry",
)  # fmt: skip


def place_name(number: int) -> str:
    """A different name for every number from 0.

    The lists' lengths share no factor, so stepping through both at once meets every pair.
    """
    lap = number // (len(_STEMS) * len(_FEATURES))
    name = f"{_STEMS[number % len(_STEMS)]} {_FEATURES[number % len(_FEATURES)]}"
    return f"{name} {lap + 1}" if lap else name
