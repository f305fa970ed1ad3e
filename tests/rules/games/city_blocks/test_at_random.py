"""Turns of random orders."""

from copy import copy
from random import Random

import pytest

from rules.engine import effects
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from tests.support.benches.city import FORMAT, HOMES, CityBench, block

BUSY = ("a1", "b1", "b2", "c1", "c2", "c3", "a3", "d3", "d4", "e5")


def crowded(random):
    """Everybody has people and businesses in B2, where the plots will not go round."""
    town = CityBench()
    for gang in HOMES:
        town.give(gang, credits=random.randrange(2500))
        for where in ("b2", "b2", *random.sample(BUSY, 2)):
            town.crew(gang, 2, where, rep=random.randrange(7))
        for kind in random.sample(town.rules.businesses[1:15], 2):
            town.own(gang, kind.slug, shops="coffee,motors")
    return town


def wishes(town, gang, random):
    """Orders that the gang could give, one after another."""
    trial, found = copy(town), []
    for where in ("b2", HOMES[gang], "", *random.sample(BUSY, 4)):
        shelves = FORMAT.turns.orders(trial.resolution(), gang, where and block(where))
        for shelf in shelves.values():
            available = random.choice(shelf)
            options = {
                asked.question.key: random.choice(asked.question.options)[0]
                for asked in trial.attempt(gang, available.verb, available.subject).asked
                if asked.question.kind == "choice"
            }
            wish = (gang, available.verb, available.subject), options | dict(available.answers)
            if not trial.attempt(*wish[0], **wish[1]).problems:
                trial.order(*wish[0], **wish[1])
                found.append(wish)
    return found


def play(town, orders, seed):
    """The dice come as they are asked for, so asking in another order would change them."""
    town, dice, stages = copy(town), Random(seed), []
    for args, answers in orders:
        town.order(*args, **answers)
    for stage in FORMAT.turns.stages:
        key = f"t{town.cycle}-{stage.slug}"
        preview = Resolution(town.rules, town.world, key, cycle=town.cycle)
        FORMAT.turns.run(preview, stage.slug, {})
        resolution = Resolution(
            town.rules, town.world, key, DiceSource(random=dice), cycle=town.cycle
        )
        FORMAT.turns.run(resolution, stage.slug, {})
        FORMAT.reconcile(resolution)
        assert (resolution.problems, resolution.needed) == ([], [])
        assert not any(each.question.gang for each in resolution.asked), (
            "not the arbitrator's to answer"
        )
        assert effects.apply(resolution.world, effects.invert(resolution.effects))[0] == town.world
        town.world = resolution.world
        stages.append(([roll.key for roll in resolution.dice_source.rolls], town.tables()))
        for table in town.tables():
            if not table.others:
                town.fight(*table.gangs, dice.choice(["win", "loss"]), stake=table.stake)
    town.cycle += 1
    return town, stages


@pytest.mark.parametrize("seed", range(4))
def test_the_order_in_which_players_submit_changes_nothing(seed):
    random = Random(seed)
    town = crowded(random)
    for turn in range(2):
        own = {gang: wishes(town, gang, random) for gang in HOMES}
        in_turn = [wish for gang in HOMES for wish in own[gang]]
        queues = {gang: iter(own[gang]) for gang in HOMES}
        mixed = [next(queues[args[0]]) for args, _ in random.sample(in_turn, len(in_turn))]
        assert mixed != in_turn
        (one, stages), (other, same) = (play(town, each, turn) for each in (in_turn, mixed))
        assert (one.world, stages) == (other.world, same)
        assert not any(one.held(gang, kind) for gang in HOMES for kind in ("plan", "clash"))
        town = one
        town.orders += 1000


def test_a_gangs_view_and_orders_rest_on_its_own_books_alone():
    random = Random(0)
    town = crowded(random)
    town, _ = play(town, [wish for gang in HOMES for wish in wishes(town, gang, random)], 0)
    whole, own = town.resolution(), town.resolution()
    own.world = town.world.around(["a"])
    for look in (
        FORMAT.turns.board,
        FORMAT.turns.dossier,
        FORMAT.turns.orders,
        FORMAT.available_orders,
    ):
        assert look(whole, "a") == look(own, "a")
    for where in map(block, BUSY):
        assert FORMAT.turns.orders(whole, "a", where) == FORMAT.turns.orders(own, "a", where)
