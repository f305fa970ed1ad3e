"""A scenario's rewards, with Necromunda's limits on territories and on battles across Zones."""

from collections.abc import Callable

from rules import rewards
from rules.books import Books
from rules.facts import Facts
from rules.necromunda import turf
from rules.necromunda.fighters import rules_of
from rules.scenarios import Reward


def receive(
    books: Books,
    facts: Facts,
    change_turf: rewards.TurfChange,
    counts: Callable[[Reward], bool] = lambda reward: True,
) -> None:
    damped = facts.report.across_zones and rules_of(books).options.across_zones == "halved"
    rewards.receive(books, facts, change_turf, counts, turf.may_find, damped)
