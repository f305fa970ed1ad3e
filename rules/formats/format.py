"""A campaign format: its parts, and the steps in which its rules change the gangs.

Unless a step is about particular gangs, its resolution holds every gang of the campaign.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from typing import Self

from rules.data.schema import Ruleset
from rules.engine import stated_figures
from rules.engine.contest import Final, Lineage, Terms, WalkOver
from rules.engine.order_handling import AvailableOrder, OrderType, carry_out
from rules.engine.reports import MOST_SIDES, Order, Report, SideReport
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, GangState, World
from rules.errors import Conflict, Invalid
from rules.formats.battle_plan import BattlePlan
from rules.formats.calendar import Calendar
from rules.formats.captives import Captive
from rules.formats.challenges import Challenges
from rules.formats.design import Design
from rules.formats.draws import Draws
from rules.formats.events import Events
from rules.formats.game import Game
from rules.formats.importer import Importer, RosterImporter
from rules.formats.labels import Labels
from rules.formats.map import Map
from rules.formats.rosters import Rosters
from rules.formats.stakes import Stakes
from rules.formats.standings import Standings
from rules.formats.turns import Turns


class Format(ABC):
    slug: str
    name: str
    game: Game
    layers: tuple[str, ...] = ()
    """Files in the game's `data/formats`, without `.toml`, laid over its rule data in order."""
    options: tuple[str, ...] = ()
    """Those of the game's options that apply in this format."""
    follows_rules = False
    """Its parts are made from a campaign's rule data, by `under`."""
    pays_by_cycle = False
    """A Cycle's opening or close, however late, sees no battle that was fought after it."""
    takes_links = False
    """A gang may leave its fighters and purse to a roster tool."""
    has_captives = False
    """One gang can hold another's fighter, and `captives` lists them."""
    starting_points: Mapping[str, str] = {}
    """If its own rules are a blank: the formats that it can start as a copy of, in words."""
    joins_midway = True
    """Tables of gangs, territories and results can say where one of its campaigns stands."""
    most_gangs: int | None = None
    most_sides = MOST_SIDES
    """How many gangs one battle can hold."""
    has_second_chances = True
    """A player may found another gang after one of theirs has fought."""
    order_types: Mapping[str, OrderType]
    post_battle: tuple[str, ...] = ()
    """Sections of orders, in the order that the book takes them. Any others come after."""
    lineages: Mapping[str, Lineage] = {}
    ground_counters: tuple[str, ...] = ()
    """Counters that measure a gang's ground, and so weigh as much as a territory does."""

    labels: Labels
    standings: Standings
    calendar: Calendar = Calendar()
    stakes: Stakes = Stakes()
    challenges: Challenges = Challenges()
    draws: Draws = Draws()
    events: Events = Events()

    # Each of these has pages of its own, which a format without the part does not show.
    design: Design | None = None
    map: Map | None = None
    turns: Turns | None = None
    rosters: Rosters | None = None
    importer: Importer | None = None

    @property
    def has_memorial(self) -> bool:
        return self.rosters.has_deaths if self.rosters else self.takes_links

    @property
    def can_switch_tracking(self) -> bool:
        """A gang can go from a summary to a roster, and back."""
        return bool(self.importer and self.rosters)

    def require_design(self) -> Design:
        if self.design is None:
            raise Conflict(f"{self.name} is played by its rulebook, and has no such page.")
        return self.design

    def require_turns(self) -> Turns:
        if self.turns is None:
            raise Conflict(f"{self.name} has no secret orders.")
        return self.turns

    def require_rosters(self) -> Rosters:
        if self.rosters is None:
            raise Invalid(f"{self.name} keeps only each gang's figures.", "tracking")
        return self.rosters

    def require_importer(self) -> Importer:
        if self.importer is None:
            raise Invalid(f"Nothing can be imported into {self.name}.", "file")
        return self.importer

    def require_roster_importer(self) -> RosterImporter:
        if not isinstance(importer := self.require_importer(), RosterImporter):
            raise Invalid(f"{self.name} keeps only each gang's figures.", "tracking")
        return importer

    def under(self, rules: Ruleset) -> Self:
        """The format as this rule data describes it."""
        return self

    def with_options(self, rules: Ruleset) -> Ruleset:
        """The rule data as its options make it. It may be given its own earlier result."""
        return rules

    def why_out(self, gang: GangState) -> str:
        """Why the gang can fight no more, or empty if it can."""
        return ""

    def seen_in_founding(self, world: World, gang: str) -> World:
        """The part that `found` and `reconcile` need. With less, a long list is founded faster."""
        return world

    def found(self, resolution: Resolution, gang: str, rating: int, credits: int) -> None:
        """Give a new gang its starting figures. A budget of 0 sets no limit."""
        figures = {counter.slug: counter.start for counter in resolution.rules.counters}
        for counter, amount in (figures | {"rating": rating, "credits": credits}).items():
            if self.starts_with(resolution, gang, counter):
                resolution.adjust(gang, counter, amount, "at founding")
        self.apply_options(resolution, gang)
        if rating + credits > (budget := resolution.rules.budget) > 0 and resolution[gang].contends:
            resolution.flags.append(
                f"Founded with {rating + credits:,} in rating and credits; "
                f"the budget is {budget:,}."
            )

    def starts_with(self, resolution: Resolution, gang: str, counter: str) -> bool:
        return True

    def apply_options(self, resolution: Resolution, gang: str) -> None:  # noqa: B027
        """Record on a gang what the campaign's rule options change about it."""

    def deal(self, resolution: Resolution) -> None:  # noqa: B027
        """Hand out starting holdings, such as territories. It runs again for each latecomer."""

    def reconcile(self, resolution: Resolution) -> None:
        """Give and withdraw whatever follows from who now holds what. A repeat does nothing."""
        if "territories" not in resolution.rules.counter:
            return
        for gang in sorted(resolution.world.gangs):
            held = [p for p in resolution.world.held(gang, TERRITORY) if not p.text("within")]
            change = len(held) - resolution[gang]["territories"]
            resolution.adjust(gang, "territories", change, "gained" if change > 0 else "lost")

    def scenario_objection(self, resolution: Resolution, terms: Terms) -> str:
        """Why the challenger cannot propose that scenario, or empty if they can."""
        return ""

    def usual_scenarios(self, rules: Ruleset, gangs: int) -> list[str]:
        """Those that a club night may give to a table of so many. A rescue needs a captive."""
        first = next(iter(rules.scenario_groups.values()))
        plain = [each for each in first if each.frees == "0"] or first
        # Three gangs do not divide into attackers and defenders.
        fitting = [each for each in plain if gangs == 2 or not each.roles] or plain
        return [each.slug for each in fitting]

    def walk_over(  # noqa: B027
        self, resolution: Resolution, terms: Terms, how: WalkOver
    ) -> None:
        """The first gang wins without a fight. In a bye it is the only one."""

    @abstractmethod
    def prepare(
        self, resolution: Resolution, terms: Terms, answers: Mapping[str, object]
    ) -> BattlePlan:
        """Go through the pre-battle sequence, as far as the answers and dice allow."""

    @abstractmethod
    def resolve(self, resolution: Resolution, report: Report) -> None:
        """Work out everything that follows from a battle."""

    def resolve_late(
        self, resolution: Resolution, side: SideReport, left_open: Collection[str]
    ) -> None:
        """Work out the part of a side's aftermath that was left open at approval."""
        if stated_figures.TAKEDOWNS.key in left_open:
            stated_figures.count_takedowns(resolution, side.gang, side.aftermath)
        stated_figures.ask_and_record(resolution, side.gang, side.aftermath, left_open)

    def missed_payments(self, before: Resolution, after: World) -> list[str]:
        """Warn if a change to a battle of that Cycle would have altered what its close paid."""
        return []

    def carry_out(self, resolution: Resolution, order: Order) -> Resolution:
        """Work out an order, on a resolution of its own."""
        return carry_out(resolution, order, self.order_types, self.after_change)

    def after_change(self, resolution: Resolution, gang: str) -> None:
        """Settle what follows from a change to this gang, such as an order that it gave."""
        self.reconcile(resolution)

    @abstractmethod
    def pressing_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        """The orders that wait for the gang's decision."""

    @abstractmethod
    def optional_orders(self, resolution: Resolution, gang: str) -> Iterable[AvailableOrder]:
        """The others that it can give now."""

    def available_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        return [*self.pressing_orders(resolution, gang), *self.optional_orders(resolution, gang)]

    def orders_in_brief(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        """Every pressing order, and at least one from each section in which any can be given."""
        return self.available_orders(resolution, gang)

    def captives(self, resolution: Resolution) -> list[Captive]:
        return []

    def open_cycle(self, resolution: Resolution, new_phase: bool) -> None:  # noqa: B027
        """What happens as a Cycle begins. It waits for the reports of earlier Cycles."""

    def finals(self, resolution: Resolution) -> list[Final]:
        """The deciding battles of this phase that nobody has won yet."""
        return []

    def name_finalists(self, resolution: Resolution, gangs: Collection[str]) -> None:  # noqa: B027
        """These two fight one of the `finals`, in place of any that were named before."""

    def reminders(self, resolution: Resolution, gang: str) -> list[str]:
        """What the gang has been given, and will lose unless it is spent in this phase."""
        return []

    def phase_is_over(self, resolution: Resolution) -> bool:
        """Asked of a phase that `ends_early`, and after a turn's last stage."""
        return False

    def close_cycle(  # noqa: B027
        self, resolution: Resolution, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        """Give prizes, and settle overdue decisions with their default answers.

        `gained` has each gang still playing, with what its counters gained in the Cycle.
        `coming` is the next phase, or empty at the end.
        """
