"""Winning an Ambush gives +1 for the win and +1 for the Reputation."""

import pytest

from rules.games.necromunda.roster import fighters
from tests.support.benches.base import Refused
from tests.support.benches.rosters import RosterBench

SPAWN_STATS = ("ws", "s", "t", "w", "i", "a")


@pytest.fixture
def t():
    return RosterBench("chaos-cult")


def favours(t):
    return [mark.text("god") for mark in t.resolution.world.marks("a", "favour")]


@pytest.mark.parametrize(
    ("result", "bottled", "needed"),
    [("win", False, 7), ("draw", False, 9), ("loss", False, 10), ("loss", True, 11)],
)
@pytest.mark.parametrize("short", [0, 1])
def test_the_battle_sways_the_ritual(t, result, bottled, needed, short):
    t.give("a", reputation=3)
    t.battle(result=result, a={"bottled": bottled})
    t.order("a", "ritual", faces=(5, needed - 5 - short), god="nurgle")
    assert favours(t) == ["nurgle"] * (not short)
    assert "ritual" not in t.order_types("a")


@pytest.mark.parametrize(
    ("god", "faces", "after"),
    [
        ("nurgle", (5, 5), ["khorne"]),
        ("nurgle", (5, 6), ["nurgle"]),
        ("nurgle", (2, 2), []),
        ("khorne", (1, 2), ["khorne"]),
        ("khorne", (1, 1), []),
    ],
)
def test_a_second_ritual(t, god, faces, after):
    t.battle()
    t.order("a", "ritual", faces=(6, 6), god="khorne")
    t.battle(result="draw")
    t.order("a", "ritual", faces=faces, god=god)
    assert favours(t) == after


def test_only_the_latest_battle_counts(t):
    t.battle(result="loss")
    t.battle()
    t.order("a", "ritual", faces=(3, 4), god="khorne")
    assert (favours(t), "ritual" in t.order_types("a")) == (["khorne"], False)


def test_a_captive_is_sacrificed_once_they_could_be_sold(t):
    t.seize(t.foe)
    with pytest.raises(Refused):
        t.order("a", "ritual", rest=2, offering=t.foe)
    t.battle()
    t.order("a", "ritual", faces=(2, 3), god="khorne", offering=t.foe)
    assert (favours(t), t.status(t.foe), t["b"].rating) == (["khorne"], "dead", 375)


def test_the_focus_gains_experience(t):
    t.battle()
    t.order("a", "ritual", faces=(1, 6, 6, 4), offering="focus")
    assert t.fighter(t.champion)["xp"] == 1 + 4


@pytest.mark.parametrize(
    ("faces", "profile"),
    [
        ((1,) * 6, (5, 3, 4, 1, 5, 1)),
        *(((face,) * 6, (4, 4, 5, 2, 4, 2)) for face in range(2, 6)),
        ((6,) * 6, (3, 5, 6, 3, 3, 3)),
        ((1, 3, 6, 1, 5, 6), (5, 4, 6, 1, 4, 3)),
    ],
)
def test_the_spawn_table(t, faces, profile):
    t.equip(t.champion, "autogun", value=15)
    t.battle()
    before = t["a"].rating
    t.order("a", "ritual", faces=(1, 1, 1, *faces), offering="focus")
    (spawn,) = fighters.roster(t.resolution, "a", "spawn")
    assert tuple(spawn.stat(stat) for stat in SPAWN_STATS) == profile
    assert (t["a"].rating - before, t.status(t.champion), t.stash("a")) == (130 - 75, "dead", [])


@pytest.mark.parametrize(
    ("faces", "spawn", "helot"),
    [
        ((2, 3, 4), "active", "active"),
        ((2, 3, 3), "left", "active"),
        ((1, 6, 2, 3, 1), "active", "recovery"),
    ],
)
def test_helots_restrain_the_spawn_even_if_they_did_not_fight(t, faces, spawn, helot):
    key = t.add("a", "chaos-spawn")
    t.battle(*faces, a={"aftermath": {"crew": key}})
    assert (t.status(key), t.status(t.ganger), t.fighter(key)["xp"]) == (spawn, helot, 0)


def test_a_fallen_spawn_is_restrained_without_a_roll(t):
    key = t.add("a", "chaos-spawn")
    t.battle(out=[key])
    assert t.status(key) == "active"
