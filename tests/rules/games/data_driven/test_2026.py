"""The 2026 campaign. Gangs start on 100 credits and Reputation 1, with a Settlement."""

import pytest

from rules.engine.contest import Call
from rules.engine.state import MARK
from tests.support.benches.base import Refused
from tests.support.benches.data_driven import DataBench, notes

DOWNTIME, TAKEOVER = 4, 5


@pytest.fixture
def t():
    return DataBench()


def figures(t, gang):
    return t[gang]["credits"], t[gang]["reputation"]


@pytest.mark.parametrize("battles", [0, 2])
def test_reputation_3_with_a_settlement_and_a_bounty_den_is_paid_70(t, battles):
    t.place("a", "bounty-den")
    t.give("a", reputation=2)
    for _ in range(battles):
        t.battle("draw", rest=1)
    assert t["a"]["credits"] == 100 + 10 * battles
    paid = [(e.amount, e.reason) for e in t.close().effects if e.gang == "a" and e.reason]
    assert paid == [(15, "Settlement"), (25, "Bounty Den"), (30, "Income from Reputation")]


@pytest.mark.parametrize(
    ("cycle", "faces", "dice", "winner", "loser"),
    [
        (1, (2, 3, 2), ["2D3×10", "D3×10"], (150, 2), (120, 1)),
        (TAKEOVER, (6, 5, 4), ["2D6×10", "D6×10"], (210, 3), (140, 1)),
        (DOWNTIME, (), [], (100, 1), (100, 1)),
    ],
)
def test_rewards_go_by_phase(t, cycle, faces, dice, winner, loser):
    t.go_to(cycle)
    assert [str(roll.dice) for roll in t.battle(faces=faces).dice_source.rolls] == dice
    assert (figures(t, "a"), figures(t, "b")) == (winner, loser)


def test_a_generatorium_s_reputation_leaves_with_it(t):
    t.give("b", reputation=3)
    place = t.place("b", "generatorium")
    assert t["b"]["reputation"] == 5
    t.go_to(TAKEOVER)
    t.battle(stake=place, rest=1)
    # B also loses 1 for the Territory lost, and A gains 2 for the win.
    assert (t["a"]["reputation"], t["b"]["reputation"]) == (4, 3)
    assert (t["a"]["territories"], t["b"]["territories"]) == (2, 1)


def test_reputation_never_falls_below_1(t):
    first, second = t.place("b", "generatorium"), t.place("b", "tunnels")
    t.go_to(TAKEOVER)
    for place in (second, first):
        t.battle(stake=place, rest=1)
        assert t["b"]["reputation"] == 1


def test_a_draw_moves_nothing(t):
    t.battle("draw", stake=t.place(None, "tunnels"), faces=(1, 3))
    assert (t.held(None), figures(t, "a"), figures(t, "b")) == (["tunnels"], (110, 1), (130, 1))


@pytest.mark.parametrize(
    ("stake", "answers", "credits"),
    [
        ("tunnels", {"side_job.b": 1}, 30),
        ("tunnels", {"side_job.b": 1, "second_side_job.b": 1}, 30),
        ("fence-hangout", {"side_job.b": 1}, 60),
        ("fence-hangout", {}, 0),
        ("bounty-den", {"side_job.b": 1, "second_side_job.b": 1}, 60),
        ("corpse-farm", {"enemies_out.b": 4}, 40),
    ],
)
def test_side_jobs_and_what_the_stake_adds(t, stake, answers, credits):
    t.battle(answers=answers, stake=t.place(None, stake), rest=3)
    assert t["b"]["credits"] == 100 + 30 + credits
    assert t["b"]["takedowns"] == answers.get("enemies_out.b", 0)


def test_the_deal_is_one_each_and_three_for_the_pool_with_repeats(t):
    t.deal(faces=(3, 1, 6, 6), rest=1)
    assert t.held("a") == ["generatorium", "settlement"]
    assert t.held("b") == ["fighting-pit", "settlement"]
    assert t.held(None) == ["bullet-den"] * 6
    assert t["a"]["reputation"] == 2
    assert not t.deal().effects


def test_what_can_be_staked_in_each_phase(t):
    home = t.world.held("b", "territory")[0].key
    own, theirs, free = (t.place(gang, "tunnels") for gang in ("a", "b", None))

    def allowed():
        return [key for key in (home, own, theirs, free) if not t.objection(key)]

    assert allowed() == [free]
    t.go_to(DOWNTIME)
    assert allowed() == []
    t.go_to(TAKEOVER)
    assert allowed() == [theirs]
    t.go_to(1)
    t.battle(stake=free, rest=1)
    assert allowed() == [theirs]


@pytest.mark.parametrize(
    ("calls", "how", "is_conceded"),
    [
        ([], "declined", True),
        ([Call("b", "c", True)], "declined", False),
        ([Call("c", "b", False)], "declined", False),
        ([Call("c", "b", True, is_earlier=False)], "declined", True),
        ([Call("b", "c", True)], "forfeited", True),
    ],
)
def test_what_declining_costs(t, calls, how, is_conceded):
    t.decline(t.place(None, "tunnels"), calls, how)
    assert ("tunnels" in t.held("a")) == is_conceded
    assert (t["a"].battles, figures(t, "a")) == (0, (100, 1))


def test_the_order_is_random_and_then_lowest_rating_first():
    t = DataBench(gangs="abc")
    t.give("a", rating=50)
    t.give("c", rating=-50)
    t.open(faces=(2, 1))
    assert t.game_format.challenges.order(t.resolution) == ["b", "a", "c"]
    t.go_to(2)
    assert "C, B, A" in notes(t.open())


def test_a_gang_challenges_again_only_once_it_has_played(t):
    def objection(*calls):
        return t.game_format.challenges.objection(t.resolution, "a", calls)

    assert not objection(Call("b", "a", True))
    assert objection(Call("a", "b", True))
    assert objection(Call("a", "b", False), Call("c", "a", True))
    assert not objection(Call("a", "b", False), Call("c", "d", True))


def test_the_generator_rolls_every_table_and_the_underdog_s_tactics(t):
    t.give("a", rating=450)
    plan = t.prepare(t.place(None, "bounty-den"), faces=(1, 5, 3, 1, 2, 6, 4))
    steps = dict(plan.steps)
    assert (plan.is_complete, plan.scenario, plan.attackers) == (True, "flank-em", ["a"])
    assert [line.partition(" (")[0] for line in steps["Side Jobs"]] == [
        "A: Stitch 'em Up",
        "A: The Package",
        "B: Protect the Future",
        "B: Crippling Strike",
    ]
    assert "Take 2 more" in steps["B"][0]
    assert "A" not in steps


def test_the_form_is_paid_at_the_close_and_trade_points_are_never_saved(t):
    t.place("a", "tech-bazaar")
    t.order("a", "end-of-cycle", **{"work-territory": 1})
    t.order("a", "end-of-cycle", **{"work-territory": 5, "leader-trades": 1, "champions-trade": 2})
    assert t["a"]["credits"] == 100
    t.close()
    assert (t["a"]["credits"], t["a"]["trade-points"]) == (100 + 75 + 30 + 10, 5)
    t.order("a", "spend", "trade-points", amount=2)
    t.close()
    assert t["a"]["trade-points"] == 1
    with pytest.raises(Refused, match="0 to 5"):
        t.order("a", "end-of-cycle", **{"work-territory": 6})


def test_actions_given_late_are_paid_at_once_and_once(t):
    t.order("b", "end-of-cycle")
    t.close()
    assert ("late-actions" in t.offered("a"), "late-actions" in t.offered("b")) == (True, False)
    t.order("a", "late-actions", **{"work-territory": 2})
    assert t["a"]["credits"] == 100 + 25 + 30
    with pytest.raises(Refused, match="No actions"):
        t.order("a", "late-actions", **{"work-territory": 2})


@pytest.mark.parametrize(("stands", "later"), [("false", 45), ("true", 25)])
def test_a_boon_replaces_its_territory_s_income(stands, later):
    t = DataBench(layer=f"choices_stand = {stands}")
    t.order("a", "end-of-cycle", **{f"takes.{t.place('a', 'mine-workings')}": "boon-2"})
    assert "2 respirators" in notes(t.close())
    assert t["a"]["credits"] == 125
    t.close()
    assert t["a"]["credits"] == 125 + later


def test_a_reopened_cycle_pays_once(t):
    t.close()
    t.go_to(1)
    assert not t.close().effects


@pytest.mark.parametrize(
    ("pays", "purse", "after"), [(1, 0, (205, 85)), (0, 0, (155, 135)), (1, -110, (155, 25))]
)
def test_a_ransom_is_paid_at_the_close_or_the_captive_is_lost(t, pays, purse, after):
    battle = t.battle(answers={"captured.b": 3}, faces=(1, 1, 1, 1, 3, 5, 6))
    assert all(fate in notes(battle) for fate in ("Killed", "Held to ransom", "Freed"))
    (ransom,) = t.world.held("b", MARK)
    t.give("b", credits=purse)
    t.order("b", "end-of-cycle", **{f"pay.{ransom.key}": pays})
    t.close()
    assert (t["a"]["credits"], t["b"]["credits"]) == after
    assert not t.world.held("b", MARK)


def test_downtime_s_credits_buy_recruits_or_lapse(t):
    t.go_to(DOWNTIME)
    t.open(rest=1)
    t.order("a", "spend", "downtime-credits", amount=200)
    assert (t["a"].rating, t["a"]["downtime-credits"], t["a"]["credits"]) == (1100, 50, 100)
    t.close()
    assert (t["a"]["downtime-credits"], t["b"]["downtime-credits"]) == (0, 0)


def test_treating_a_critical_injury_costs_30(t):
    assert "Saved" in notes(t.order("a", "roll", table="treatment", faces=(4,)))
    assert t["a"]["credits"] == 70


def test_ties_go_to_wealth_and_then_are_shared():
    t = DataBench(gangs="abc")
    t.give("a", credits=10, takedowns=2)
    t.give("b", credits=10, reputation=1)
    t.give("c", takedowns=2)
    assert t.honours == {
        "Dominator": "ab",
        "Slaughterer": "a",
        "Creditor": "ab",
        "Warmonger": "",
        "Powerbroker": "b",
    }


def test_a_retired_gang_gives_up_all_but_its_home(t):
    t.place("a", "gambling-den")
    t.retire("a")
    assert (t.held("a"), t.held(None), t["a"]["reputation"]) == (
        ["settlement"],
        ["gambling-den"],
        1,
    )
