"""Both gangs start on 100 credits, Reputation 5 and Turf 3, and have not met."""

import pytest

from rules.data.tables import look_up
from rules.engine.reports import Report, SideReport
from rules.games.necromunda.options import NecromundaOptions
from tests.support.benches.resolving import (
    RULES,
    WAR,
    fight,
    figures,
    gang,
    held,
    notes,
    place,
    run,
    world,
)

BOTTLED = {"bottled": True}


@pytest.mark.parametrize(
    ("scenario", "result", "answers", "faces", "a", "b"),
    [
        ("stand-off", "win", {}, (4, 2), (140, 8, 3), (110, 6, 3)),
        ("stand-off", "draw", {}, (4, 2), (120, 6, 3), (110, 6, 3)),
        ("stand-off", "win", {"most_points": "b"}, (3, 6), (115, 6, 3), (160, 8, 3)),
        ("looters", "win", {"claimed": 3}, (1, 2, 3), (160, 9, 3), (40, 7, 3)),
        ("looters", "win", {"claimed": 4}, (3, 3, 3, 3), (200, 10, 3), (0, 6, 3)),
        ("looters", "loss", {"spoiled": 1}, (), (100, 6, 3), (100, 9, 3)),
        ("ambush", "win", {}, (), (100, 6, 3), (100, 5, 3)),
        ("ambush", "loss", {}, (), (100, 5, 3), (100, 7, 3)),
        ("ambush", "loss", {"fate": "even"}, (), (100, 5, 3), (100, 5, 3)),
        ("border-dispute", "win", {}, (5, 2, 5), (150, 8, 4), (120, 4, 2)),
        ("border-dispute", "draw", {}, (1, 3), (110, 6, 3), (130, 6, 3)),
        ("sabotage", "win", {}, (6,), (160, 9, 3), (100, 5, 2)),
        ("sabotage", "loss", {}, (2,), (100, 6, 3), (120, 6, 3)),
        ("rescue-mission", "win", {"freed": 2}, (), (100, 9, 3), (100, 3, 3)),
        ("rescue-mission", "loss", {}, (), (100, 5, 3), (100, 5, 3)),
        ("free-form", "win", {"credits.a": 30, "turf.b": -1}, (), (130, 5, 3), (100, 5, 2)),
    ],
)
def test_standard_rewards(scenario, result, answers, faces, a, b):
    resolution = fight(scenario, result, answers=answers, faces=faces)
    assert (figures(resolution, "a"), figures(resolution, "b")) == (a, b)


@pytest.mark.parametrize(
    ("scenario", "penalty"),
    [("stand-off", 1), ("looters", 0), ("ambush", 1), ("border-dispute", 1), ("sabotage", 1)],
)
def test_bottling_out(scenario, penalty):
    stood, fled = (fight(scenario, "loss", rest=2, a={"bottled": b}) for b in (False, True))
    assert stood["a"]["reputation"] - fled["a"]["reputation"] == penalty


def test_gains_come_before_losses_and_nothing_falls_below_one():
    start = world(gang("b", reputation=1, turf=1))
    resolution = fight("border-dispute", start=start, rest=1, b=BOTTLED)
    assert figures(resolution, "b") == (110, 1, 1)


def test_a_second_meeting_earns_no_bonus():
    first = fight("stand-off", rest=1)
    assert fight("stand-off", start=first.world, rest=1)["a"]["reputation"] == 5 + 3 + 2


def test_new_turf_holds_a_special_territory_on_a_six():
    assert held(fight("border-dispute", faces=(1, 1, 6, 4, 1)), "a") == ["drinking-hole"]


@pytest.mark.parametrize(
    ("faces", "kept"), [((2,), ["settlement", "workshop"]), ((1, 1), ["workshop"])]
)
def test_lost_turf_takes_a_random_territory_on_a_one(faces, kept):
    start = world(place("settlement", "b", "p1"), place("workshop", "b", "p2"))
    assert held(fight("border-dispute", start=start, faces=(1, 1, 1, *faces)), "b") == kept


@pytest.mark.parametrize(("face", "kept"), [(1, []), (2, []), (3, ["workshop"])])
def test_sabotage_of_a_territory(face, kept):
    start = world(place("workshop", "b"))
    resolution = fight("sabotage", start=start, answers={"target": "workshop"}, faces=(1, face))
    assert (held(resolution, "b"), resolution["b"]["turf"]) == (kept, 3)


def test_impossible_answers_are_problems():
    resolution = fight("looters", answers={"claimed": 3, "spoiled": 2}, rest=1)
    assert [problem.message for problem in resolution.problems] == ["There are only four caskets."]


def test_across_zones_reputation_is_halved_and_turf_stays():
    zones = {"a": {"zone": "north"}, "b": {"zone": "south", "bottled": True}}
    resolution = fight("border-dispute", faces=(5, 2), **zones)
    assert (figures(resolution, "a"), figures(resolution, "b")) == ((150, 6, 3), (120, 4, 3))
    in_full = RULES.model_copy(update={"options": NecromundaOptions(across_zones="full")})
    assert figures(fight("border-dispute", rest=1, rules=in_full, **zones), "a") == (110, 8, 4)


def test_a_battle_of_three():
    sides = (SideReport("a", "loss"), SideReport("b", "win"), SideReport("c", "loss"))
    start = world(gang("c"))
    resolution, _ = run(
        lambda b: WAR.resolve(b, Report("t", "stand-off", 1, sides)), start, (1, 6, 3)
    )
    assert [figures(resolution, key) for key in "abc"] == [(105, 6, 3), (160, 8, 3), (115, 6, 3)]


def income(*things, faces=(), cycle=2, events=(), **answers):
    """A's credits after a battle that pays nothing."""
    aftermath = {"aftermath": {key.replace("_", ".", 1): n for key, n in answers.items()}}
    return fight(
        "ambush", start=world(*things), cycle=cycle, faces=faces, events=events, a=aftermath
    )


def test_income_comes_once_a_cycle_and_never_in_the_first():
    assert income(cycle=1)["a"]["credits"] == 100
    first = income()
    assert first["a"]["credits"] == 130
    assert fight("ambush", start=first.world, cycle=2)["a"]["credits"] == 130
    assert fight("ambush", start=first.world, cycle=3)["a"]["credits"] == 160


@pytest.mark.parametrize(
    ("slug", "hands", "faces", "earned", "note"),
    [
        ("chem-pit", 0, (), 0, ""),
        ("chem-pit", 1, (3, 4), 70, ""),
        ("chem-pit", 1, (4, 4), 0, "Lasting Injury"),
        ("settlement", 0, (), 10, ""),
        ("mine-workings", 3, (1, 2, 6), 80, "cave-in"),
        ("tunnel-network", 0, (), 0, ""),
        ("vent-network", 0, (), 0, ""),
        ("drinking-hole", 0, (), 50, ""),
        ("guilder-contact", 0, (), 0, ""),
        ("friendly-doc", 0, (), 0, ""),
        ("workshop", 0, (), 0, ""),
        ("gambling-den", 5, (1, 2, 4, 5, 6), 70, "paid nothing"),
        ("spore-cave", 1, (2,), 20, ""),
        ("spore-cave", 1, (1,), 0, "spore sickness"),
    ],
)
def test_special_territory_income(slug, hands, faces, earned, note):
    resolution = income(place(slug, key="p"), faces=faces, job_p=hands)
    assert resolution["a"]["credits"] == 130 + earned
    assert note in notes(resolution, "a")
    assert held(resolution, "a") == [slug]


def test_three_rigged_games_close_the_gambling_den():
    resolution = income(place("gambling-den", key="p"), faces=(5, 6, 5, 3), job_p=4)
    assert (resolution["a"]["credits"], held(resolution, "a")) == (160, [])


def test_the_drinking_hole_pays_eighty_at_most():
    assert income(gang("a", reputation=12), place("drinking-hole"))["a"]["credits"] == 210


def test_a_settlement_gives_a_juve_or_the_fee():
    resolution = income(place("settlement", key="p"), instead_p=1)
    assert resolution["a"]["credits"] == 130
    assert "a free recruit" in notes(resolution, "a")


def test_the_territory_table():
    firsts = {11: "chem-pit", 21: "settlement", 24: "mine-workings", 31: "tunnel-network"}
    firsts |= {34: "vent-network", 41: "drinking-hole", 44: "guilder-contact", 51: "friendly-doc"}
    firsts |= {54: "workshop", 61: "gambling-den", 64: "spore-cave"}
    for roll in (10 * tens + units for tens in range(1, 7) for units in range(1, 7)):
        assert look_up(RULES.territories, roll).slug == firsts[max(n for n in firsts if n <= roll)]


def test_venators_live_on_reputation_and_hold_no_turf():
    start = world(gang("a", "venators", turf=0))
    work = {"aftermath": {"job.work-turf": 1}}
    resolution = fight("border-dispute", start=start, cycle=2, faces=(2, 2, 1), a=work)
    assert figures(resolution, "a") == (100 + 50 + 20, 8, 0)


def test_genestealers_roll_again_for_a_guilder_contact():
    start = world(gang("a", "genestealer-cult"))
    assert held(fight("border-dispute", start=start, faces=(1, 1, 6, 4, 5, 2, 1)), "a") == [
        "settlement"
    ]


def test_a_summary_gang_states_the_rest():
    own = {"job.work-turf": 2, "takedowns": 4, "spent": 150, "gained": 15, "rating": 1150}
    resolution = fight("ambush", faces=(3, 4), a={"aftermath": own})
    assert (resolution["a"]["credits"], resolution["a"].rating, resolution["a"]["takedowns"]) == (
        35,
        1150,
        4,
    )
    assert resolution.flags == ["Entered by hand. A gain 15 credits"]
