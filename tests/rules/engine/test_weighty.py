"""The few consequences that an arbitrator is shown first."""

from dataclasses import replace

from rules.engine.changes import weighty
from rules.engine.effects import Add, Adjust, Remove, Set
from rules.engine.state import ITEM, TERRITORY, HoldingState
from rules.games import catalogue

NAMES = {"a": "Rats", "b": "Dogs"}


def test_deaths_captures_and_ground_are_weighty_and_nothing_else_is():
    ruins, mine, still = (
        HoldingState(n, TERRITORY, "", n, "b") for n in ("Ruins", "Mine", "Still")
    )
    effects = [
        Adjust("a", "credits", 50, "won"),
        Adjust("b", "turf", -1, "lost"),
        Adjust("a", "turf", 1, "won"),
        Remove(HoldingState("i", ITEM, "", "Axe", "b"), "lost"),
        *(Remove(ruins, "taken"), Add(replace(ruins, gang="a"), "taken")),
        Remove(mine, "burnt"),
        *(Remove(replace(still, gang=None), "found"), Add(still, "found")),
        Set("a", "f0", "Pike", "captor", None, "b", "captured"),
        Set("a", "f3", "Ash", "captor", "b", None, "freed"),
        Set("b", "f1", "Vex", "fate", None, "dead", "killed"),
        Set("b", "f2", "Orr", "fate", None, "dead", "killed"),
    ]
    rules = catalogue.rules_for(catalogue.FORMATS["turf-war"])
    found = weighty(rules, effects, NAMES, ["turf"])
    assert [each.told({"Mine": "Deep Joy (Mine)"}) for each in found] == [
        "Dead: Vex and Orr of Dogs.",
        "Captured: Pike of Rats.",
        "Rats take Ruins from Dogs.",
        "Dogs lose Deep Joy (Mine).",
        "Dogs gain Still.",
        f"{rules.counter['turf'].name}: Rats +1, Dogs −1.",
    ]
