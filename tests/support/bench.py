"""Roster gangs on the rules alone: a world that each order and battle moves on."""

from dataclasses import replace
from random import Random

from rules.books import Books
from rules.catalogue import rules_for
from rules.effects import Add
from rules.necromunda import fighters
from rules.necromunda.options import NecromundaOptions
from rules.reports import InForce, Order, Report, SideReport
from rules.state import FIGHTER, ITEM, GangState, World
from tests.support.table import WAR, run


class Refused(Exception):
    pass


class Bench:
    """Gangs `a` and `b`, and any `others`, start with no fighters and the founding budget.

    A phase is put in force among the `events`. Gangs named in `summary` keep no roster.
    """

    def __init__(
        self,
        a="orlock",
        b="goliath",
        cycle=1,
        events=(),
        play=WAR,
        others=(),
        summary=(),
        **options,
    ):
        rules = rules_for(play)
        rules = (
            rules.model_copy(update={"options": NecromundaOptions(**options)}) if options else rules
        )
        self.rules = play.with_options(rules)
        self.play, self.cycle, self.events, self.steps = play, cycle, list(events), 0
        self.world = World()
        for key, house in zip("abcdefghijklmnop", (a, b, *others), strict=False):
            gang = GangState(key, key.upper(), house, {}, key not in summary)
            self.world = World({**self.world.gangs, key: gang}, self.world.holdings)
            self.found(key)

    def found(self, key):
        budget = self.rules.budget
        rating = 0 if self[key].has_roster else budget - 100

        def step(books):
            books.tray.random = Random(key)
            self.play.found(books, key, rating, budget - rating)

        self.do(step)

    def __getitem__(self, gang):
        return self.world.gangs[gang]

    @property
    def in_force(self):
        return tuple(InForce(e) if isinstance(e, str) else e for e in self.events)

    @property
    def books(self):
        return Books(self.rules, self.world, "look", events=self.in_force, cycle=self.cycle)

    def do(self, step, faces=(), rest=None):
        """Keep what a step wrote. A step that returns books of its own is judged on those."""
        self.steps += 1

        def keyed(books):
            books.key, books.cycle = f"s{self.steps}", self.cycle
            return step(books)

        books, own = run(keyed, self.world, faces, rest, self.in_force, self.rules)
        books = own if isinstance(own, Books) else books
        if books.problems:
            raise Refused(books.problems[0].message)
        self.world = books.world
        return books

    def order(self, gang, verb, subject="", faces=(), rest=None, pinned=None, **answers):
        order = Order("", gang, verb, subject, answers, self.cycle, self.in_force, **pinned or {})
        return self.do(lambda b: self.play.carry_out(b, replace(order, key=b.key)), faces, rest)

    def hire(self, gang, kind, *gear, **answers):
        key = added(self.order(gang, "hire", kind, **answers), FIGHTER)
        for item in gear:
            self.buy(key, item)
        return key

    def buy(self, fighter, item, **answers):
        books = self.order(self.fighter(fighter).gang, "buy", fighter, item=item, **answers)
        return added(books, FIGHTER) or added(books, ITEM)

    def fighter(self, key):
        return fighters.fighter(self.books, key)

    def give(self, gang, **counters):
        self.do(lambda books: [books.adjust(gang, c, n, "test") for c, n in counters.items()])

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
            lambda books: self.play.resolve(books, replace(report, key=books.key)), **dice
        )


def added(books, kind):
    keys = [e.holding.key for e in books.effects if isinstance(e, Add) and e.holding.kind == kind]
    return keys[0] if keys else None
