"""A campaign in sentences, its trial by bots, and copies of it."""

import tomllib
from collections import Counter

import pytest

from rules.editing.amending import amend, edit, replacing
from rules.games.catalogue import FORMATS, rules_for

CUSTOM = FORMATS["custom"]
BLANK = rules_for(CUSTOM)
WAGES = """
payments = [
    { slug = "wage", name = "Wage", at = "closing", amount = "25" },
    { slug = "prize", name = "Prize", when = "won", amount = "40" },
]
"""


def own(layer):
    return edit(BLANK, tomllib.loads(layer))


def trial(rules, seed=1, gangs=4):
    return CUSTOM.design.trial(rules, rules.usual_schedule, gangs, seed, False)


def said(rules):
    topics = CUSTOM.design.outline(rules, rules.usual_schedule)
    return {topic.section: [each.text for each in topic.sentences] for topic in topics}


def test_a_trial_pays_what_the_rules_say():
    played = trial(own(WAGES))
    paid = Counter()
    for each in played.payments:
        paid[each.source] += each.amount
    wins = sum(gang["wins"] for gang in played.gangs)
    assert wins > 0
    assert (paid["Wage"], paid["Prize"]) == (25 * 6 * 4, 40 * wins)
    assert [g["wins"] for g in played.gangs] == sorted(g["wins"] for g in played.gangs)[::-1]


@pytest.mark.parametrize("slug", ["campaign-2026", "dominion-2023"])
def test_a_copy_plays_as_its_original_and_every_credit_is_accounted_for(slug):
    original = rules_for(FORMATS[slug])
    copy = edit(BLANK, replacing(BLANK, original))
    played = trial(original)
    assert copy.usual_schedule == original.usual_schedule
    for section in ("territories", "payments", "deal", "challenges", "triumphs", "standings"):
        assert said(copy)[section] == said(original)[section]
    assert not [caveat for caveat in played.caveats + trial(copy).caveats if "refused" in caveat]
    for gang in played.gangs:
        paid = [p.amount for p in played.payments if (p.gang, p.counter) == (gang.key, "credits")]
        assert sum(paid) - played.spent[gang.key] == gang["credits"]


def test_bots_work_and_take_boons():
    played = trial(rules_for(FORMATS["campaign-2026"]))
    assert {"Work Territory", "Settlement", "Takeover win"} <= {p.source for p in played.payments}
    assert played.notes["Settlement: Hire a Ganger for 25 credits less."] > 0


def test_a_trial_of_runaway_rules_stops():
    rules = own("""
territories = [{ slug = "dome", name = "Dome" }]
payments = [{ slug = "more", name = "More", at = "closing", do = "territory", per = "60" }]
""")
    assert "stopped early" in trial(rules).caveats[0]


def test_the_outline_puts_formulas_in_words():
    found = said(
        own("""
territories = [{ slug = "still", name = "Still", boons = [{ amount = "D6x10" }] }]
questions = [{ slug = "loot", name = "Loot", label = "Did {gang} loot?" }]
payments = [{ slug = "haul", name = "Haul", when = "loot", amount = "20" }]
""")
    )
    assert found["payments"] == ["After each battle, a gang gains 20 Credits, when “Loot” is yes."]
    assert found["deal"] == ["Your Territories are not dealt, so there are none to fight over."]


def test_the_2026_campaign_is_told_without_formulas():
    found = said(rules_for(FORMATS["campaign-2026"]))
    assert not [text for texts in found.values() for text in texts if "times “" in text]
    assert (
        "After each battle in Takeover, a gang gains D6×10 Credits, once for a yes to “Side Job” "
        "and once for a yes to “Second Side Job”."
    ) in found["payments"]


@pytest.mark.parametrize(
    ("name", "amount", "words"),
    [
        ("Trade Points", 1, "1 Trade Point"),
        ("Trade Points", 2, "2 Trade Points"),
        ("Progress", 1, "1 Progress"),
        ("Supplies", 1, "1 Supplies"),
        ("Status", 1, "1 Status"),
        ("Chaos", 1, "1 Chaos"),
    ],
)
def test_one_of_a_counter_is_singular_where_that_is_plain(name, amount, words):
    rules = own(f"""
counters = [{{ slug = "heap", name = "{name}" }}]
payments = [{{ slug = "haul", name = "Haul", counter = "heap", amount = "{amount}" }}]
""")
    assert said(rules)["payments"] == [f"After each battle, a gang gains {words}."]
    assert rules.describe(rules.payments[0]) == words


def test_replacing_leaves_nothing_of_the_old_campaign_in_play():
    copy = amend(BLANK, replacing(BLANK, rules_for(FORMATS["campaign-2026"])))
    assert said(edit(copy, replacing(copy, own(WAGES)))) == said(own(WAGES))


def test_replacing_keeps_the_order_of_the_new_phases():
    copy = amend(BLANK, replacing(BLANK, rules_for(FORMATS["campaign-2026"])))
    other = own("""phases = [
    { slug = "campaign", cycles = 0 },
    { slug = "rush", name = "Rush", cycles = 1 },
    { slug = "downtime", name = "Rest", cycles = 1 },
]""")
    assert edit(copy, replacing(copy, other)).usual_schedule == ["rush", "downtime"]
