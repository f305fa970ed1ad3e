"""Who is taken to have fought. Each gang here has ten fit fighters."""

import pytest

from tests.support.benches.rosters import RosterBench


@pytest.fixture
def t():
    t = RosterBench()
    t.gangers += [t.add("a", "orlock-ganger") for _ in range(5)]
    t.foes += [t.add("b", "goliath-ganger") for _ in range(5)]
    return t


def fought(t, gang):
    return {h.key for h in t.world.held(gang, "fighter") if h.count("battles")}


def question(resolution, gang):
    return next(
        a.question for a in resolution.asked if (a.question.gang, a.question.key) == (gang, "crew")
    )


def test_a_shoot_out_pays_only_those_known_to_have_fought(t):
    resolution = t.battle(1, 2, scenario="shoot-out", out={t.foe: t.ganger})
    assert (fought(t, "a"), fought(t, "b")) == ({t.ganger}, {t.foe})
    assert not question(resolution, "a").minor
    assert "A list 1 of a crew of 2 to 4. Only those listed earn Experience." in resolution.flags


@pytest.mark.parametrize(("size", "flagged"), [(2, False), (4, False), (5, True)])
def test_a_crew_beyond_the_dice_is_flagged(t, size, flagged):
    resolution = t.battle(scenario="shoot-out", a={"aftermath": {"crew": t.gangers[:size]}})
    assert fought(t, "a") == set(t.gangers[:size])
    assert any(flag.startswith("A list") for flag in resolution.flags) == flagged


def test_one_who_rallied_was_in_the_crew_that_nobody_listed(t):
    t.battle(scenario="shoot-out", a={"aftermath": {"rallied": [t.gangers[-1]]}})
    assert (fought(t, "a"), t.fighter(t.gangers[-1])["xp"]) == ({t.gangers[-1]}, 1 + 1)


def test_a_pitfight_has_one_winner(t):
    t.battle(scenario="pitfight", rest=3)
    assert (fought(t, "a"), fought(t, "b")) == ({t.champion}, {t.second})
    assert [t.fighter(key)["xp"] for key in (t.champion, t.leader, t.second)] == [1 + 3, 0, 1]


def test_of_two_champions_the_one_named_was_in_the_pit(t):
    other = t.add("a", "orlock-champion")
    t.add("b", "goliath-champion")
    t.battle(scenario="pitfight", out={t.second: other}, rest=2)
    assert (fought(t, "a"), fought(t, "b")) == ({other}, {t.second})


def test_a_gang_within_the_limit_is_not_stopped_to_ask(t):
    t.add("b", "goliath-juve")
    resolution = t.battle(scenario="stand-off", rest=1)
    assert (question(resolution, "a").minor, question(resolution, "b").minor) == (True, False)
    assert (len(fought(t, "a")), len(fought(t, "b"))) == (10, 10)


def test_reinforcements_are_paid_unless_unticked(t):
    resolution = t.battle(scenario="border-dispute", field="a", rest=1)
    assert (len(fought(t, "a")), question(resolution, "a").minor) == (10, False)


def test_the_leader_attends_a_moot_on_top_of_the_crew(t):
    crew = {"aftermath": {"crew": [t.leader, t.champion, *t.gangers]}}
    resolution = t.battle(scenario="gang-moot", rest=1, a=crew)
    assert not any("list" in flag for flag in resolution.flags)
    assert (t.boss in fought(t, "b"), len(fought(t, "b"))) == (True, 1 + 7)
