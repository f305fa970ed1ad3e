"""Sealing a finished campaign's result, and sealing it anew after an arbitrator's correction.

Gangs go on shopping, retiring and sending late reports after the end. None of that reaches the
result, even when a correction has it worked out again.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from django.db.models import Max
from django.utils.translation import gettext

from campaigns.locking import Write, writes
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import seals, standings
from campaigns.queries.damage import skipping_damage
from campaigns.queries.events import new_resolution
from campaigns.queries.seals import RESULT, Seal, Standing
from gangs.models import Batch
from gangs.queries import world_of
from gangs.services import ledger
from rules.engine import effects
from rules.engine.effects import Add, Effect, Remove
from rules.engine.state import APART, World, is_tally
from rules.errors import Conflict

Kind = Batch.Kind

PLAY = (Kind.ORDER, Kind.IMPORT, Kind.NOTICE, Kind.OFFER, Kind.AWARD)
"""Reports aside, an entry of any other kind is an arbitrator's correction."""


def keep_sealed(write: Write) -> None:
    """Called as a write to a finished campaign begins and as it ends, so no service has to.

    The first call seals a result that was stored without a seal, before anything can change it.
    """
    campaign, before = write.campaign, write.last_batch
    with skipping_damage(campaign):
        if (seal := seals.seal_of(campaign)) is None:
            if seals.ready_to_seal(Campaign.objects.filter(pk=campaign.pk)).exists():
                _seal(campaign)
        elif before is not None:
            _follow(campaign, seal, list(campaign.batches.filter(pk__gt=before).order_by("pk")))
    write.last_batch = campaign.batches.aggregate(last=Max("pk"))["last"]


def _seal(campaign: Campaign) -> None:
    world = world_of(campaign.pk, campaign.gangs.order_by("pk"))
    seal = _work_out(campaign, world, _next_source(campaign), [])
    _record(campaign, seal, Batch(title=seals.SEALED, reason=seals.winners(campaign, seal)))


def _follow(campaign: Campaign, seal: Seal, entered: Sequence[Batch]) -> None:
    replays = [batch for batch in entered if _replaces_a_void(campaign, seal, batch)]
    causes = [b for b in entered if b in replays or not (b.kind in PLAY or seals.is_a_report(b))]
    if causes:
        _correct(campaign, seal, replays, causes[-1].actor_id, "; ".join(map(str, causes[:3])))


def _replaces_a_void(campaign: Campaign, seal: Seal, batch: Batch) -> bool:
    """Voiding a battle of the result and reporting it again is one correction, in two steps."""
    if batch.source != f"battle:{batch.group}":
        return False
    first = campaign.batches.get(source=seal.since)
    alike = campaign.battles.filter(pairing=campaign.battles.get(key=batch.group).pairing)
    voided = alike.filter(batch__lt=first.pk, batch__undone_by__gt=first.pk)
    return voided.count() > alike.filter(batch__source__in=seal.counted, stage="approved").count()


@writes
def count_late_reports(viewer: Viewer, shown: Sequence[int]) -> None:
    """Correct the result, so that it takes in these entries of `seals.left_out`."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if (seal := seals.seal_of(campaign)) is None:
        raise Conflict(gettext("The result is not sealed, so every report counts."))
    if late := [batch for batch in seals.left_out(campaign, seal) if batch.pk in shown]:
        cause = f"Counted late: {'; '.join(map(str, late[:3]))}"
        _correct(campaign, seal, late, viewer.require_member().user_id, cause)


def _correct(
    campaign: Campaign, old: Seal, late: Sequence[Batch], actor: int | None, cause: str
) -> None:
    taken_in = replace(old, counted=[*old.counted, *(batch.source for batch in late)])
    today = world_of(campaign.pk, campaign.gangs.order_by("pk"))
    new = _work_out(campaign, _as_it_ended(campaign, taken_in, today), old.since, taken_in.counted)
    if new.holding == old.holding:
        return
    was, now = seals.winners(campaign, old), seals.winners(campaign, new)
    change = seals.WINNERS_STAY if was == now else f"Now: {now} Before: {was}"
    title = "The result was corrected"
    _record(campaign, new, Batch(title=title, reason=f"{cause}. {change}", actor_id=actor))


def change_of_winners(
    campaign: Campaign, battle: str, corrected: World, undone: Collection[Batch]
) -> str:
    """A warning, if correcting the battle with that key would change a sealed result's winners."""
    old = seals.seal_of(campaign)
    if old is None or any(batch.group == battle for batch in seals.left_out(campaign, old)):
        return ""
    new = _work_out(
        campaign, _as_it_ended(campaign, old, corrected, undone), old.since, old.counted
    )
    was, now = seals.winners(campaign, old), seals.winners(campaign, new)
    warning = gettext("This changes the campaign's winners. Now: %(was)s After it: %(now)s")
    return "" if was == now else warning % {"was": was, "now": now}


def _as_it_ended(
    campaign: Campaign, seal: Seal, world: World, undone: Collection[Batch] = ()
) -> World:
    """Today's gangs with their corrections, but without what they have done since the end."""
    late = seals.left_out(campaign, seal)
    battles = {batch.group for batch in late if batch.kind == Kind.BATTLE}
    for batch in seals.entered_since(campaign, seal).prefetch_related("entries").reverse():
        is_play = batch.kind in PLAY and not batch.source.startswith(f"{RESULT}:")
        if (is_play or batch in late or batch.group in battles) and batch not in undone:
            # What a correction rests on stays.
            with suppress(effects.Blocked):
                world, _ = effects.apply(world, effects.invert([e.effect for e in batch.lines]))
    then = {each.state.key: each.state for each in seal.standings}
    gangs = {
        key: replace(gang, name=was.name, zone=was.zone, contends=was.contends, retired=was.retired)
        for key, gang in world.gangs.items()
        if (was := then.get(key))
    }
    return World(gangs, world.holdings)


def _work_out(campaign: Campaign, world: World, since: str, counted: list[str]) -> Seal:
    rules, resolution = campaign.game_format.standings, new_resolution(campaign, world, [])
    rows = [standings.standing_of(campaign, gang) for gang in world.gangs.values()]
    return Seal(
        rules.honours(resolution),
        rules.team_table(resolution),
        [_without_tallies(each) for each in rows],
        since,
        counted,
    )


def _without_tallies(standing: Standing) -> Standing:
    counters = standing.state.counters.items()
    shown = {c: n for c, n in counters if n and not is_tally(c.removeprefix(APART))}
    return replace(standing, state=replace(standing.state, counters=shown))


def unseal(viewer: Viewer) -> None:
    if seals.sealed_rows(viewer.campaign):
        _record(viewer.campaign, None, Batch(title="The result was unsealed", actor=viewer.user))


def _next_source(campaign: Campaign) -> str:
    return f"{RESULT}:{campaign.batches.filter(source__startswith=f'{RESULT}:').count() + 1}"


def _record(campaign: Campaign, seal: Seal | None, batch: Batch) -> None:
    batch.campaign, batch.cycle, batch.kind = campaign, campaign.cycle, Kind.NOTICE
    batch.source = _next_source(campaign)
    changes: list[Effect] = [Remove(row.state(None), "") for row in seals.sealed_rows(campaign)]
    ledger.record(batch, [*changes, Add(seal.holding, "")] if seal else changes)
