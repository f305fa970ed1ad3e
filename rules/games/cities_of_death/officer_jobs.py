"""After a battle each Officer has one job: income, then shopping, then recruiting."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.dice import parse
from rules.engine import gaps
from rules.engine.asking import Asker
from rules.engine.order_handling import OrderContext
from rules.engine.questions import NOBODY
from rules.engine.resolution import Resolution
from rules.engine.state import DEAD, TERRITORY, HoldingState, tally
from rules.games.cities_of_death import estates, injuries, members
from rules.games.cities_of_death.content import Levy, Property, house_of, rules_of
from rules.games.cities_of_death.members import BATTLES, DUE, HEIRS_XP, Member

STEP, INCOME, UPKEEP, POOL = (tally("books", name) for name in ("step", "income", "upkeep", "pool"))
OFFICERS, ENLISTED, ACCOUNTANT = (
    tally("stated", name) for name in ("officers", "enlisted", "accountant")
)
COLLECTING, SHOPPING, RECRUITING = 1, 2, 3
VISIT, LOOT = "visit", "loot"
DEBTS = {"small-debt": "2D8x5", "large-debt": "2D8x10"}
USUAL_OFFICERS = USUAL_ENLISTED = 4
ERRANDS = 100
"""A battle allows more than any gang can run. Each job spends some, so a void finds those done."""


def upkeep(resolution: Resolution, officers: int, enlisted: int, accountant: bool) -> int:
    figures = rules_of(resolution).figures
    full = officers * figures.officer_upkeep + enlisted * figures.enlisted_upkeep
    return -(-full // 2) if accountant else full


def upkeep_due(resolution: Resolution, gang: str) -> int:
    """The upkeep is fixed when the first Officer goes, whatever then befalls them."""
    if resolution[gang][UPKEEP]:
        return resolution[gang][UPKEEP]
    officers = len(members.officers(resolution, gang))
    enlisted = members.strength(resolution, gang) - officers
    return upkeep(resolution, officers, enlisted, members.has_perk(resolution, gang, "accountant"))


def gross_income(resolution: Resolution, gang: str) -> int:
    return resolution[gang][INCOME] * (100 + house_of(resolution, gang).percent_richer) // 100


def end_jobs(resolution: Resolution, gang: str) -> None:
    """End the jobs, merchants and loot of the last battle, as the next is reported."""
    for counter in (STEP, INCOME, UPKEEP, POOL, HEIRS_XP):
        resolution.set_counter(gang, counter, 0)
    for mark in (*resolution.world.marks(gang, VISIT), *resolution.world.marks(gang, LOOT)):
        resolution.remove(mark, "")


def _job(resolution: Resolution, gang: str, key: str) -> str:
    """The tally that marks an Officer or a property as used since the last battle."""
    return tally("job", f"{resolution[gang][BATTLES]}:{key}")


def _errands(resolution: Resolution, gang: str) -> str:
    return tally("errands", resolution[gang][BATTLES])


def employ(resolution: Resolution, gang: str, key: str) -> None:
    resolution.adjust(gang, _job(resolution, gang, key), 1, "")
    resolution.adjust(gang, _errands(resolution, gang), -1, "")


def idle(resolution: Resolution, gang: str) -> list[Member]:
    free = (each for each in members.officers(resolution, gang) if not each.marks(DUE))
    return [
        each
        for each in free
        if resolution[gang][STEP] and not resolution[gang][_job(resolution, gang, each.key)]
    ]


def unvisited(resolution: Resolution, gang: str) -> list[HoldingState]:
    places = (
        p
        for p in resolution.world.held(gang, TERRITORY)
        if not resolution[gang][_job(resolution, gang, p.key)]
    )
    return estates.best_first(resolution, gang, places)


def may_collect(resolution: Resolution, gang: str) -> bool:
    return resolution[gang][STEP] == COLLECTING and bool(
        idle(resolution, gang) and unvisited(resolution, gang)
    )


def must_collect(resolution: Resolution, gang: str) -> bool:
    return may_collect(resolution, gang) and gross_income(resolution, gang) < upkeep_due(
        resolution, gang
    )


def blocked_reason_for(resolution: Resolution, gang: str, step: int) -> str:
    """Why the gang cannot be at that step."""
    if not resolution[gang][STEP]:
        return "That follows a battle."
    if resolution[gang][STEP] > step:
        return "The gang has moved on from that until its next battle."
    if injuries.due(resolution, gang):
        return "Enter the injuries first."
    return "Cover the upkeep first." if step > COLLECTING and must_collect(resolution, gang) else ""


@dataclass(frozen=True)
class IncomeCollector:
    """Takes in one gang's income. Only what passes the upkeep becomes Cash."""

    ask: Asker
    gang: str
    scores: bool

    def roll(self, place: HoldingState, officer: Member | None = None) -> int | None:
        resolution, kind = self.ask.resolution, rules_of(self.ask.resolution).estate[place.slug]
        if kind.gamble:
            return self._gamble(place, kind.gamble, officer)
        others, dice = estates.other_properties(resolution, self.gang, place.key), parse(kind.dice)
        count = 2 if estates.rolls_twice(kind, others) else 1
        labels = [place.name, f"{place.name}, the second die"][:count]
        rolls = [resolution.roll(self.gang, f"income.{place.key}", dice, label) for label in labels]
        return None if None in rolls else max(r or 0 for r in rolls) + estates.bonus(kind, others)

    def _gamble(self, place: HoldingState, table: str, officer: Member | None) -> int | None:
        resolution, gap = self.ask.resolution, rules_of(self.ask.resolution).gap[table]
        if (found := gaps.consult(self.ask, gap, f"income.{place.key}", place.name)) is None:
            return None
        outcome, lost = found.outcome, max(0, -found.amount)
        if outcome in DEBTS:
            lost += (
                resolution.roll(
                    self.gang, f"debt.{place.key}", DEBTS[outcome], f"Lost at the {place.name}"
                )
                or 0
            )
        elif outcome not in ("", "safe") and officer is None:
            resolution.note(self.gang, f"The Officer at the {place.name}: {gap.outcomes[outcome]}.")
        elif officer and outcome in ("dead", "gone"):
            members.remove_from_gang(
                officer, DEAD if outcome == "dead" else "left", f"lost at the {place.name}"
            )
        elif officer and outcome in rules_of(resolution).gap:
            injuries.roll_sub_table(officer, outcome)
        resolution.adjust(self.gang, "credits", -lost, f"lost at the {place.name}")
        return max(0, found.amount)

    def take(self, place: HoldingState, amount: int) -> None:
        resolution, gang = self.ask.resolution, self.gang
        before, due = gross_income(resolution, gang), resolution[gang][UPKEEP]
        resolution.adjust(gang, INCOME, amount, "")
        employ(resolution, gang, place.key)
        after = gross_income(resolution, gang)
        resolution.adjust(gang, "credits", after - before, place.name)
        resolution.adjust(gang, "credits", min(before, due) - min(after, due), f"upkeep of {due}")
        if self.scores:
            resolution.adjust(gang, "points", after - before, place.name)


def _kind(resolution: Resolution, place: HoldingState) -> Property:
    return rules_of(resolution).estate[place.slug]


def _ask_collections(
    context: OrderContext, everyone: bool
) -> list[tuple[Member, list[HoldingState]]]:
    """Where each Officer goes. By default just enough go, the best collectors first."""
    resolution, gang, ask = context.resolution, context.gang, context.ask
    left, short = (
        unvisited(resolution, gang),
        float(upkeep_due(resolution, gang) - gross_income(resolution, gang)),
    )
    rounds: list[tuple[Member, list[HoldingState]]] = []

    def aptitude(each: Member) -> int:
        elsewhere = each.perk("merchant") + each.perk("recruiter") + each.perk("initializer")
        return elsewhere - each.perk("administrator") - each.perk("cogitator")

    for officer in sorted(idle(resolution, gang), key=aptitude):
        places: list[HoldingState] = []
        for n in range(2 if officer.perk("administrator") or officer.perk("cogitator") else 1):
            among = [place for place in left if not (n and _kind(resolution, place).gamble)]
            if not among or (n and (not places or _kind(resolution, places[0]).gamble)):
                break
            is_safe = not _kind(resolution, among[0]).gamble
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
            default = among[0].key if goes else NOBODY
            if place := ask.one(
                f"{'also' if n else 'to'}.{officer.key}", label, among, "Nowhere", default=default
            ):
                places.append(place)
                left.remove(place)
                short -= estates.expected_income(
                    _kind(resolution, place), estates.other_properties(resolution, gang, place.key)
                )
        if places:
            rounds.append((officer, places))
    return rounds


def collect(context: OrderContext, scores: bool) -> None:
    """With `scores`, income also counts as Campaign Points."""
    resolution, gang = context.resolution, context.gang
    context.rule(blocked_reason_for(resolution, gang, COLLECTING))
    context.need(
        idle(resolution, gang) and unvisited(resolution, gang), "No Officer or property is left."
    )
    rounds = context.need(
        _ask_collections(context, context.order.subject == "all"), "Send at least one Officer."
    )
    resolution.set_counter(gang, UPKEEP, upkeep_due(resolution, gang))
    collector = IncomeCollector(context.ask, gang, scores)
    for officer, places in rounds:
        employ(resolution, gang, officer.key)
        rolled = [(place, collector.roll(place, officer)) for place in places]
        takings = [(place, amount) for place, amount in rolled if amount is not None]
        if len(takings) == len(rolled):
            takings.sort(key=lambda taking: -taking[1])
            for place, amount in takings[: 2 if officer.perk("administrator") else 1]:
                collector.take(place, amount)


def state_strength(ask: Asker, gang: str) -> None:
    """Ask a summary gang for the numbers that set its upkeep."""
    resolution, state = ask.resolution, ask.resolution[gang]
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
        resolution.set_counter(gang, counter, int(value))


def restate(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    context.need(not resolution[gang].has_roster, "A roster is counted for you.")
    state_strength(context.ask, gang)
    state = resolution[gang]
    resolution.note(gang, f"Officers {state[OFFICERS]}, Enlisted {state[ENLISTED]}.")


def _collect_for_summary_gang(ask: Asker, gang: str, scores: bool) -> None:
    """Beyond those named, Officers go on being sent until the upkeep is covered."""
    resolution, state = ask.resolution, ask.resolution[gang]
    resolution.set_counter(
        gang,
        UPKEEP,
        upkeep(resolution, state[OFFICERS], state[ENLISTED], bool(state[ACCOUNTANT])),
    )
    places, collector = unvisited(resolution, gang), IncomeCollector(ask, gang, scores)
    rolled = [p for p in places if resolution.dice_source.peek(gang, f"income.{p.key}")]
    safe = [p for p in places if p not in rolled and not _kind(resolution, p).gamble]
    hint = "One for each Officer who does not shop or recruit. More go if the upkeep needs it."
    named = ask.some(
        "collected",
        "Where is income collected?",
        places,
        [*rolled, *safe][: state[OFFICERS]],
        hint=hint,
        forgiving=True,
    )
    # A die that has been rolled cannot be taken back.
    named += [place for place in rolled if place not in named]
    if len(named) > state[OFFICERS]:
        resolution.flags.append(
            f"{state.name} collect from more properties than they have Officers."
        )
    is_sure = True
    for n, place in enumerate([*named, *(place for place in places if place not in named)]):
        is_short = (
            is_sure
            and n < state[OFFICERS]
            and gross_income(resolution, gang) < resolution[gang][UPKEEP]
        )
        if place in named or is_short:
            if (amount := collector.roll(place)) is None:
                is_sure = False
            else:
                collector.take(place, amount)


def _raise_levy(resolution: Resolution, gang: str, levy: Levy, officers: int, scores: bool) -> None:
    rolls = [
        resolution.roll(gang, "levy", levy.pool, f"Officer {n + 1}: income and recruits")
        for n in range(officers)
    ]
    total = sum(roll or 0 for roll in rolls)
    resolution.adjust(gang, POOL, total, "")
    for counter in ("credits", "points") if scores else ("credits",):
        resolution.adjust(gang, counter, total * levy.cash_per_point, "the Officers' income")


def enter_injury(context: OrderContext, scores: bool) -> None:
    """An injured Officer's share of a levy waits until they are known to have pulled through."""
    resolution, gang = context.resolution, context.gang
    officer = injuries.enter(context)
    levy = house_of(resolution, gang).levy
    if levy and not resolution.needed and officer in idle(resolution, gang):
        _raise_levy(resolution, gang, levy, 1, scores)


def start_jobs(
    resolution: Resolution, gang: str, answers: Mapping[str, object], pool: int, scores: bool
) -> None:
    """A roster's Officers now wait for orders. Any other gang's income is settled here."""
    ask, levy = Asker(resolution, answers, gang), house_of(resolution, gang).levy
    resolution.set_counter(gang, POOL, pool)
    if not resolution[gang].has_roster:
        state_strength(ask, gang)
    if levy:
        fit = sum(not each.marks(DUE) for each in members.officers(resolution, gang))
        _raise_levy(
            resolution,
            gang,
            levy,
            fit if resolution[gang].has_roster else resolution[gang][OFFICERS],
            scores,
        )
    elif not resolution[gang].has_roster:
        _collect_for_summary_gang(ask, gang, scores)
    if resolution[gang].has_roster:
        resolution.set_counter(gang, STEP, RECRUITING if levy else COLLECTING)
        resolution.adjust(gang, _errands(resolution, gang), ERRANDS, "")
    elif extra := resolution[gang][POOL] + (
        0 if levy else sum(place.pool for place in estates.kinds(resolution, gang))
    ):
        resolution.note(gang, f"Add {extra} to the Experience Pool.")


def recruit(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    context.rule(blocked_reason_for(resolution, gang, SHOPPING))
    rolls = []
    for officer in idle(resolution, gang):
        dice = f"{1 + officer.perk('recruiter')}D8"
        rolls.append(
            resolution.roll(gang, f"recruit.{officer.key}", dice, f"{officer.name} recruits")
        )
        employ(resolution, gang, officer.key)
    total = sum(context.known(roll) for roll in rolls)
    resolution.adjust(
        gang, POOL, total + sum(place.pool for place in estates.kinds(resolution, gang)), ""
    )
    resolution.set_counter(gang, STEP, RECRUITING)
    resolution.note(gang, f"The Experience Pool is {resolution[gang][POOL]}.")
