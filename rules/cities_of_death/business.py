"""After a battle each Officer has one job: income, then shopping, then recruiting."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules import gaps
from rules.asking import Asker
from rules.books import Books
from rules.cities_of_death import estates, injuries, members
from rules.cities_of_death.content import Levy, Property, house_of, rules_of
from rules.cities_of_death.members import BATTLES, DUE, HEIRS_XP, Member, put
from rules.dice import parse
from rules.errands import Errand
from rules.questions import NOBODY
from rules.rosters import DEAD
from rules.state import HoldingState, tally

STEP, INCOME, UPKEEP, POOL = (tally("books", name) for name in ("step", "income", "upkeep", "pool"))
OFFICERS, ENLISTED, ACCOUNTANT = (
    tally("stated", name) for name in ("officers", "enlisted", "accountant")
)
COLLECTING, SHOPPING, RECRUITING = 1, 2, 3
VISIT, LOOT = "visit", "loot"
DEBTS = {"small-debt": "2D8x5", "large-debt": "2D8x10"}
USUAL_OFFICERS = USUAL_ENLISTED = 4


def upkeep(books: Books, officers: int, enlisted: int, accountant: bool) -> int:
    figures = rules_of(books).figures
    full = officers * figures.officer_upkeep + enlisted * figures.enlisted_upkeep
    return -(-full // 2) if accountant else full


def owed(books: Books, gang: str) -> int:
    """The upkeep is fixed when the first Officer goes, whatever then befalls them."""
    if books[gang][UPKEEP]:
        return books[gang][UPKEEP]
    officers = len(members.officers(books, gang))
    enlisted = members.strength(books, gang) - officers
    return upkeep(books, officers, enlisted, members.has_perk(books, gang, "accountant"))


def gross(books: Books, gang: str) -> int:
    return books[gang][INCOME] * (100 + house_of(books, gang).percent_richer) // 100


def close(books: Books, gang: str) -> None:
    """What the last battle allowed ends with the next."""
    for counter in (STEP, INCOME, UPKEEP, POOL, HEIRS_XP):
        put(books, gang, counter, 0)
    for mark in (*members.marks(books, gang, VISIT), *members.marks(books, gang, LOOT)):
        books.remove(mark, "")


def _job(books: Books, gang: str, key: str) -> str:
    """Kept on the gang, so that a property can change hands whatever it has paid."""
    return tally("job", f"{books[gang][BATTLES]}:{key}")


def employ(books: Books, gang: str, key: str) -> None:
    books.adjust(gang, _job(books, gang, key), 1, "")


def idle(books: Books, gang: str) -> list[Member]:
    free = (each for each in members.officers(books, gang) if not each.marks(DUE))
    return [
        each for each in free if books[gang][STEP] and not books[gang][_job(books, gang, each.key)]
    ]


def unvisited(books: Books, gang: str) -> list[HoldingState]:
    places = (p for p in estates.held(books, gang) if not books[gang][_job(books, gang, p.key)])
    return estates.best_first(books, gang, places)


def may_collect(books: Books, gang: str) -> bool:
    return books[gang][STEP] == COLLECTING and bool(idle(books, gang) and unvisited(books, gang))


def must_collect(books: Books, gang: str) -> bool:
    return may_collect(books, gang) and gross(books, gang) < owed(books, gang)


def obstacle(books: Books, gang: str, step: int) -> str:
    """Why the gang cannot be at that step."""
    if not books[gang][STEP]:
        return "That follows a battle."
    if books[gang][STEP] > step:
        return "The gang has moved on from that until its next battle."
    if injuries.due(books, gang):
        return "Enter the injuries first."
    return "Cover the upkeep first." if step > COLLECTING and must_collect(books, gang) else ""


@dataclass(frozen=True)
class Till:
    """Takes in one gang's income. Only what passes the upkeep becomes Cash."""

    ask: Asker
    gang: str
    scores: bool

    def roll(self, place: HoldingState, officer: Member | None = None) -> int | None:
        books, kind = self.ask.books, rules_of(self.ask.books).estate[place.slug]
        if kind.gamble:
            return self._gamble(place, kind.gamble, officer)
        others, dice = estates.beside(books, self.gang, place.key), parse(kind.dice)
        count = 1 + estates.rolls_twice(kind, others)
        labels = [place.name, f"{place.name}, the second die"][:count]
        rolls = [books.roll(self.gang, f"income.{place.key}", dice, label) for label in labels]
        return None if None in rolls else max(r or 0 for r in rolls) + estates.bonus(kind, others)

    def _gamble(self, place: HoldingState, table: str, officer: Member | None) -> int | None:
        books, gap = self.ask.books, rules_of(self.ask.books).gap[table]
        if (found := gaps.consult(self.ask, gap, f"income.{place.key}", place.name)) is None:
            return None
        outcome, lost = found.outcome, max(0, -found.amount)
        if outcome in DEBTS:
            lost += (
                books.roll(
                    self.gang, f"debt.{place.key}", DEBTS[outcome], f"Lost at the {place.name}"
                )
                or 0
            )
        elif outcome not in ("", "safe") and officer is None:
            books.note(self.gang, f"The Officer at the {place.name}: {gap.outcomes[outcome]}.")
        elif officer and outcome in ("dead", "gone"):
            members.part(
                officer, DEAD if outcome == "dead" else "left", f"lost at the {place.name}"
            )
        elif officer and outcome in rules_of(books).gap:
            injuries.follow(officer, outcome)
        books.adjust(self.gang, "credits", -lost, f"lost at the {place.name}")
        return max(0, found.amount)

    def take(self, place: HoldingState, amount: int) -> None:
        books, gang = self.ask.books, self.gang
        before, due = gross(books, gang), books[gang][UPKEEP]
        books.adjust(gang, INCOME, amount, "")
        employ(books, gang, place.key)
        after = gross(books, gang)
        books.adjust(gang, "credits", after - before, place.name)
        books.adjust(gang, "credits", min(before, due) - min(after, due), f"upkeep of {due}")
        books.adjust(gang, "points", (after - before) * self.scores, place.name)


def _kind(books: Books, place: HoldingState) -> Property:
    return rules_of(books).estate[place.slug]


def _rounds(errand: Errand, everyone: bool) -> list[tuple[Member, list[HoldingState]]]:
    """Where each Officer goes. It is likely that just enough go, and those best at it first."""
    books, gang, ask = errand.books, errand.gang, errand.ask
    left, short = unvisited(books, gang), float(owed(books, gang) - gross(books, gang))
    rounds: list[tuple[Member, list[HoldingState]]] = []

    def aptitude(each: Member) -> int:
        elsewhere = each.perk("merchant") + each.perk("recruiter") + each.perk("initializer")
        return elsewhere - each.perk("administrator") - each.perk("cogitator")

    for officer in sorted(idle(books, gang), key=aptitude):
        places: list[HoldingState] = []
        for n in range(2 if officer.perk("administrator") or officer.perk("cogitator") else 1):
            among = [place for place in left if not (n and _kind(books, place).gamble)]
            if not among or (n and (not places or _kind(books, places[0]).gamble)):
                break
            is_safe = not _kind(books, among[0]).gamble
            goes = (
                n
                or (is_safe and (everyone or short > 0 or not rounds))
                or (short > 0 and not rounds)
            )
            label = (
                f"{officer.name}: a second property?"
                if n
                else f"Where does {officer.name} collect?"
            )
            likely = among[0].key if goes else NOBODY
            if place := ask.one(
                f"{'also' if n else 'to'}.{officer.key}", label, among, "Nowhere", likely=likely
            ):
                places.append(place)
                left.remove(place)
                short -= estates.promise(
                    _kind(books, place), estates.beside(books, gang, place.key)
                )
        rounds += [(officer, places)] * bool(places)
    return rounds


def collect(errand: Errand, scores: bool) -> None:
    """With `scores`, income also counts as Campaign Points."""
    books, gang = errand.books, errand.gang
    errand.rule(obstacle(books, gang, COLLECTING))
    errand.need(idle(books, gang) and unvisited(books, gang), "No Officer or property is left.")
    rounds = errand.need(
        _rounds(errand, errand.order.subject == "all"), "Send at least one Officer."
    )
    put(books, gang, UPKEEP, owed(books, gang))
    till = Till(errand.ask, gang, scores)
    for officer, places in rounds:
        employ(books, gang, officer.key)
        rolled = [(place, till.roll(place, officer)) for place in places]
        takings = [(place, amount) for place, amount in rolled if amount is not None]
        if len(takings) == len(rolled):
            takings.sort(key=lambda taking: -taking[1])
            for place, amount in takings[: 2 if officer.perk("administrator") else 1]:
                till.take(place, amount)


def state_strength(ask: Asker, gang: str) -> None:
    """What a gang without a roster has to say for its upkeep."""
    books, state = ask.books, ask.books[gang]
    is_known = bool(state[OFFICERS])
    officers = ask.number(
        "officers", "Officers, with the Leader", state[OFFICERS] or USUAL_OFFICERS, least=1, most=20
    )
    enlisted = ask.number(
        "enlisted",
        "Enlisted",
        state[ENLISTED] if is_known else USUAL_ENLISTED,
        most=50,
        hint="Hangarounds do not count.",
    )
    accountant = ask.flag("accountant", "Is one of them an Accountant?", bool(state[ACCOUNTANT]))
    for counter, value in ((OFFICERS, officers), (ENLISTED, enlisted), (ACCOUNTANT, accountant)):
        put(books, gang, counter, int(value))


def restate(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    errand.need(not books[gang].has_roster, "A roster is counted for you.")
    state_strength(errand.ask, gang)
    state = books[gang]
    books.note(gang, f"Officers {state[OFFICERS]}, Enlisted {state[ENLISTED]}.")


def _collect_on_paper(ask: Asker, gang: str, scores: bool) -> None:
    """Beyond those named, Officers go on being sent until the upkeep is covered."""
    books, state = ask.books, ask.books[gang]
    put(
        books,
        gang,
        UPKEEP,
        upkeep(books, state[OFFICERS], state[ENLISTED], bool(state[ACCOUNTANT])),
    )
    places, till = unvisited(books, gang), Till(ask, gang, scores)
    safe = [place for place in places if not _kind(books, place).gamble]
    hint = "One for each Officer who does not shop or recruit. More go if the upkeep needs it."
    named = ask.some(
        "collected",
        "Where is income collected?",
        places,
        safe[: state[OFFICERS]],
        hint=hint,
        forgiving=True,
    )
    # A die that has been rolled cannot be taken back.
    named += [p for p in places if p not in named and books.tray.peek(gang, f"income.{p.key}")]
    if len(named) > state[OFFICERS]:
        books.flags.append(f"{state.name} collect from more properties than they have Officers.")
    is_sure = True
    for n, place in enumerate([*named, *(place for place in places if place not in named)]):
        is_short = is_sure and n < state[OFFICERS] and gross(books, gang) < books[gang][UPKEEP]
        if place in named or is_short:
            if (amount := till.roll(place)) is None:
                is_sure = False
            else:
                till.take(place, amount)


def _raise(books: Books, gang: str, levy: Levy, officers: int, scores: bool) -> None:
    rolls = [
        books.roll(gang, "levy", levy.pool, f"Officer {n + 1}: income and recruits")
        for n in range(officers)
    ]
    total = sum(roll or 0 for roll in rolls)
    books.adjust(gang, POOL, total, "")
    for counter in ("credits", "points")[: 1 + scores]:
        books.adjust(gang, counter, total * levy.cash_per_point, "the Officers' income")


def enter_injury(errand: Errand, scores: bool) -> None:
    """An injured Officer's share of a levy waits until they are known to have pulled through."""
    books, gang = errand.books, errand.gang
    officer = injuries.enter(errand)
    levy = house_of(books, gang).levy
    if levy and not books.needed and officer in idle(books, gang):
        _raise(books, gang, levy, 1, scores)


def open_up(
    books: Books, gang: str, answers: Mapping[str, object], pool: int, scores: bool
) -> None:
    """A roster's Officers now wait for orders. Any other gang's income is settled here."""
    ask, levy = Asker(books, answers, gang), house_of(books, gang).levy
    put(books, gang, POOL, pool)
    if not books[gang].has_roster:
        state_strength(ask, gang)
    if levy:
        fit = sum(not each.marks(DUE) for each in members.officers(books, gang))
        _raise(books, gang, levy, fit if books[gang].has_roster else books[gang][OFFICERS], scores)
    elif not books[gang].has_roster:
        _collect_on_paper(ask, gang, scores)
    if books[gang].has_roster:
        put(books, gang, STEP, RECRUITING if levy else COLLECTING)
    elif extra := books[gang][POOL] + sum(place.pool for place in estates.kinds(books, gang)) * (
        not levy
    ):
        books.note(gang, f"Add {extra} to the Experience Pool.")


def recruit(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    errand.rule(obstacle(books, gang, SHOPPING))
    rolls = []
    for officer in idle(books, gang):
        dice = f"{1 + officer.perk('recruiter')}D8"
        rolls.append(books.roll(gang, f"recruit.{officer.key}", dice, f"{officer.name} recruits"))
        employ(books, gang, officer.key)
    total = sum(errand.known(roll) for roll in rolls)
    books.adjust(gang, POOL, total + sum(place.pool for place in estates.kinds(books, gang)), "")
    put(books, gang, STEP, RECRUITING)
    books.note(gang, f"The Experience Pool is {books[gang][POOL]}.")
