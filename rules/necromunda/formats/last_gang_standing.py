"""One Cycle in a sealed settlement, where the fallen are dead and nobody replaces them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from rules.asking import Asker
from rules.books import Books, Problem
from rules.contest import Honour, Terms
from rules.formats.calendar import Calendar
from rules.formats.standings import Standings
from rules.necromunda import fighters
from rules.necromunda.formats.base import HOUSE_RULES
from rules.necromunda.formats.war import ARBITRATED, War, honour
from rules.reports import Report
from rules.rosters import Plan
from rules.state import GangState, tally

TITLE = "Last Gang Standing"
WIPED_OUT = tally("status", "wiped-out")
FIGHTING_RANKS = (*fighters.MEMBERS, "brute", "spawn")


def _survivors(books: Books) -> list[GangState]:
    return [gang for gang in books.world.contenders if not gang[WIPED_OUT]]


def _set_wiped_out(books: Books, gang: str, is_wiped_out: bool) -> None:
    if books.adjust(gang, WIPED_OUT, is_wiped_out - books[gang][WIPED_OUT], ""):
        books.note(gang, "Wiped out." if is_wiped_out else "Back in the fight.")


def _why_out(gang: GangState) -> str:
    return f"{gang.name} are wiped out, and cannot fight." if gang[WIPED_OUT] else ""


def _bar_the_dead(books: Books, gangs: Iterable[str]) -> list[str]:
    reasons = [why for gang in gangs if (why := _why_out(books[gang]))]
    books.problems += map(Problem, reasons)
    return reasons


class Survivors(Standings):
    def sort_key(self, gang: GangState) -> tuple[int, ...]:
        return 1 - gang[WIPED_OUT], *super().sort_key(gang)

    def label(self, gang: GangState) -> str:
        return "Wiped out" if gang[WIPED_OUT] else ""

    def honours(self, books: Books) -> list[Honour]:
        if not (left := _survivors(books)):
            return [Honour(TITLE, (), "Nobody is left")] if books.world.contenders else []
        detail = "The only survivor" if len(left) == 1 else f"The best of {len(left)} survivors"
        level = "The best survivors are level"
        return [honour(TITLE, left, self.sort_key, lambda gang: detail, level)]


class OneCycle(Calendar):
    def schedule(self, cycles: int) -> list[str]:
        return ["bloodbath"]


class LastGangStanding(War):
    slug = "last-gang-standing"
    name = TITLE
    layers = ("no-new-territories", "last-gang-standing")
    options = HOUSE_RULES
    has_second_chances = False
    labels = replace(
        War.labels,
        family=ARBITRATED,
        on_retiring="Once it has fought, its player cannot found another.",
        summary="A single Cycle with no Turf and no recruits, in which Out of Action means dead.",
        victory=(
            "The last gang with fighters wins. If time runs out, the best placed survivor does."
        ),
    )
    standings = Survivors(
        ranked_by=("reputation", "rating", "wins"),
        columns=("reputation", "rating", "credits", "takedowns"),
    )
    calendar = OneCycle(usual_cycles=1, length="fixed")
    map = None

    def why_out(self, gang: GangState) -> str:
        return _why_out(gang)

    def reconcile(self, books: Books) -> None:
        super().reconcile(books)
        for gang in sorted(books.world.gangs):
            if books[gang].has_roster and not fighters.is_founding(books, gang):
                _set_wiped_out(books, gang, not fighters.roster(books, gang, *FIGHTING_RANKS))

    def prepare(self, books: Books, terms: Terms, answers: Mapping[str, object]) -> Plan:
        if _bar_the_dead(books, terms.gangs):
            return Plan()
        return super().prepare(books, terms, answers)

    def resolve(self, books: Books, report: Report) -> None:
        gangs = [side.gang for side in report.sides]
        if _bar_the_dead(books, gangs):
            return
        super().resolve(books, report)
        for gang in (gang for gang in gangs if not books[gang].has_roster):
            books.note(gang, "Everyone who went Out of Action is dead. Strike them off.")
            label = f"Have {books[gang].name} lost their last fighter?"
            _set_wiped_out(books, gang, Asker(books, report.answers).flag(f"wiped.{gang}", label))
        # Only now has a gang's first battle been counted.
        self.reconcile(books)

    def phase_is_over(self, books: Books) -> bool:
        has_begun = any(fighters.battles_fought(books, gang) for gang in books.world.gangs)
        return has_begun and len(_survivors(books)) <= 1
