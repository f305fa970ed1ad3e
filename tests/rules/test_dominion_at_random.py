"""Random campaigns, in which each battle and order sees only what the apps would show it."""

import os
from random import Random

import pytest

from rules.books import Books
from rules.contest import Terms
from rules.necromunda.formats.dominion import Dominion, IntoTheUnknown, OldKingdoms
from rules.reports import Order, Report, SideReport
from rules.rolls import Tray
from rules.state import TERRITORY
from tests.rules.dominion import Dominions
from tests.rules.veterans import assert_reversible
from tests.support.table import RULES

PLAYS = (Dominion(), OldKingdoms(), IntoTheUnknown())
GANGS = "abcd"


class Season:
    def __init__(self, seed):
        self.random = random = Random(seed)
        self.play, houses = PLAYS[seed % 3], random.choices(list(RULES.house), k=4)
        self.t = t = Dominions(
            *houses[:2], others=houses[2:], summary="d", play=self.play, homes=True
        )
        t.muster("c")
        self.take(GANGS, lambda books: (self.play.deal(books), self.play.reconcile(books)))
        for slug in random.sample([card.slug for card in t.rules.territories[:26]], 12):
            t.hold(random.choice(GANGS), slug)

    def take(self, gangs, step):
        t = self.t
        t.steps += 1
        part = t.world.around(gangs)
        for tray in (Tray(), Tray(random=self.random)):
            books = Books(t.rules, part, f"s{t.steps}", tray, t.in_force, t.cycle)
            outcome = step(books)
            books = outcome if isinstance(outcome, Books) else books
        assert not books.problems
        assert_reversible(part, books)
        t.world = t.world.updated(books.world)
        whole = t.books
        self.play.reconcile(whole)
        assert whole.effects == []

    def fight(self):
        t, random = self.t, self.random
        gangs = tuple(random.sample(GANGS, 2))
        terms = [Terms(gangs, place.key, "", gangs[0]) for place in t.world.places]
        stakes = [e.stake for e in terms if not self.play.stakes.objection(t.books, e, None)]
        if stake := random.choice(stakes or [None]):
            self.take(GANGS, lambda books: self.play.stakes.reveal(books, stake))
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
        self.take(gangs, lambda books: self.play.resolve(books, report))
        for gang in gangs * 3:
            self.press(gang)

    def press(self, gang):
        t = self.t
        seen = Books(t.rules, t.world.around([gang]), "look", events=t.in_force, cycle=t.cycle)
        if offered := [chore for chore in self.play.chores(seen, gang) if not chore.bar]:
            chore = self.random.choice(offered)

            def step(books):
                order = Order(books.key, gang, chore.verb, chore.subject, {}, t.cycle, t.in_force)
                return self.play.carry_out(books, order)

            self.take([gang], step)

    def play_out(self):
        phases, t = ["", *self.play.calendar.schedule(5), ""], self.t
        for t.cycle in range(1, 6):
            before, phase, coming = phases[t.cycle - 1 : t.cycle + 2]
            t.events = [phase]
            self.turn(self.play.open_cycle, phase != before)
            for _ in range(3):
                self.fight()
            self.turn(self.play.close_cycle, {gang: {} for gang in GANGS}, coming)

    def turn(self, method, *arguments):
        self.take(GANGS, lambda books: (method(books, *arguments), self.play.reconcile(books)))


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_ORDER_SEEDS", 6))))
def test_every_step_can_be_undone_and_leaves_nothing_to_reconcile(seed):
    season = Season(seed)
    season.play_out()
    world = season.t.world
    assert len(world.places) == 4 + 12 + 12
    for gang in world.gangs.values():
        assert gang["territories"] == len(world.held(gang.key, TERRITORY))
        assert gang["recruitment"] == 0
