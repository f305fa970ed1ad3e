"""Two small roster gangs, on a bench that checks that every step can be stored and undone."""

from rules.engine import effects
from rules.engine.state import ITEM, TERRITORY, tally
from rules.games.necromunda.roster import fighters, hiring
from tests.support.benches.base import RulesBench
from tests.support.benches.resolving import RULES


def assert_reversible(before, resolution):
    stored = [effects.load(effects.dump(effect)) for effect in resolution.effects]
    assert effects.apply(before, stored)[0] == resolution.world
    assert effects.apply(resolution.world, effects.invert(stored))[0] == before


class RosterBench(RulesBench):
    """Each gang has 1,000 credits, a Leader, a Champion and three of its rank and file.

    Orlocks cost 120, 95 and 55, and Goliaths 145, 110 and 60. Battles are Ambushes, which roll
    no rewards and give the attacker 1 Reputation for a win.
    """

    def __init__(self, *houses, **more):
        super().__init__(*houses, **more)
        self.leader, self.champion, *self.gangers = self.muster("a")
        self.boss, self.second, *self.foes = self.muster("b")
        self.ganger, self.foe = self.gangers[0], self.foes[0]

    def muster(self, gang):
        own = RULES.gang_list[self[gang].house]
        return [self.add(gang, k) for k in (own.leader, own.champion, *[own.rank_and_file] * 3)]

    def do(self, step, faces=(), rest=None):
        before = self.world
        resolution = super().do(step, faces, rest)
        # A founding cannot be undone, since Reputation has a floor.
        if all(gang.counters for gang in before.gangs.values()):
            assert_reversible(before, resolution)
        return resolution

    def make(self, step):
        known = set(self.world.holdings)
        self.do(step)
        return next(key for key in self.world.holdings if key not in known)

    def add(self, gang, kind, **fields):
        return self.make(lambda b: hiring.enlist(b, gang, RULES.fighter_type[kind], "", **fields))

    def equip(self, fighter, slug, **fields):
        gang, name = self.fighter(fighter).gang, RULES.item[slug].name
        return self.make(lambda b: b.add(gang, ITEM, slug, name, "", bearer=fighter, **fields))

    def hold(self, gang, slug):
        return self.make(lambda b: b.add(gang, TERRITORY, slug, RULES.territory[slug].name, ""))

    def put(self, key, field, value):
        self.do(lambda resolution: resolution.set(key, field, value))

    def teach(self, key, skill):
        self.put(key, tally("skill", skill), 1)

    def battle(self, *faces, out=(), field="none", scenario="ambush", answers=None, **more):
        """`out` lists the fallen, or maps each to whoever took them out."""
        reported = {"held_field": field} | (answers or {})
        for key in out:
            reported.setdefault(f"out.{self.fighter(key).gang}", []).append(key)
            reported[f"by.{key}"] = out[key] if isinstance(out, dict) else None
        return self.fight(scenario, answers=reported, faces=faces, **more)

    def seize(self, key, *further):
        """The other gang captures this fighter, who was only Out Cold."""
        captor = "b" if self.fighter(key).gang == "a" else "a"
        return self.battle(1, 2, 6, 6, *further, out=[key], field=captor)

    def close(self, *faces):
        self.do(
            lambda resolution: self.game_format.close_cycle(resolution, {"a": {}, "b": {}}, "war"),
            faces,
        )
        self.cycle += 1

    def status(self, key):
        return self.fighter(key).status(self.cycle)

    def profile(self, key):
        return {stat: self.fighter(key).stat(stat) for stat in RULES.careers.characteristics}

    def changes(self, key):
        first = self.fighter(key).state.fields["profile"]
        return {s: value - first[s] for s, value in self.profile(key).items() if value != first[s]}

    def stash(self, gang):
        return [(item.slug, item.count("value")) for item in fighters.stash(self.resolution, gang)]

    def order_types(self, gang):
        return [
            available.verb for available in self.game_format.available_orders(self.resolution, gang)
        ]

    def gain(self, gang):
        return self[gang]["credits"] - RULES.budget
