"""The seam between the apps and a game: all they ever ask of a campaign format."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence

from rules.books import Books
from rules.errands import Verb
from rules.reports import InForce, Order, Report, SideReport
from rules.rosters import Chore, Plan, Rosters
from rules.state import GangState


class Format(ABC):
    slug: str
    name: str
    summary: str
    ruleset: str
    ranked_by: tuple[str, ...]
    """Counters that order the standings, the weightiest first."""
    columns: tuple[str, ...]
    """Counters shown wherever a gang's figures are."""
    record = ("wins", "draws", "losses")
    verbs: Mapping[str, Verb]
    rosters: Rosters

    def standing(self, gang: GangState) -> tuple[int, ...]:
        return tuple(gang[counter] for counter in self.ranked_by)

    @abstractmethod
    def found(self, books: Books, gang: str, rating: int, credits: int) -> None:
        """Give a new gang its starting figures."""

    @abstractmethod
    def apply_options(self, books: Books, gang: str) -> None:
        """Bring a gang into line with rule options that the ledger has to know."""

    @abstractmethod
    def prepare(self, books: Books, gangs: Sequence[str], answers: Mapping[str, object]) -> Plan:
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
    def chores(self, books: Books, gang: str) -> list[Chore]:
        """What a gang has to decide, or may do, as things stand."""

    @abstractmethod
    def draw_events(self, books: Books, count: int) -> list[str]:
        """Roll events that are not yet in force."""

    @abstractmethod
    def begin_event(self, books: Books, slug: str) -> InForce:
        """Do what an event does at once, and settle its details."""

    @abstractmethod
    def close_cycle(self, books: Books, gained: Mapping[str, Mapping[str, int]]) -> None:
        """Give prizes, and take the defaults now due. `gained` lists each gang still playing."""
