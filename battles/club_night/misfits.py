"""What speaks against two gangs meeting tonight, and whose turn it is to be the odd one."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from battles.models import Attendance, Battle, Challenge, Night, NightTable
from battles.queries.challenges import are_apart
from campaigns.queries.standings import are_allied
from gangs.models import Gang
from rules.engine.state import World
from rules.pairing.pairings import Cost, Misfit


def misfit(
    night: Night, gangs: Mapping[str, Gang], world: World, later: Sequence[Challenge]
) -> Misfit:
    """`later` holds the battles that gangs have agreed for a later day."""
    campaign = night.campaign
    meetings, latest = Counter[frozenset[str]](), dict[str, list[str]]()
    fought = campaign.battles.filter(stage__in=Battle.COUNTED).order_by("played_on", "order")
    for keys in map(str.split, fought.values_list("pairing", flat=True)):
        meetings.update(map(frozenset, combinations(keys, 2)))
        latest |= dict.fromkeys(keys, keys)
    booked = {frozenset(each.pairing.split()) for each in later}

    def cost(one: str, other: str) -> Cost:
        pair = frozenset((one, other))
        return (
            pair in booked,
            are_allied(campaign, gangs[one], gangs[other]),
            are_apart(campaign, gangs[one], gangs[other]),
            meetings[pair],
            other in latest.get(one, ()) or one in latest.get(other, ()),
            # Squared, so that two small gaps are preferred to one large one.
            (world.gangs[one].rating - world.gangs[other].rating) ** 2,
        )

    return cost


def times_odd(night: Night) -> Counter[str]:
    """On how many earlier nights each gang sat out, or played at a table of three."""
    earlier = {"night__campaign": night.campaign, "night__day__lt": night.day}
    paired, in_pairs = set[int](), defaultdict[int, list[str]](list)
    for pk, pairing in NightTable.objects.filter(**earlier).values_list(
        "night", "challenge__pairing"
    ):
        paired.add(pk)
        in_pairs[pk] += keys if len(keys := pairing.split()) == 2 else []
    came = Attendance.objects.filter(coming=True, **earlier).values_list("night", "gang__key")
    return Counter(gang for pk, gang in came if pk in paired and gang not in in_pairs[pk])
