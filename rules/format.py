"""The seam between the apps and a game: all they ever ask of a campaign format.

Unless a method is about particular gangs, its books hold every gang of the campaign.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import Literal

from rules.books import Books
from rules.contest import Forebear, Honour, Lineage, Links, Match, TeamTable, Terms
from rules.errands import Verb
from rules.errors import Invalid
from rules.importing import Importer
from rules.programmes import Programme
from rules.reports import InForce, Order, Report, SideReport
from rules.rosters import Chore, Plan, Rosters
from rules.schema import Ruleset
from rules.state import TERRITORY, GangState, HoldingState
from rules.turns import Turns


class Format(ABC):
    slug: str
    name: str
    family: str
    summary: str
    victory: str
    """How it is won, in a line."""
    ruleset: str
    layers: tuple[str, ...] = ()
    """Files of rule data that are laid over the ruleset, in order."""
    options: tuple[str, ...] = ()
    """The rule options that mean something here."""

    ranked_by: tuple[str, ...]
    """Counters that order the standings, the weightiest first."""
    columns: tuple[str, ...]
    """Counters shown wherever a gang's figures are."""
    record = ("wins", "draws", "losses")
    grouping: Literal["Zone", "League", "Team", ""] = ""
    """What its gangs are divided between. Each Zone or League has standings of its own."""
    most_gangs: int | None = None

    has_teams = False
    """It has a `team_table`."""

    cycle_name = "Cycle"
    usual_cycles = 6
    length: Literal["cycles", "phases", "fixed"] = "cycles"
    """What the arbitrator sets: a number of Cycles, a run of phases, or neither."""
    is_timed = True
    """Cycles turn by the calendar. Otherwise the arbitrator turns them."""
    rolls_events = False
    """Unless the arbitrator says otherwise."""

    has_draw = False
    """Every Cycle's opponents are drawn, and may be drawn again."""
    draw_is_fixed = False
    """The rules say who meets whom, so no two gangs can change places."""
    has_map = False
    links_decide = False
    """A place can only be attacked along the map's links."""
    territories_name = "Territories"
    territory_name = "territory"
    has_deaths = True
    has_bottling = False
    """A report says who gave up the fight."""
    imports = False
    """It has an `importer`."""
    has_turns = False
    """It has `turns`. A Cycle's close is then the deadline for orders, and its last stage ends it.

    Every gang keeps a roster, and battles come only from the turn.
    """
    has_fog = False
    """A player may see only what is filed under their own gang, or under none."""
    before_battle = ""
    """What to do before preparing one."""
    on_retiring = "Its player can found another."
    """What follows when a gang retires."""
    has_second_chances = True
    """A player may found another gang after one of theirs has fought."""
    sequel_name = ""
    """What the next campaign of the same club is called, if this format has one."""
    lineages: Mapping[str, Lineage] = {}

    verbs: Mapping[str, Verb]
    rosters: Rosters

    @property
    def importer(self) -> Importer:
        raise Invalid(f"Nothing can be imported into {self.name}.", "file")

    @property
    def turns(self) -> Turns:
        raise Invalid(f"{self.name} has no secret orders.")

    @property
    def is_divided(self) -> bool:
        return self.grouping in ("Zone", "League")

    @property
    def holds_ground(self) -> bool:
        """Its territories belong to gangs, and not to teams."""
        return self.has_map and self.grouping != "Team"

    def standing(self, gang: GangState) -> tuple[int, ...]:
        return tuple(gang[counter] for counter in self.ranked_by)

    def label(self, gang: GangState) -> str:
        """A word or two on the gang's lot, such as "Outlaw"."""
        return ""

    def with_options(self, rules: Ruleset) -> Ruleset:
        """The rule data as its options make it. It may be given its own earlier result."""
        return rules

    def why_out(self, gang: GangState) -> str:
        """Why the gang can fight no more."""
        return ""

    @abstractmethod
    def schedule(self, cycles: int) -> list[str]:
        """The phase of each Cycle, for a campaign of about that many."""

    def refit(self, schedule: list[str], played: int, gangs: Sequence[GangState]) -> list[str]:
        """The schedule as these gangs need it. Asked at the start, and as each Cycle closes."""
        return schedule

    def found(self, books: Books, gang: str, rating: int, credits: int) -> None:
        """Give a new gang its starting figures. A budget of 0 sets no limit."""
        figures = {counter.slug: counter.start for counter in books.rules.counters}
        for counter, amount in (figures | {"rating": rating, "credits": credits}).items():
            if self.starts_with(books, gang, counter):
                books.adjust(gang, counter, amount, "at founding")
        self.apply_options(books, gang)
        if rating + credits > (budget := books.rules.budget) > 0 and books[gang].contends:
            books.flags.append(
                f"Founded with {rating + credits:,} in rating and credits; "
                f"the budget is {budget:,}."
            )

    def starts_with(self, books: Books, gang: str, counter: str) -> bool:
        return True

    def inherit(self, books: Books, gang: str, way: str, forebear: Forebear) -> None:
        """Found a gang from an earlier one, in one of the `lineages`."""
        raise NotImplementedError

    def keeps_zone(self, gang: GangState) -> bool:
        """Whether a draw of the Zones leaves the gang where it is."""
        return False

    def apply_options(self, books: Books, gang: str) -> None:  # noqa: B027
        """Bring a gang into line with rule options that the ledger has to know."""

    def deal(self, books: Books) -> None:  # noqa: B027
        """Bring into play what the gangs lack: at the start, and again for each latecomer."""

    def reconcile(self, books: Books) -> None:
        """Give and withdraw whatever follows from who now holds what. A repeat does nothing."""
        if "territories" not in books.rules.counter:
            return
        for gang in sorted(books.world.gangs):
            held = [p for p in books.world.held(gang, TERRITORY) if not p.text("within")]
            change = len(held) - books[gang]["territories"]
            books.adjust(gang, "territories", change, "gained" if change > 0 else "lost")

    def describe(self, books: Books, place: HoldingState) -> list[str]:
        """What a place gives its holder."""
        return books.rules.describe_territory(place.slug)

    def is_stakeable(self, place: HoldingState) -> bool:
        return not place.text("within") and not place.count("home")

    def expects_stake(self, books: Books, scenario: str) -> bool:
        """Whether a battle of this Cycle is normally fought over something."""
        return False

    @abstractmethod
    def stake_objection(self, books: Books, terms: Terms, links: Links | None) -> str:
        """Why these gangs cannot fight over that place. Without links, the map is not consulted."""

    def scenario_objection(self, books: Books, terms: Terms) -> str:
        """Why the challenger cannot propose that scenario."""
        return ""

    def picks_stake(self, books: Books, gang: str) -> bool:
        """Whether this gang, when challenged, may name another stake."""
        return False

    def reveal(self, books: Books, place: str) -> None:  # noqa: B027
        """Turn a place face up, now that it is to be fought over."""

    def walk_over(  # noqa: B027
        self, books: Books, terms: Terms, how: Literal["declined", "forfeited", "bye"]
    ) -> None:
        """The first gang wins without a fight. In a bye it is the only one."""

    @abstractmethod
    def prepare(self, books: Books, terms: Terms, answers: Mapping[str, object]) -> Plan:
        """Go through the pre-battle sequence, as far as the answers and dice allow."""

    @abstractmethod
    def resolve(self, books: Books, report: Report) -> None:
        """Work out everything that follows from a battle."""

    @abstractmethod
    def resolve_late(self, books: Books, side: SideReport, left_open: Collection[str]) -> None:
        """Work out the part of a side's aftermath that was left open at approval."""

    @abstractmethod
    def carry_out(self, books: Books, order: Order) -> Books:
        """Work out an order, on books of its own."""

    @abstractmethod
    def pressing(self, books: Books, gang: str) -> list[Chore]:
        """What a gang has to decide."""

    @abstractmethod
    def chores(self, books: Books, gang: str) -> list[Chore]:
        """That, and then what it may do, as things stand."""

    def draw_events(self, books: Books, count: int) -> list[str]:
        """Roll events that are not yet in force."""
        return []

    def begin_event(self, books: Books, slug: str) -> InForce:
        """Do what an event does at once, and settle its details."""
        return InForce(slug)

    def open_cycle(self, books: Books, new_phase: bool) -> None:  # noqa: B027
        """What happens as a Cycle begins. It waits for the reports of earlier Cycles."""

    def draw(
        self, books: Books, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        """The battles that are to be fought in the Cycle just opened, the top table first."""
        return []

    def brief(self, books: Books, terms: Terms, cycle: int) -> list[str]:
        """What the gangs at a drawn table should know before they fight."""
        return []

    def programmes(self, books: Books) -> list[Programme]:
        """Its brackets or fixture lists."""
        return []

    def phase_is_over(self, books: Books) -> bool:
        """Asked of a phase that `ends_early`, and after a turn's last stage."""
        return False

    @abstractmethod
    def close_cycle(
        self, books: Books, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        """Give prizes, and take the defaults now due.

        `gained` lists each gang still playing. `coming` is the next phase, or empty at the end.
        """

    @abstractmethod
    def honours(self, books: Books) -> list[Honour]:
        """Who would have won what, were the campaign to end now."""

    def team_table(self, books: Books) -> TeamTable | None:
        return None
