"""An event's field of summary gangs, played through its rounds on the rules alone."""

from dataclasses import replace
from random import Random

from rules.engine.contest import Terms
from rules.engine.reports import Report, SideReport
from rules.engine.state import GangState, World
from tests.support.benches.base import RulesBench

HOUSES = ("orlock", "goliath", "escher", "cawdor", "delaque", "van-saar")
OPPOSITE = {"win": "loss", "loss": "win", "draw": "draw"}


class EventBench(RulesBench):
    """Gangs are numbered from "1". Each has its House from `houses`, and its team from `teams`."""

    def __init__(self, game_format, houses, teams=(), **options):
        super().__init__(game_format=game_format, events=["skirmish"], **options)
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
        return self.game_format.draws.matches(self.resolution, self.past, self.links, Random(seed))

    def report(self, one, other, result="win", stake=None):
        """Resolved on the part of the world that a report sees."""
        sides = (
            SideReport(one, result, zone=self[one].zone),
            SideReport(other, OPPOSITE[result], zone=self[other].zone),
        )
        report = Report("r", "stand-off", self.cycle, sides, {}, stake, self.in_force, True)
        whole, self.world = self.world, self.world.around([one, other])
        try:
            return self.do(lambda resolution: self.game_format.resolve(resolution, report))
        finally:
            self.world = whole.updated(self.world)

    def play_round(self, random):
        matches = self.draw(random.random())
        for match in matches:
            if match.other:
                self.report(match.one, match.other, random.choice([*OPPOSITE]), match.stake)
            else:
                self.do(
                    lambda resolution, m=match: self.game_format.walk_over(
                        resolution, Terms((m.one,)), "bye"
                    )
                )
        self.past += matches
        self.cycle += 1
        return matches


def tables(matches):
    return [{match.one, match.other} - {None} for match in matches]
