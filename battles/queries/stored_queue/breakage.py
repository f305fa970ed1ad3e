"""The waiting reports that a change to the books would stop from working, or make graver."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from battles.queries.battles import by_id
from battles.queries.stored_queue import store
from battles.queries.stored_queue.outcomes import Outcome
from campaigns.models import Campaign
from rules.engine.state import World


def newly_broken(
    campaign: Campaign, before: Iterable[Outcome], after: Iterable[Outcome]
) -> list[str]:
    """A warning for each report with problems or losses that it or its orders did not have."""
    had, found = {each.battle_id: each.summary.brief for each in before}, []
    broken = _("A waiting report would no longer work: %(battle)s. %(what)s")
    graver = _("A waiting report would bring a new loss: %(battle)s. %(what)s")
    for each in (each for each in after if each.battle_id in had):
        old, new = had[each.battle_id], each.summary.brief
        kinds = [(broken, old.problems, new.problems)]
        kinds += [(graver, old.losses.get(gang, []), lost) for gang, lost in new.losses.items()]
        for warning, was, now in kinds:
            if fresh := [line for line in dict.fromkeys(now) if line not in was]:
                found.append((warning, each.battle_id, " ".join(fresh)))
    battles = by_id(campaign, {pk for _warning, pk, _what in found}) if found else {}
    return [warning % {"battle": battles[pk], "what": what} for warning, pk, what in found]


def broken_by(campaign: Campaign, books: World) -> list[str]:
    """`books` has all of the campaign's gangs, as a change that is not yet entered leaves them."""
    now = store.current(campaign)
    return newly_broken(campaign, now, store.supposing(campaign, now, books))
