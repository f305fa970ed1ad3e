"""What the Turf War and its arbitrated kinds share: Reputation, Turf, and the Showdown."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, Literal

from rules.books import Books
from rules.contest import Honour, Links, Match, Terms, leaders
from rules.formats.calendar import Calendar
from rules.formats.draws import Draws
from rules.formats.map import Map
from rules.formats.standings import Standings
from rules.necromunda import downtime, lineage, wrap_up
from rules.necromunda.formats.base import HOUSE_RULES, NecromundaFormat
from rules.reports import Report, SideReport
from rules.state import GangState, tally

TOP_DOG, OVERLORD = tally("title", "top-dog"), tally("title", "overlord")
SHOWDOWN = "showdown"
ARBITRATED = "Arbitrated campaigns"


def honour(
    title: str,
    gangs: Sequence[GangState],
    score: Callable[[GangState], Any],
    detail: Callable[[GangState], str],
    level: str,
    zone: str = "",
) -> Honour:
    """For the one gang with the best score. If several are `level`, nobody earns it."""
    best = leaders(gangs, score)
    if len(best) > 1:
        return Honour(title, (), level, zone)
    return Honour(title, (best[0].key,), detail(best[0]), zone)


def _claim(gang: GangState) -> tuple[int, int, int]:
    """What decides a Showdown that is drawn, or never fought."""
    return gang["reputation"], gang.rating, gang["turf"]


def _grounds(gang: GangState) -> str:
    return "Won the Showdown" if gang[OVERLORD] else f"Reputation {gang['reputation']}"


def _zones(books: Books) -> dict[str, list[GangState]]:
    zones = defaultdict(list)
    for gang in books.world.contenders:
        zones[gang.zone].append(gang)
    return zones


def _top_dogs(books: Books) -> list[list[GangState]]:
    return [[gang for gang in gangs if gang[TOP_DOG]] for gangs in _zones(books).values()]


class WarStandings(Standings):
    def keeps_zone(self, gang: GangState) -> bool:
        return bool(gang[lineage.DEFENDING])

    def label(self, gang: GangState) -> str:
        return "Overlord" if gang[OVERLORD] else "Top Dog" if gang[TOP_DOG] else ""

    def honours(self, books: Books) -> list[Honour]:
        return [
            honour(
                "Overlord of {zone}" if zone else "Overlord",
                gangs,
                lambda gang: (gang[OVERLORD], gang[TOP_DOG], *_claim(gang)),
                _grounds,
                "Level on Reputation, rating and Turf",
                zone,
            )
            for zone, gangs in _zones(books).items()
        ]


class WarCalendar(Calendar):
    def schedule(self, cycles: int) -> list[str]:
        return [*["war"] * (cycles - 1), "apotheosis", SHOWDOWN]


class Showdowns(Draws):
    def matches(
        self, books: Books, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        pairs = [pair for pair in _top_dogs(books) if len(pair) == 2]
        scenario = "" if books.rules.scenario["stand-off"].hidden else "stand-off"
        return [Match(one.key, other.key, scenario) for one, other in pairs]


class War(NecromundaFormat):
    layers: tuple[str, ...] = ("turf-war",)
    options: tuple[str, ...] = ("across_zones", "scenario_choice", "recovery", *HOUSE_RULES)
    labels = replace(
        NecromundaFormat.labels,
        victory="The top two of each Zone meet in a Showdown, and its winner is Overlord.",
        territories="Special Territories",
    )
    standings: Standings = WarStandings(
        ranked_by=("reputation", "rating", "turf", "wins"),
        columns=("reputation", "turf", "rating", "credits"),
        grouping="Zone",
    )
    calendar: Calendar = WarCalendar()
    draws = Showdowns()
    map: Map | None = Map(size="turf", shows_gangs=True)

    def __init__(self) -> None:
        super().__init__()
        self.events.rolled_by_default = True

    def open_cycle(self, books: Books, new_phase: bool) -> None:
        if books.phase != SHOWDOWN:
            return
        for gangs in _zones(books).values():
            for gang in self._choose_top_dogs(books, gangs) if len(gangs) > 1 else ():
                books.adjust(gang.key, TOP_DOG, 1, "")
                self.collect_income(books, gang.key, books.cycle, {})
                books.note(gang.key, "A Top Dog: take post-battle actions and shop, then fight.")
                if gang.has_roster:
                    wrap_up.grant_actions(books, gang.key)
                else:
                    books.note(
                        gang.key,
                        "Roll for any work on your Turf and Special Territories, and enter the "
                        "pay as credits gained. Nobody leaves Recovery.",
                    )

    def _choose_top_dogs(self, books: Books, gangs: list[GangState]) -> list[GangState]:
        """Gangs that are level on Reputation and rating draw lots."""
        chosen: list[GangState] = []
        while len(chosen) < 2:
            rest = [gang for gang in gangs if gang not in chosen]
            best = leaders(rest, lambda gang: _claim(gang)[:2])
            if len(chosen) + len(best) <= 2:
                chosen += best
            else:
                chosen.append(books.pick(None, "top-dog", best, "A tie for Top Dog") or best[0])
        return chosen

    def resolve(self, books: Books, report: Report) -> None:
        sides = [books[side.gang] for side in report.sides]
        if books.phase == SHOWDOWN and report.is_drawn and not any(g[OVERLORD] for g in sides):
            winners = [books[side.gang] for side in report.sides if side.result == "win"]
            among = winners or leaders(sides, _claim)
            if victor := books.pick(None, "overlord", among, "A tie for Overlord"):
                self._crown(books, victor.key)
        elif books.phase == SHOWDOWN:
            books.flags.append("The war's last Cycle has closed, and this is not a Showdown.")
        super().resolve(books, report)

    def resolve_late(self, books: Books, side: SideReport, left_open: Collection[str]) -> None:
        super().resolve_late(books, side, left_open)
        self.reconcile(books)

    def walk_over(
        self, books: Books, terms: Terms, how: Literal["declined", "forfeited", "bye"]
    ) -> None:
        sides = [books[gang] for gang in terms.gangs]
        is_showdown = not terms.challenger and all(gang[TOP_DOG] for gang in sides)
        if is_showdown and not any(gang[OVERLORD] for gang in sides):
            self._crown(books, terms.gangs[0])

    def _crown(self, books: Books, gang: str) -> None:
        books.adjust(gang, OVERLORD, 1, "")
        books.note(gang, "The Showdown is theirs: they are Overlord.")

    def phase_is_over(self, books: Books) -> bool:
        return all(len(pair) < 2 or any(g[OVERLORD] for g in pair) for pair in _top_dogs(books))

    def close_cycle(
        self, books: Books, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        super().close_cycle(books, gained, coming)
        if not coming:
            for gang in sorted(books.world.gangs):
                downtime.rest(books, gang)
