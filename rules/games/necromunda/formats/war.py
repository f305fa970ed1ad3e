"""What the Turf War and its arbitrated kinds share: Reputation, Turf, and the Showdown."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from rules.engine.contest import Final, Honour, Links, Match, Terms, WalkOver, leaders
from rules.engine.reports import Report, SideReport
from rules.engine.resolution import Resolution
from rules.engine.state import GangState, tally
from rules.formats.calendar import Calendar
from rules.formats.draws import Draws
from rules.formats.map import Map
from rules.formats.standings import Standings
from rules.games.necromunda import downtime
from rules.games.necromunda.battle import wrap_up
from rules.games.necromunda.formats.base import HOUSE_RULES, NecromundaFormat
from rules.games.necromunda.roster import lineage

TOP_DOG, OVERLORD = tally("title", "top-dog"), tally("title", "overlord")
REPLACED = tally("title", "former-top-dog")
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


def _tie_breaks(gang: GangState) -> tuple[int, int, int]:
    """What decides a Showdown that is drawn, or never fought."""
    return gang["reputation"], gang.rating, gang["turf"]


def _zones(resolution: Resolution) -> dict[str, list[GangState]]:
    zones = defaultdict(list)
    for gang in resolution.world.contenders:
        zones[gang.zone].append(gang)
    return zones


class WarStandings(Standings):
    def keeps_zone(self, gang: GangState) -> bool:
        return bool(gang[lineage.DEFENDING])

    def label(self, gang: GangState) -> str:
        return "Overlord" if gang[OVERLORD] else "Top Dog" if gang[TOP_DOG] else ""

    def honours(self, resolution: Resolution) -> list[Honour]:
        return [
            honour(
                "Overlord of {zone}" if zone else "Overlord",
                gangs,
                lambda gang: (gang[OVERLORD], gang[TOP_DOG], *_tie_breaks(gang)),
                lambda gang: (
                    "Won the Showdown" if gang[OVERLORD] else f"Reputation {gang['reputation']}"
                ),
                "Level on Reputation, rating and Turf",
                zone,
            )
            for zone, gangs in _zones(resolution).items()
        ]


class WarCalendar(Calendar):
    def schedule(self, cycles: int) -> list[str]:
        return [*["war"] * (cycles - 1), "apotheosis", SHOWDOWN]


class Showdowns(Draws):
    def matches(
        self, resolution: Resolution, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        top_dogs = ([g for g in gangs if g[TOP_DOG]] for gangs in _zones(resolution).values())
        pairs = [pair for pair in top_dogs if len(pair) == 2]
        scenario = "" if resolution.rules.scenario["stand-off"].hidden else "stand-off"
        return [Match(one.key, other.key, scenario) for one, other in pairs]


class War(NecromundaFormat):
    """The Turf War's rules, as a base for the formats that vary them."""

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

    def open_cycle(self, resolution: Resolution, new_phase: bool) -> None:
        if resolution.phase != SHOWDOWN:
            return
        for gangs in _zones(resolution).values():
            for gang in self._choose_top_dogs(resolution, gangs) if len(gangs) > 1 else ():
                self._make_top_dog(resolution, gang)

    def _make_top_dog(self, resolution: Resolution, gang: GangState) -> None:
        resolution.adjust(gang.key, TOP_DOG, 1, "")
        if gang[REPLACED]:
            resolution.note(gang.key, "A Top Dog again. They have had their income and actions.")
            return
        self.collect_income(resolution, gang.key, resolution.cycle, {})
        resolution.note(gang.key, "A Top Dog: take post-battle actions and shop, then fight.")
        if gang.has_roster:
            wrap_up.grant_actions(resolution, gang.key)
        else:
            resolution.note(
                gang.key,
                "Roll for any work on your Turf and Special Territories, and enter the "
                "pay as credits gained. Nobody leaves Recovery.",
            )

    def finals(self, resolution: Resolution) -> list[Final]:
        found = []
        for zone, gangs in _zones(resolution).items() if resolution.phase == SHOWDOWN else ():
            if len(gangs) < 2 or any(gang[OVERLORD] for gang in gangs):
                continue
            order = sorted(gangs, key=lambda g: (g["reputation"], g[TOP_DOG], g.rating))[::-1]
            named = [gang for gang in order if gang[TOP_DOG]]
            ahead = order[: order.index(named[-1])] if named else []
            passed_over = tuple(gang.key for gang in ahead if gang not in named)
            keys = tuple(gang.key for gang in order)
            chosen = tuple(gang.key for gang in named)
            found.append(Final(zone, keys, chosen, passed_over, "reputation"))
        return found

    def name_finalists(self, resolution: Resolution, gangs: Collection[str]) -> None:
        zone = resolution[min(gangs)].zone
        for key, gang in sorted(resolution.world.gangs.items()):
            if key in gangs and not gang[TOP_DOG]:
                self._make_top_dog(resolution, gang)
            elif key not in gangs and gang[TOP_DOG] and gang.zone == zone:
                resolution.adjust(key, TOP_DOG, -1, "")
                resolution.set_counter(key, REPLACED, 1)
                resolution.note(key, "No longer a Top Dog.")

    def _choose_top_dogs(self, resolution: Resolution, gangs: list[GangState]) -> list[GangState]:
        """Gangs that are level on Reputation and rating draw lots."""
        chosen: list[GangState] = []
        while len(chosen) < 2:
            rest = [gang for gang in gangs if gang not in chosen]
            best = leaders(rest, lambda gang: _tie_breaks(gang)[:2])
            if len(chosen) + len(best) <= 2:
                chosen += best
            else:
                chosen.append(
                    resolution.pick(None, "top-dog", best, "A tie for Top Dog") or best[0]
                )
        return chosen

    def resolve(self, resolution: Resolution, report: Report) -> None:
        sides = [resolution[side.gang] for side in report.sides]
        if resolution.phase == SHOWDOWN and report.is_drawn and not any(g[OVERLORD] for g in sides):
            winners = [resolution[side.gang] for side in report.sides if side.result == "win"]
            among = winners or leaders(sides, _tie_breaks)
            if victor := resolution.pick(None, "overlord", among, "A tie for Overlord"):
                self._crown(resolution, victor.key)
        elif resolution.phase == SHOWDOWN:
            resolution.flags.append("The war's last Cycle has closed, and this is not a Showdown.")
        super().resolve(resolution, report)

    def resolve_late(
        self, resolution: Resolution, side: SideReport, left_open: Collection[str]
    ) -> None:
        super().resolve_late(resolution, side, left_open)
        self.reconcile(resolution)

    def walk_over(self, resolution: Resolution, terms: Terms, how: WalkOver) -> None:
        sides = [resolution[gang] for gang in terms.gangs]
        is_showdown = not terms.challenger and all(gang[TOP_DOG] for gang in sides)
        if is_showdown and not any(gang[OVERLORD] for gang in sides):
            self._crown(resolution, terms.gangs[0])

    def _crown(self, resolution: Resolution, gang: str) -> None:
        resolution.adjust(gang, OVERLORD, 1, "")
        resolution.note(gang, "The Showdown is theirs: they are Overlord.")

    def phase_is_over(self, resolution: Resolution) -> bool:
        """A Top Dog whose rival has retired needs no battle. A Zone with none waits for two."""
        return all(len(final.named) == 1 for final in self.finals(resolution))

    def close_cycle(
        self, resolution: Resolution, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        super().close_cycle(resolution, gained, coming)
        if not coming:
            for gang in sorted(resolution.world.gangs):
                downtime.rest(resolution, gang)
