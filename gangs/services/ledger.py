"""The one writer of counters and holdings. The caller holds the campaign's lock."""

from collections.abc import Sequence

from django.db.models import QuerySet

from gangs import queries
from gangs.compiled import compiled
from gangs.models import Batch, Entry, Gang, Holding
from rules.engine import effects
from rules.engine.effects import Effect
from rules.engine.state import World


@compiled
def _with_source(campaign: int, source: str) -> QuerySet[Batch]:
    return Batch.objects.filter(campaign=campaign, source=source)


def record(batch: Batch, changes: Sequence[Effect]) -> Batch:
    """Save the batch and apply its effects, or return the earlier batch with the same source."""
    campaign = batch.campaign_id
    if earlier := _with_source(campaign, batch.source):
        return earlier[0]
    record_all(campaign, [(batch, changes)])
    return batch


def record_all(campaign: int, batches: Sequence[tuple[Batch, Sequence[Effect]]]) -> None:
    """New batches in their order, in as few queries as one takes."""
    touched = {effect.gang for _, changes in batches for effect in changes if effect.gang}
    gangs = {gang.key: gang for gang in queries.gangs_with_keys(campaign, list(touched))}
    before = after = queries.world_of(campaign, gangs.values())
    lines = []
    for batch, changes in batches:
        after, applied = effects.apply(after, changes)
        lines += [(batch, line) for line in applied]
    Batch.objects.bulk_create(batch for batch, _ in batches)
    Entry.objects.bulk_create(
        Entry(
            batch=batch,
            gang=gangs.get(line.effect.gang or ""),
            holding=(effects.holding_of(line.effect) or [""])[0],
            effect=effects.dump(line.effect),
            after=line.after,
            shift=line.shift,
            unrated=line.unrated,
        )
        for batch, line in lines
    )
    _write_holdings(campaign, gangs, before, after)
    for key, gang in gangs.items():
        if (state := after.gangs[key]) != before.gangs[key]:
            Gang.objects.filter(pk=gang.pk).update(
                counters=dict(state.counters),
                rating=state.rating,
                wealth=state.wealth,
                tracking=Gang.Tracking.ROSTER if state.has_roster else Gang.Tracking.SUMMARY,
            )


def _write_holdings(campaign: int, gangs: dict[str, Gang], before: World, after: World) -> None:
    if gone := before.holdings.keys() - after.holdings.keys():
        Holding.objects.filter(campaign=campaign, key__in=gone).update(in_play=False)
    Holding.objects.bulk_create(
        (
            Holding(
                campaign_id=campaign,
                key=key,
                kind=holding.kind,
                slug=holding.slug,
                name=holding.name,
                gang=gangs.get(holding.gang or ""),
                fields=dict(holding.fields),
            )
            for key, holding in after.holdings.items()
            if before.holdings.get(key) != holding
        ),
        update_conflicts=True,
        unique_fields=["campaign", "key"],
        update_fields=["kind", "slug", "name", "gang", "fields", "in_play"],
    )


def repeatable_source(campaign_id: int, stem: str) -> str:
    """A source for something that happens once, yet may happen again after it is undone."""
    undone = Batch.objects.filter(campaign=campaign_id, undone_by__isnull=False)
    return f"{stem}#{undone.filter(source__startswith=f'{stem}#').count() + 1}"
