"""Random campaigns, in which each battle and order sees only what the apps would show it."""

import os
from random import Random

import pytest

from rules.engine.contest import Terms
from rules.engine.reports import Order, Report, SideReport
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from rules.engine.state import TERRITORY
from rules.games.necromunda.formats.dominion import Dominion, IntoTheUnknown, OldKingdoms
from tests.support.benches.dominion import DominionBench
from tests.support.benches.resolving import RULES
from tests.support.benches.rosters import assert_reversible

PLAYS = (Dominion(), OldKingdoms(), IntoTheUnknown())
GANGS = "abcd"


class Season:
    def __init__(self, seed):
        self.random = random = Random(seed)
        self.game_format, houses = PLAYS[seed % 3], random.choices(list(RULES.house), k=4)
        self.t = t = DominionBench(
            *houses[:2], others=houses[2:], summary="d", game_format=self.game_format, homes=True
        )
        t.muster("c")
        self.take(
            GANGS,
            lambda resolution: (
                self.game_format.deal(resolution),
                self.game_format.reconcile(resolution),
            ),
        )
        for slug in random.sample([card.slug for card in t.rules.territories[:26]], 12):
            t.hold(random.choice(GANGS), slug)

    def take(self, gangs, step):
        t = self.t
        t.steps += 1
        part = t.world.around(gangs)
        for dice_source in (DiceSource(), DiceSource(random=self.random)):
            resolution = Resolution(t.rules, part, f"s{t.steps}", dice_source, t.in_force, t.cycle)
            outcome = step(resolution)
            resolution = outcome if isinstance(outcome, Resolution) else resolution
        assert not resolution.problems
        assert_reversible(part, resolution)
        t.world = t.world.updated(resolution.world)
        whole = t.resolution
        self.game_format.reconcile(whole)
        assert whole.effects == []

    def fight(self):
        t, random = self.t, self.random
        gangs = tuple(random.sample(GANGS, 2))
        terms = [Terms(gangs, place.key, "", gangs[0]) for place in t.world.places]
        stakes = [
            e.stake for e in terms if not self.game_format.stakes.objection(t.resolution, e, None)
        ]
        if stake := random.choice(stakes or [None]):
            self.take(GANGS, lambda resolution: self.game_format.stakes.reveal(resolution, stake))
        results = random.choice([("win", "loss"), ("loss", "win"), ("draw", "draw")])
        sides = tuple(
            SideReport(g, r, False, g == gangs[0]) for g, r in zip(gangs, results, strict=True)
        )
        answers = {
            f"out.{gang}": [f.key for f in t.roster(gang) if t.status(f.key) == "active"][-3:]
            for gang in gangs
        }
        scenario = random.choice([s.slug for s in t.rules.scenarios if s.slug != "rescue-mission"])
        report = Report("", scenario, t.cycle, sides, answers, stake, t.in_force)
        self.take(gangs, lambda resolution: self.game_format.resolve(resolution, report))
        for gang in gangs * 3:
            self.press(gang)

    def press(self, gang):
        t = self.t
        seen = Resolution(t.rules, t.world.around([gang]), "look", events=t.in_force, cycle=t.cycle)
        if offered := [
            available
            for available in self.game_format.available_orders(seen, gang)
            if not available.blocked_reason
        ]:
            available = self.random.choice(offered)

            def step(resolution):
                order = Order(
                    resolution.key, gang, available.verb, available.subject, {}, t.cycle, t.in_force
                )
                return self.game_format.carry_out(resolution, order)

            self.take([gang], step)

    def play_out(self):
        phases, t = ["", *self.game_format.calendar.schedule(5), ""], self.t
        for t.cycle in range(1, 6):
            before, phase, coming = phases[t.cycle - 1 : t.cycle + 2]
            t.events = [phase]
            self.turn(self.game_format.open_cycle, phase != before)
            for _ in range(3):
                self.fight()
            self.turn(self.game_format.close_cycle, {gang: {} for gang in GANGS}, coming)

    def turn(self, method, *arguments):
        self.take(
            GANGS,
            lambda resolution: (
                method(resolution, *arguments),
                self.game_format.reconcile(resolution),
            ),
        )


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_ORDER_SEEDS", 6))))
def test_every_step_can_be_undone_and_leaves_nothing_to_reconcile(seed):
    season = Season(seed)
    season.play_out()
    world = season.t.world
    assert len(world.places) == 4 + 12 + 12
    for gang in world.gangs.values():
        assert gang["territories"] == len(world.held(gang.key, TERRITORY))
        assert gang["recruitment"] == 0
