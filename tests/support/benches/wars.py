"""A war of any kind, on a bench that checks that every step can be previewed and undone."""

from dataclasses import replace

from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, World
from rules.games.necromunda.roster import hiring
from tests.support.benches.base import RulesBench
from tests.support.benches.rosters import assert_reversible


class WarBench(RulesBench):
    """Gangs keep no roster unless named in `rosters`. The format's first phase is in force."""

    def __init__(self, game_format, *houses, rosters="", phase=None, **more):
        a, b, *others = houses or ("orlock", "goliath")
        summary = [key for key in "abcdefghijklmnop" if key not in rosters]
        events = [phase or game_format.calendar.schedule(6)[0]]
        super().__init__(
            a, b, game_format=game_format, others=others, summary=summary, events=events, **more
        )

    def do(self, step, faces=(), rest=None):
        before = self.world
        step(Resolution(self.rules, before, "preview", events=self.in_force, cycle=self.cycle))
        resolution = super().do(step, faces, rest)
        # A founding cannot be undone, since Reputation has a floor.
        if all(gang.counters for gang in before.gangs.values()):
            assert_reversible(before, resolution)
        return resolution

    def change(self, key, **fields):
        gangs = {**self.world.gangs, key: replace(self[key], **fields)}
        self.world = World(gangs, self.world.holdings)

    def join(self, key, house="orlock", rating=900, credits=100, rest=2, **fields):
        gang = replace(self["a"], key=key, name=key.upper(), house=house, counters={}, **fields)
        self.world = World({**self.world.gangs, key: gang}, self.world.holdings)
        return self.do(
            lambda resolution: self.game_format.found(resolution, key, rating, credits), rest=rest
        )

    def reconciled(self, step, faces=(), rest=None):
        def both(resolution):
            step(resolution)
            self.game_format.reconcile(resolution)

        return self.do(both, faces, rest)

    def deal(self, *faces, rest=None):
        return self.reconciled(self.game_format.deal, faces, rest)

    def open(self, *faces, phase=None, rest=None):
        self.cycle, self.events = self.cycle + 1, [phase or self.events[0]]
        return self.reconciled(
            lambda resolution: self.game_format.open_cycle(resolution, bool(phase)), faces, rest
        )

    def close(self, coming="more", rest=None):
        gained = {gang.key: {} for gang in self.world.contenders}
        return self.do(
            lambda resolution: self.game_format.close_cycle(resolution, gained, coming), rest=rest
        )

    def event(self, slug, *faces, rest=None):
        self.events.append(slug)
        return self.do(
            lambda resolution: self.game_format.events.begin(resolution, slug), faces, rest
        )

    def turf(self, *faces, a=0, b=0, **more):
        """A wins a battle that changes only Turf, and the `answers` given."""
        answers = {"turf.a": a, "turf.b": b} | more.pop("answers", {})
        return self.fight("free-form", answers=answers, faces=faces, **more)

    def enlist(self, gang, kind, **fields):
        kind, known = self.rules.fighter_type[kind], set(self.world.holdings)
        self.do(lambda resolution: hiring.enlist(resolution, gang, kind, "", **fields))
        return next(key for key in self.world.holdings if key not in known)

    def places(self, gang):
        return self.world.held(gang, TERRITORY)

    def held(self, gang):
        return [place.slug for place in self.places(gang)]

    def figures(self, counter):
        return [gang[counter] for gang in self.world.gangs.values()]

    def labels(self):
        return [self.game_format.standings.label(gang) for gang in self.world.gangs.values()]

    def honours(self):
        return {
            honour.title: honour.gangs
            for honour in self.game_format.standings.honours(self.resolution)
        }

    @property
    def is_over(self):
        return self.game_format.phase_is_over(self.resolution)
