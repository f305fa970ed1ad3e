import pytest

from rules.engine.reports import Report, SideReport
from rules.engine.state import GangState, World
from tests.support.benches.resolving import RULES
from tests.support.benches.rosters import RosterBench


@pytest.fixture
def t():
    return RosterBench()


def xp(t, *keys):
    return [t.fighter(key)["xp"] for key in keys]


def summary(key, house="escher"):
    return GangState(key, key.upper(), house, {"reputation": 1, "turf": 1, "rating": 1000})


def test_takedowns_officers_and_rallying(t):
    out = {t.boss: t.ganger, t.second: t.ganger, t.foe: t.champion}
    own = {"rallied": t.champion, f"rallied.{t.champion}": 2}
    t.battle(out=out, rest=2, a={"aftermath": own})
    assert xp(t, t.ganger, t.champion, t.boss) == [1 + 2 + 2, 1 + 1 + 2, 1]
    assert (t.fighter(t.ganger)["takedowns"], t["a"]["takedowns"]) == (2, 3)


def test_the_leader_earns_the_bonus_from_home(t):
    t.battle(scenario="stand-off", rest=1, a={"aftermath": {"crew": t.ganger}})
    assert xp(t, t.leader, t.champion, t.ganger, t.boss) == [1, 0, 1, 1]


@pytest.mark.parametrize("as_list", [False, True])
def test_a_fighter_in_recovery_earns_nothing_and_is_flagged(t, as_list):
    t.battle(3, 1, out=[t.ganger])
    crew = [t.champion, t.ganger]
    resolution = t.battle(a={"aftermath": {"crew": crew if as_list else ",".join(crew)}})
    name = t.fighter(t.ganger).name
    assert resolution.flags == [f"{name} could not have fought for A, and earns nothing."]
    assert xp(t, t.champion, t.ganger) == [2, 1]


def test_a_beast_stays_home_with_its_owner(t):
    dog = t.add("a", "cyber-mastiff", owner=t.champion)
    t.battle(3, 1, out=[t.champion])
    t.battle()
    assert xp(t, dog) == [1]


@pytest.mark.parametrize(("scenario", "extra"), [("in-the-dark", 1), ("gang-moot", 3)])
def test_in_the_dark_pays_its_extra_once(t, scenario, extra):
    t.battle(scenario=scenario, out=dict.fromkeys(t.foes, t.ganger), rest=2)
    assert xp(t, t.ganger) == [1 + 3 + extra]


@pytest.mark.parametrize(("monsters", "enemies"), [(1, 0), (2, 0), (1, 1)])
def test_in_the_dark_a_monster_counts_as_an_enemy(t, monsters, enemies):
    slain = {"aftermath": {"feat-2": t.ganger, f"feat-2.{t.ganger}": monsters}}
    out = dict.fromkeys(t.foes[:enemies], t.ganger)
    t.battle(scenario="in-the-dark", out=out, answers={"monsters.a": monsters}, a=slain, rest=2)
    assert xp(t, t.ganger) == [1 + monsters + enemies + 1]


def test_a_mentor(t):
    t.teach(t.leader, "mentor")
    t.battle(a={"aftermath": {"mentored": t.ganger, f"mentored.{t.ganger}": 2}})
    assert xp(t, t.ganger) == [3]


@pytest.mark.parametrize(
    ("scenario", "feat", "earned"),
    [
        ("border-dispute", "feat-2", 1 + 3),
        ("sabotage", "feat-3", 1 + 1),
        ("monster-hunt", "feat-2", 1 + 5),
        ("the-gauntlet", "feat-1", 3),
        ("the-hit", "feat-2", 1 + 3),
    ],
)
def test_feats(t, scenario, feat, earned):
    t.battle(scenario=scenario, field="a", rest=5, a={"aftermath": {feat: t.ganger}})
    assert xp(t, t.ganger) == [earned]


@pytest.mark.parametrize(
    ("scenario", "earned"), [("gang-moot", 3), ("in-the-dark", 3), ("the-gauntlet", 1)]
)
def test_takedowns_stack_only_when_worded_as_extra(t, scenario, earned):
    t.battle(scenario=scenario, out={t.foe: t.ganger}, rest=2)
    assert xp(t, t.ganger) == [earned]


@pytest.mark.parametrize("scenario", sorted(RULES.scenario))
def test_every_scenario_against_a_roster_and_against_a_summary(t, scenario):
    out = {t.ganger: t.foe, t.boss: t.champion}
    t.battle(scenario=scenario, out=out, field="a", rest=6)
    assert t.fighter(t.second).rank == "leader"
    assert xp(t, t.champion)[0] >= 2 + 1 + (scenario != "the-gauntlet")
    t.world = World({**t.world.gangs, "c": summary("c")}, t.world.holdings)
    t.cycle, before = 2, xp(t, t.champion)[0]
    sides = (SideReport("c", "win", attacker=True), SideReport("a", "loss", bottled=True))
    told = {"out.a": t.gangers[1], "kills.a": t.champion, f"kills.a.{t.champion}": 2}
    told |= {f"officers.{t.champion}": 1}
    t.do(
        lambda resolution: t.game_format.resolve(resolution, Report("r", scenario, 2, sides, told)),
        rest=3,
    )
    assert t.status(t.gangers[1]) == "recovery"
    assert xp(t, t.champion)[0] - before >= 3 + (scenario != "the-gauntlet")


def test_venators_claim_the_dead_whoever_killed_them(t):
    t.world = World({**t.world.gangs, "c": summary("c", "venators")}, t.world.holdings)
    sides = (SideReport("a", "loss"), SideReport("b", "win"), SideReport("c", "loss"))
    told = {"out.a": t.ganger, f"by.{t.ganger}": t.foe, "held_field": "none"}
    t.do(
        lambda resolution: t.game_format.resolve(
            resolution, Report("r", "free-form", 1, sides, told)
        ),
        (6, 6),
    )
    assert (t["c"]["credits"], t.gain("b")) == (30, 0)
