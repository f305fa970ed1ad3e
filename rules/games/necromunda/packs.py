"""The rules packs of an event, and the rule data that each makes."""

from dataclasses import dataclass
from typing import Any, TypeVar, cast

from rules.data import formulas
from rules.data.scenarios import Scenario
from rules.data.schema import Ruleset
from rules.data.tables import Data
from rules.games.necromunda.content import GangList, Limit, Necromunda

D = TypeVar("D", bound=Data)

TIE_BREAKS = ("reputation", "turf")
BEYOND_REACH = 1_000_000
"""A step of Reputation that no gang takes, for a limit that never grows."""


@dataclass(frozen=True)
class Pack:
    budget: int
    reputation: int
    turf: int
    least_fighters: int
    most_fighters: int
    rarity: int
    hangers_on: int
    specialists: int
    primary: int
    secondary: int
    skills_each: int
    """Besides a starting skill."""
    increases: int


PACKS = {
    "one-day": Pack(
        budget=1250,
        reputation=5,
        turf=3,
        least_fighters=8,
        most_fighters=12,
        rarity=9,
        hangers_on=1,
        specialists=3,
        primary=5,
        secondary=0,
        skills_each=1,
        increases=2,
    ),
    "two-day": Pack(
        budget=1750,
        reputation=15,
        turf=8,
        least_fighters=10,
        most_fighters=20,
        rarity=11,
        hangers_on=3,
        specialists=4,
        primary=5,
        secondary=1,
        skills_each=2,
        increases=3,
    ),
}


def pack_of(rules: Ruleset) -> Pack:
    return PACKS[cast(Necromunda, rules).options.pack]


def _changed(record: D, **changes: Any) -> D:
    """Built afresh, since a copy would keep what the old record had cached."""
    kind = type(record)
    return kind.model_validate(
        {name: getattr(record, name) for name in kind.model_fields} | changes
    )


def apply(rules: Necromunda) -> Necromunda:
    """Nothing here depends on which pack was applied before."""
    pack = pack_of(rules)
    starts = {"reputation": pack.reputation, "turf": pack.turf}
    return _changed(
        rules,
        budget=pack.budget,
        counters=[_changed(c, start=starts.get(c.slug, c.start)) for c in rules.counters],
        law=_changed(rules.law, modifiers=rules.law.modifiers | {"founding_rarity": pack.rarity}),
        gang_lists=[_limited(each, pack) for each in rules.gang_lists],
        scenarios=[_for_tie_breaks(each) for each in rules.scenarios],
    )


def _limited(gang_list: GangList, pack: Pack) -> GangList:
    """A fall in Reputation costs a gang nobody."""
    champions = _changed(gang_list.champions, least=0)
    return _changed(
        gang_list,
        hangers_on=Limit(base=pack.hangers_on, per=BEYOND_REACH),
        champions=_changed(champions, least=champions.at(pack.reputation)),
    )


def _reads(*texts: str) -> set[str]:
    return {name.rpartition(".")[2] for text in texts for name in formulas.names(text)}


def _for_tie_breaks(scenario: Scenario) -> Scenario:
    """Only its Reputation and Turf, and the questions on which those turn."""
    rewards = [r for r in scenario.rewards if r.counter in TIE_BREAKS and r.do in ("gain", "lose")]
    needed = _reads(*(text for reward in rewards for text in (reward.when, reward.per)))
    # A question reads only those before it.
    for question in reversed(scenario.questions):
        if question.key in needed:
            needed |= _reads(question.when, question.likely)
    idle = {question.key for question in scenario.questions} - needed
    return _changed(
        scenario,
        rewards=rewards,
        questions=[question for question in scenario.questions if question.key not in idle],
        checks=[check for check in scenario.checks if not idle & _reads(check.holds)],
        experience=(),
        spared="0",
        frees="0",
    )
