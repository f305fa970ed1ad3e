"""Random gangs press every button that they are shown, between random battles.

RANDOM_ORDER_SEEDS and RANDOM_ORDER_ROUNDS make the search wider and longer.
"""

import os
from dataclasses import replace
from random import Random

import pytest

from rules.engine import effects
from rules.engine.questions import joined
from rules.engine.reports import Order, Report, SideReport
from rules.engine.resolution import Resolution, resolve_and_roll
from rules.games.necromunda.roster import fighters
from tests.support.benches.base import RulesBench
from tests.support.benches.resolving import RULES, WAR

HOUSES = list(RULES.house)
SEEDS = int(os.environ.get("RANDOM_ORDER_SEEDS", len(HOUSES)))
ROUNDS = int(os.environ.get("RANDOM_ORDER_ROUNDS", 2))
CARDS = WAR.rosters


class Game:
    def __init__(self, seed):
        self.random = Random(seed)
        sets = self.random.choice(["dearest", "all"])
        self.bench = RulesBench(
            HOUSES[seed % len(HOUSES)], self.random.choice(HOUSES), equipment_sets=sets
        )
        self.taken = 0

    def attempt(self, step):
        """Roll a step out. If it is not refused, check it and keep it."""
        bench = self.bench
        bench.steps += 1

        def resolve(dice_source):
            key = f"s{bench.steps}"
            resolution = Resolution(
                bench.rules, bench.world, key, dice_source, bench.in_force, bench.cycle
            )
            outcome = step(resolution)
            return (outcome if isinstance(outcome, Resolution) else resolution), outcome

        resolution, outcome, _ = resolve_and_roll(resolve, {}, {}, self.random)
        if not resolution.problems:
            check(bench.world, resolution)
            bench.world = resolution.world
        return resolution, outcome

    def guess(self, question):
        keys = [key for key, _ in question.options]
        if question.kind == "choice" and keys:
            return self.random.choice(keys)
        if question.kind == "several":
            return joined([key for key in keys if self.random.random() < 0.4][: question.most])
        if question.kind == "flag":
            return self.random.randint(0, 1)
        if question.kind == "number":
            return self.random.randint(question.least, min(question.most, question.least + 3))
        return "Some words" if question.key == "reason" else None

    def answers(self, step, fixed):
        """Answer at random, and then again for the questions which that brings up."""
        answers = dict(fixed)
        for _ in range(2):
            for asked in step(self.bench.resolution, answers).asked:
                answers.setdefault(asked.question.key, self.guess(asked.question))
        return answers

    def offered(self, gang):
        resolution, random = self.bench.resolution, self.random
        roster = CARDS.roster(resolution, gang)
        rated = [f for f in fighters.roster(resolution, gang) if not f["stabled"]]
        costs = {card.key: card.cost for card in roster.fighters}
        assert resolution[gang].rating == sum(costs[each.key] for each in rated)
        shoppers = ["", *(card.key for card in roster.fighters if card.can_shop)]
        cards = [*roster.fighters, *roster.gone]
        sources = [
            lambda: WAR.available_orders(resolution, gang),
            lambda: shelved(CARDS.recruits(resolution, gang)),
            lambda: shelved(CARDS.wares(resolution, gang, random.choice(shoppers))),
            lambda: CARDS.fighter_orders(resolution, random.choice(cards).key) if cards else [],
            lambda: [
                c
                for card in cards
                for g in (*card.gear, *card.fittings)
                for c in g.available_orders
            ],
            lambda: [available for gear in roster.stash for available in gear.available_orders],
        ]
        hiring = 12 if len(rated) < 5 else 1
        (source,) = random.choices(sources, [6, hiring, 5, 3, 1, 2])
        return [available for available in source() if not available.blocked_reason]

    def give(self, gang, verb, subject, fixed, at_random):
        bench = self.bench

        def step(resolution, answers):
            rivals = self.bench.steps % 4
            order = Order(resolution.key, gang, verb, subject, answers, bench.cycle, bench.in_force)
            return WAR.carry_out(resolution, replace(order, rivals_above=rivals))

        answers = self.answers(step, fixed) if at_random else fixed
        return self.attempt(lambda resolution: step(resolution, answers))[0]

    def press(self, gang):
        if offered := self.offered(gang):
            available, at_random = self.random.choice(offered), self.random.random() < 0.4
            resolution = self.give(
                gang, available.verb, available.subject, available.answers, at_random
            )
            assert at_random or not resolution.problems, (available, resolution.problems)
            self.taken += not resolution.problems

    def arbitrate(self, gang):
        self.give(gang, "grant", "", {}, True)
        if known := fighters.everyone(self.bench.resolution, gang):
            key, xp = self.random.choice(known).key, self.random.randint(0, 20)
            self.give(gang, "correct", key, {"xp": xp}, True)

    def fight(self):
        bench = self.bench
        results = self.random.choice([("win", "loss"), ("loss", "win"), ("draw", "draw")])
        scenario = self.random.choice(RULES.scenarios).slug
        sides = tuple(
            SideReport(gang, result, attacker=gang == "a", rating=bench[gang].rating)
            for gang, result in zip("ab", results, strict=True)
        )

        def step(resolution, answers):
            report = Report(
                resolution.key, scenario, bench.cycle, sides, answers, None, bench.in_force
            )
            WAR.resolve(resolution, report)
            return resolution

        answers = self.answers(step, {})
        if self.attempt(lambda resolution: step(resolution, answers))[0].problems:
            assert not self.attempt(lambda resolution: step(resolution, {}))[0].problems

    def next_cycle(self):
        bench = self.bench
        self.attempt(
            lambda resolution: WAR.close_cycle(resolution, {"a": {"reputation": 1}, "b": {}}, "war")
        )
        bench.cycle, bench.events = bench.cycle + 1, []
        for event in self.random.sample([e for e in RULES.events if not e.draws], 2):
            bench.events.append(self.attempt(lambda b, e=event: WAR.events.begin(b, e.slug))[1])
        for gang in "ab":
            bench.give(gang, credits=self.random.choice([0, 100, 500]), reputation=2)


def shelved(shelves):
    return [available for shelf in shelves.values() for available in shelf]


def check(before, resolution):
    after = resolution.world
    assert all(gang["credits"] >= 0 for gang in after.gangs.values())
    assert [effects.load(effects.dump(e)) for e in resolution.effects] == resolution.effects
    assert effects.apply(before, resolution.effects)[0] == after
    assert effects.apply(after, effects.invert(resolution.effects))[0] == before


@pytest.mark.parametrize("seed", range(SEEDS))
def test_every_button_works_and_the_books_add_up(seed):
    game = Game(seed)
    for _ in range(ROUNDS):
        for gang in "ab" * 12:
            game.press(gang)
        game.fight()
        game.arbitrate(game.random.choice("ab"))
        for gang in "ab" * 4:
            game.press(gang)
        game.next_cycle()
    assert game.taken > 15
