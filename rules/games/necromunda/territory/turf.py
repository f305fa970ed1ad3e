"""Turf, and the Special Territories that come and go with it."""

from rules.data.tables import look_up, rollable
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, GangState, HoldingState, tally

HEMMED_IN = tally("status", "hemmed-in")
"""Marks a gang that can take no territory beyond what it has."""


def holds_turf(resolution: Resolution, gang: str) -> bool:
    return not (resolution.modifier(gang, "no_turf")[0] or resolution.modifier(gang, "turfless")[0])


def has_fixed_territories(resolution: Resolution, gang: str) -> bool:
    """The format decides which territories there are, so chance adds and destroys none."""
    return bool(resolution[gang][HEMMED_IN] or resolution.modifier(gang, "fixed_territories")[0])


def was_dealt(gang: GangState, deal: str = "territories") -> bool:
    return bool(gang[tally("dealt", deal)])


def newcomers(resolution: Resolution, deal: str = "territories") -> list[str]:
    """The gangs that have not had this deal yet. They now count as having had it."""
    found = [gang.key for gang in resolution.world.contenders if not was_dealt(gang, deal)]
    for gang in found:
        resolution.adjust(gang, tally("dealt", deal), 1, "")
    return found


def with_bonus(resolution: Resolution, gang: str, amount: int, reason: str) -> tuple[int, str]:
    """A battle's change of Turf and its reason, once an event has enlarged a gain."""
    bonus, cause = resolution.modifier(gang, "turf_gain_bonus")
    return (amount + bonus, f"{reason}, with {cause}") if amount > 0 and bonus else (amount, reason)


def change_turf(resolution: Resolution, gang: str, amount: int, reason: str) -> None:
    if resolution.modifier(gang, "turfless")[0]:
        return
    if not holds_turf(resolution, gang):
        resolution.note(gang, f"Turf unchanged ({reason}): this gang holds none.")
    elif amount > 0:
        _grow(resolution, gang, amount, reason)
    elif (lost := -resolution.adjust(gang, "turf", amount, reason)) and not has_fixed_territories(
        resolution, gang
    ):
        _shrink(resolution, gang, lost)


def _grow(resolution: Resolution, gang: str, amount: int, reason: str) -> None:
    resolution.adjust(gang, "turf", amount, reason)
    bonus, cause = resolution.modifier(gang, "turf_gain_bonus")
    gained = amount + resolution.adjust(gang, "turf", bonus, cause)
    if has_fixed_territories(resolution, gang):
        return
    label = f"Special Territory in the new Turf, on {max(1, 7 - gained)} or more"
    roll = resolution.roll(gang, "turf-gained", "D6", label)
    if roll is not None and roll + gained >= 7:
        discover(resolution, gang, "found in new Turf")


def _shrink(resolution: Resolution, gang: str, lost: int) -> None:
    if not (held := resolution.world.held(gang, TERRITORY)):
        return
    roll = resolution.roll(gang, "turf-lost", "D6", f"Special Territory lost, on {lost} or less")
    if roll is not None and roll <= lost:
        names = ", ".join(f"{n} {holding.name}" for n, holding in enumerate(held, 1))
        if holding := resolution.pick(gang, "territory-lost", held, f"Which is lost ({names})"):
            resolution.remove(holding, "went with the lost Turf")


def discover(
    resolution: Resolution, gang: str | None, reason: str, **fields: str | int
) -> str | None:
    """Roll a new Special Territory, again for as long as it is one the gang cannot hold."""
    rows = rollable(resolution.rules.territories)
    open_ = {row.slug for row in rows if gang is None or may_hold(resolution, gang, row.slug)}
    while open_ and (roll := resolution.roll(gang, "territory", "D66", "Which Special Territory")):
        if (territory := look_up(resolution.rules.territories, roll)).slug in open_:
            return resolution.add(gang, TERRITORY, territory.slug, territory.name, reason, **fields)
    return None


def may_hold(resolution: Resolution, gang: str, slug: str) -> bool:
    barred = resolution.rules.house[resolution[gang].house].barred_territories
    return not (
        resolution.modifier(gang, "no_turf")[0] or resolution[gang][HEMMED_IN] or slug in barred
    )


def may_find(resolution: Resolution, gang: str, slug: str) -> bool:
    is_on_offer = not resolution.rules.territory[slug].hidden
    return (
        is_on_offer
        and may_hold(resolution, gang, slug)
        and not has_fixed_territories(resolution, gang)
    )


def hand_over(resolution: Resolution, place: HoldingState, gang: str, reason: str) -> None:
    if may_hold(resolution, gang, place.slug):
        resolution.move(place, gang, reason)
    else:
        resolution.remove(place, f"{reason}, lost to a gang that cannot hold it")
