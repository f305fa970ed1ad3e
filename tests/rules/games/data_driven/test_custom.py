"""Small campaigns of other shapes, built on the blank format with nothing but rule data."""

import pytest

from rules.editing import pack
from rules.editing.amending import edit
from rules.errors import Invalid
from rules.games.catalogue import FORMATS, rules_for
from rules.games.data_driven.roads import longest_chain
from tests.support.benches.base import Refused
from tests.support.benches.data_driven import DataBench, notes

LAW_AND_MISRULE = """
words = { territory = "Racket", territories = "Rackets" }
deal = { each_holds = 1, whole_deck = true }
standings = { sides_compete = true }
allegiances = [{ slug = "law", name = "Law Abiding" }, { slug = "outlaw", name = "Outlaw" }]
phases = [
    { slug = "campaign", name = "Expansion", cycles = 2, stakes = "unclaimed", ends_early = true },
    { slug = "justice", name = "Justice", cycles = 2, stakes = "held", can_switch = false },
]
territories = [
    { slug = "narco", name = "Narco", boons = [{ at = "battle", amount = "20" }] },
    { slug = "ghast", name = "Ghast" },
    { slug = "smuggling", name = "Smuggling" },
]
questions = [{ slug = "intrigue", name = "Intrigue", label = "Did {gang} claim an Intrigue?" }]
triumphs = [{ slug = "racketeer", name = "Racketeer", measure = "Rackets", score = "territories" }]

[[sets]]
slug = "one-link"
name = "Two linked Rackets"
territories = ["narco", "ghast", "smuggling"]
least = 2
boons = [{ at = "battle", amount = "15" }]

[[sets]]
slug = "two-links"
name = "Three linked Rackets"
territories = ["narco", "ghast", "smuggling"]
boons = [{ at = "held", counter = "reputation", amount = "2" }]

[[payments]]
slug = "switching"
name = "Changing sides"
at = "switching"
do = "lose"
counter = "reputation"
amount = "3"

[[payments]]
slug = "perk"
name = "A friend in the Guild"
at = "closing"
only_for = ["law"]
when = "reputation >= 5"
amount = "30"

[[payments]]
slug = "intrigue"
name = "Intrigue"
when = "intrigue"
do = "roll"
table = "alignment"

[[tables]]
slug = "alignment"
name = "Alignment"
dice = "D6"
rows = [
    { roll = "1-2", name = "Found out", grants = [{ do = "allegiance", allegiance = "outlaw" }] },
    { roll = "3-6", name = "Unnoticed" },
]
"""

UPRISING = """
deal = { each_holds = 3 }
standings = { has_ascendancy = true }
counters = [{ slug = "meat", name = "Meat", start = 10 }]
phases = [
    { slug = "campaign", name = "Insurrection", cycles = 2, stakes = "none" },
    { slug = "damnation", name = "Damnation", cycles = 2, stakes = "none" },
]
allegiances = [
    { slug = "order", name = "Order" },
    { slug = "chaos", name = "Chaos" },
    { slug = "unaligned", name = "Unaligned", is_default = true, is_side = false },
]
questions = [
    { slug = "out", name = "Out", label = "Enemies taken out", kind = "number" },
    { slug = "crew", name = "Crew", label = "Fed", kind = "number", when = "phase == 'damnation'" },
]

[[territories]]
slug = "hab"
name = "Hab Block"
boons = [
    { at = "opening", when = "not ruined", amount = "20" },
    { at = "opening", when = "ruined", counter = "meat", amount = "1" },
]

[[payments]]
slug = "rout"
name = "A rout"
when = "won and out > 0 and out >= 3 * foe.out"
do = "seize"

[[payments]]
slug = "declined"
name = "Declined"
at = "declined"
when = "won"
do = "seize"

[[payments]]
slug = "riots"
name = "Riots"
at = "closing"
during = ["campaign"]
when = "ascendant == 'chaos'"
do = "ruin"

[[payments]]
slug = "collapse"
name = "Collapse"
at = "closing"
when = "cycle == 2"
do = "ruin"
per = "territories"

[[payments]]
slug = "hunger"
name = "Hunger"
do = "lose"
counter = "meat"
per = "crew"
"""

ASH_WASTES = """
phases = [
    { slug = "campaign", name = "Season of Flame", cycles = 2 },
    { slug = "ash", name = "Season of Ash", cycles = 2 },
]
allegiances = [
    { slug = "trader", name = "Trader", is_default = true },
    { slug = "raider", name = "Raider" },
]
scenarios = [{ slug = "convoy", name = "Convoy" }, { slug = "storm", name = "Storm" }]
triumphs = [{ slug = "road", name = "Road Lord", measure = "Chain", score = "longest_chain" }]

[[territories]]
slug = "north"
name = "North Road"
region = "near"
joins = ["Hive", "Ford"]
boons = [{ at = "opening", amount = "10" }]

[[territories]]
slug = "east"
name = "East Road"
region = "deep"
joins = ["Ford", "Mine"]

[[territories]]
slug = "far"
name = "Far Road"
joins = ["Crater", "Dunes"]

[[sets]]
slug = "ore"
name = "The ore route"
joins = ["Hive", "Mine"]
boons = [
    { at = "opening", only_for = ["trader"], amount = "50" },
    { at = "opening", only_for = ["raider"], counter = "reputation", amount = "2" },
]

[[tables]]
slug = "near"
name = "Near Wastes"
use = "scenario"
dice = "D6"
rolls = "region == 'near'"
rows = [{ roll = "1-6", name = "Convoy", scenarios = ["convoy"] }]

[[tables]]
slug = "deep"
name = "Deep Wastes"
use = "scenario"
dice = "D6"
rolls = "region == 'deep'"
rows = [{ roll = "1-6", name = "Storm", scenarios = ["storm"] }]
"""


@pytest.mark.parametrize("layer", [LAW_AND_MISRULE, UPRISING, ASH_WASTES])
def test_each_travels_as_a_pack(layer):
    blank, rules = rules_for(FORMATS["custom"]), DataBench("custom", layer).rules
    assert edit(blank, pack.read(pack.write(blank, rules).encode(), blank)) == rules


def test_law_and_misrule():
    t = DataBench("custom", LAW_AND_MISRULE)
    t.deal(rest=1)
    assert [t.held(gang) for gang in ("a", "b", None)] == [["narco"], ["ghast"], ["smuggling"]]
    assert t.offered("a") == ["declare"]
    t.order("a", "declare", allegiance="law")
    t.order("b", "declare", allegiance="outlaw")
    assert "Racket that nobody holds" in t.objection(t.world.held("b", "territory")[0].key)
    assert not t.game_format.phase_is_over(t.resolution)

    t.battle(stake=t.world.held(None, "territory")[0].key)
    assert t["a"]["credits"] == 100 + 20 + 15
    assert t.game_format.phase_is_over(t.resolution)

    t.go_to(3)
    t.give("a", reputation=2)
    t.battle(stake=t.world.held("b", "territory")[0].key)
    t.close()
    assert (t["a"]["credits"], t["a"]["reputation"]) == (135 + 35 + 30, 5)
    assert t.honours == {"Champion": "a", "Racketeer": "a", "The winning side": "a"}

    with pytest.raises(Refused, match="No gang changes"):
        t.order("a", "declare", allegiance="outlaw")
    t.battle(answers={"intrigue.a": 1}, faces=(2,))
    assert (t.game_format.standings.label(t["a"]), t["a"]["reputation"]) == ("Outlaw", 2)
    assert t.honours["The winning side"] == "ab"


def test_uprising():
    t = DataBench("custom", UPRISING)
    t.deal()
    t.order("a", "declare", allegiance="chaos")
    t.open()
    assert (t["a"]["credits"], t.held(None)) == (160, [])

    t.battle(answers={"out.a": 5, "out.b": 2})
    assert t["a"]["territories"] == 3
    t.battle(answers={"out.a": 6, "out.b": 2}, rest=1)
    t.decline(rest=1)
    assert (t["a"]["territories"], t["b"]["territories"]) == (5, 1)

    assert "Chaos is ascendant" in notes(t.close(wins="aa", rest=1))
    t.open()
    assert (t["a"]["credits"], t["a"]["meat"], t["b"]["meat"]) == (160 + 80, 11, 11)

    assert "ascendant" not in notes(t.close(wins="b", rest=1))
    t.open()
    t.battle(answers={"crew.a": 7})
    assert (t["a"]["credits"], t["a"]["meat"]) == (240, 11 + 5 - 7)


def test_ash_wastes():
    t = DataBench("custom", ASH_WASTES)
    north, east = t.place("a", "north"), t.place("b", "east")
    t.place("b", "far")
    t.open()
    assert (t["a"]["credits"], t.honours["Road Lord"]) == (110, "ab")
    assert [t.prepare(road, rest=1).scenario for road in (north, east)] == ["convoy", "storm"]

    t.battle(stake=east)
    t.close()
    t.open()
    assert (t["a"]["credits"], t.honours["Road Lord"]) == (110 + 10 + 50, "a")

    t.order("a", "declare", allegiance="raider")
    t.close()
    t.open()
    assert (t["a"]["credits"], t["a"]["reputation"]) == (180, 3)


def test_a_chain_uses_no_road_twice():
    assert longest_chain([("a", "b"), ("a", "c"), ("a", "d")]) == 2
    assert longest_chain([("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")]) == 4


def test_a_stake_may_have_to_touch_the_challenger_s_ground():
    t = DataBench("custom", ASH_WASTES + "[challenges]\nadjacent = true")
    north, east, far = t.place("a", "north"), t.place(None, "east"), t.place(None, "far")
    links = {east: [north, far], far: [east]}
    assert t.game_format.map.links_decide
    assert (t.objection(east, links), "touches no" in t.objection(far, links)) == ("", True)


def test_turns_can_be_made_binding():
    t = DataBench("custom", 'challenges = { order = "random", in_turn = true }')
    t.open(faces=(2,))
    objections = [t.game_format.challenges.objection(t.resolution, gang, []) for gang in "ab"]
    assert objections == ["It is the turn of B to challenge.", ""]


def payment(fields):
    return f'payments = [{{ slug = "p", name = "Tithe", {fields} }}]'


def test_a_payment_too_large_to_make_does_not_stop_the_close():
    t = DataBench("custom", payment('at = "closing", amount = "D6", per = "rating"'))
    assert "too large" in notes(t.close())


@pytest.mark.parametrize(
    ("layer", "complaint"),
    [
        (payment('at = "closing", when = "won"'), "“won”, which is not known at that moment"),
        (payment('at = "closing", per = "foe.rating"'), "not known at that moment"),
        (payment('per = "holds.nowhere"'), "not known"),
        (payment('per = "phase"'), "is not a number"),
        (payment('counter = "territories"'), "cannot be paid"),
        (payment('at = "opening", do = "seize"'), "needs a foe"),
        (payment('at = "before"'), "only be left a note"),
        (payment('at = "held", amount = "D6"'), "a fixed gain"),
        (payment('at = "held", per = "credits"'), "cannot depend on “credits”"),
        (payment('during = ["never"]'), "no phase or event"),
        (payment('do = "roll"'), "Choose the table"),
        ('phases = [{ slug = "campaign", cycles = 0 }]', "must last 1"),
        ('standings = { columns = ["meat"] }', "no counter called “meat”"),
        ('questions = [{ slug = "won", name = "Won", label = "Won?" }]', "already read “won”"),
    ],
)
def test_rules_that_could_not_be_played_are_refused(layer, complaint):
    with pytest.raises(Invalid, match=complaint):
        DataBench("custom", layer)
