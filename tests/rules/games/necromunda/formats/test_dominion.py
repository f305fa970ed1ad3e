"""Dominion's phases, stakes, Downtime, changes to the common rules, and Triumphs."""

from collections import Counter
from dataclasses import replace

import pytest

from rules.engine.contest import Terms
from rules.engine.state import ITEM, World, tally
from rules.games.necromunda.formats.dominion import OldKingdoms
from rules.games.necromunda.roster import advancement
from tests.support.benches.base import Refused, added
from tests.support.benches.dominion import DOMINION, DominionBench
from tests.support.benches.resolving import notes


@pytest.mark.parametrize(
    ("cycles", "run"), [(1, "t"), (2, "ot"), (3, "odt"), (4, "oodt"), (7, "ooodttt")]
)
def test_the_run_of_phases(cycles, run):
    assert "".join(phase[0] for phase in DOMINION.calendar.schedule(cycles)) == run
    assert "".join(phase[0] for phase in OldKingdoms().calendar.schedule(cycles)) == run.replace(
        "o", "t"
    )


def test_the_occupation_ends_once_every_territory_is_held():
    t = DominionBench(phase="occupation", homes=True)
    assert not DOMINION.phase_is_over(t.resolution)
    place = t.hold(None, "wastes")
    assert not DOMINION.phase_is_over(t.resolution)
    t.move(place, "a")
    assert DOMINION.phase_is_over(t.resolution)


@pytest.mark.parametrize(
    ("phase", "scenario", "allowed"),
    [
        ("occupation", "", [None]),
        ("takeover", "", [None, "b"]),
        ("takeover", "rescue-mission", []),
        ("downtime", "", []),
    ],
)
def test_what_can_be_staked(phase, scenario, allowed):
    t = DominionBench(phase=phase, homes=True, others=["escher"])
    for holder in (None, "a", "b", "c"):
        t.hold(holder, "wastes")
    terms = [Terms(("a", "b"), place.key, scenario, "a") for place in t.world.places]
    stakes = [
        each.stake for each in terms if not DOMINION.stakes.objection(t.resolution, each, None)
    ]
    assert Counter(t.holder(stake) for stake in stakes) == Counter(allowed)
    assert DOMINION.stakes.is_expected(t.resolution, scenario) == bool(allowed)


def test_a_draw_moves_nothing_and_a_missing_stake_is_only_flagged():
    t = DominionBench(phase="occupation")
    place = t.hold(None, "wastes")
    t.battle(result="draw", stake=place)
    assert t.holder(place) is None
    assert "Nothing was at stake." in t.battle().flags
    t.battle(result="loss", stake=place)
    assert (t.holder(place), t["b"]["territories"]) == ("b", 1)


def test_no_turf_no_working_it_and_no_favours():
    t = DominionBench("orlock", "venators")
    t.battle(scenario="claim-the-spire", rest=1)
    t.battle(scenario="downtown-dust-up", rest=1)
    assert (t["a"]["turf"], t.world.places) == (0, [])
    t.turn("takeover")
    assert not {"work", "petition"} & {*t.order_types("a"), *t.order_types("b")}


def concede(t, *gangs, how="declined", **terms):
    return t.do(lambda resolution: DOMINION.walk_over(resolution, Terms(gangs, **terms), how))


def test_a_declined_challenge_gives_the_territory_and_its_boons_but_is_no_battle():
    t = DominionBench()
    place = t.hold("b", "mine-workings")
    concede(t, "b", "a", how="forfeited", stake=place, challenger="a")
    assert t.holder(place) == "b"
    concede(t, "a", "b", stake=place, challenger="a")
    assert [t["a"][c] for c in ("territories", "reputation", "wins")] == [1, 3, 0]
    assert t.gain("a") == 0


def test_a_declined_rescue_frees_the_captives_and_a_forfeited_one_dooms_them():
    t = DominionBench()
    t.seize(t.ganger)
    concede(t, "b", "a", how="forfeited", scenario="rescue-mission", challenger="a")
    assert "sell-captives" in t.order_types("b")
    concede(t, "a", "b", scenario="rescue-mission", challenger="a")
    assert t.status(t.ganger) == "active"


def test_a_territory_paid_as_a_ransom_takes_its_boons_along():
    t = DominionBench()
    t.seize(t.ganger)
    place = t.hold("a", "fighting-pit")
    t.take_order("a", "take-on")
    t.order("a", "offer", t.ganger, **{"also-1": place})
    t.take_order("b", "deal")
    assert (t.roster("a", "scum"), t["b"]["reputation"]) == ([], 3)


def test_the_wastes_pick_the_stake_only_in_the_occupation():
    t = DominionBench(phase="occupation")
    t.hold("a", "wastes")
    assert [DOMINION.stakes.can_name_another(t.resolution, gang) for gang in "ab"] == [True, False]
    t.turn("takeover")
    assert not DOMINION.stakes.can_name_another(t.resolution, "a")


@pytest.mark.parametrize("roll", range(2, 13))
def test_the_scenario_table(roll):
    t = DominionBench()
    t.hold("a", "tunnels")
    plan = t.prepare({"scenario": "looters"}, roll // 2, roll - roll // 2, challenger="b")
    fixed = {2: "border-dispute", 3: "stand-off", 4: "sabotage"}.get(roll // 2)
    assert plan.scenario == (fixed or "looters")
    assert plan.is_complete
    assert plan.attackers == ["b"] * (plan.scenario in ("looters", "sabotage"))
    chooser = "" if fixed else f", and chosen by {'A' if roll < 4 else 'B'}"
    assert plan.steps[1][1][0] == f"Rolled {roll}{chooser}."


def test_in_the_occupation_the_challenger_need_not_attack():
    t = DominionBench(phase="occupation")
    assert not t.prepare({}, 4, 4, 2, challenger="a").is_complete
    assert t.prepare({"attacker": "b"}, 4, 4, 2, challenger="a").attackers == ["b"]


def test_the_wastes_spring_an_ambush_on_a_passed_intelligence_check():
    t = DominionBench()
    terms = {"stake": t.hold("b", "wastes"), "challenger": "a"}
    passed = t.prepare({"ambush": "yes"}, 6, 6, **terms)
    assert (passed.scenario, passed.attackers) == ("ambush", ["b"])
    failed = t.prepare({"ambush": "yes"}, 1, 1, 4, 4, **terms)
    assert (failed.scenario, failed.attackers) == ("sabotage", ["a"])


def resting(**more):
    t = DominionBench(**more)
    t.battle()
    t.turn("downtime")
    return t


def test_downtime_heals_ransoms_and_promotes_once():
    t = DominionBench()
    juve = t.add("a", "orlock-juve", advancements=5)
    t.seize(t.ganger)
    t.put(t.leader, "recovery", "hurt")
    t.turn("downtime")
    assert (t.status(t.leader), t.status(t.ganger)) == ("active", "active")
    assert (t.fighter(juve).rank, t.gain("a"), t.gain("b")) == ("champion", 0, 30)
    t.turn("downtime")
    assert t["a"]["recruitment"] == 250
    t.turn("takeover")
    assert (t["a"]["recruitment"], t.gain("a")) == (0, 0)


def test_the_250_credits_pay_for_recruits_and_their_gear_before_the_stash():
    t = resting()
    assert t["a"].wealth == 1380
    recruit = t.hire("a", "orlock-ganger", "autogun")
    assert (t["a"]["recruitment"], t.gain("a")) == (180, 0)
    t.buy(t.ganger, "autogun")
    t.hire("a", "hive-scum")
    assert (t["a"]["recruitment"], t.gain("a")) == (180, -45)
    for _ in range(3):
        t.order("a", "copy", recruit)
    assert (t["a"]["recruitment"], t.gain("a")) == (0, -75)
    t.turn("takeover")
    t.turn("downtime")
    t.buy(recruit, "stub-gun")
    assert (t["a"]["recruitment"], t.gain("a")) == (250, -80)


def test_the_shops_count_the_250_credits():
    t = resting()
    t.give("a", credits=-1000)
    offers = DOMINION.rosters.recruits(t.resolution, "a")
    bars = {
        available.subject: available.blocked_reason
        for shelf in offers.values()
        for available in shelf
    }
    assert (bars["orlock-ganger"], bars["hive-scum"]) == ("", "30 credits short.")


def test_neither_a_refund_nor_a_sale_gets_them_into_the_stash():
    t = DominionBench()
    t.turn("downtime")
    t.order("a", "dismiss", t.hire("a", "orlock-ganger", "autogun"))
    assert (t["a"]["recruitment"], t.gain("a")) == (250, 0)
    t.battle()
    recruit = t.hire("a", "orlock-ganger")
    item = t.buy(recruit, "frag-grenades")
    t.buy(recruit, "filter-plugs")
    t.order("a", "stash", item)
    t.order("a", "sell", item, [1])
    assert t.gain("a") == 0


def test_a_summary_gang_spends_them_too():
    t = resting(summary="a")
    t.take_order("a", "fresh-recruits", cost=200)
    with pytest.raises(Refused, match="cannot spend"):
        t.take_order("a", "fresh-recruits", cost=151)
    t.take_order("a", "fresh-recruits", cost=80)
    assert [t["a"][c] for c in ("recruitment", "credits", "rating")] == [0, 70, 1180]
    assert "fresh-recruits" not in t.order_types("a")


def test_a_side_battle_gives_only_experience_and_injuries():
    t = DominionBench("venators", phase="downtime", homes=True)
    t.teach(t.leader, "fixer")
    resolution = t.battle(6, 6, scenario="stand-off", out={t.foe: t.ganger})
    assert (t.status(t.foe), t.fighter(t.ganger)["xp"]) == ("dead", 3)
    assert [(t.gain(gang), t[gang]["reputation"]) for gang in "ab"] == [(0, 2)] * 2
    assert resolution.flags == []
    assert "side battle" in notes(resolution, None)


def test_only_rises_of_the_same_characteristic_cost_more():
    t = DominionBench()
    juve = t.add("a", "orlock-juve", xp=5)
    t.put(t.champion, "xp", 5)
    for key, prices in ((t.champion, [7, 5, 6]), (juve, [5, 5, 6])):
        t.order("a", "advance", key, advancement="m")
        options = dict(advancement.affordable(t.resolution, t.fighter(key), 1000))
        assert [options[name].xp for name in ("m", "i", "random-primary")] == prices


def test_a_gangers_roll_costs_six():
    t = DominionBench()
    t.put(t.ganger, "xp", 8)
    t.order("a", "advance", t.ganger, [1, 1])
    assert t.fighter(t.ganger)["xp"] == 2


def test_recovery_clears_in_time_for_a_post_battle_action():
    t = DominionBench()
    t.put(t.leader, "recovery", "hurt")
    t.battle()
    assert t.fighter(t.leader)[tally("action", 1)] == 1


def test_any_number_of_rare_items_with_or_without_a_trader_until_the_next_battle():
    t = DominionBench()
    t.battle()
    t.order("a", "trade", faces=[4, 5], traders="none")
    for _ in range(3):
        assert added(t.order("a", "buy", item="medicae-kit"), ITEM)
    with pytest.raises(Refused, match=r"Rare \(12\)"):
        t.order("a", "buy", item="chem-synth")
    t.battle()
    with pytest.raises(Refused, match=r"Rare \(9\)"):
        t.order("a", "buy", item="medicae-kit")


@pytest.mark.parametrize(("hunter", "status"), [(False, "active"), (True, "captured")])
def test_a_bounty_hunter_adds_one_to_the_capture_roll(hunter, status):
    t = DominionBench()
    if hunter:
        t.add("a", "bounty-hunter")
    t.battle(1, 2, 5, 6, out=[t.foe], field="a", rest=1)
    assert t.status(t.foe) == status
    paper = DominionBench(summary="a")
    paper.battle(1, 2, 5, 6, out=[paper.foe], field="a", answers={"hunter.a": int(hunter)})
    assert paper.status(paper.foe) == status


def triumphs(t):
    return {
        honour.title: "".join(honour.gangs) for honour in DOMINION.standings.honours(t.resolution)
    }


def test_the_five_triumphs_and_none_on_a_tie():
    t = DominionBench(others=["escher"], summary="abc", homes=True)
    assert set(triumphs(t).values()) == {""}
    t.hold("a", "wastes")
    t.give("b", takedowns=3, wins=1, losses=1, reputation=4)
    t.give("c", takedowns=2, draws=3, credits=5, reputation=4)
    assert triumphs(t) == {
        "Dominator": "a",
        "Slaughterer": "b",
        "Creditor": "c",
        "Warmonger": "c",
        "Powerbroker": "",
    }
    assert sorted("abc", key=lambda gang: DOMINION.standings.sort_key(t[gang])) == ["b", "c", "a"]


def test_no_triumph_for_a_score_of_nothing_or_a_gang_that_has_left():
    t = DominionBench(homes=True)
    t.give("b", takedowns=9)
    t.world = World({"a": t["a"], "b": replace(t["b"], contends=False)}, t.world.holdings)
    assert [title for title, gang in triumphs(t).items() if gang] == [
        "Dominator",
        "Creditor",
        "Powerbroker",
    ]
    t.world = World()
    assert set(triumphs(t).values()) == {""}
