"""The arbitrator's own entries: any figure, any territory, always with a reason."""

from collections.abc import Callable
from dataclasses import replace

from django.utils.translation import gettext

from campaigns.locking import writes
from campaigns.permissions import Viewer
from campaigns.queries.lineage import require_not_carried_over
from campaigns.services import phases
from campaigns.services.bookkeeping import (
    enter_effects,
    entered,
    resolve_and_reconcile,
    source_from_token,
)
from campaigns.services.founding import LARGEST_FIGURE
from gangs import text
from gangs.models import Batch, Gang, Holding
from rules.data.tables import require_on_offer
from rules.engine.effects import Add, Adjust, Remove
from rules.engine.resolution import Resolution
from rules.errors import Conflict, Invalid

WHY = "by the arbitrator"


def _enter_adjustment(
    viewer: Viewer,
    gangs: list[Gang],
    title: str,
    reason: str,
    token: str,
    step: Callable[[Resolution], None],
) -> None:
    viewer.require_arbitrator()
    source, reason = source_from_token("adjust", token), text.reason(reason)
    if entered(viewer, source):
        return
    fresh = list(viewer.campaign.gangs.filter(pk__in=[gang.pk for gang in gangs]))
    require_not_carried_over(viewer.campaign, *fresh)
    resolution = resolve_and_reconcile(viewer, f"a{viewer.campaign.batches.count()}", fresh, step)
    if any(map(viewer.plays, fresh)):
        resolution.flags.append("An arbitrator adjusted their own gang.")
    enter_effects(viewer, resolution, source, Batch.Kind.ADJUSTMENT, title, reason=reason)


@writes
def adjust(
    viewer: Viewer, gang: Gang, counter: str, amount: int, reason: str, token: str = ""
) -> None:
    def step(resolution: Resolution) -> None:
        known = [each.slug for each in resolution.rules.counters if not each.derived]
        text.require_one_of(counter, known, "counter")
        if not 0 < abs(amount) <= LARGEST_FIGURE:
            raise Invalid(gettext("Enter a change such as 50 or -2."), "amount")
        resolution.write(Adjust(gang.key, counter, amount, WHY, resolution.rules.floor(counter)))

    _enter_adjustment(viewer, [gang], f"{gang} adjusted", reason, token, step)


@writes
def grant_territory(viewer: Viewer, gang: Gang, slug: str, reason: str, token: str = "") -> None:
    def step(resolution: Resolution) -> None:
        require_on_offer(resolution.rules.territories, slug, "territory")
        resolution.add_territory(gang.key, slug, f"granted {WHY}")

    _enter_adjustment(viewer, [gang], f"{gang} granted a territory", reason, token, step)


@writes
def move_territory(
    viewer: Viewer,
    place: Holding,
    to: Gang | None,
    reason: str,
    token: str = "",
    destroy: bool = False,
) -> None:
    """Give a territory to a gang, make it neutral, or destroy it."""
    viewer.require_arbitrator()
    if not viewer.campaign.game_format.stakes.can_be_given:
        raise Conflict(gettext("Here a place is held by standing in it, and cannot be given."))
    if to:
        phases.reveal(viewer, place.key)
    place.refresh_from_db()

    def step(resolution: Resolution) -> None:
        holding = resolution.world.holdings.get(place.key)
        if holding is None:
            raise Conflict(gettext("%(place)s is no longer in play.") % {"place": place})
        if holding.text("team") and not (destroy or to):
            loose = replace(
                holding, fields={k: v for k, v in holding.fields.items() if k != "team"}
            )
            resolution.write(Remove(holding, ""), Add(loose, f"made neutral {WHY}"))
        within = [h for h in resolution.world.holdings.values() if h.text("within") == place.key]
        for part in (holding, *within):
            if destroy:
                resolution.remove(part, f"destroyed {WHY}")
            elif to != place.gang and part.gang == holding.gang:
                resolution.move(part, to.key if to else None, f"moved {WHY}")

    fate = "destroyed" if destroy else f"given to {to}" if to else "made neutral"
    title = f"{place}{f' of {place.gang}' if place.gang else ''} {fate}"
    _enter_adjustment(
        viewer, [gang for gang in (place.gang, to) if gang], title, reason, token, step
    )
