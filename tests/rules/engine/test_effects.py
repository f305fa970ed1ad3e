from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.engine import effects
from rules.engine.effects import Add, Adjust, Blocked, Remove, Set
from rules.engine.state import FIGHTER, ITEM, GangState, HoldingState, World
from rules.pairing import zones
from tests.support.benches.resolving import RULES, fight, place, world


@given(
    st.sampled_from(sorted(RULES.scenario)),
    st.sampled_from(["win", "loss", "draw"]),
    st.integers(1, 6),
)
def test_any_battle_survives_storage_and_its_inverse_restores_the_world(scenario, result, face):
    start = world(place("drinking-hole"), place("workshop", "b"))
    resolution = fight(scenario, result, start=start, cycle=2, rest=face, b={"bottled": True})
    assert resolution.problems == []
    stored = [effects.load(effects.dump(effect)) for effect in resolution.effects]
    assert effects.apply(start, stored)[0] == resolution.world
    back, _ = effects.apply(resolution.world, effects.invert(stored))
    assert back.holdings == start.holdings
    for key, gang in back.gangs.items():
        assert {c: n for c, n in gang.counters.items() if n} == start.gangs[key].counters


@pytest.mark.parametrize(
    "effect",
    [
        Adjust("a", "credits", -101, ""),
        Add(place("workshop"), ""),
        Remove(place("workshop", "b"), ""),
    ],
)
def test_preconditions(effect):
    with pytest.raises(Blocked):
        effects.apply(world(place("workshop")), [effect])


@given(
    st.lists(st.sampled_from("uvwxyz"), min_size=1, max_size=30), st.integers(1, 5), st.integers()
)
def test_the_draw_balances_zones_and_separates_houses(houses, count, seed):
    gangs = {f"g{n}": house for n, house in enumerate(houses)}
    drawn = zones.draw(gangs, range(count), Random(seed))
    for members in [gangs, *([g for g in gangs if gangs[g] == house] for house in set(houses))]:
        sizes = Counter(drawn[gang] for gang in members)
        assert max(sizes.values()) - min(sizes[zone] for zone in range(count)) <= 1


def test_a_newcomer_goes_to_the_smallest_zone_and_away_from_their_house():
    assert zones.place("escher", [1, 2], [(1, "orlock"), (1, "orlock"), (2, "escher")]) == 2
    assert zones.place("escher", [1, 2], [(1, "escher"), (2, "orlock")]) == 2


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3), st.integers(1, 90)), max_size=30))
def test_a_long_batch_shifts_the_figures_as_its_effects_would_one_by_one(steps):
    start = now = World({"a": GangState("a", "A", "orlock", has_roster=True)})
    lines = []
    for number, choice, amount in steps:
        key, bearer = f"h{number}", f"h{choice}" if choice < 2 else None
        if held := now.holdings.get(key):
            field, new = (
                ("bearer", bearer) if held.kind == ITEM else ("stabled", choice % 2 or None)
            )
            change = Set("a", key, key, field, held.fields.get(field), new, "")
            effect = change if amount % 3 else Remove(held, "")
        else:
            kind, figure = (FIGHTER, "worth") if number < 2 else (ITEM, "value")
            effect = Add(HoldingState(key, kind, "x", key, "a", {figure: amount}), "")
        with suppress(Blocked):
            now, [line] = effects.apply(now, [effect])
            lines.append(line)
    assert effects.apply(start, [line.effect for line in lines]) == (now, lines)
