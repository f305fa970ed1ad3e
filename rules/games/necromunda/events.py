"""What campaign events do as they begin, and their prizes."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from rules.data.schema import Event
from rules.data.tables import look_up
from rules.engine.reports import InForce
from rules.engine.resolution import Resolution
from rules.engine.rewards import wreck
from rules.engine.state import TERRITORY, tally
from rules.games.necromunda import event_choices
from rules.games.necromunda.battle import favours
from rules.games.necromunda.roster import fighters
from rules.games.necromunda.territory import turf

VAULT_CREDITS = 250

TurfShift = Callable[[Resolution, str, int, str], None]


def begin(resolution: Resolution, slug: str, shift_turf: TurfShift) -> InForce:
    event, state = resolution.rules.event[slug], InForce(slug)
    if event.detail and not resolution.rules.table[event.detail].hidden:
        table = resolution.rules.table[event.detail]
        if roll := resolution.roll(None, table.slug, table.dice, table.name):
            row = look_up(table.rows, roll)
            state = replace(state, detail=f"{table.name}: {row.name}.", tags=row.tags)
    if event.choice and (cost := resolution.roll(None, "cost", event.choice.cost, event.name)):
        state = replace(state, cost=cost, detail=f"The price is {cost} credits.")
    event_choices.exempt_gangs(resolution, event)
    if event.begins == "quake":
        _quake(resolution, event, shift_turf)
    elif event.begins:
        state = BEGINNINGS[event.begins](resolution, event, state)
    return state


def _quake(resolution: Resolution, event: Event, shift_turf: TurfShift) -> None:
    for gang in sorted(resolution.world.gangs):
        if not turf.holds_turf(resolution, gang):
            continue
        shift_turf(
            resolution, gang, resolution.roll(gang, "turf", "2D6-7", "Turf") or 0, event.name
        )
        if turf.has_fixed_territories(resolution, gang):
            continue
        for holding in resolution.world.held(gang, TERRITORY):
            wreck(resolution, holding, (6,), event.name)
        for _ in range(
            resolution.roll(gang, "uncovered", "D3", "Special Territories uncovered") or 0
        ):
            turf.discover(resolution, gang, f"uncovered by the {event.name}")


def _feud(resolution: Resolution, event: Event, state: InForce) -> InForce:
    present = sorted({gang.house for gang in resolution.world.gangs.values()})
    if len(present) < 2:
        return replace(state, detail="There are not two Houses here to feud.")
    if (houses := resolution.pick_several(None, "house", present, 2, "Feuding House")) is None:
        return state
    names = " against ".join(resolution.rules.house[house].name for house in houses)
    return replace(state, houses=tuple(houses), detail=f"The feud: {names}.")


def _scrutiny(resolution: Resolution, event: Event, state: InForce) -> InForce:
    gangs = sorted(resolution.world.gangs.values(), key=lambda gang: gang.key)
    best = max(((gang.rating, gang["reputation"]) for gang in gangs), default=None)
    tied = [gang for gang in gangs if (gang.rating, gang["reputation"]) == best]
    if tied and (gang := resolution.pick(None, "suspect", tied, "Which of the tied gangs")):
        return replace(state, gangs=(gang.key,), detail=f"Under investigation: {gang.name}.")
    return replace(state, gangs=("nobody",), detail="There is no gang to investigate.")


def _bounties(resolution: Resolution, event: Event, state: InForce) -> InForce:
    for gang in sorted(resolution.world.gangs):
        members = fighters.roster(resolution, gang, *fighters.MEMBERS)
        if members and (quarry := resolution.pick(gang, "hunted", members, "Who is wanted")):
            resolution.count(
                quarry.key, tally("hunted", resolution.cycle), 1, "has a price on their head"
            )
    return state


def _plague(resolution: Resolution, event: Event, state: InForce) -> InForce:
    for gang in sorted(resolution.world.gangs):
        healthy = fighters.roster(resolution, gang)
        exposed = healthy and resolution.roll(gang, "exposed", "D3+1", "Fighters exposed")
        for _ in range(min(exposed or 0, len(healthy))):
            if (fighter := resolution.pick(gang, "patient", healthy, "Who is exposed")) is None:
                break
            healthy.remove(fighter)
            roll = resolution.roll(gang, "fever", "D6", f"Toughness of {fighter.name}") or 0
            if roll == 6 or roll > fighter.stat("t"):
                resolution.count(
                    fighter.key, tally("away", resolution.cycle), 1, "too sick to fight this Cycle"
                )
    return state


BEGINNINGS: dict[str, Callable[[Resolution, Event, InForce], InForce]] = {
    "feud": _feud,
    "scrutiny": _scrutiny,
    "bounties": _bounties,
    "plague": _plague,
}


def award(resolution: Resolution, state: InForce, gained: Mapping[str, Mapping[str, int]]) -> None:
    event = resolution.rules.event[state.slug]
    scores = {
        gang: (gained[gang].get("reputation", 0), resolution[gang].rating)
        for gang in sorted(gained)
    }
    best = max(scores.values(), default=(0, 0))
    if best[0] <= 0:
        resolution.note(None, f"No gang gained Reputation, so the {event.name} goes unclaimed.")
        return
    tied = [gang for gang, score in scores.items() if score == best]
    gang = resolution.pick(None, "claimant", tied, "Which of the tied gangs")
    if gang and (items := resolution.roll(gang, "items", "D3+1", "Items in the vault")):
        resolution.note(gang, event.prize.replace("{items}", str(items)))
        if resolution[gang].has_roster:
            favours.voucher(resolution, gang, event.name, VAULT_CREDITS, items=items, vault=1)
