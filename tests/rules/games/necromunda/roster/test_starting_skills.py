"""The skills that a fighter starts with."""

import pytest

from rules.games.necromunda.roster import skills
from tests.support.benches.base import Refused, RulesBench
from tests.support.benches.resolving import RULES, WAR


def test_venators_rank_four_skill_sets():
    bench = RulesBench("venators")
    champion = bench.hire("a", "hunt-champion")
    assert [c.blocked_reason for c in WAR.available_orders(bench.resolution, "a")] == [
        "",
        "Rank the gang's skill sets first.",
    ]

    def rank(*sets):
        bench.order("a", "rank-skills", **{f"set-{n + 1}": s for n, s in enumerate(sets)})

    for sets in (["leadership"], ["brawn", "brawn"]):
        with pytest.raises(Refused):
            rank(*sets)
    rank("shooting", "cunning", "brawn", "savant")
    access = {
        kind: [
            set(skills.access(bench.resolution, "a", RULES.fighter_type[kind], level))
            for level in ("primary", "secondary")
        ]
        for kind in ("hunt-leader", "hunt-champion", "hunter")
    }
    assert access == {
        "hunt-leader": [{"shooting", "cunning", "leadership"}, {"brawn", "savant"}],
        "hunt-champion": [{"shooting", "cunning"}, {"brawn", "savant", "leadership"}],
        "hunter": [{"shooting", "cunning"}, {"brawn", "savant"}],
    }
    bench.order("a", "starting-skill", champion, skill="marksman")
    rank("agility", "cunning", "brawn", "savant")
    assert bench.fighter(champion).skills == []
    bench.give("a", wins=1)
    with pytest.raises(Refused, match="settled"):
        rank("shooting", "cunning", "brawn", "savant")


def test_a_starting_skill_is_primary_and_can_change_until_the_first_battle():
    bench = RulesBench()
    with pytest.raises(Refused):
        bench.hire("a", "orlock-champion", skill="mentor")
    key = bench.hire("a", "orlock-leader", skill="mentor")
    bench.order("a", "starting-skill", key, skill="fixer")
    leader = bench.fighter(key)
    assert (leader.skills, leader["advancements"], leader.cost) == (["fixer"], 0, 120)
    bench.fight(rest=3)
    with pytest.raises(Refused, match="no starting skill"):
        bench.order("a", "starting-skill", key, skill="mentor")


@pytest.mark.parametrize("skill", ["non-sanctioned-psyker", "mind-control", "infiltrate"])
def test_an_adept_starts_with_a_skill_or_a_power(skill):
    bench = RulesBench("genestealer-cult")
    assert bench.fighter(bench.hire("a", "cult-adept", skill=skill)).skills == [skill]
