"""The rule data that every game has. A game's ruleset may extend it."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import StringConstraints, model_validator

from rules import formulas
from rules.tables import Data, Formula, Named, Notation, Row, Slug, by_slug, check_table

Modifier = Literal[
    "earnings_halved",
    "income_from_reputation",
    "no_turf",
    "no_turf_income",
    "turf_gain_bonus",
]

FACTS = frozenset(
    {"won", "lost", "drew", "bottled", "attacker", "defender", "first_meeting", "rating", "rival"}
)
"""What a formula may read about a side, besides the answers to its scenario's questions."""

OTHERS = ("foe", "every_foe", "attacker", "defender")
"""`foe.bottled` reads the greatest value among those sides, and `every_foe.bottled` the least."""


class Counter(Named):
    start: int = 0
    floor: int | None = 0


class ScenarioQuestion(Data):
    key: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z_]*$")]
    label: str
    kind: Literal["flag", "number", "choice", "gang", "territory"]
    """A `gang` is one side or nobody; a `territory` is one of the defender's, or none."""
    each: bool = False
    """Asked once per side, with {gang} in the label."""
    likely: Formula = "0"
    """Follows from the result. For a `gang`, true of the likely side."""
    least: int = 0
    most: int = 20
    options: dict[Slug, str] = {}
    nobody: str = "Nobody"
    hint: str = ""
    hand_entered: bool = False
    """No rule vouches for the answer, so the arbitrator is shown a flag."""


class Check(Data):
    """Answers that cannot all be true."""

    holds: Formula
    question: str
    otherwise: str


class Reward(Data):
    why: str
    when: Formula = "1"
    do: Literal["gain", "lose", "take", "wreck"] = "gain"
    """`take` is limited to what the foes have. `wreck` destroys the `target` on `chance`."""
    counter: Slug = "credits"
    amount: Notation = "1"
    per: Formula = "1"
    """The amount is rolled this many times."""
    target: str = ""
    chance: tuple[int, ...] = ()


class Scenario(Named):
    group: str
    summary: str
    roles: bool = False
    """It has attackers and defenders."""
    stake: bool = False
    """The report form offers a territory to fight over."""
    questions: tuple[ScenarioQuestion, ...] = ()
    checks: tuple[Check, ...] = ()
    rewards: tuple[Reward, ...] = ()

    @model_validator(mode="after")
    def _reads_only_known_facts(self) -> Self:
        known = set(FACTS)

        def check(formula: str) -> None:
            for name in formulas.names(formula):
                who, _, fact = name.rpartition(".")
                if fact not in known or (who and who not in OTHERS):
                    raise ValueError(f"{self.name}: “{formula}” reads the unknown “{name}”.")

        for question in self.questions:
            check(question.likely)
            known.add(question.key)
        for rule in self.checks:
            check(rule.holds)
        for reward in self.rewards:
            check(reward.when)
            check(reward.per)
        return self


class Job(Named):
    """Optional work that earns credits: each hand rolls `dice`, times ten."""

    ask: str
    hint: str = ""
    most: int = 1
    dice: Notation = "D6"
    fails_on: tuple[int, ...] = ()
    fails_on_double: bool = False
    risk: tuple[int, ...] = ()
    """Faces of a separate D6 that bring the mishap without costing the pay."""
    mishap: str = ""
    closes_after: int = 0
    """This many failed hands lose the territory."""


class Income(Data):
    amount: int
    per: Slug | None = None
    cap: int | None = None
    instead: str = ""
    """Something the gang may take on paper in place of the credits."""


class Territory(Row, Named):
    text: str
    income: Income | None = None
    job: Job | None = None


class Influence(Data):
    """What a House or an event changes for the gangs it touches."""

    modifiers: dict[Modifier, int] = {}
    jobs: tuple[Job, ...] = ()
    barred_jobs: tuple[Slug, ...] = ()


class House(Named, Influence):
    barred_territories: tuple[Slug, ...] = ()


class EventChoice(Data):
    """Each gang accepts or declines. Silence declines when the Cycle closes."""

    ask: str
    accept: str
    decline: str
    accepted: str
    declined: str = ""
    cost: Notation = "0"
    """Rolled once, for every gang."""
    territory: Slug | None = None


class Event(Row, Named, Influence):
    text: str
    draws: int = 0
    closed_territories: tuple[Slug, ...] = ()
    rewards: tuple[Reward, ...] = ()
    choice: EventChoice | None = None
    detail: Slug | None = None
    """A table that is rolled on once when the event begins."""
    begins: Literal["quake", "feud", "scrutiny"] | None = None
    prize: str = ""
    """Goes to the gang that gained the most Reputation in the Cycle."""
    jobs_for_the_rest: tuple[Job, ...] = ()
    """Open to the gangs that the event did not single out."""


class Table(Named):
    dice: Notation
    rows: tuple[Row, ...]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        check_table(self.name, self.dice, self.rows)
        return self


class Options(Data):
    across_zones: Literal["halved", "full"] = "halved"


class Ruleset(Named):
    options: Options = Options()
    budget: int
    counters: tuple[Counter, ...]
    houses: tuple[House, ...]
    scenarios: tuple[Scenario, ...]
    territories: tuple[Territory, ...] = ()
    jobs: tuple[Job, ...] = ()
    events: tuple[Event, ...] = ()
    tables: tuple[Table, ...] = ()

    @cached_property
    def counter(self) -> dict[str, Counter]:
        return by_slug("Counters", self.counters)

    @cached_property
    def house(self) -> dict[str, House]:
        return by_slug("Houses", self.houses)

    @cached_property
    def scenario(self) -> dict[str, Scenario]:
        return by_slug("Scenarios", self.scenarios)

    @cached_property
    def territory(self) -> dict[str, Territory]:
        return by_slug("Territories", self.territories)

    @cached_property
    def event(self) -> dict[str, Event]:
        return by_slug("Events", self.events)

    @cached_property
    def table(self) -> dict[str, Table]:
        return by_slug("Tables", self.tables)

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if self.territories:
            check_table("The territory table", "D66", self.territories)
        if self.events:
            check_table("The event table", "D66", self.events)
        counters = [r.counter for scenario in self.scenario.values() for r in scenario.rewards]
        territories = [slug for house in self.house.values() for slug in house.barred_territories]
        tables = []
        for event in self.event.values():
            counters += [reward.counter for reward in event.rewards]
            territories += event.closed_territories
            if event.choice and event.choice.territory:
                territories.append(event.choice.territory)
            if event.detail:
                tables.append(event.detail)
        for kind, used, known in (
            ("counter", counters, self.counter.keys()),
            ("territory", territories, self.territory.keys()),
            ("table", tables, self.table.keys()),
        ):
            if unknown := sorted(set(used) - known):
                raise ValueError(f"There is no {kind} called “{unknown[0]}”.")
        return self
