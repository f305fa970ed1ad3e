"""A campaign whose format is data, on the rules alone."""

import tomllib
from dataclasses import replace
from functools import partial

from rules.editing.amending import edit
from rules.engine.contest import Terms
from rules.engine.state import TERRITORY, GangState, World
from rules.games.catalogue import FORMATS, rules_for
from tests.support.benches.base import RulesBench


class DataBench(RulesBench):
    """Each gang is founded with a rating of 900 and 100 credits. `layer` is house rules in TOML."""

    def __init__(self, format="campaign-2026", layer="", gangs="ab", house=None):
        self.rules = edit(rules_for(FORMATS[format]), tomllib.loads(layer))
        self.game_format = FORMATS[format].under(self.rules)
        self.schedule, self.steps, self.world = self.rules.usual_schedule, 0, World()
        self.go_to(1)
        for key in gangs:
            gang = GangState(key, key.upper(), house or self.rules.houses[0].slug)
            self.world = World({**self.world.gangs, key: gang}, self.world.holdings)
            self.found(key)

    def go_to(self, cycle):
        self.cycle, self.events = cycle, [self.schedule[cycle - 1]]

    def place(self, gang, slug):
        def step(resolution):
            name = self.rules.territory[slug].name
            self.key = resolution.add(gang, TERRITORY, slug, name, "for the test")
            self.game_format.reconcile(resolution)

        self.do(step)
        return self.key

    def held(self, gang):
        return sorted(place.slug for place in self.world.held(gang, TERRITORY))

    def deal(self, **dice):
        steps = (self.game_format.deal, self.game_format.reconcile)
        return self.do(lambda resolution: [step(resolution) for step in steps], **dice)

    def battle(self, result="win", answers=None, **more):
        return self.fight("free-form", result, answers, **more)

    def open(self, **dice):
        is_new = self.cycle == 1 or self.schedule[self.cycle - 2] != self.schedule[self.cycle - 1]
        return self.do(partial(self.game_format.open_cycle, new_phase=is_new), **dice)

    def close(self, wins=(), **dice):
        """Close this Cycle, in which each of `wins` won a battle, and go on to the next."""
        gained = {gang: {"wins": list(wins).count(gang)} for gang in self.world.gangs}
        coming = [*self.schedule, ""][self.cycle]
        done = self.do(partial(self.game_format.close_cycle, gained=gained, coming=coming), **dice)
        if coming:
            self.go_to(self.cycle + 1)
        return done

    def decline(self, stake=None, calls=(), how="declined", **dice):
        """B gives way to A's challenge."""
        terms = Terms(("a", "b"), stake, "", "a", tuple(calls))
        return self.do(partial(self.game_format.walk_over, terms=terms, how=how), **dice)

    def prepare(self, stake=None, answers=None, **dice):
        def step(resolution):
            terms = Terms(("a", "b"), stake, "", "a")
            self.plan = self.game_format.prepare(resolution, terms, answers or {})

        self.do(step, **dice)
        return self.plan

    def objection(self, stake, links=None):
        terms = Terms(("a", "b"), stake, "", "a")
        return self.game_format.stakes.objection(self.resolution, terms, links)

    def offered(self, gang):
        return [each.verb for each in self.game_format.available_orders(self.resolution, gang)]

    def retire(self, gang):
        gone = replace(self[gang], retired=True, contends=False)
        self.world = World({**self.world.gangs, gang: gone}, self.world.holdings)
        self.do(self.game_format.reconcile)

    @property
    def honours(self):
        found = self.game_format.standings.honours(self.resolution)
        return {each.title: "".join(each.gangs) for each in found}


def notes(resolution):
    return " ".join(effect.reason for effect in resolution.effects if effect.op == "note")
