"""A round robin, in one league or several."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rules.engine.contest import Honour, leaders
from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.state import GangState, tally
from rules.formats.calendar import Calendar
from rules.formats.programmes import Programme, Round
from rules.games.cities_of_death import wagers
from rules.games.cities_of_death.formats import rounds
from rules.games.cities_of_death.formats.base import COLUMNS
from rules.games.cities_of_death.formats.draws import CitiesDraws
from rules.games.cities_of_death.formats.ranked import Ranked, RankedStandings
from rules.pairing import round_robins

SLOT, CIRCLE, BEGAN = (tally("league", name) for name in ("slot", "circle", "began"))


def _circles(gangs: Iterable[GangState]) -> dict[int, list[str | None]]:
    """The slots of each league, which are an even number."""
    found: dict[int, dict[int, str]] = defaultdict(dict)
    for gang in (each for each in gangs if each[SLOT]):
        found[gang[CIRCLE]][gang[SLOT]] = gang.key
    return {
        circle: [slots.get(n + 1) for n in range(max(slots) + max(slots) % 2)]
        for circle, slots in sorted(found.items())
    }


def _began(gangs: Iterable[GangState]) -> int:
    return min((gang[BEGAN] for gang in gangs if gang[BEGAN]), default=0)


def _last_round(gangs: Sequence[GangState]) -> int:
    return _began(gangs) + max((len(slots) - 2 for slots in _circles(gangs).values()), default=0)


class LeagueStandings(RankedStandings):
    def honours(self, resolution: Resolution) -> list[Honour]:
        gangs = resolution.world.contenders
        zones = sorted({gang.zone for gang in gangs}, key=lambda zone: (len(zone), zone))
        if len(zones) < 2:
            return [self.winner("League winner", gangs)]
        return [
            self.winner("Winner of {zone}", (g for g in gangs if g.zone == zone), zone)
            for zone in zones
        ]


class LeagueCalendar(Calendar):
    def refit(self, schedule: list[str], played: int, gangs: Sequence[GangState]) -> list[str]:
        if _began(gangs):
            return self.schedule(max(played, _last_round(gangs)))
        sizes = Counter(gang.zone for gang in gangs if gang.contends)
        return self.schedule(played + round_robins.length(max(sizes.values(), default=0)))


class LeagueDraws(CitiesDraws):
    pot_per_table = 1
    pot_text = "Each gang names a property of the other's. The third is {}."

    def _enrol(self, resolution: Resolution) -> None:
        """Once the circles are drawn, a latecomer can only take the place of a bye."""
        is_open = not _began(resolution.world.gangs.values())
        for gang in (each for each in rounds.playing(resolution) if not each[SLOT]):
            mates = [g for g in resolution.world.gangs.values() if g[SLOT] and g.zone == gang.zone]
            circles = _circles(resolution.world.gangs.values())
            circle = mates[0][CIRCLE] if mates else len(circles) + 1
            slots = circles.get(circle, [])
            if is_open or None in slots:
                slot = [*slots, None].index(None) + 1
                for counter, value in ((CIRCLE, circle), (SLOT, slot), (BEGAN, resolution.cycle)):
                    resolution.adjust(gang.key, counter, value, "")

    def tables(self, resolution: Resolution) -> Sequence[rounds.Table]:
        if len(rounds.playing(resolution)) < 2:
            return []
        self._enrol(resolution)
        gangs = resolution.world.gangs.values()
        played = resolution.cycle - _began(gangs)
        lists = [round_robins.fixtures(slots) for slots in _circles(gangs).values()]
        return [pair for fixtures in lists if played < len(fixtures) for pair in fixtures[played]]

    def fix_scenarios(self, resolution: Resolution) -> None:
        gangs = list(resolution.world.gangs.values())
        is_early = resolution.cycle - _began(gangs) <= (_last_round(gangs) - _began(gangs)) / 2
        rounds.draw_scenario(
            resolution,
            resolution.cycle,
            rounds.drawable(resolution, ["pitched"] if is_early else ["pitched", "asymmetric"]),
        )

    def role_picker(self, resolution: Resolution, gangs: Sequence[str]) -> str:
        behind = leaders((resolution[gang] for gang in gangs), lambda gang: -gang["points"])
        return behind[0].key if len(behind) == 1 else ""

    def programmes(self, resolution: Resolution) -> list[Programme]:
        gangs, scenarios, found = resolution.world.gangs.values(), rounds.scenarios(resolution), []
        for slots in _circles(gangs).values():
            listed = []
            for cycle, pairs in enumerate(round_robins.fixtures(slots), _began(gangs)):
                tables = [
                    [g if g and resolution[g][BEGAN] <= cycle else None for g in pair]
                    for pair in pairs
                ]
                bouts = [rounds.fixture(resolution, table, cycle) for table in tables if any(table)]
                listed.append(Round(cycle, scenarios.get(cycle, ""), bouts))
            found.append(
                Programme("The fixtures", listed, resolution[next(filter(None, slots))].zone)
            )
        return found


class League(Ranked):
    slug = "cod-league"
    name = "League"
    layers = ("league",)
    labels = replace(
        Ranked.labels,
        summary=(
            "Four or more gangs each meet every other in their league once, and wager properties."
        ),
        victory="The best record in each league wins: 1 for a win, and 1 off for a loss.",
    )
    standings = LeagueStandings(("points",), COLUMNS, "League")
    calendar = LeagueCalendar(usual_cycles=7, length="fixed", is_timed=False)
    draws = LeagueDraws(standings)

    def settle_properties(self, resolution: Resolution, report: Report) -> None:
        wagers.wager(resolution, report, winner_destroys=False)
