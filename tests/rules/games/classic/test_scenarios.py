import pytest

from rules.engine.contest import Terms
from rules.engine.reports import Report, SideReport
from tests.support.benches.classic import FORMAT, ClassicBench, house_ruled


@pytest.mark.parametrize(
    ("scenario", "result", "attackers", "defenders"),
    [
        *((each, "win", (10, 0), (0, 0)) for each in ("gang-fight", "scavengers", "ambush")),
        *(
            (each, "loss", (0, 0), (10, 0))
            for each in ("gang-fight", "shoot-out", "raid", "rescue")
        ),
        ("hit-and-run", "win", (10, 10), (0, 0)),
        ("hit-and-run", "loss", (0, 0), (0, 0)),
        ("raid", "win", (0, 0), (0, 0)),
        ("rescue", "win", (0, 0), (0, 0)),
        ("ambush", "draw", (0, 0), (0, 0)),
    ],
)
def test_what_leaders_and_gangers_earn_besides_surviving(scenario, result, attackers, defenders):
    table = ClassicBench("ab")
    keys = [table.hire(rank, gang=gang) for gang in "ab" for rank in ("leader", "ganger")]
    table.fight(scenario=scenario, result=result, rest=2)
    assert [table[key]["xp"] - 63 for key in keys] == [*attackers, *defenders]


@pytest.mark.parametrize(
    ("scenario", "feat", "times", "earned"),
    [
        *((each.slug, 1, 3, 15) for each in ClassicBench().rules.scenarios),
        ("scavengers", 2, 2, 2),
        ("raid", 2, 1, 5),
        ("rescue", 2, 1, 5),
    ],
)
def test_wounding_hits_and_feats(scenario, feat, times, earned):
    table = ClassicBench()
    key, idle = table.hire(), table.hire()
    answers = {f"feat-{feat}.a": key, f"feat-{feat}.a.{key}": times, "loot.a": 2, "gate": 1}
    table.fight(scenario=scenario, answers=answers, own={"crew": "none"}, rest=1)
    assert (table[key]["xp"], table[idle]["xp"]) == (61 + 1 + earned, 61)


@pytest.mark.parametrize("scenario", ["gang-fight", "ambush"])
@pytest.mark.parametrize(
    ("result", "own", "theirs", "is_taken"),
    [("win", 1, 3, True), ("win", 0, 2, False), ("win", 2, 5, False), ("draw", 0, 6, False)],
)
def test_a_rout_takes_a_random_territory(scenario, result, own, theirs, is_taken):
    table = ClassicBench("")
    _, second = table.claim("b", "10"), table.claim("b", "30")
    losses = {"losses.a": own, "losses.b": theirs}
    table.fight(*[2] * is_taken, scenario=scenario, result=result, answers=losses)
    assert table.held("a") == [second] * is_taken
    assert (table["a"]["credits"], table["a"]["territories"]) == (100 + 30 * is_taken, is_taken)
    assert table["a"]["takedowns"] == theirs


def test_loot_pays_and_monsters_kill():
    table = ClassicBench()
    key = table.hire()
    table.fight(2, 6, scenario="scavengers", loot=2, eaten=key)
    assert (table["a"]["credits"], table[key].fate) == (140, "dead")


@pytest.mark.parametrize(("income", "left"), [("100", 160), ("30", 100)])
def test_stolen_loot_comes_out_of_the_defenders_income(income, left):
    table = ClassicBench("")
    table.claim("b", income)
    table.fight(4, scenario="hit-and-run", result="win", answers={"mission": "loot"})
    assert (table["a"]["credits"], table["b"]["credits"]) == (140, left)


@pytest.mark.parametrize(("roll", "held"), [(5, 2), (6, 1)])
def test_a_raid_falls_on_the_best_territory(roll, held):
    table = ClassicBench("")
    table.claim("b", "30"), table.claim("b", "D6x10")
    table.fight(roll, scenario="raid", result="win")
    assert (len(table.held("b")), table["b"]["credits"]) == (held, 130)


@pytest.mark.parametrize(
    ("nerve", "faces", "credits"),
    [(9, (5,), (100, 130)), (9, (6, 1), (120, 120)), (17, (), (100, 160))],
)
def test_a_calmer_winner_of_a_shoot_out_halves_the_losers_income(nerve, faces, credits):
    table = ClassicBench("")
    table.claim("b", "20"), table.claim("b", "40")
    table.fight(
        *faces, scenario="shoot-out", result="win", answers={"nerve.a": nerve, "nerve.b": 16}
    )
    assert (table["a"]["credits"], table["b"]["credits"]) == credits


@pytest.mark.parametrize(("whose", "earned"), [("", 7), ("b", 0)])
def test_the_players_assign_the_difference_in_nerve(whose, earned):
    table = ClassicBench()
    key = table.hire()
    answers = {"nerve.a": 9, "nerve.b": 16, "nerve_bonus": whose}
    table.fight(1, scenario="shoot-out", answers=answers)
    assert table[key]["xp"] == 62 + earned


def test_income_is_rolled_for_worked_territories_and_a_fixer_rerolls():
    table = ClassicBench()
    table.hire(skills="Fixer")
    table.claim("a", "2D6x10"), table.claim("a", "D6x10")
    table.fight(1, *(1, 2), *(1, 1), 1, own={"unworked": table.claim("a", "500")})
    assert table["a"]["credits"] == 100 + 20 + 10


def test_an_inventor_builds_on_a_six():
    table = ClassicBench()
    key = table.hire(skills="Inventor")
    table.fight(1, 5)
    assert "built nothing" in table.attempt("invent", key)
    table.fight(1, 6)
    item = table.order("invent", key, **{"item.name": "Grapnel"})
    assert table.world.holdings[item].name == "Grapnel"


def test_a_summary_gang_is_told_its_underdog_bonus_and_states_its_figures():
    table = ClassicBench("")
    table.fight(result="win", ratings=(900, 1000), own={"spent": 40, "rating": 990})
    assert "earns 3 more" in table.notes("a")
    assert (table["a"]["credits"], table["a"].rating, table["a"]["wins"]) == (60, 990, 1)


def test_a_battle_has_two_gangs():
    sides = tuple(SideReport(key, "draw") for key in "abc")
    resolution = ClassicBench().do(
        lambda resolution: FORMAT.resolve(resolution, Report("r", "ambush", 1, sides))
    )
    assert "two gangs" in resolution.problems[0].message


def test_captives_are_swapped_from_the_dearest():
    table = ClassicBench("ab")
    cheap, dear, theirs = table.hire(cost=30), table.hire(cost=90), table.hire(gang="b")
    table.fight(*(6, 1) * 3, out=[cheap, dear], answers={"out.b": theirs}, rest=1)
    assert [table[key].captor for key in (cheap, dear, theirs)] == ["b", "", ""]


def captured(**more):
    table = ClassicBench("ab", **more)
    key = table.hire(gear="Lasgun")
    table.fight(6, 1, 1, out=key)
    return table, key


def test_a_rescue_frees_the_captive():
    table, key = captured()
    table.fight(4, scenario="rescue", result="win")
    assert (table[key].captor, table["a"].ties, table.resolution.flags) == ("", set(), [])
    assert (table[key]["xp"], table[key]["battles"]) == (61 + 1 + 4, 2)


def test_a_freed_captive_wounds_enemies_and_is_hurt():
    table, key = captured()
    table.fight(2, 2, 3, scenario="rescue", result="win", out=key, **{"feat-1": key})
    assert (table[key].injuries, table[key]["xp"]) == (["Chest Wound"], 62 + 3 + 5)


@pytest.mark.parametrize(("faces", "fate", "captor"), [((1, 1), "dead", ""), ((4, 1, 2), "", "b")])
def test_a_captive_who_is_cut_loose_and_falls_does_not_get_away(faces, fate, captor):
    table, key = captured()
    table.fight(*faces, scenario="rescue", result="loss", out=key)
    assert (table[key].fate, table[key].captor) == (fate, captor)


def test_a_captive_who_stays_in_chains_earns_nothing():
    table, key = captured()
    table.fight(scenario="rescue", result="loss")
    assert (table[key]["xp"], table[key].captor) == (62, "b")


def test_a_rescue_with_nobody_to_free_is_flagged():
    table = ClassicBench("ab")
    table.fight(scenario="rescue", result="win")
    assert table.resolution.flags == ["Rescue Mission needs a captive: B hold nobody of A."]


def crew_question(table, gang="a"):
    asked = (each.question for each in table.resolution.asked)
    return next(each for each in asked if (each.key, each.gang) == ("crew", gang))


@pytest.mark.parametrize("scenario", ["shoot-out", "hit-and-run", "raid"])
def test_a_limited_crew_is_asked_in_the_open_and_the_whole_gang_is_not_paid(scenario):
    table = ClassicBench()
    keys = [table.hire() for _ in range(10)]
    table.fight(scenario=scenario, rest=1, **{"feat-1": keys[3]})
    assert [key for key in keys if table[key]["xp"] > 61] == [keys[3]]
    assert not crew_question(table).minor
    assert "Only those listed earn Experience" in table.resolution.flags[0]
    table.fight(scenario=scenario, rest=1, own={"crew": keys[4:8]})
    assert [key for key in keys if table[key]["xp"] == 62] == keys[4:8]
    assert table.resolution.flags == []


def test_reinforcements_are_asked_in_the_open_and_a_whole_gang_is_not():
    table = ClassicBench("b")
    keys = [table.hire(gang="b") for _ in range(7)]
    table.fight(scenario="raid", rest=1)
    assert [table[key]["xp"] for key in keys] == [62] * 7
    assert not crew_question(table, "b").minor
    table.fight(rest=1)
    assert crew_question(table, "b").minor


@pytest.mark.parametrize("faces", [(1, 1, 1, 1), (6, 1)])
def test_a_medic_who_dies_or_is_captured_treats_nobody_else(faces):
    table = ClassicBench()
    patient, medic = table.hire(), table.hire(skills="Medic")
    table.fight(*faces, 1, 1, out=[patient, medic], rest=4)
    assert (bool(table[medic].fate or table[medic].captor), table[patient].fate) == (True, "dead")


def test_a_medic_who_is_eaten_treats_nobody():
    table = ClassicBench()
    patient, medic = table.hire(), table.hire(skills="Medic")
    table.fight(1, 1, scenario="scavengers", out=patient, eaten=medic)
    assert table[patient].fate == "dead"


@pytest.mark.parametrize("answers", [{}, {"price.amount": -5}])
def test_a_captive_is_not_sold_without_a_price(answers):
    table, key = captured()
    table.cycle = 2
    assert table.attempt("sell-captive", key, gang="b", **answers)
    assert table[key].fate == ""


def test_a_ransom_is_paid_only_at_the_sum_that_was_seen():
    table, key = captured()
    assert "No ransom" in table.attempt("pay-ransom", key)
    table.order("name-ransom", key, gang="b", credits=60)
    assert table.attempt("pay-ransom", key, credits="40")
    table.order("pay-ransom", key, credits="60")
    assert (table[key].captor, table["a"]["credits"], table["b"]["credits"]) == ("", 40, 160)


def test_a_captive_is_sold_after_the_chance_of_a_rescue_and_leaves_their_gear():
    table, key = captured()
    assert "rescue" in table.attempt("sell-captive", key, gang="b")
    table.fight(scenario="rescue", result="loss")
    table.order("sell-captive", key, gang="b", **{"price.amount": 25})
    assert (table[key].fate, table["b"]["credits"], table["a"].rating) == ("sold", 125, 0)
    assert [item.name for item in table.world.held("b", "item")] == ["Lasgun"]


def test_tables_that_a_club_fills_in_are_rolled():
    filled = {
        "slave-price": {"roll": "1-6", "name": "Sold", "gain": "D6x5"},
        "territories": {"roll": "11-66", "name": "Slag", "gain": "D3x10"},
        "scenarios": {"roll": "2-12", "name": "Brawl", "outcome": "gang-fight"},
    }
    table, key = captured(
        rules=house_ruled(gaps=[{"slug": s, "rows": [filled[s]]} for s in filled])
    )
    table.cycle = 2
    table.order("sell-captive", key, 1, 4, gang="b")
    key = table.order("add-territory", "", 3, 3)
    place = table.world.holdings[key]
    assert (table["b"]["credits"], place.name, place.text("income")) == (120, "Slag", "D3×10")
    table.do(lambda resolution: FORMAT.prepare(resolution, Terms(("a", "b")), {}), 3, 4)
    assert table.outcome.scenario == "gang-fight"


def prepared(table, scenario, *faces):
    table.do(
        lambda resolution: FORMAT.prepare(resolution, Terms(("a", "b"), None, scenario, "a"), {}),
        *faces,
    )
    assert table.outcome.is_complete
    return " ".join(line for _, lines in table.outcome.steps for line in lines)


def test_old_wounds_and_head_wounds_are_rolled_before_a_battle():
    table = ClassicBench()
    sore, dazed = table.hire(), table.hire()
    table.order("edit", sore, injuries="Old Battle Wound")
    table.order("edit", dazed, injuries="head wound")
    assert "stupid" in prepared(table, "gang-fight", 1, 3)
    assert table.outcome.aftermath == {"a": {"crew": dazed}}
    assert "frenzied" in prepared(table, "gang-fight", 2, 4)
    assert table.outcome.aftermath == {"a": {"crew": f"{sore},{dazed}"}}


@pytest.mark.parametrize(
    ("scenario", "faces", "told"),
    [
        ("hit-and-run", (5, 2, 4), ["Steal the loot", "5 of the", "4 of the"]),
        ("hit-and-run", (6, 1, 1), ["the attacker chooses"]),
        ("raid", (4, 5), ["9 of the", "6 of the"]),
        ("rescue", (1, 1), ["2 of the", "6 of the"]),
        ("shoot-out", (1, 3), ["2 picked at random", "4 picked at random"]),
    ],
)
def test_missions_and_crews(scenario, faces, told):
    table = ClassicBench("")
    table.claim("b", "10")
    plan = prepared(table, scenario, *faces)
    assert all(words in plan for words in told), plan


def offered(table, **answers):
    table.do(lambda resolution: FORMAT.prepare(resolution, Terms(("a", "b")), answers), rest=1)
    questions = {each.question.key: each.question for each in table.resolution.asked}
    return list(dict(questions["attacker" if answers else "scenario"].options))


def test_a_scenario_is_offered_only_to_an_attacker_with_something_to_attack():
    assert not {"rescue", "raid"} & set(offered(ClassicBench("ab")))
    table, _ = captured()
    table.claim("a", "10")
    assert (offered(table, scenario="rescue"), offered(table, scenario="raid")) == (["a"], ["b"])


@pytest.mark.parametrize(("scenario", "need"), [("rescue", "captive"), ("raid", "territory")])
def test_an_agreed_scenario_gives_way_once_it_cannot_be_played(scenario, need):
    table = ClassicBench("ab")
    table.do(
        lambda resolution: FORMAT.prepare(resolution, Terms(("a", "b"), None, scenario, "a"), {})
    )
    question = table.resolution.asked[-1].question
    assert (question.key, need in question.hint) == ("scenario", True)


def test_reinforcements_behind_a_random_crew_are_in_the_report():
    crews = {"all": {"method": "random", "size": "1", "reinforcements": True}}
    table = ClassicBench(rules=house_ruled(scenarios=[{"slug": "shoot-out", "crews": crews}]))
    keys = [table.hire() for _ in range(3)]
    prepared(table, "shoot-out", 2)
    assert table.outcome.aftermath == {"a": {"crew": ",".join(keys)}}
