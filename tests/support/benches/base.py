"""Roster gangs on the rules alone: a world that each order and battle moves on."""

from dataclasses import replace
from random import Random

from rules.engine.effects import Add
from rules.engine.reports import InForce, Order, Report, SideReport
from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER, ITEM, GangState, World
from rules.games.catalogue import rules_for
from rules.games.necromunda.options import NecromundaOptions
from rules.games.necromunda.roster import fighters
from tests.support.benches.resolving import WAR, run


class Refused(Exception):
    pass


class RulesBench:
    """Gangs `a` and `b`, and any `others`, start with no fighters and the founding budget.

    A phase is put in force among the `events`. Gangs named in `summary` keep no roster.
    """

    def __init__(
        self,
        a="orlock",
        b="goliath",
        cycle=1,
        events=(),
        game_format=WAR,
        others=(),
        summary=(),
        **options,
    ):
        rules = rules_for(game_format)
        rules = (
            rules.model_copy(update={"options": NecromundaOptions(**options)}) if options else rules
        )
        self.rules = game_format.with_options(rules)
        self.game_format, self.cycle, self.events, self.steps = game_format, cycle, list(events), 0
        self.world = World()
        for key, house in zip("abcdefghijklmnop", (a, b, *others), strict=False):
            gang = GangState(key, key.upper(), house, {}, key not in summary)
            self.world = World({**self.world.gangs, key: gang}, self.world.holdings)
            self.found(key)

    def found(self, key):
        budget = self.rules.budget
        rating = 0 if self[key].has_roster else budget - 100

        def step(resolution):
            resolution.dice_source.random = Random(key)
            self.game_format.found(resolution, key, rating, budget - rating)

        self.do(step)

    def __getitem__(self, gang):
        return self.world.gangs[gang]

    @property
    def in_force(self):
        return tuple(InForce(e) if isinstance(e, str) else e for e in self.events)

    @property
    def resolution(self):
        return Resolution(self.rules, self.world, "look", events=self.in_force, cycle=self.cycle)

    def do(self, step, faces=(), rest=None):
        """Keep what a step wrote. A step that returns its own resolution is judged on that."""
        self.steps += 1

        def keyed(resolution):
            resolution.key, resolution.cycle = f"s{self.steps}", self.cycle
            return step(resolution)

        resolution, own = run(keyed, self.world, faces, rest, self.in_force, self.rules)
        resolution = own if isinstance(own, Resolution) else resolution
        if resolution.problems:
            raise Refused(resolution.problems[0].message)
        self.world = resolution.world
        return resolution

    def order(self, gang, verb, subject="", faces=(), rest=None, pinned=None, **answers):
        order = Order("", gang, verb, subject, answers, self.cycle, self.in_force, **pinned or {})
        return self.do(
            lambda b: self.game_format.carry_out(b, replace(order, key=b.key)), faces, rest
        )

    def hire(self, gang, kind, *gear, **answers):
        key = added(self.order(gang, "hire", kind, **answers), FIGHTER)
        for item in gear:
            self.buy(key, item)
        return key

    def buy(self, fighter, item, **answers):
        resolution = self.order(self.fighter(fighter).gang, "buy", fighter, item=item, **answers)
        return added(resolution, FIGHTER) or added(resolution, ITEM)

    def fighter(self, key):
        return fighters.fighter(self.resolution, key)

    def give(self, gang, **counters):
        self.do(
            lambda resolution: [resolution.adjust(gang, c, n, "test") for c, n in counters.items()]
        )

    def fight(self, scenario="stand-off", result="win", answers=None, a=None, b=None, **dice):
        """A attacks B. `a` and `b` hold further fields of their sides."""
        other = {"win": "loss", "loss": "win", "draw": "draw"}[result]
        sides = (
            SideReport("a", result, attacker=True, **{"rating": self["a"].rating} | (a or {})),
            SideReport("b", other, **{"rating": self["b"].rating} | (b or {})),
        )
        stake = dice.pop("stake", None)
        drawn = dice.pop("is_drawn", False)
        report = Report("", scenario, self.cycle, sides, answers or {}, stake, self.in_force, drawn)
        return self.do(
            lambda resolution: self.game_format.resolve(
                resolution, replace(report, key=resolution.key)
            ),
            **dice,
        )


def added(resolution, kind):
    keys = [
        e.holding.key for e in resolution.effects if isinstance(e, Add) and e.holding.kind == kind
    ]
    return keys[0] if keys else None
