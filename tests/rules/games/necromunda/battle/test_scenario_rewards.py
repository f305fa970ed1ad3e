"""Known answers for each scenario's rewards, worked out from the rulebook.

Gang a attacks wherever there are roles. Unless a case gives faces, every D3 shows 2 and every
D6 shows 5, so that the two cannot be mistaken for each other.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from random import Random
from typing import Any

import pytest
from pydantic import ValidationError

from rules.data.scenarios import Scenario
from rules.data.tables import look_up
from rules.dice import parse
from rules.engine.effects import Note
from rules.engine.facts import Facts
from rules.engine.reports import Report, Result, SideReport
from rules.engine.resolution import Resolution, resolve_and_roll
from rules.engine.rolls import DiceSource
from rules.engine.state import TERRITORY, GangState, World, tally
from rules.games.catalogue import built_in
from rules.games.necromunda.battle import rewards
from tests.support.benches.resolving import WAR

RULES = built_in("necromunda-2017")
START = {"credits": 100, "reputation": 10, "turf": 3}
RESULTS: dict[str, Result] = {"w": "win", "l": "loss", "d": "draw"}


class Loaded(Random):
    def __init__(self, faces: Iterable[int]) -> None:
        self.faces = iter(faces)

    def randint(self, a: int, b: int) -> int:
        return next(self.faces, 2 if b == 3 else 5)


def battle(slug: str, results: str, answers: str = "", ratings: Iterable[int] = ()) -> Report:
    """`results` has w, l or d for gangs a, b, c and so on. A capital also bottled out."""
    rated = iter(ratings)
    sides = tuple(
        SideReport(gang, RESULTS[r.lower()], r.isupper(), gang == "a", next(rated, 1000))
        for gang, r in zip("abcd", results, strict=False)
    )
    return Report("r", slug, 1, sides, dict(pair.split("=") for pair in answers.split()))


def preview(
    report: Report, dice_source: DiceSource, house: str = "escher", **counters: int
) -> Resolution:
    gangs = {s.gang: GangState(s.gang, s.gang, house, START | counters) for s in report.sides}
    resolution = Resolution(RULES, World(gangs), report.key, dice_source)
    rewards.ZonePayout(resolution, Facts(resolution, report), WAR.change_turf).pay()
    return resolution


def play(report: Report, faces: Iterable[int] = (), **start: Any) -> Resolution:
    resolution, _, _ = resolve_and_roll(
        lambda t: (preview(report, t, **start), None), {}, {}, Loaded(faces)
    )
    return resolution


def gains(resolution: Resolution) -> list[tuple[int, ...]]:
    """Each gang's change in credits, Reputation and Turf."""
    return [tuple(g[c] - START[c] for c in START) for g in resolution.world.gangs.values()]


def notes(resolution: Resolution) -> list[str]:
    return [effect.reason for effect in resolution.effects if isinstance(effect, Note)]


def territories(resolution: Resolution, gang: str) -> list[str]:
    return [holding.slug for holding in resolution.world.held(gang, TERRITORY)]


# Results, answers, then each gang's (credits, Reputation, Turf). All are first meetings.
KNOWN: dict[str, list[tuple[Any, ...]]] = {
    "tunnel-skirmish": [
        ("wL", "", (100, 3, 0), (10, 0, 0)),
        ("lw", "", (10, 1, 0), (100, 3, 0)),
        ("dd", "", (50, 1, 0), (50, 1, 0)),
    ],
    "the-trap": [
        ("wL", "", (50, 3, 0), (10, 0, 0)),
        ("lw", "", (10, 1, 0), (50, 3, 0)),
        ("dd", "", (20, 1, 0), (20, 1, 0)),
    ],
    "forgotten-riches": [
        ("wl", "caskets.a=3 caskets.b=2", (150, 3, 0), (100, 1, 0)),
        ("Lw", "", (0, 0, 0), (250, 3, 0)),
        ("dd", "caskets.a=2 caskets.b=2", (100, 1, 0), (100, 1, 0)),
    ],
    "the-marauders": [
        ("wl", "", (50, 3, 0), (10, 1, 0)),
        ("Lw", "", (10, 0, 0), (50, 3, 0)),
        ("dd", "", (20, 1, 0), (20, 1, 0)),
    ],
    "sneak-attack": [
        ("wL", "", (50, 3, 1), (20, -2, -1)),
        ("lw", "", (20, 1, -1), (50, 1, 1)),
        ("dd", "", (20, 1, 0), (50, 1, 0)),
        ("dd", "defiled=1 held_field=b", (50, 3, -1), (20, -1, 1)),
    ],
    "smash-and-grab": [
        ("wl", "opened=2 trapped=1", (100, 2, 0), (100, -1, 0)),
        ("wL", "", (150, 4, 0), (0, -3, 0)),
        ("lw", "", (0, 1, 0), (300, 1, 0)),
    ],
    "claim-the-spire": [
        ("wL", "", (20, 4, 1), (0, 0, 0)),
        ("lw", "", (0, 1, 0), (20, 4, 1)),
        ("dd", "", (0, 1, 0), (0, 1, 0)),
    ],
    "the-gauntlet": [
        ("wL", "gangers.a=2 champions.a=1 leader.b=1", (240, 4, 0), (40, 1, 0)),
        ("wl", "sold=0", (0, 4, 0), (0, 1, 0)),
        ("lw", "gangers.b=3 champions.b=2 leader.b=1 sold=1", (0, 1, 0), (110, 2, 0)),
    ],
    "last-stand": [
        ("wL", "rounds=1-3", (100, 3, 1), (0, 0, 0)),
        ("wl", "", (50, 2, 0), (20, 1, 0)),
        ("lw", "", (20, 1, 0), (50, 2, 0)),
        ("lw", "rounds=10-up", (0, 0, 0), (100, 3, 1)),
    ],
    "escape-the-pit": [
        ("wl", "caskets.a=3 escaped.b=1", (60, 4, 0), (0, 1, 0)),
        ("Lw", "", (0, 0, 0), (20, 2, 0)),
        ("dd", "", (0, 0, 0), (0, 0, 0)),
    ],
    "downtown-dust-up": [
        ("wL", "bystanders.a=2", (-40, 4, 1), (0, 1, 0)),
        ("lw", "bystanders.a=2 pays.a=0", (0, -3, 0), (0, 4, 1)),
        ("dd", "bystanders.b=7", (0, 1, 0), (-100, -3, 0)),
    ],
    "shoot-out": [
        ("wl", "failed=3", (0, 4, 0), (0, 1, 0)),
        ("Lw", "drew_second=a failed=0", (0, 7, 0), (0, 1, 0)),
        ("dd", "", (0, 1, 0), (0, 1, 0)),
    ],
    "caravan-heist": [
        ("wl", "", (500, 4, 0), (50, 1, 0)),
        ("lw", "loot=4", (200, 1, 0), (200, 4, 0)),
        ("Lw", "loot=5 delivered=0", (250, 1, 0), (50, 1, 0)),
    ],
    "spook-harvest": [
        ("wl", "bags.a=5 kept.a=2 bags.b=4", (150, 4, 0), (200, 1, 0)),
        ("Lw", "five.a=1 bags.b=2", (0, 4, 0), (100, 1, 0)),
        ("dd", "", (0, 1, 0), (0, 1, 0)),
    ],
    "in-the-dark": [
        ("wL", "", (0, 3, 0), (0, 1, 0)),
        ("lw", "monsters.a=3", (0, 4, 0), (0, 3, 0)),
        ("dd", "", (0, 1, 0), (0, 1, 0)),
    ],
    "archaeo-hunters": [
        ("wl", "inside.a=3 inside.b=1", (150, 3, 1), (50, 1, 0)),
        ("Lw", "", (0, 1, 0), (50, 3, 1)),
        ("dd", "inside.a=2 inside.b=2", (100, 1, 0), (100, 1, 0)),
    ],
    "prison-break": [
        ("wL", "", (0, 5, 0), (0, 1, 0)),
        ("wl", "escaped.a=3 everyone.a=1", (0, 9, 0), (0, 1, 0)),
        ("lw", "escaped.a=1", (0, 3, 0), (0, 4, 0)),
    ],
    "monster-hunt": [
        ("wL", "", (150, 7, 0), (0, 1, 0)),
        ("lw", "", (0, 1, 0), (150, 7, 0)),
        ("dd", "", (0, 1, 0), (0, 1, 0)),
    ],
    "the-hit": [
        ("wl", "", (0, 5, 0), (0, 0, 0)),
        ("wl", "fate=injured", (0, 2, 0), (0, 2, 0)),
        ("wL", "fate=carried", (0, 2, 0), (0, -1, 0)),
        ("Lw", "", (0, -1, 0), (0, 2, 0)),
        ("lW", "fate=fled", (0, 0, 0), (0, -1, 0)),
    ],
    "settlement-attack": [
        ("wL", "looters=4", (200, 4, 2), (0, -1, 0)),
        ("lw", "", (0, 0, 0), (50, 5, 0)),
        ("lw", "breached=1", (0, 0, 0), (50, 2, 0)),
        ("lw", "looters=2", (0, 2, 0), (50, 0, 0)),
    ],
    "escape": [
        ("wL", "", (0, 3, 0), (0, -1, 0)),
        ("lw", "", (0, 0, 0), (0, 2, 0)),
        ("lw", "escaped=2", (0, 2, 0), (0, 0, 0)),
    ],
    "murder-cyborg": [
        ("wL", "", (150, 2, 0), (0, -1, 0)),
        ("lw", "", (0, 0, 0), (150, 2, 0)),
        ("dd", "", (0, 0, 0), (0, 0, 0)),
    ],
    "escort-mission": [
        ("wl", "", (50, 2, 0), (0, 0, 0)),
        ("wL", "fate=neither", (0, 0, 0), (0, -1, 0)),
        ("lw", "", (0, 0, 0), (50, 2, 0)),
    ],
    "fighter-down": [
        ("wL", "", (0, 2, 0), (0, -1, 0)),
        ("lw", "", (0, 0, 0), (0, 1, 0)),
        ("lw", "fate=neither", (0, 0, 0), (0, 0, 0)),
    ],
    "gang-moot": [
        ("wlL", "", (0, 6, 1), (0, 1, 0), (0, 1, 0)),
        ("lwl", "last_leader=c felled_leader.a=1", (0, 3, 0), (0, 1, 1), (0, 6, 0)),
        ("ddd", "", (0, 1, 0), (0, 1, 0), (0, 1, 0)),
    ],
    "pitfight": [
        ("wlll", "lasted.b=1", (75, 7, 0), (0, 3, 0), (0, 1, 0), (0, 1, 0)),
        ("lw", "lasted.b=0", (0, 1, 0), (25, 5, 0)),
        ("ddl", "lasted.a=1 lasted.b=1", (0, 3, 0), (0, 3, 0), (0, 1, 0)),
    ],
}
UNDERDOG = {"claim-the-spire", "the-hit", "settlement-attack", "escape", "murder-cyborg"}
UNDERDOG |= {"escort-mission", "fighter-down"}


@pytest.mark.parametrize(
    ("slug", "results", "answers", "expected"),
    [(slug, *case[:2], list(case[2:])) for slug, cases in KNOWN.items() for case in cases],
)
def test_known_answers(slug: str, results: str, answers: str, expected: list[Any]) -> None:
    resolution = play(battle(slug, results, answers))
    assert not resolution.problems
    assert gains(resolution) == expected


def test_all_32_scenarios_are_there() -> None:
    groups = ("Zone Mortalis", "Special", "Multi-player")
    assert {s.slug for s in RULES.scenarios if s.group in groups} == set(KNOWN)
    assert len(KNOWN) + sum(s.group == "Standard" for s in RULES.scenarios) == 32


@pytest.mark.parametrize("results", ["wl", "wL", "lw", "Lw", "dd", "DD", "wll", "lww", "ddl"])
def test_the_likely_answers_always_stand(results: str) -> None:
    assert [slug for slug in RULES.scenario if play(battle(slug, results)).problems] == []


@pytest.mark.parametrize("slug", KNOWN)
def test_the_underdog_gains_reputation_per_full_100(slug: str) -> None:
    level, uneven = (play(battle(slug, "wl", ratings=r)) for r in ((1000, 1099), (1000, 1230)))
    extra = [uneven[gang]["reputation"] - level[gang]["reputation"] for gang in "ab"]
    assert extra == [2 if slug in UNDERDOG else 0, 0]


def test_a_rematch_is_no_first_meeting() -> None:
    resolution = play(battle("the-trap", "wl"), **{tally("met", gang): 1 for gang in "ab"})
    assert gains(resolution) == [(50, 2, 0), (10, 0, 0)]


def test_the_town_is_a_settlement_for_those_who_can_hold_it() -> None:
    report = battle("downtown-dust-up", "wl")
    assert territories(play(report), "a") == ["settlement"]
    assert territories(play(report, [2, 6, 1, 1]), "a") == ["settlement", "chem-pit"]
    assert territories(play(report, house="venators"), "a") == []
    far = replace(report, sides=(report.sides[0], replace(report.sides[1], zone="far")))
    assert territories(play(far), "a") == []


def test_each_fine_is_paid_whole_or_costs_reputation() -> None:
    resolution = play(battle("downtown-dust-up", "dd", "bystanders.a=3"), [2, 3, 1, 3], credits=35)
    assert (resolution["a"]["credits"], resolution["a"]["reputation"]) == (5, 10 + 1 - 3)


def test_a_fine_waits_only_for_rolls_that_could_pay_it() -> None:
    report = battle("downtown-dust-up", "wl", "bystanders.a=1")
    typed = {"a/credits-D3/1": "3", "a/reputation-D3/2": "2"}
    resolution = preview(report, DiceSource(typed=typed), credits=0)
    assert (resolution["a"]["reputation"], territories(resolution, "a")) == (
        10 + 1 - 2,
        ["settlement"],
    )

    dice_source = DiceSource(typed=typed)
    dice_source.take("a", "job.chem-pit", parse("2D6"), "Chem-pit")
    assert preview(report, dice_source, credits=0)["a"]["reputation"] == 10 + 1


@pytest.mark.parametrize(
    ("slug", "answers", "expected"),
    [
        ("the-gauntlet", "sold=0", ["Add the chrono crystal to your Stash."]),
        ("spook-harvest", "bags.a=3 kept.a=2", ["Add unrefined spook to your Stash (bags: 2)."]),
        ("spook-harvest", "bags.a=3", []),
    ],
)
def test_kept_loot_is_noted(slug: str, answers: str, expected: list[str]) -> None:
    assert notes(play(battle(slug, "wl", answers))) == expected


@pytest.mark.parametrize(
    ("slug", "answers", "keys"),
    [
        ("ambush", "", ["fate"]),
        ("forgotten-riches", "", ["caskets.a", "caskets.b"]),
        ("settlement-attack", "", ["looters"]),
        ("settlement-attack", "looters=0", ["looters", "breached"]),
        ("prison-break", "", ["escaped.a", "everyone.a"]),
    ],
)
def test_only_what_matters_is_asked(slug: str, answers: str, keys: list[str]) -> None:
    assert [asked.question.key for asked in play(battle(slug, "wl", answers)).asked] == keys


@pytest.mark.parametrize(
    ("slug", "answers"),
    [
        ("forgotten-riches", "caskets.a=3 caskets.b=3"),
        ("escape-the-pit", "caskets.a=6 caskets.b=5"),
        ("downtown-dust-up", "bystanders.a=7 bystanders.b=6"),
        ("spook-harvest", "bags.a=1 kept.a=2"),
    ],
)
def test_impossible_answers_are_a_problem(slug: str, answers: str) -> None:
    assert play(battle(slug, "wl", answers)).problems


@pytest.mark.parametrize(
    ("slug", "answers", "expected"),
    [
        # The standard battlefield brings up to four caskets besides the scenario's six.
        ("escape-the-pit", "caskets.a=6 caskets.b=4", [(120, 7, 0), (80, 5, 0)]),
        # Beasts come on top of a crew of ten.
        ("archaeo-hunters", "inside.a=11", [(550, 3, 1), (0, 1, 0)]),
        ("rescue-mission", "freed=6", [(0, 12, 0), (0, -6, 0)]),
    ],
)
def test_large_but_legal_answers_stand(slug: str, answers: str, expected: list[Any]) -> None:
    resolution = play(battle(slug, "wl", answers))
    assert not resolution.problems
    assert gains(resolution) == expected


@pytest.mark.parametrize(
    ("report", "field", "expected"),
    [
        (battle("last-stand", "wl", ratings=(2500, 1000)), "spared", [1, 0]),
        (battle("last-stand", "wwl", ratings=(999, 1000, 1000)), "spared", [1, 1, 0]),
        (battle("last-stand", "wwl"), "spared", [0, 0, 0]),
        (battle("rescue-mission", "wl", "freed=2"), "frees", [2, 0]),
        (battle("prison-break", "wl", "escaped.a=3"), "frees", [3, 0]),
    ],
)
def test_who_is_spared_and_freed(report: Report, field: str, expected: list[int]) -> None:
    sides = tuple(replace(side, attacker=side.result == "win") for side in report.sides)
    facts = Facts(play(report), replace(report, sides=sides))
    assert [facts.value(side, getattr(facts.scenario, field)) for side in sides] == expected


def test_crew_sizes_in_forgotten_riches() -> None:
    sizes = RULES.scenario["forgotten-riches"].crews["all"].sizes
    assert [look_up(sizes, n).size for n in range(2, 13)] == [5, 5, 6, 6, 7, 7, 7, 8, 8, 9, 9]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"experience": [{"to": "crew", "why": "x", "when": "typo"}]}, "unknown"),
        ({"experience": [{"to": "crew", "why": "x", "per": "typo"}]}, "unknown"),
        ({"experience": [{"to": "feat", "why": "x"}]}, "a feat needs"),
        ({"experience": [{"to": "crew", "why": "x", "ranks": ["juve"]}]}, "only a takedown"),
        ({"spared": "typo"}, "unknown"),
        ({"frees": "typo"}, "unknown"),
        ({"rewards": [{"do": "note", "why": "x"}]}, "go together"),
        ({"roles": True, "crews": {"attacker": {}}}, "both of its roles"),
        ({"crews": {"all": {"size": "D3", "sizes": [{"roll": "1-2", "size": 4}]}}}, "no row"),
        ({"home_turf": True}, "needs a defender"),
    ],
)
def test_faulty_data_is_refused(data: Mapping[str, object], message: str) -> None:
    with pytest.raises(ValidationError, match=message):
        Scenario.model_validate({"slug": "x", "name": "X", "group": "", "summary": "", **data})
