"""Skirmish gangs, Swiss rounds and tournament points. Every casualty is back for the next game."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import cast

from rules.data.schema import Ruleset
from rules.engine.asking import Asker
from rules.engine.contest import Honour, Links, Match, Terms, WalkOver, leaders
from rules.engine.facts import Facts
from rules.engine.order_handling import AvailableOrder
from rules.engine.reports import Report, Result, SideReport
from rules.engine.resolution import Resolution
from rules.engine.state import RECORD, tally
from rules.formats.calendar import Calendar
from rules.formats.draws import Draws
from rules.formats.standings import Standings
from rules.games.necromunda import packs
from rules.games.necromunda.battle import rewards
from rules.games.necromunda.content import Necromunda
from rules.games.necromunda.formats.base import NecromundaFormat
from rules.games.necromunda.roster import skirmish
from rules.games.necromunda.roster.fighters import rules_of
from rules.pairing import pairings

POINTS = {"win": 3, "draw": 1, "loss": 0}
WIDE_MARGIN, NARROW_MARGIN, MOST_VICTORY_POINTS = 5, 1, 200


class TournamentStandings(Standings):
    def has_begun(self, resolution: Resolution) -> bool:
        """Until then everybody is level, and nobody has won."""
        return any(resolution[gang.key].battles for gang in resolution.world.contenders)

    def honours(self, resolution: Resolution) -> list[Honour]:
        return [self.best_gang(resolution, "Tournament winner")]

    def best_gang(self, resolution: Resolution, title: str) -> Honour:
        if not self.has_begun(resolution):
            return Honour(title, (), "No results yet")
        best = leaders(resolution.world.contenders, self.sort_key)
        points, reputation, turf = self.sort_key(best[0])
        detail = f"Points {points}, Reputation {reputation}, Turf {turf}"
        return Honour(title, tuple(gang.key for gang in best), detail)


class SwissDraws(Draws):
    every_cycle = True

    def __init__(self, standings: TournamentStandings) -> None:
        self.standings = standings

    def matches(
        self, resolution: Resolution, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        standings = {
            g.key: self.standings.sort_key(g) if past else () for g in resolution.world.contenders
        }
        return self.pair(
            resolution, standings, past, random, lambda a, b: misfit(resolution, past, a, b)
        )

    def pair(
        self,
        resolution: Resolution,
        standings: Mapping[str, tuple[int, ...]],
        past: Sequence[Match],
        random: Random,
        misfit: pairings.Misfit,
    ) -> list[Match]:
        met = [(a, b) for a in standings for b in standings if resolution[a][tally("met", b)]]
        teams = {gang: self.standings.team_of(resolution[gang]) for gang in standings}
        return pairings.swiss(standings, past, random, misfit, met, teams)


class Tournament(NecromundaFormat):
    slug = "tournament"
    name = "Tournament"
    layers: tuple[str, ...] = ("skirmish",)
    options = ("pack", "bonus_points", "equipment_sets", "underdog")
    order_types = skirmish.ORDER_TYPES
    has_captives = False
    rosters = skirmish.SkirmishCards()
    labels = replace(
        NecromundaFormat.labels,
        family="For a day or a weekend",
        summary=(
            "Veteran gangs built to a rules pack meet in Swiss rounds. Nobody is hurt for long."
        ),
        victory=(
            "The most points wins: 3 for a win, 1 for a draw. Reputation, then Turf, break ties."
        ),
        cycle="Round",
    )
    standings: TournamentStandings = TournamentStandings(
        ranked_by=("points", *packs.TIE_BREAKS), columns=("points", "reputation", "turf", "rating")
    )
    calendar = Calendar(usual_cycles=3, is_timed=False, phase="skirmish")
    draws: Draws = SwissDraws(standings)
    carry_out = staticmethod(skirmish.carry_out)
    optional_orders = staticmethod(skirmish.optional)

    def with_options(self, rules: Ruleset) -> Ruleset:
        return packs.apply(cast(Necromunda, rules))

    def found(self, resolution: Resolution, gang: str, rating: int, credits: int) -> None:
        super().found(resolution, gang, rating, credits)
        if not resolution[gang].has_roster:
            resolution.note(gang, skirmish.brief(resolution))

    def pressing_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        return []

    def available_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        return super().available_orders(skirmish.ignoring_walkovers(resolution, gang), gang)

    def orders_in_brief(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        return super().orders_in_brief(skirmish.ignoring_walkovers(resolution, gang), gang)

    def close_cycle(
        self, resolution: Resolution, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        """Nothing falls due between rounds."""

    def resolve(self, resolution: Resolution, report: Report) -> None:
        # Teams are not Zones, so a battle between them counts in full.
        facts = Facts(
            resolution, replace(report, sides=tuple(replace(s, zone="") for s in report.sides))
        )
        if not report.is_drawn:
            resolution.flags.append("This battle is not in the draw, and scores all the same.")
        for side in report.sides:
            self._flag_repeat(resolution, side.gang, report.cycle)
            self.check_founding(resolution, side.gang)
            resolution.adjust(side.gang, "points", POINTS[side.result], f"a {side.result}")
        if rules_of(resolution).options.bonus_points in ("margins", "both"):
            _score_margins(resolution, report)
        if rules_of(resolution).options.bonus_points in ("captives", "both"):
            _score_captive(resolution, report)
        rewards.ZonePayout(resolution, facts, self.change_turf).pay()
        self.settle_stake(resolution, facts)
        for side in report.sides:
            facts.count_battle(side)

    def check_founding(self, resolution: Resolution, gang: str) -> None:
        if skirmish.has_fought(resolution[gang]):
            return
        if resolution[gang].has_roster:
            super().check_founding(skirmish.ignoring_walkovers(resolution, gang), gang)
        resolution.set_counter(gang, "credits", 0, "unspent at founding, and lost")

    def _flag_repeat(self, resolution: Resolution, gang: str, cycle: int) -> None:
        if resolution[gang][tally("fought", cycle)] or resolution[gang][tally("walk-over", cycle)]:
            resolution.flags.append(f"{resolution[gang].name} already have a result in this round.")

    def resolve_late(
        self, resolution: Resolution, side: SideReport, left_open: Collection[str]
    ) -> None:
        """No question can wait."""

    def walk_over(self, resolution: Resolution, terms: Terms, how: WalkOver) -> None:
        """A friendly that is not fought scores nothing."""
        if terms.challenger or how == "declined":
            return
        for gang in terms.gangs:
            result: Result = "win" if gang == terms.gangs[0] else "loss"
            why = "a bye" if how == "bye" else f"a {result} by forfeit"
            self._flag_repeat(resolution, gang, resolution.cycle)
            resolution.adjust(gang, "points", POINTS[result], why)
            resolution.adjust(gang, RECORD[result], 1, why)
            resolution.adjust(gang, tally("walk-over", resolution.cycle), 1, "")


def misfit(resolution: Resolution, past: Sequence[Match], one: str, other: str) -> pairings.Cost:
    """A mirror match in the first round, and a gap in points after it.

    The gap is squared, so that two small ones are better than one large.
    """
    if not past:
        return (resolution[one].house == resolution[other].house,)
    return ((resolution[one]["points"] - resolution[other]["points"]) ** 2,)


def _score_margins(resolution: Resolution, report: Report) -> None:
    winners = [side.gang for side in report.sides if side.result == "win"]
    losers = [side.gang for side in report.sides if side.result == "loss"]
    if not winners:
        return
    scored = {
        side.gang: Asker(resolution, report.answers).number(
            f"victory_points.{side.gang}",
            f"How many victory points did {resolution[side.gang].name} score?",
            most=MOST_VICTORY_POINTS,
        )
        for side in report.sides
    }
    for gang in winners:
        if (margin := scored[gang] - max(scored[loser] for loser in losers)) >= WIDE_MARGIN:
            resolution.adjust(gang, "points", 1, f"won by {margin} victory points")
    for gang in losers:
        if max(scored[winner] for winner in winners) - scored[gang] == NARROW_MARGIN:
            resolution.adjust(gang, "points", 1, "lost by a single victory point")


def _score_captive(resolution: Resolution, report: Report) -> None:
    gangs = [resolution[side.gang] for side in report.sides]
    hint = "Roll for it as in a campaign. The captive is back for the next game."
    ask = Asker(resolution, report.answers)
    if captor := ask.one("captor", "Who took a captive?", gangs, "Nobody", hint=hint):
        resolution.adjust(captor.key, "points", 1, "took a captive")
