"""How the gangs' figures moved from Cycle to Cycle, and how each has fared against each."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate, permutations
from typing import Any

from django.db.models import Min, Q

from campaigns.models import Campaign
from gangs.models import Entry, Gang
from rules.engine.state import STASHED

WEALTH = ("rating", "credits", STASHED)
Series = list[int | None]
"""A figure at the start and at the end of each Cycle. None before the gang was founded."""


def trends(
    campaign: Campaign, gangs: Sequence[Gang], counters: Collection[str]
) -> dict[tuple[Gang, str], Series]:
    """An undo is entered under the Cycle of what it undoes, so the two cancel there."""
    entries: Any = Entry.objects.filter(gang__in=gangs)
    founded = dict(entries.values_list("gang").annotate(first=Min("batch__cycle")))
    moved = Q(effect__counter__in=[*counters, *WEALTH]) | ~Q(shift=0, unrated=0)
    fields = ("gang", "batch__cycle", "batch__kind", "effect__counter", "effect__amount")
    changes: dict[tuple[int, str], Counter[int]] = defaultdict(Counter)
    for gang, cycle, kind, counter, amount, shift, unrated in entries.filter(moved).values_list(
        *fields, "shift", "unrated"
    ):
        # What is dealt as the campaign starts is what the gang starts with.
        if kind == "founding" and cycle == 1:
            cycle = 0
        founded[gang] = min(cycle, founded[gang])
        changes[gang, "rating"][cycle] += shift
        changes[gang, "wealth"][cycle] += shift + unrated + (amount if counter in WEALTH else 0)
        # Wealth is worked out, whatever a house rule's counter of that name holds.
        if counter and counter != "wealth":
            changes[gang, counter][cycle] += amount
    cycles = range(campaign.cycle + 1)
    return {
        (gang, counter): [
            total if cycle >= founded.get(gang.pk, 0) else None
            for cycle, total in enumerate(accumulate(changes[gang.pk, counter][n] for n in cycles))
        ]
        for gang in gangs
        for counter in counters
    }


def head_to_head(campaign: Campaign) -> dict[tuple[int, int], Counter[str]]:
    """One gang's results against another, by their ids. Those who fared alike were not foes."""
    sides = defaultdict(list)
    approved = campaign.battles.filter(stage="approved")
    for battle, gang, result in approved.values_list("pk", "sides__gang", "sides__result"):
        sides[battle].append((gang, result))
    found: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for (one, own), (other, theirs) in (p for s in sides.values() for p in permutations(s, 2)):
        if own != theirs or own == "draw":
            found[one, other]["win" if theirs == "loss" else own] += 1
    return found
