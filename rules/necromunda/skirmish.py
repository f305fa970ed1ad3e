"""Skirmish gangs: built to a rules pack, and fixed from their first battle."""

from collections.abc import Callable
from dataclasses import replace

from rules import effects, errands
from rules.books import Books
from rules.errands import Errand, Verb
from rules.necromunda import chores, fighters, hiring, veterans
from rules.necromunda.cards import SECTIONS, Cards
from rules.necromunda.fighters import MEMBERS, gang_list, rules_of
from rules.necromunda.packs import pack_of
from rules.reports import Order
from rules.rosters import Card, Chore, Gear, Roster, Shelves
from rules.state import RECORD, GangState, tally
from rules.tables import look_up

FIXED = "A skirmish gang cannot change after its first battle."
MOST_SPAWN = 2


def has_fought(gang: GangState) -> bool:
    return any(counter.startswith(tally("fought", "")) for counter in gang.counters)


def as_fought(books: Books, gang: str) -> Books:
    """Books to read, in which a bye or a forfeit has not ended the gang's founding."""
    state = books[gang]
    if has_fought(state):
        return books
    counters = {name: n for name, n in state.counters.items() if name not in RECORD.values()}
    gangs = {**books.world.gangs, gang: replace(state, counters=counters)}
    return replace(books, world=replace(books.world, gangs=gangs))


def brief(books: Books) -> str:
    """The pack, for a gang that is built on paper."""
    pack = pack_of(books.rules)
    skills = f"{pack.primary} Primary" + f" and {pack.secondary} Secondary" * bool(pack.secondary)
    return (
        f"Build the gang on paper: {pack.budget:,} credits, {pack.least_fighters} to "
        f"{pack.most_fighters} fighters, and gear up to Rare ({pack.rarity}). "
        f"Hangers-on: {pack.hangers_on}. Specialists: {pack.specialists}. "
        f"Extra skills: {skills}, at most {pack.skills_each} to a fighter. "
        f"Characteristic increases: {pack.increases}."
    )


def _headcount(books: Books, gang: str) -> int:
    """A beast is wargear."""
    return sum(each.rank != "beast" for each in fighters.roster(books, gang))


def _no_room(books: Books, gang: str) -> str:
    most = pack_of(books.rules).most_fighters
    return f"The rules pack allows {most} fighters." * (_headcount(books, gang) >= most)


def _fixed(books: Books, gang: str) -> str:
    return FIXED * has_fought(books[gang])


def _state_rating(errand: Errand) -> None:
    books, gang = errand.books, errand.books[errand.gang]
    errand.need(not gang.has_roster, "A roster's rating is worked out from its fighters.")
    rating = errand.ask.number("rating", "Gang rating", gang.rating)
    budget = books.rules.budget
    errand.rule(f"The rules pack allows {budget:,} credits." * (rating > budget))
    why = "as stated by the player"
    books.adjust(gang.key, "rating", rating - gang.rating, why)
    books.adjust(gang.key, "credits", max(0, budget - rating) - gang["credits"], why)


def _buy_spawn(errand: Errand) -> None:
    books, gang, rules = errand.books, errand.gang, rules_of(errand.books)
    spawn = errand.need(gang_list(books, gang).spawn, "This gang cannot hire that.")
    kind, known = rules.fighter_type[spawn.fighter_type], rules.careers.characteristics
    name = errand.name(hiring.suggest_name(books, gang, kind), minor=True)
    full = len(fighters.roster(books, gang, "spawn")) >= MOST_SPAWN
    errand.rule(f"A gang can have only {MOST_SPAWN} of those." * full)
    errand.pay(kind.cost, f"hired {name}")
    profile = dict(kind.profiles[0])
    for stat in (stat for stat in known if stat in spawn.rows[0].stats):
        roll = errand.roll(f"spawn-{stat}", "D6", f"The Spawn's {known[stat].name}")
        profile[stat] = look_up(spawn.rows, roll).stats[stat]
    # With nothing `paid` there is no refund, and so no second try at the dice.
    hiring.enlist(books, gang, kind, f"hired as {kind.name}", name, profile)


def _unless(verb: Verb, *objections: Callable[[Books, str], str]) -> Verb:
    def run(errand: Errand) -> None:
        for objection in objections:
            errand.rule(objection(errand.books, errand.gang))
        verb.run(errand)

    return replace(verb, run=run)


def _usual(*slugs: str) -> dict[str, Verb]:
    return {slug: chores.VERBS[slug] for slug in slugs}


_RECRUITING = {**_usual("hire", "copy"), "spawn": Verb("Hire a Chaos Spawn", _buy_spawn)}
_BUILDING = {
    **_usual("dismiss", "retire", "starting-skill", "adopt"),
    **_usual("buy", "return", "give", "stash", "sets"),
    "rank-skills": replace(chores.VERBS["rank-skills"], run=veterans.rank_sets),
    "specialist": Verb("Specialist", veterans.nominate),
    "extra-skills": Verb("Extra skills", veterans.pick_skills),
    "increase": Verb("Characteristic increase", veterans.pick_increase),
    "rating": Verb("State the rating", _state_rating, any_gang=True),
}
_LASTING = _usual("rename", "correct", "grant")
VERBS = {
    **{slug: _unless(verb, _fixed, _no_room) for slug, verb in _RECRUITING.items()},
    **{slug: _unless(verb, _fixed) for slug, verb in _BUILDING.items()},
    **_LASTING,
}


def carry_out(books: Books, order: Order) -> Books:
    own = errands.carry_out(as_fought(books, order.gang), order, VERBS, lambda books, gang: None)
    own.world, own.lines = effects.apply(books.world, own.effects)
    return own


def is_open(books: Books, gang: str, chore: Chore) -> bool:
    return chore.verb in (_LASTING if has_fought(books[gang]) else VERBS)


def optional(books: Books, gang: str) -> list[Chore]:
    if books[gang].has_roster:
        found = chores.optional(books, gang)
    else:
        found = [Chore("rating", "State the rating", "", brief(books), chores.BEFORE)]
    return [chore for chore in found if is_open(books, gang, chore)]


def _barred(shelves: Shelves, bar: str) -> Shelves:
    return {
        title: [replace(chore, bar=bar or chore.bar) for chore in shelf]
        for title, shelf in shelves.items()
    }


class SkirmishCards(Cards):
    has_deaths = False

    def roster(self, books: Books, gang: str) -> Roster:
        roster, pack = super().roster(as_fought(books, gang), gang), pack_of(books.rules)
        own, heads = len(fighters.roster(books, gang, *MEMBERS)), _headcount(books, gang)

        def gear(held: Gear) -> Gear:
            return replace(held, chores=[c for c in held.chores if is_open(books, gang, c)])

        def card(each: Card) -> Card:
            return replace(
                each,
                gear=[*map(gear, each.gear)],
                fittings=[*map(gear, each.fittings)],
                can_shop=each.can_shop and roster.is_founding,
            )

        least, most = pack.least_fighters, pack.most_fighters
        return replace(
            roster,
            fighters=[*map(card, roster.fighters)],
            stash=[*map(gear, roster.stash)],
            advice=[
                (own >= least, f"Fighters from the gang's list: {own} of {least} at least"),
                (heads <= most, f"Fighters in all: {heads} of {most} at most"),
                *roster.advice,
                *veterans.advice(books, gang),
            ],
        )

    def recruits(self, books: Books, gang: str) -> Shelves:
        books = as_fought(books, gang)
        shelves = super().recruits(books, gang)
        if guns := shelves.pop(SECTIONS["scum"], None):
            shelves["Hired guns, for the whole event"] = guns
        if spawn := gang_list(books, gang).spawn:
            kind = rules_of(books).fighter_type[spawn.fighter_type]
            detail = "Its characteristics are rolled, so there is no refund."
            chore = Chore("spawn", kind.name, "", detail, price=kind.cost)
            shelves[kind.name] = [chores.tried(books, gang, chore, VERBS)]
        return _barred(shelves, _fixed(books, gang) or _no_room(books, gang))

    def wares(self, books: Books, gang: str, fighter: str) -> Shelves:
        return _barred(super().wares(as_fought(books, gang), gang, fighter), _fixed(books, gang))

    def fighter_chores(self, books: Books, fighter: str) -> list[Chore]:
        each = fighters.fighter(books, fighter)
        books = as_fought(books, each.gang)
        found = [*(() if each.fate else veterans.offered(each))]
        found += super().fighter_chores(books, fighter)
        offered = [chore for chore in found if is_open(books, each.gang, chore)]
        return [chores.tried(books, each.gang, chore, VERBS) for chore in offered]
