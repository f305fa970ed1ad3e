"""An event's field of summary gangs, played through its rounds on the rules alone."""

from dataclasses import replace
from random import Random

from rules.contest import Terms
from rules.reports import Report, SideReport
from rules.state import GangState, World
from tests.support.bench import Bench

HOUSES = ("orlock", "goliath", "escher", "cawdor", "delaque", "van-saar")
OPPOSITE = {"win": "loss", "loss": "win", "draw": "draw"}


class Field(Bench):
    """Gangs are numbered from "1". Each has its House from `houses`, and its team from `teams`."""

    def __init__(self, play, houses, teams=(), **options):
        super().__init__(play=play, events=["skirmish"], **options)
        self.world, self.past, self.links = World(), [], {}
        for n, house in enumerate(houses):
            self.join(house, teams[n] if teams else "")

    def join(self, house="orlock", team=""):
        key = str(len(self.world.gangs) + 1)
        self.put(GangState(key, f"Gang {key}", house, zone=team))
        self.found(key)

    def put(self, gang):
        self.world = World({**self.world.gangs, gang.key: gang}, self.world.holdings)

    def drop(self, key):
        self.put(replace(self[key], contends=False))

    def draw(self, seed=0):
        return self.play.draws.matches(self.books, self.past, self.links, Random(seed))

    def report(self, one, other, result="win", stake=None):
        """Resolved on the part of the world that a report sees."""
        sides = (
            SideReport(one, result, zone=self[one].zone),
            SideReport(other, OPPOSITE[result], zone=self[other].zone),
        )
        report = Report("r", "stand-off", self.cycle, sides, {}, stake, self.in_force, True)
        whole, self.world = self.world, self.world.around([one, other])
        try:
            return self.do(lambda books: self.play.resolve(books, report))
        finally:
            self.world = whole.updated(self.world)

    def play_round(self, random):
        matches = self.draw(random.random())
        for match in matches:
            if match.other:
                self.report(match.one, match.other, random.choice([*OPPOSITE]), match.stake)
            else:
                self.do(lambda books, m=match: self.play.walk_over(books, Terms((m.one,)), "bye"))
        self.past += matches
        self.cycle += 1
        return matches


def tables(matches):
    return [{match.one, match.other} - {None} for match in matches]
