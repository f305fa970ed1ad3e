"""Random gangs press every button that they are shown, between random battles.

RANDOM_ORDER_SEEDS and RANDOM_ORDER_ROUNDS make the search wider and longer.
"""

import os
from dataclasses import replace
from random import Random

import pytest

from rules import effects
from rules.books import Books, roll_out
from rules.necromunda import fighters
from rules.questions import joined
from rules.reports import Order, Report, SideReport
from tests.support.bench import Bench
from tests.support.table import RULES, WAR

HOUSES = list(RULES.house)
SEEDS = int(os.environ.get("RANDOM_ORDER_SEEDS", len(HOUSES)))
ROUNDS = int(os.environ.get("RANDOM_ORDER_ROUNDS", 2))
CARDS = WAR.rosters


class Game:
    def __init__(self, seed):
        self.random = Random(seed)
        sets = self.random.choice(["dearest", "all"])
        self.bench = Bench(
            HOUSES[seed % len(HOUSES)], self.random.choice(HOUSES), equipment_sets=sets
        )
        self.taken = 0

    def attempt(self, step):
        """Roll a step out. If it is not refused, check it and keep it."""
        bench = self.bench
        bench.steps += 1

        def resolve(tray):
            key = f"s{bench.steps}"
            books = Books(bench.rules, bench.world, key, tray, bench.in_force, bench.cycle)
            outcome = step(books)
            return (outcome if isinstance(outcome, Books) else books), outcome

        books, outcome, _ = roll_out(resolve, {}, {}, self.random)
        if not books.problems:
            check(bench.world, books)
            bench.world = books.world
        return books, outcome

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
            for asked in step(self.bench.books, answers).asked:
                answers.setdefault(asked.question.key, self.guess(asked.question))
        return answers

    def offered(self, gang):
        books, random = self.bench.books, self.random
        roster = CARDS.roster(books, gang)
        rated = [f for f in fighters.roster(books, gang) if not f["stabled"]]
        costs = {card.key: card.cost for card in roster.fighters}
        assert books[gang].rating == sum(costs[each.key] for each in rated)
        shoppers = ["", *(card.key for card in roster.fighters if card.can_shop)]
        cards = [*roster.fighters, *roster.gone]
        sources = [
            lambda: WAR.chores(books, gang),
            lambda: shelved(CARDS.recruits(books, gang)),
            lambda: shelved(CARDS.wares(books, gang, random.choice(shoppers))),
            lambda: CARDS.fighter_chores(books, random.choice(cards).key) if cards else [],
            lambda: [c for card in cards for g in (*card.gear, *card.fittings) for c in g.chores],
            lambda: [chore for gear in roster.stash for chore in gear.chores],
        ]
        hiring = 12 if len(rated) < 5 else 1
        (source,) = random.choices(sources, [6, hiring, 5, 3, 1, 2])
        return [chore for chore in source() if not chore.bar]

    def give(self, gang, verb, subject, fixed, at_random):
        bench = self.bench

        def step(books, answers):
            rivals = self.bench.steps % 4
            order = Order(books.key, gang, verb, subject, answers, bench.cycle, bench.in_force)
            return WAR.carry_out(books, replace(order, rivals_above=rivals))

        answers = self.answers(step, fixed) if at_random else fixed
        return self.attempt(lambda books: step(books, answers))[0]

    def press(self, gang):
        if offered := self.offered(gang):
            chore, at_random = self.random.choice(offered), self.random.random() < 0.4
            books = self.give(gang, chore.verb, chore.subject, chore.answers, at_random)
            assert at_random or not books.problems, (chore, books.problems)
            self.taken += not books.problems

    def arbitrate(self, gang):
        self.give(gang, "grant", "", {}, True)
        if known := fighters.everyone(self.bench.books, gang):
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

        def step(books, answers):
            report = Report(books.key, scenario, bench.cycle, sides, answers, None, bench.in_force)
            WAR.resolve(books, report)
            return books

        answers = self.answers(step, {})
        if self.attempt(lambda books: step(books, answers))[0].problems:
            assert not self.attempt(lambda books: step(books, {}))[0].problems

    def next_cycle(self):
        bench = self.bench
        self.attempt(lambda books: WAR.close_cycle(books, {"a": {"reputation": 1}, "b": {}}, "war"))
        bench.cycle, bench.events = bench.cycle + 1, []
        for event in self.random.sample([e for e in RULES.events if not e.draws], 2):
            bench.events.append(self.attempt(lambda b, e=event: WAR.begin_event(b, e.slug))[1])
        for gang in "ab":
            bench.give(gang, credits=self.random.choice([0, 100, 500]), reputation=2)


def shelved(shelves):
    return [chore for shelf in shelves.values() for chore in shelf]


def check(before, books):
    after = books.world
    assert all(gang["credits"] >= 0 for gang in after.gangs.values())
    assert [effects.load(effects.dump(e)) for e in books.effects] == books.effects
    assert effects.apply(before, books.effects)[0] == after
    assert effects.apply(after, effects.invert(books.effects))[0] == before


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
