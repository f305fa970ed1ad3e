"""What the format does as a Cycle begins and ends, and what it deals out to the gangs."""

from collections.abc import Callable, Collection
from functools import partial

from campaigns.models import Campaign, Cycle
from campaigns.permissions import Viewer
from campaigns.queries.events import conditions
from campaigns.services.bookkeeping import (
    enter,
    enter_effects,
    resolve_and_reconcile,
    resolve_step,
    source_from_token,
)
from gangs.models import Batch
from gangs.queries import batches_in_force, gains
from gangs.services.ledger import repeatable_source
from rules.engine.effects import Adjust, Effect, Note
from rules.engine.resolution import Resolution
from rules.engine.rewinding import as_before
from rules.engine.state import is_tally

Step = Callable[[Resolution], None]


def deal(viewer: Viewer) -> None:
    """Bring territories into play for the gangs that lack them."""
    campaign = viewer.campaign
    scope, gangs = f"d{campaign.batches.count()}", list(campaign.gangs.all())
    resolution = resolve_and_reconcile(
        viewer, scope, gangs, campaign.game_format.deal, conditions(campaign, campaign.cycle)
    )
    title = f"{campaign.game_format.labels.territories} dealt"
    enter_effects(viewer, resolution, scope, Batch.Kind.FOUNDING, title)


def reconcile(
    viewer: Viewer,
    keys: Collection[str | None],
    title: str = "What the undo led to",
    kind: str = Batch.Kind.NOTICE,
) -> None:
    """A retirement, or an undo out of order, may leave gangs with what is no longer theirs."""
    campaign = viewer.campaign
    scope, gangs = f"k{campaign.batches.count()}", list(campaign.gangs.filter(key__in=keys))
    resolution, _ = resolve_step(viewer, scope, gangs, campaign.game_format.reconcile)
    enter_effects(viewer, resolution, scope, kind, title)


def reveal(viewer: Viewer, place: str) -> bool:
    """Reveal a hidden place, in an entry of its own that is never undone: players have seen it."""
    campaign = viewer.campaign
    step = partial(campaign.game_format.stakes.reveal, place=place)
    resolution, _ = resolve_step(
        viewer, f"r{campaign.batches.count()}", list(campaign.gangs.all()), step
    )
    if resolution.effects:
        title = f"Revealed: {resolution.world.holdings[place].name}"
        enter(
            viewer,
            resolution,
            Batch(source=source_from_token("reveal"), kind=Batch.Kind.NOTICE, title=title),
        )
    return bool(resolution.effects)


def _on_time(campaign: Campaign, cycle: int, step: Step) -> Step:
    """A step waits for earlier reports, so battles of that Cycle or later may be entered first."""
    if not campaign.game_format.pays_by_cycle:
        return step
    kinds = (Batch.Kind.BATTLE, Batch.Kind.WALK_OVER)
    later = batches_in_force(campaign.pk).filter(cycle__gte=cycle, kind__in=kinds).order_by("pk")
    effects = [line.effect for batch in later.prefetch_related("entries") for line in batch.lines]
    return lambda resolution: as_before(resolution, effects, step)


def open_cycle(viewer: Viewer, cycle: Cycle, pays: bool = True) -> None:
    """One that opened elsewhere pays nothing, and only does such things as order the challenges."""
    campaign, number = viewer.campaign, cycle.number
    is_new = campaign.phase_of(number) != campaign.phase_of(number - 1)
    step = _on_time(campaign, number, partial(campaign.game_format.open_cycle, new_phase=is_new))
    scope, gangs = f"c{number}-open", list(campaign.gangs.all())
    resolution = resolve_and_reconcile(
        viewer, scope, gangs, step, conditions(campaign, number), number
    )
    if not pays:
        resolution.lines = [line for line in resolution.lines if _is_procedure(line.effect)]
    source, title = repeatable_source(campaign.pk, scope), f"The opening of {_with_article(cycle)}"
    enter_effects(viewer, resolution, source, Batch.Kind.OPENING, title, cycle=number)
    cycle.set_going = True
    cycle.save()


def _is_procedure(effect: Effect) -> bool:
    if isinstance(effect, Adjust):
        return is_tally(effect.counter)
    return isinstance(effect, Note) and effect.gang is None


def close_cycle(viewer: Viewer, cycle: Cycle) -> None:
    """Enter a closed Cycle's prizes and defaults."""
    campaign, number = viewer.campaign, cycle.number
    gangs = list(campaign.gangs.filter(retired=False))
    earned = gains(batches_in_force(campaign.pk).filter(cycle=number))
    coming = campaign.phase_of(number + 1)
    close = partial(
        campaign.game_format.close_cycle,
        gained={gang.key: earned[gang.key] for gang in gangs},
        coming=coming.slug if coming else "",
    )
    scope, step = f"c{number}-close", _on_time(campaign, number + 1, close)
    resolution, _ = resolve_step(viewer, scope, gangs, step, conditions(campaign, number), number)
    source, title = repeatable_source(campaign.pk, scope), f"The close of {_with_article(cycle)}"
    enter_effects(viewer, resolution, source, Batch.Kind.CLOSING, title, cycle=number)
    cycle.wound_up = True
    cycle.save()


def _with_article(cycle: Cycle) -> str:
    return cycle.name if cycle.name[-1].isdigit() else f"the {cycle}"
