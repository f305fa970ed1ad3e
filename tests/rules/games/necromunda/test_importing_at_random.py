from hypothesis import given, settings
from hypothesis import strategies as st

from rules.engine import effects
from rules.engine.resolution import Resolution
from rules.engine.state import GangState, World
from rules.games import catalogue
from rules.games.necromunda.roster import fates, fighters
from rules.imports.statement import StatedFighter, StatedGang

FORMAT = catalogue.FORMATS["turf-war"]
RULES = catalogue.rules_for(FORMAT)
NAMES = st.sampled_from([item.name for item in RULES.items])

fighter = st.builds(
    StatedFighter,
    name=st.sampled_from(["Marl", "Tick"]),
    type=st.sampled_from(["Leader", "Ganger", "Juve"]),
    cost=st.integers(6, 400),
    source_id=st.sampled_from("1234"),
    profile=st.dictionaries(st.sampled_from(["m", "ws", "s", "t", "ld"]), st.integers(0, 9)),
    xp=st.integers(0, 9),
    advancements=st.integers(0, 1),
    gear=st.lists(NAMES | st.sampled_from(["Stub gun", "Dum dum rounds"]), max_size=6),
    status=st.sampled_from(["active", "recovery", "dead"]),
)
gang = st.builds(
    StatedGang,
    name=st.just("Moles"),
    house=st.just("Orlock"),
    source_id=st.just("tool:1"),
    figures=st.just({"credits": 5}),
    fighters=st.lists(fighter, max_size=4, unique_by=lambda each: each.source_id),
    stash=st.lists(NAMES, max_size=2),
)


def restated(world, stated, key):
    resolution = Resolution(RULES, world, key)
    FORMAT.importer.restate(resolution, {"g1": stated}, (), ())
    return resolution


@settings(max_examples=60)
@given(gang, gang)
def test_any_roster_can_be_brought_to_any_other(first, second):
    before = restated(World({"g1": GangState("g1", "Moles", "orlock")}), first, "a").world
    resolution = restated(before, second, "b")
    living = {each.source_id: each for each in second.fighters if each.status != "dead"}
    found = {f.state.text("source")[-1]: f for f in fighters.roster(resolution, "g1")}
    assert found.keys() == living.keys()
    for number, each in living.items():
        assert (found[number].cost, found[number]["xp"]) == (each.cost, each.xp)
        assert {stat: found[number].stat(stat) for stat in each.profile} == each.profile
        assert sorted(item.name for item in found[number].gear) == sorted(each.gear)
    assert restated(resolution.world, second, "c").effects == []
    assert effects.apply(resolution.world, effects.invert(resolution.effects))[0] == before
    wealth = resolution["g1"].wealth
    for item in (item for each in found.values() for item in each.gear):
        fates.move_to_stash(resolution, item)
    assert resolution["g1"].wealth == wealth
