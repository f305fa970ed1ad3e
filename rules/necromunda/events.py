"""Campaign events: drawing them, what they do at once, and their prizes."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from rules.books import Books
from rules.necromunda import choices, favours, fighters, turf
from rules.reports import InForce
from rules.rewards import wreck
from rules.schema import Event
from rules.state import TERRITORY, tally
from rules.tables import look_up, rollable

VAULT_CREDITS = 250

TurfShift = Callable[[Books, str, int, str], None]


def draw(books: Books, count: int) -> list[str]:
    """A result that is hidden or in force is rolled again, and so is a second call for more."""
    left = {row.slug for row in rollable(books.rules.events)} - {e.slug for e in books.events}
    count = min(count, len(left))
    drawn: list[str] = []
    while len(drawn) < count:
        roll = books.roll(None, "event", "D66", "Campaign event")
        if roll is None:
            break
        if (slug := look_up(books.rules.events, roll).slug) in left:
            left.remove(slug)
            drawn.append(slug)
    return drawn


def begin(books: Books, slug: str, shift_turf: TurfShift = turf.shift) -> InForce:
    event, state = books.rules.event[slug], InForce(slug)
    if event.detail and not books.rules.table[event.detail].hidden:
        table = books.rules.table[event.detail]
        if roll := books.roll(None, table.slug, table.dice, table.name):
            row = look_up(table.rows, roll)
            state = replace(state, detail=f"{table.name}: {row.name}.", tags=row.tags)
    if event.choice and (cost := books.roll(None, "cost", event.choice.cost, event.name)):
        state = replace(state, cost=cost, detail=f"The price is {cost} credits.")
    choices.excuse(books, event)
    if event.begins == "quake":
        _quake(books, event, shift_turf)
    elif event.begins:
        state = BEGINNINGS[event.begins](books, event, state)
    return state


def _quake(books: Books, event: Event, shift_turf: TurfShift) -> None:
    for gang in sorted(books.world.gangs):
        if not turf.holds_turf(books, gang):
            continue
        shift_turf(books, gang, books.roll(gang, "turf", "2D6-7", "Turf") or 0, event.name)
        if turf.is_settled(books, gang):
            continue
        for holding in books.world.held(gang, TERRITORY):
            wreck(books, holding, (6,), event.name)
        for _ in range(books.roll(gang, "uncovered", "D3", "Special Territories uncovered") or 0):
            turf.discover(books, gang, f"uncovered by the {event.name}")


def _feud(books: Books, event: Event, state: InForce) -> InForce:
    present = sorted({gang.house for gang in books.world.gangs.values()})
    if len(present) < 2:
        return replace(state, detail="There are not two Houses here to feud.")
    houses: list[str] = []
    for _ in range(2):
        among = [house for house in present if house not in houses]
        if (house := books.pick(None, "house", among, "Feuding House")) is None:
            return state
        houses.append(house)
    names = " against ".join(books.rules.house[house].name for house in houses)
    return replace(state, houses=tuple(houses), detail=f"The feud: {names}.")


def _scrutiny(books: Books, event: Event, state: InForce) -> InForce:
    gangs = sorted(books.world.gangs.values(), key=lambda gang: gang.key)
    best = max(((gang.rating, gang["reputation"]) for gang in gangs), default=None)
    tied = [gang for gang in gangs if (gang.rating, gang["reputation"]) == best]
    if tied and (gang := books.pick(None, "suspect", tied, "Which of the tied gangs")):
        return replace(state, gangs=(gang.key,), detail=f"Under investigation: {gang.name}.")
    return replace(state, gangs=("nobody",), detail="There is no gang to investigate.")


def _bounties(books: Books, event: Event, state: InForce) -> InForce:
    for gang in sorted(books.world.gangs):
        members = fighters.roster(books, gang, *fighters.MEMBERS)
        if members and (quarry := books.pick(gang, "hunted", members, "Who is wanted")):
            books.count(quarry.key, tally("hunted", books.cycle), 1, "has a price on their head")
    return state


def _plague(books: Books, event: Event, state: InForce) -> InForce:
    for gang in sorted(books.world.gangs):
        healthy = fighters.roster(books, gang)
        exposed = healthy and books.roll(gang, "exposed", "D3+1", "Fighters exposed")
        for _ in range(min(exposed or 0, len(healthy))):
            if (fighter := books.pick(gang, "patient", healthy, "Who is exposed")) is None:
                break
            healthy.remove(fighter)
            roll = books.roll(gang, "fever", "D6", f"Toughness of {fighter.name}") or 0
            if roll == 6 or roll > fighter.stat("t"):
                books.count(
                    fighter.key, tally("away", books.cycle), 1, "too sick to fight this Cycle"
                )
    return state


BEGINNINGS: dict[str, Callable[[Books, Event, InForce], InForce]] = {
    "feud": _feud,
    "scrutiny": _scrutiny,
    "bounties": _bounties,
    "plague": _plague,
}


def award(books: Books, state: InForce, gained: Mapping[str, Mapping[str, int]]) -> None:
    event = books.rules.event[state.slug]
    scores = {
        gang: (gained[gang].get("reputation", 0), books[gang].rating) for gang in sorted(gained)
    }
    best = max(scores.values(), default=(0, 0))
    if best[0] <= 0:
        books.note(None, f"No gang gained Reputation, so the {event.name} goes unclaimed.")
        return
    tied = [gang for gang, score in scores.items() if score == best]
    gang = books.pick(None, "claimant", tied, "Which of the tied gangs")
    if gang and (items := books.roll(gang, "items", "D3+1", "Items in the vault")):
        books.note(gang, event.prize.replace("{items}", str(items)))
        if books[gang].has_roster:
            favours.voucher(books, gang, event.name, VAULT_CREDITS, items=items, vault=1)
