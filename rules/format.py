"""The seam between the apps and a game: all they ever ask of a campaign format."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping

from rules.books import Books
from rules.reports import InForce, Report, SideReport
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

    def standing(self, gang: GangState) -> tuple[int, ...]:
        return tuple(gang[counter] for counter in self.ranked_by)

    @abstractmethod
    def found(self, books: Books, gang: str, rating: int, credits: int) -> None:
        """Give a new gang its starting figures."""

    @abstractmethod
    def resolve(self, books: Books, report: Report) -> None:
        """Work out everything that follows from a battle."""

    @abstractmethod
    def resolve_late(self, books: Books, side: SideReport, left_open: Collection[str]) -> None:
        """Work out the part of a side's aftermath that was left open at approval."""

    @abstractmethod
    def keep_accounts(self, books: Books, gang: str, answers: Mapping[str, object]) -> None:
        """Enter a summary gang's own spending, takings and rating between battles."""

    @abstractmethod
    def add_accounts(
        self, aftermath: Mapping[str, object], answers: Mapping[str, object]
    ) -> dict[str, object]:
        """A side's aftermath with further accounts added to it."""

    @abstractmethod
    def draw_events(self, books: Books, count: int) -> list[str]:
        """Roll events that are not yet in force."""

    @abstractmethod
    def begin_event(self, books: Books, slug: str) -> InForce:
        """Do what an event does at once, and settle its details."""

    @abstractmethod
    def choose(self, books: Books, event: InForce, gang: str, accept: bool) -> None:
        """Enter a gang's answer to an event."""

    @abstractmethod
    def award(self, books: Books, event: InForce, gained: Mapping[str, Mapping[str, int]]) -> None:
        """Give out an event's prize, from each gang's gains over the Cycle."""
