"""Random campaigns, for what no single rule shows: previews, storage, undoing and ties."""

from dataclasses import replace
from random import Random

import pytest

from rules.engine.reports import Order, Report, SideReport
from rules.engine.resolution import Resolution, resolve_and_roll
from rules.engine.rolls import DiceSource
from rules.engine.state import TIE
from rules.games.necromunda.roster import fighters
from tests.support.benches.resolving import RULES
from tests.support.benches.rosters import RosterBench, assert_reversible


def attempt(t, random, step):
    """Preview it, roll it, and see that the stored dice give the same result again."""
    t.steps += 1

    def resolve(dice_source):
        resolution = Resolution(t.rules, t.world, f"s{t.steps}", dice_source, t.in_force, t.cycle)
        outcome = step(resolution)
        return outcome if isinstance(outcome, Resolution) else resolution, outcome

    preview, _ = resolve(DiceSource())
    resolution, outcome, thrown = resolve_and_roll(resolve, {}, {}, random)
    if not resolution.problems:
        assert bool(preview.needed) == bool(thrown)
        assert resolve(DiceSource(thrown))[0].effects == resolution.effects
        assert_reversible(t.world, resolution)
        t.world = resolution.world
    return resolution, outcome


def skirmish(t, random):
    told = {"held_field": random.choice("ab")}
    for gang in "ab":
        fit = [each.key for each in fighters.available(t.resolution, gang)]
        told[f"out.{gang}"] = random.sample(fit, random.randint(0, len(fit)))
    sides = (SideReport("a", "win", attacker=True), SideReport("b", "loss", bottled=True))
    report = Report("", random.choice(RULES.scenarios).slug, t.cycle, sides, told, None, t.in_force)
    resolution, _ = attempt(
        t, random, lambda b: t.game_format.resolve(b, replace(report, key=b.key))
    )
    assert resolution.problems == []


def give_orders(t, random, gang):
    for available in random.sample(
        available_orders := t.game_format.available_orders(t.resolution, gang),
        len(available_orders),
    ):
        order = Order("", gang, available.verb, available.subject, {}, t.cycle, t.in_force)
        attempt(t, random, lambda b, o=order: t.game_format.carry_out(b, replace(o, key=b.key)))


@pytest.mark.parametrize("seed", range(9))
def test_a_random_war(seed):
    random = Random(seed)
    t = RosterBench(RULES.houses[seed % 9].slug, random.choice(RULES.houses).slug)
    for gang in "ab":
        t.add(gang, random.choice(["bounty-hunter", "rogue-doc", "ambot"]))
    for t.cycle in range(1, 5):
        slug, t.events = random.choice(RULES.events).slug, []
        t.events = [attempt(t, random, lambda b, slug=slug: t.game_format.events.begin(b, slug))[1]]
        for _ in range(2):
            skirmish(t, random)
            give_orders(t, random, random.choice("ab"))
        attempt(t, random, lambda b: t.game_format.close_cycle(b, {"a": {}, "b": {}}, "war"))
        present = [each for gang in "ab" for each in fighters.roster(t.resolution, gang)]
        bonds = sum(bool(f.captor) + bool(f.state.text("claimant")) for f in present)
        assert t["a"][TIE + "b"] == t["b"][TIE + "a"] == bonds
        assert all(len(fighters.roster(t.resolution, gang, "leader")) <= 1 for gang in "ab")
