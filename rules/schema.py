"""The rule data that every game has. A game's ruleset may extend it."""

from functools import cached_property
from typing import Literal, Self

from pydantic import model_validator

from rules.scenarios import Reward, Scenario
from rules.tables import Data, Named, Notation, Row, Slug, by_slug, check_table

Modifier = Literal[
    "earnings_halved",
    "income_from_reputation",
    "no_turf",
    "no_turf_income",
    "turf_gain_bonus",
]


class Counter(Named):
    start: int = 0
    floor: int | None = 0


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
        rewards = [reward for scenario in self.scenario.values() for reward in scenario.rewards]
        territories = [slug for house in self.house.values() for slug in house.barred_territories]
        tables = []
        for event in self.event.values():
            rewards += event.rewards
            territories += event.closed_territories
            if event.choice and event.choice.territory:
                territories.append(event.choice.territory)
            if event.detail:
                tables.append(event.detail)
        counters = [reward.counter for reward in rewards]
        territories += [reward.territory for reward in rewards if reward.territory]
        for kind, used, known in (
            ("counter", counters, self.counter.keys()),
            ("territory", territories, self.territory.keys()),
            ("table", tables, self.table.keys()),
        ):
            if unknown := sorted(set(used) - known):
                raise ValueError(f"There is no {kind} called “{unknown[0]}”.")
        return self
