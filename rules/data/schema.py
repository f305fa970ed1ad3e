"""The rule data that every game has. A game's ruleset may extend it."""

from collections.abc import Sequence, Set
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

from pydantic import field_validator, model_validator

from rules.data.options import Options
from rules.data.scenarios import FormulaChecker, Reward, Scenario
from rules.data.tables import (
    NO_ROLL,
    Data,
    Handful,
    Named,
    Notation,
    Row,
    ShortSlug,
    Slug,
    SlugIndex,
    Span,
    Whole,
    by_slug,
    check_table,
    on_offer,
    require_known,
)
from rules.dice import parse

COMMON_COUNTERS = frozenset(
    {"rating", "credits", "territories", "wins", "draws", "losses", "takedowns"}
)


class Counter(Named):
    start: int = 0
    floor: int | None = 0
    derived: bool = False
    """It follows from other things, so nobody adjusts it."""


class Job(Named):
    """Optional work that earns credits: each hand rolls `dice`, times ten."""

    ask: str
    hint: str = ""
    most: Handful = 1
    dice: Notation = "D6"
    fails_on: tuple[int, ...] = ()
    fails_on_double: bool = False
    risk: tuple[int, ...] = ()
    """Faces of a separate D6 that bring the mishap without costing the pay."""
    mishap: str = ""
    harm: Literal["injury", "recovery", "sickness"] | None = None
    """What the mishap does to a fighter on a roster."""
    by: tuple[Slug, ...] = ("ganger",)
    """The ranks that can do it."""
    captives_too: bool = False
    test: Slug | None = None
    """A characteristic that the fighter must first pass on 2D6."""
    closes_after: int = 0
    """This many failed hands lose the territory."""

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if parse(self.dice).as_digits:
            raise ValueError("A job's dice are added up, so they cannot be a D66.")
        return self


class Income(Data):
    amount: int
    counter: Slug = "credits"
    per: Slug | None = None
    cap: int | None = None
    instead: str = ""
    """Something the gang may take on paper in place of the credits."""


class Influence(Data):
    """What a House, a territory or an event changes for the gangs it touches."""

    modifiers: dict[str, int] = {}
    jobs: tuple[Job, ...] = ()
    barred_jobs: tuple[Slug, ...] = ()

    @field_validator("modifiers", mode="before")
    @classmethod
    def _drop_obsolete(cls, modifiers: object) -> object:
        """Stored rules may still name this one, which now holds for every gang."""
        if not isinstance(modifiers, dict):
            return modifiers
        return {name: value for name, value in modifiers.items() if name != "ganger_keeps_xp"}


class Law(Influence):
    """What a format changes for every gang."""

    name: str = ""


class Territory(Row, Named, Influence):
    roll: Span = NO_ROLL
    text: str = ""
    income: Income | None = None
    job: Job | None = None


class House(Named, Influence):
    slug: ShortSlug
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
    bars_shopping: bool = False
    """Until the gang accepts."""
    fighter: Literal["away", "trial", "retire"] | None = None
    """What becomes of the fighter whom a roster gang names."""
    rosters_only: bool = False


class Event(Row, Named, Influence):
    roll: Span = NO_ROLL
    text: str = ""
    draws: Handful = 0
    closed_territories: tuple[Slug, ...] = ()
    rewards: tuple[Reward, ...] = ()
    choice: EventChoice | None = None
    detail: Slug | None = None
    """A table that is rolled on once when the event begins."""
    begins: Literal["quake", "feud", "scrutiny", "bounties", "plague"] | None = None
    wares: dict[Slug, Whole] = {}
    """Items on sale this Cycle at these prices, which do not outlast it."""
    prize: str = ""
    """The game awards it as the Cycle closes."""
    jobs_for_the_rest: tuple[Job, ...] = ()
    """Open to the gangs that the event did not single out."""


class Phase(Event):
    """A stretch of a campaign. It is in force in its Cycles, just as an event is."""

    numbered: bool = True
    """Otherwise it follows the last Cycle, and goes by its own name."""
    ends_early: bool = False
    """Its format says when."""


class Table(Named):
    dice: Notation
    rows: tuple[Row, ...]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        check_table(self.name, self.dice, self.rows)
        return self


class Ruleset(Named):
    known_modifiers: ClassVar[Set[str]] = {"fixed_territories"}
    """Those that the game's code reads. The shared code reads only this one."""
    book_counters: ClassVar[Set[str] | None] = None
    """The game's own, in any format. None if its data says which counters are spent."""

    options: Options = Options()
    budget: Whole
    counters: tuple[Counter, ...]
    houses: tuple[House, ...]
    scenarios: tuple[Scenario, ...]
    territories: tuple[Territory, ...] = ()
    jobs: tuple[Job, ...] = ()
    events: tuple[Event, ...] = ()
    tables: tuple[Table, ...] = ()
    law: Law = Law()
    phases: tuple[Phase, ...] = ()

    counter: ClassVar[SlugIndex[Counter]] = SlugIndex("Counters", "counters")
    house: ClassVar[SlugIndex[House]] = SlugIndex("Houses", "houses")
    scenario: ClassVar[SlugIndex[Scenario]] = SlugIndex("Scenarios", "scenarios")
    territory: ClassVar[SlugIndex[Territory]] = SlugIndex("Territories", "territories")
    phase: ClassVar[SlugIndex[Phase]] = SlugIndex("Phases", "phases")
    table: ClassVar[SlugIndex[Table]] = SlugIndex("Tables", "tables")

    @cached_property
    def scenario_groups(self) -> dict[str, list[Scenario]]:
        """Those on offer, under their headings."""
        groups: dict[str, list[Scenario]] = {}
        for scenario in on_offer(self.scenarios):
            groups.setdefault(scenario.group, []).append(scenario)
        return groups

    @property
    def house_counters(self) -> list[Counter]:
        """Those that house rules added, which players spend as they agree at the table."""
        if self.book_counters is None:
            return []
        return [c for c in self.counters if not c.derived and c.slug not in self.book_counters]

    @property
    def money(self) -> str:
        """What prices are in, as a word in a sentence."""
        return self.counter["credits"].name.lower()

    def recruit_list(self) -> list[dict[str, Any]]:
        """Every fighter type, for the API. A game without lists has none."""
        return []

    def leading_types(self) -> list[str]:
        """The slugs of the fighter types that lead a gang."""
        return []

    def price_list(self) -> list[dict[str, Any]]:
        return []

    def offers(self, kind: str) -> dict[str, str]:
        """Formulas of that kind which its own records make possible, in words, for the editor."""
        return {}

    def describe_territory(self, slug: str, house: str = "") -> list[str]:
        """What it gives a holder of that House. With no House, all that it can give."""
        return [self.territory[slug].text]

    def floor(self, counter: str) -> int | None:
        return self.counter[counter].floor if counter in self.counter else 0

    @cached_property
    def event(self) -> dict[str, Event]:
        """Phases too."""
        return by_slug("Events and phases", (*self.events, *self.phases))

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        rolled: dict[str, Sequence[Row]] = {"territory": self.territories, "event": self.events}
        for name, rows in rolled.items():
            for row in (row for row in rows if row.roll != NO_ROLL):
                if not any(map(row.covers, parse("D66").results())):
                    raise ValueError(f"{row.name}: a D66 never gives {row.roll}.")
            if any(row.roll != NO_ROLL for row in rows):
                check_table(f"The {name} table", "D66", rows, rerolls=True)
        for name, records in (("gang type", self.houses), ("scenario", self.scenarios)):
            if all(record.hidden for record in records):
                raise ValueError(f"At least one {name} must stay on offer.")
        payers: list[Scenario | Event] = [*self.scenario.values(), *self.event.values()]
        for payer in payers:
            for reward in payer.rewards:
                require_known(payer.name, "counter", self.counter, reward.counter)
                require_known(payer.name, "territory", self.territory, reward.territory)
        sources: list[Law | House | Territory | Event] = [
            self.law,
            *self.houses,
            *self.territories,
            *self.event.values(),
        ]
        for source in sources:
            require_known(source.name, "special rule", self.known_modifiers, *source.modifiers)
        for house in self.house.values():
            require_known(house.name, "territory", self.territory, *house.barred_territories)
        for place in self.territory.values():
            if income := place.income:
                require_known(place.name, "counter", self.counter, income.counter, income.per)
        for event in self.event.values():
            FormulaChecker(event.name).check_rewards(event.rewards)
            offered = event.choice.territory if event.choice else None
            require_known(
                event.name, "territory", self.territory, offered, *event.closed_territories
            )
            require_known(event.name, "table", self.table, event.detail)
        return self
