"""Money, the courts, people and winning, against the rulebook."""

from random import Random

import pytest

from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from rules.engine.state import GangState, World
from rules.games.catalogue import rules_for
from rules.games.city_blocks.board import grid
from tests.support.benches.city import FORMAT, CityBench, two


def test_the_counts():
    rules = rules_for(FORMAT)
    expansions = sum(bool(each.expands) for each in rules.businesses)
    counts = len(rules.shops), len(rules.skills), len(rules.mercenaries)
    assert (len(rules.businesses) - expansions, expansions, *counts) == (15, 4, 11, 20, 4)


@pytest.mark.parametrize("count", [1, 2, 5, 8, 30])
def test_a_new_city_has_room_landmarks_and_one_ring_of_rivals(count):
    gangs = {f"g{n}": GangState(f"g{n}", f"Gang {n}", "street") for n in range(count)}
    resolution = Resolution(rules_for(FORMAT), World(gangs), "d", DiceSource(random=Random(count)))
    FORMAT.deal(resolution)
    board = FORMAT.turns.board(resolution, None)
    assert len(board.squares) == board.rows * board.columns >= 5 * count + 5
    assert {square.plots for square in board.squares} == {3, 4, 5}
    landmarks = sorted(square.landmark for square in board.squares if square.landmark)
    assert landmarks == ["Bank", "Fixer", "Gun shop", "Park", "Police station"]
    assert not any(square.notes or square.units for square in board.squares)
    assert len({grid.home(resolution, gang) for gang in gangs}) == count
    if count > 1:
        assert {grid.rival(resolution, gang) for gang in gangs} == gangs.keys()
        assert all(grid.rival(resolution, gang) != gang for gang in gangs)


@pytest.mark.parametrize(
    ("house", "cash", "favours"), [("street", 1100, 0), ("corporate", 1000, 2)]
)
def test_a_gang_starts_with_two_figures(house, cash, favours):
    resolution = Resolution(rules_for(FORMAT), World({"g": GangState("g", "G", house)}), "g")
    FORMAT.found(resolution, "g", 0, 1000)
    assert [each.slug for each in resolution.world.held("g", "fighter")] == ["leader", "ganger"]
    assert (resolution["g"]["credits"], len(resolution.world.held("g", "mark"))) == (cash, favours)


def test_a_new_gang_buys_at_once_and_can_change_its_mind(town):
    town.give("a", **{grid.PLAYED: -1})
    town.order("a", "hire", skill="random", dice={"skill": 12})
    (hired,) = (each for each in town.held("a", "fighter") if each.tallies("skill"))
    town.order("a", "buy", hired.key, item="smg")
    assert (hired.tallies("skill"), town.cash()) == ({"lawyer": 1}, 860)
    town.order("a", "dismiss", hired.key)
    assert town.cash() == 1050


def borrow(town, amount):
    town.own("a", "church", "b1")
    town.crew("a", 2, "b1")
    town.order("a", "borrow", "c3", figures="a0,a1", amount=amount)
    return town.turn()


def test_a_loan_of_2000_grows_by_200_a_turn(town):
    assert borrow(town, 2000) == 2000
    debts = [town.world.gangs["a"]["debt"]]
    for _ in range(2):
        town.turn()
        debts.append(town.world.gangs["a"]["debt"])
    assert debts == [2200, 2400, 2600]
    assert "missed a payment" in town.last.flags[0]


def test_the_least_payment_is_a_twentieth_and_a_block_is_worth_1000(town):
    assert "1 to 1,000" in town.refusal("a", "borrow", "c3", amount=1001)
    borrow(town, 2000)
    assert "no more" in town.refusal("a", "borrow", "c3")
    (loan,) = town.held("a", "mark", "loan")
    town.order("a", "repay", loan.key)
    assert (town.turn(), town.world.gangs["a"]["debt"], town.last.flags) == (-100, 2300, [])
    town.order("a", "repay", loan.key, amount=2300)
    town.turn()
    assert town.world.gangs["a"]["debt"] == 0


@pytest.mark.parametrize(("die", "made"), [(1, -100), (4, -100), (5, 100), (6, 200)])
def test_gambling(town, die, made):
    town.order("a", "gamble", "c3", stake=100)
    assert town.turn({"gambling": die}) == made


@pytest.mark.parametrize(
    ("roll", "pay", "away", "is_tainted"),
    [(2, 50, 3, 0), (3, 50, 1, 1), (4, 50, 1, 1), (5, 50, 1, 0), (10, 50, 1, 0), (11, 100, 1, 0)],
)
def test_giving_blood(town, roll, pay, away, is_tainted):
    town.order("a", "donate", "c3", figures="a1")
    assert town.turn({"donor": two(roll)}) == pay
    assert (town["a1"].count("away"), town["a1"].count("tainted")) == (away, is_tainted)
    assert len(town["a1"].tallies("wound")) == is_tainted


def test_four_donors_are_taken_by_lot(town):
    town.order("a", "donate", "c3", figures=["a0", "a1", *town.crew("a", 1)])
    town.order("b", "donate", "c3", figures="b0,b1")
    assert (town.turn({"a/queue.a0": 1}), town.cash("b")) == (100, 1200)


@pytest.mark.parametrize(
    ("wound", "cost"), [("minor", 50), ("major-melee", 100), ("missing", 150), ("limb", 100)]
)
def test_healing(town, wound, cost):
    town.set("a1", **{f"wound:{wound}": 1})
    town.order("a", "heal", "c3")
    assert (town.turn(), town["a1"].tallies("wound")) == (-cost, {})


def test_training_and_advances(town):
    town.order("a", "train", "c1", figures="a1")
    assert (town.turn({"train": 2}), town["a1"].count("xp")) == (-150, 2)
    assert "takes 10 XP" in town.refusal("a", "advance", "a1")
    town.set("a1", xp=45)
    for _ in range(2):
        town.order("a", "advance", "a1", gain="shooting")
    town.order("a", "advance", "a1", gain="skill", dice={"skill": 20})
    card = FORMAT.rosters.roster(town.resolution(), "a").fighters[1]
    assert (card.xp, card.stats[0].value, card.skills[0][0]) == (5, "4+", "Pickpocket")


@pytest.mark.parametrize(
    ("level", "costs"), [(0, (150, 300, 40)), (1, (135, 270, 36)), (2, (113, 225, 30))]
)
@pytest.mark.parametrize("which", range(3))
def test_street_deal(town, level, costs, which):
    area = ("recruits", "property", "arms")[which]
    town.set("a0", **{f"skill:street-deal.{area}": level})
    town.order("a", "hire")
    town.order("a", "build", "a1", business="cabaret")
    town.order("a", "buy", item="smg")
    assert town.turn() == -(490 - (150, 300, 40)[which] + costs[which])


@pytest.mark.parametrize(
    ("roll", "cost", "lasts"), [(2, 165, False), (3, 150, False), (4, 150, True), (5, 135, True)]
)
def test_a_chip_is_tested_when_used(town, roll, cost, lasts):
    chip = "chip.street-deal.recruits.1"
    assert "no socket" in town.refusal("a", "buy", "a0", item=chip)
    town.order("a", "buy", "a0", item="chip-socket")
    town.order("a", "buy", "a0", item=chip)
    assert town.turn() == -650
    town.order("a", "hire")
    assert town.turn({"chip": two(roll)}) == -cost
    assert bool(town.held("a", "item", "chip")) == lasts


@pytest.mark.parametrize(("item", "cost"), [("sandbags", 25), ("mine", 25), ("barbed-wire", 15)])
def test_no_street_deal_covers_fortifications(town, item, cost):
    town.set("a0", **{"skill:street-deal.arms": 2})
    town.order("a", "buy", item=item)
    assert town.turn() == -cost


def test_a_lost_leg_takes_two_off_melee(town):
    town.set("a1", **{"wound:leg": 1})
    assert FORMAT.rosters.roster(town.resolution(), "a").fighters[1].stats[1].value == "-2"


def test_encumbrance_and_cyberware(town):
    town.order("a", "buy", "a1", item="lmg")
    town.order("a", "buy", "a1", item="smg")
    assert "carry 9 points" in town.refusal("a", "buy", "a1", item="heavy-body")
    assert "carry 8.5 points" in town.refusal("a", "buy", "a1", item="smg-ammo")
    town.set("a1", **{"wound:leg": 1})
    for key in ("a0", "a1"):
        town.order("a", "buy", key, item="cyber-leg")
    assert (town.turn(), town["a1"].tallies("wound")) == (-(115 + 425 + 300), {})


def test_mercenaries_go_with_their_unit_for_a_turn(town):
    town.order("a", "move", "b2")
    for _ in range(2):
        town.order("a", "mercenary", kind="medic")
    assert "outnumber" in town.refusal("a", "mercenary", kind="medic")
    assert town.turn() == -300
    hired = town.held("a", "fighter", "mercenary")
    assert [(town.where(each.key), each.text("fate")) for each in hired] == [("b2", "left")] * 2


def test_retained_mercenaries_never_outnumber_the_gang_where_they_are_sent(town):
    hired = [town.put("a", "fighter", "mercenary", block="block-a1") for _ in range(3)]
    for unit in (hired[:2], ["a0", *hired[:2]]):
        assert "outnumber" in town.refusal("a", "attack", "b2", figures=unit)
    town.order("a", "attack", "b2")
    town.march()
    assert [town.where(key) for key in ("a0", "a1", *hired)] == ["b2"] * 4 + ["a1"]


def test_a_retainer_runs_for_four_turns(town):
    town.order("a", "mercenary", kind="sniper", retain=1)
    town.turn()
    town.turn()
    town.order("a", "dismiss", town.held("a", "fighter", "mercenary")[0].key)
    assert [town.turn() for _ in range(4)] == [-75, -75, -75, 0]


def test_an_unpaid_mercenary_wrecks_a_business(town):
    den = town.own("a", "drinking-den")
    town.order("a", "mercenary", kind="sniper", retain=1)
    town.order("a", "deposit", amount=900)
    town.turn()
    assert (town.trade(), town.has(den)) == (0, False)


def test_nobody_pays_their_hated_rival(town):
    assert "hated" in town.refusal("a", "pay", whom="c")
    town.order("a", "pay", whom="b", amount=60)
    assert (town.turn(), town.cash("b")) == (-60, 1160)


def verdict(town, die, **rulings):
    town.stage("spending", {"trial": die, "appeal": 2}, **rulings)
    accused = town["a1"]
    return "appeal" if accused.count("appealing") else "jail" if accused.count("jailed") else "free"


@pytest.mark.parametrize(
    ("charge", "needs"),
    [
        *(("weapons", 2), ("wounding", 3), ("murder", 4), ("police-killing", 5)),
        *(("mugging", 3), ("laundering", 3), ("car-theft", 4), ("tax", 4)),
    ],
)
def test_each_charge(charge, needs):
    for die, outcome in ((needs - 1, "jail"), (needs, "free")):
        town = CityBench()
        town.set("a1", charge=charge)
        assert (verdict(town, die), town["a1"].count("rep")) == (outcome, 1)


@pytest.mark.parametrize(
    ("die", "rep", "lawyer", "bribe", "against", "outcome"),
    [
        (4, 1, 0, 0, 0, "jail"),
        (3, 0, 1, 0, 0, "free"),
        (2, 0, 0, 2, 0, "free"),
        (1, 0, 1, 2, 0, "jail"),
        (4, 0, 0, 0, 1, "appeal"),
        (3, 0, 0, 0, 1, "jail"),
        (4, 0, 0, 1, 1, "free"),
    ],
)
def test_what_sways_a_court(town, die, rep, lawyer, bribe, against, outcome):
    town.set("a1", charge="murder", rep=rep)
    town.set("a0", **{"skill:lawyer": lawyer})
    town.order("a", "defend", "a1", steps=bribe)
    if against:
        town.order("b", "bribe", whom="a")
    assert (verdict(town, die), town.cash()) == (outcome, 1100 - 500 * bribe)


@pytest.mark.parametrize(("die", "outcome"), [(4, "jail"), (5, "free")])
def test_an_appeal_waits_and_is_rolled_at_minus_one(town, die, outcome):
    town.set("a1", charge="murder")
    town.order("b", "bribe", whom="a")
    town.turn({"trial": 4, "appeal": 2})
    town.turn({"trial": 6})
    assert (verdict(town, die), town["a1"].count("appealed")) == (outcome, outcome == "free")


def test_a_favour_is_spent_on_one_trial(town):
    town.order("a", "favour")
    assert town.turn() == -100
    town.set("a1", charge="murder")
    town.order("a", "defend", "a1", favours=town.held("a", "mark", "favour")[0].key)
    assert (verdict(town, 3), town.held("a", "mark", "favour")) == ("free", [])


def test_the_arbitrator_states_a_sentence_and_a_jailed_leader_is_replaced(town):
    town.set("a0", charge="murder", mob=1)
    town.stage("spending", **{"sentence.a0.amount": 2})
    town.stage("income")
    assert [town[key].slug for key in ("a0", "a1")] == ["ganger", "leader"]
    assert (
        FORMAT.rosters.roster(town.resolution(), "a").fighters[1].condition
        == "In jail, until turn 3"
    )
    town.turn()
    town.order("a", "move", "b1", figures="a0,a1")


@pytest.mark.parametrize(
    ("rep", "deposit", "blocks", "points", "wins"),
    [(100, 12_000, 3, 250, True), (99, 12_000, 3, 249, False), (200, 20_000, 2, 320, False)],
)
def test_250_points_win_with_25_in_each_and_150_at_most(town, rep, deposit, blocks, points, wins):
    town.set("a0", rep=rep)
    town.give("a", deposited=deposit - 1100)
    for where in ("b1", "b2")[: blocks - 1]:
        town.own("a", "church", where)
        town.crew("a", 2, where)
    town.turn()
    assert (town.world.gangs["a"]["points"], FORMAT.phase_is_over(town.resolution())) == (
        points,
        wins,
    )


def test_a_running_business_is_worth_a_point(town):
    town.own("a", "church")
    town.trade()
    assert town.world.gangs["a"]["points"] == 11 + 10 + 1


@pytest.mark.parametrize(("cash", "title"), [(9999, "Top gang"), (10_000, "Masters of the city")])
def test_or_10000_dollars_do(cash, title):
    town = CityBench(options={"victory": "money"})
    town.give("b", credits=cash - 1100)
    town.order("b", "deposit", amount=5000)
    town.turn()
    assert [(each.title, each.gangs) for each in FORMAT.standings.honours(town.resolution())] == [
        (title, ("b",))
    ]


def test_the_arbitrator_releases_and_corrects_a_figure(town):
    town.set("a0", jailed=1, rep=4)
    town.order("a", "release", "a0", reason="Time served")
    town.order("a", "correct", "a0", rep=1, block="block-e4", reason="Misreported")
    assert town.world.gangs["a"]["reputation"] == 1
    assert town.square("a", "e4").units[0].names == ["a0"]


def test_a_player_is_warned_when_the_builders_are_sent_away(town):
    town.order("a", "build", "a1", business="church")
    town.order("a", "move", "b1")
    warned = [plan.text for plan in FORMAT.turns.planned(town.resolution(), "a") if plan.warning]
    assert warned == ["Set up in A1: church"]
    assert town.turn() == 0
