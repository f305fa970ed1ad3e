"""Skirmish gangs, Swiss rounds and tournament points. Every casualty is back for the next game."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Literal, cast

from rules import pairings
from rules.asking import Asker
from rules.books import Books
from rules.contest import Honour, Links, Match, Terms, leaders
from rules.facts import Facts
from rules.formats.calendar import Calendar
from rules.formats.draws import Draws
from rules.formats.standings import Standings
from rules.necromunda import fighters, packs, rewards, skirmish
from rules.necromunda.content import Necromunda
from rules.necromunda.fighters import rules_of
from rules.necromunda.formats.base import NecromundaFormat
from rules.reports import Order, Report, Result, SideReport
from rules.rosters import Chore
from rules.schema import Ruleset
from rules.state import RECORD, GangState, tally

POINTS = {"win": 3, "draw": 1, "loss": 0}
WIDE_MARGIN, NARROW_MARGIN, MOST_VICTORY_POINTS = 5, 1, 200


class TournamentStandings(Standings):
    def team_of(self, gang: GangState) -> str:
        """Gangs of one team are kept apart. Empty for a gang that has none."""
        return ""

    def has_begun(self, books: Books) -> bool:
        """Until then everybody is level, and nobody has won."""
        return any(fighters.battles_fought(books, gang.key) for gang in books.world.contenders)

    def honours(self, books: Books) -> list[Honour]:
        return [self.best_gang(books, "Tournament winner")]

    def best_gang(self, books: Books, title: str) -> Honour:
        if not self.has_begun(books):
            return Honour(title, (), "No results yet")
        best = leaders(books.world.contenders, self.sort_key)
        points, reputation, turf = self.sort_key(best[0])
        detail = f"Points {points}, Reputation {reputation}, Turf {turf}"
        return Honour(title, tuple(gang.key for gang in best), detail)


class SwissDraws(Draws):
    every_cycle = True

    def __init__(self, standings: TournamentStandings) -> None:
        self.standings = standings

    def matches(
        self, books: Books, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        standings = {
            g.key: self.standings.sort_key(g) if past else () for g in books.world.contenders
        }
        return self.pair(books, standings, past, random, lambda a, b: misfit(books, past, a, b))

    def pair(
        self,
        books: Books,
        standings: Mapping[str, tuple[int, ...]],
        past: Sequence[Match],
        random: Random,
        misfit: pairings.Misfit,
    ) -> list[Match]:
        met = [(a, b) for a in standings for b in standings if books[a][tally("met", b)]]
        teams = {gang: self.standings.team_of(books[gang]) for gang in standings}
        return pairings.swiss(standings, past, random, misfit, met, teams)


class Tournament(NecromundaFormat):
    slug = "tournament"
    name = "Tournament"
    layers: tuple[str, ...] = ("skirmish",)
    options = ("pack", "bonus_points", "equipment_sets", "underdog")
    verbs = skirmish.VERBS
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

    def with_options(self, rules: Ruleset) -> Ruleset:
        return packs.apply(cast(Necromunda, rules))

    def found(self, books: Books, gang: str, rating: int, credits: int) -> None:
        super().found(books, gang, rating, credits)
        if not books[gang].has_roster:
            books.note(gang, skirmish.brief(books))

    def carry_out(self, books: Books, order: Order) -> Books:
        return skirmish.carry_out(books, order)

    def pressing(self, books: Books, gang: str) -> list[Chore]:
        return []

    def optional(self, books: Books, gang: str) -> list[Chore]:
        return skirmish.optional(books, gang)

    def chores(self, books: Books, gang: str) -> list[Chore]:
        return super().chores(skirmish.as_fought(books, gang), gang)

    def close_cycle(
        self, books: Books, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        """Nothing falls due between rounds."""

    def resolve(self, books: Books, report: Report) -> None:
        # Teams are not Zones, so a battle between them counts in full.
        facts = Facts(
            books, replace(report, sides=tuple(replace(s, zone="") for s in report.sides))
        )
        if not report.is_drawn:
            books.flags.append("This battle is not in the draw, and scores all the same.")
        for side in report.sides:
            self._flag_repeat(books, side.gang, report.cycle)
            self.check_founding(books, side.gang)
            books.adjust(side.gang, "points", POINTS[side.result], f"a {side.result}")
        if rules_of(books).options.bonus_points in ("margins", "both"):
            _score_margins(books, report)
        if rules_of(books).options.bonus_points in ("captives", "both"):
            _score_captive(books, report)
        rewards.receive(books, facts, self.change_turf)
        self.settle_stake(books, facts)
        for side in report.sides:
            self.count_battle(books, facts, side)

    def check_founding(self, books: Books, gang: str) -> None:
        if skirmish.has_fought(books[gang]):
            return
        if books[gang].has_roster:
            super().check_founding(skirmish.as_fought(books, gang), gang)
        books.adjust(gang, "credits", -books[gang]["credits"], "unspent at founding, and lost")

    def _flag_repeat(self, books: Books, gang: str, cycle: int) -> None:
        if books[gang][tally("fought", cycle)] or books[gang][tally("walk-over", cycle)]:
            books.flags.append(f"{books[gang].name} already have a result in this round.")

    def resolve_late(self, books: Books, side: SideReport, left_open: Collection[str]) -> None:
        """No question can wait."""

    def walk_over(
        self, books: Books, terms: Terms, how: Literal["declined", "forfeited", "bye"]
    ) -> None:
        """A friendly that is not fought scores nothing."""
        if terms.challenger or how == "declined":
            return
        for gang in terms.gangs:
            result: Result = "win" if gang == terms.gangs[0] else "loss"
            why = "a bye" if how == "bye" else f"a {result} by forfeit"
            self._flag_repeat(books, gang, books.cycle)
            books.adjust(gang, "points", POINTS[result], why)
            books.adjust(gang, RECORD[result], 1, why)
            books.adjust(gang, tally("walk-over", books.cycle), 1, "")


def misfit(books: Books, past: Sequence[Match], one: str, other: str) -> pairings.Cost:
    """A mirror match in the first round, and a gap in points after it.

    The gap is squared, so that two small ones are better than one large.
    """
    if not past:
        return (books[one].house == books[other].house,)
    return ((books[one]["points"] - books[other]["points"]) ** 2,)


def _score_margins(books: Books, report: Report) -> None:
    winners = [side.gang for side in report.sides if side.result == "win"]
    losers = [side.gang for side in report.sides if side.result == "loss"]
    if not winners:
        return
    scored = {
        side.gang: Asker(books, report.answers).number(
            f"victory_points.{side.gang}",
            f"How many victory points did {books[side.gang].name} score?",
            most=MOST_VICTORY_POINTS,
        )
        for side in report.sides
    }
    for gang in winners:
        if (margin := scored[gang] - max(scored[loser] for loser in losers)) >= WIDE_MARGIN:
            books.adjust(gang, "points", 1, f"won by {margin} victory points")
    for gang in losers:
        if max(scored[winner] for winner in winners) - scored[gang] == NARROW_MARGIN:
            books.adjust(gang, "points", 1, "lost by a single victory point")


def _score_captive(books: Books, report: Report) -> None:
    gangs = [books[side.gang] for side in report.sides]
    hint = "Roll for it as in a campaign. The captive is back for the next game."
    ask = Asker(books, report.answers)
    if captor := ask.one("captor", "Who took a captive?", gangs, "Nobody", hint=hint):
        books.adjust(captor.key, "points", 1, "took a captive")
