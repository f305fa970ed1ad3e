"""The waiting reports that a change to the books would stop from working."""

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
    """A warning for each report with problems that it did not have, its orders' included."""
    had, problems = {each.battle_id: each.summary.brief.problems for each in before}, {}
    for each in (each for each in after if each.battle_id in had):
        if new := [p for p in each.summary.brief.problems if p not in had[each.battle_id]]:
            problems[each.battle_id] = " ".join(dict.fromkeys(new))
    battles = by_id(campaign, problems) if problems else {}
    warning = _("A waiting report would no longer work: %(battle)s. %(problem)s")
    return [warning % {"battle": battles[pk], "problem": each} for pk, each in problems.items()]


def broken_by(campaign: Campaign, books: World) -> list[str]:
    """`books` has all of the campaign's gangs, as a change that is not yet entered leaves them."""
    now = store.current(campaign)
    return newly_broken(campaign, now, store.supposing(campaign, now, books))
