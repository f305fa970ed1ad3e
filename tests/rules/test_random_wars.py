"""Random campaigns, for what no single rule shows: previews, storage, undoing and ties."""

from dataclasses import replace
from random import Random

import pytest

from rules.books import Books, roll_out
from rules.necromunda import fighters
from rules.reports import Order, Report, SideReport
from rules.rolls import Tray
from rules.state import TIE
from tests.rules.veterans import Veterans, assert_reversible
from tests.support.table import RULES


def attempt(t, random, step):
    """Preview it, roll it, and see that the stored dice give the same result again."""
    t.steps += 1

    def resolve(tray):
        books = Books(t.rules, t.world, f"s{t.steps}", tray, t.in_force, t.cycle)
        outcome = step(books)
        return outcome if isinstance(outcome, Books) else books, outcome

    preview, _ = resolve(Tray())
    books, outcome, thrown = roll_out(resolve, {}, {}, random)
    if not books.problems:
        assert bool(preview.needed) == bool(thrown)
        assert resolve(Tray(thrown))[0].effects == books.effects
        assert_reversible(t.world, books)
        t.world = books.world
    return books, outcome


def skirmish(t, random):
    told = {"held_field": random.choice("ab")}
    for gang in "ab":
        fit = [each.key for each in fighters.available(t.books, gang)]
        told[f"out.{gang}"] = random.sample(fit, random.randint(0, len(fit)))
    sides = (SideReport("a", "win", attacker=True), SideReport("b", "loss", bottled=True))
    report = Report("", random.choice(RULES.scenarios).slug, t.cycle, sides, told, None, t.in_force)
    books, _ = attempt(t, random, lambda b: t.play.resolve(b, replace(report, key=b.key)))
    assert books.problems == []


def do_chores(t, random, gang):
    for chore in random.sample(chores := t.play.chores(t.books, gang), len(chores)):
        order = Order("", gang, chore.verb, chore.subject, {}, t.cycle, t.in_force)
        attempt(t, random, lambda b, o=order: t.play.carry_out(b, replace(o, key=b.key)))


@pytest.mark.parametrize("seed", range(9))
def test_a_random_war(seed):
    random = Random(seed)
    t = Veterans(RULES.houses[seed % 9].slug, random.choice(RULES.houses).slug)
    for gang in "ab":
        t.add(gang, random.choice(["bounty-hunter", "rogue-doc", "ambot"]))
    for t.cycle in range(1, 5):
        slug, t.events = random.choice(RULES.events).slug, []
        t.events = [attempt(t, random, lambda b, slug=slug: t.play.events.begin(b, slug))[1]]
        for _ in range(2):
            skirmish(t, random)
            do_chores(t, random, random.choice("ab"))
        attempt(t, random, lambda b: t.play.close_cycle(b, {"a": {}, "b": {}}, "war"))
        present = [each for gang in "ab" for each in fighters.roster(t.books, gang)]
        bonds = sum(bool(f.captor) + bool(f.state.text("claimant")) for f in present)
        assert t["a"][TIE + "b"] == t["b"][TIE + "a"] == bonds
        assert all(len(fighters.roster(t.books, gang, "leader")) <= 1 for gang in "ab")
