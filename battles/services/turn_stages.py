"""Entering a refereed turn's stages in order. The caller holds the campaign's lock."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from battles.models import Battle, Challenge
from battles.queries import turn_progress as queries
from battles.queries.battles import pairing
from battles.queries.challenges import draw_of
from battles.services import fixtures
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries.events import campaign_resolution
from campaigns.services import cycles, founding
from campaigns.services.bookkeeping import enter, resolve_with_dice
from gangs.models import Batch
from gangs.queries import batches_in_force
from gangs.services import dice
from gangs.services.ledger import repeatable_source
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from rules.errors import Conflict
from rules.formats.turns import Stage


def roll(
    viewer: Viewer, stage: Stage, rulings: Mapping[str, object], typed: Mapping[str, str]
) -> Resolution:
    """Resolve the stage, storing the dice that it lacked."""
    campaign = viewer.campaign
    scope = queries.scope_of(campaign.cycle, stage)

    def resolve(dice_source: DiceSource) -> Resolution:
        dice_source.stored = queries.kept_dice(campaign, scope, typed)
        return queries.resolve(campaign, stage, rulings, dice_source)

    return resolve_with_dice(viewer, scope, resolve, typed)


def enter_stage(viewer: Viewer, stage: Stage, resolution: Resolution, reason: str = "") -> None:
    campaign, turns = viewer.campaign, viewer.campaign.game_format.require_turns()
    batch = Batch(
        source=repeatable_source(campaign.pk, queries.scope_of(campaign.cycle, stage)),
        kind=Batch.Kind.STAGE,
        title=f"{campaign.cycle_name(campaign.cycle)}: {stage.name.lower()}",
        reason=reason,
    )
    enter(viewer, resolution, batch)
    if stage.sets_battles:
        founding.found_authority(viewer, turns.authority)
        fixtures.draw(viewer, campaign.cycle)


def _drop_retired_gangs(viewer: Viewer) -> None:
    """The rest of their table fight on. A gang that is left alone wins by forfeit."""
    campaign = viewer.campaign
    for table in draw_of(campaign, campaign.cycle).filter(state=Challenge.State.ACCEPTED):
        staying = [gang for gang in table.gangs if not gang.retired]
        gone = [gang for gang in table.gangs if gang.retired]
        if not (gone and staying):
            continue
        seated = staying if len(staying) > 1 else [*staying, gone[0]]
        table.challenger, table.opponent, *table.others = seated
        table.pairing = pairing(seated)
        table.save()
        if len(staying) == 1:
            fixtures.walk_over(viewer, table, gone[0], "forfeited")


def run_due_steps(viewer: Viewer) -> bool:
    """Enter each stage that is due, and after the last end the turn. Return whether it ended."""
    campaign = viewer.campaign
    while campaign.status == Campaign.Status.RUNNING and not campaign.takes_orders:
        _drop_retired_gangs(viewer)
        progress = queries.Progress(campaign)
        if progress.coming is None:
            cycles.turn(viewer, campaign.game_format.phase_is_over(campaign_resolution(campaign)))
            return True
        # A rehearsal stops here, since a stage would give away the other gangs' orders.
        if not progress.is_due or dice.are_withheld():
            break
        resolution = roll(viewer, progress.coming, {}, {})
        if progress.is_held:
            break
        enter_stage(viewer, progress.coming, resolution)
    return False


def follow_undo(viewer: Viewer, undone: Sequence[Batch]) -> None:
    """Stages are undone newest first. Their drawn battles go too, and the turn is rewound."""
    campaign, stages = viewer.campaign, viewer.campaign.game_format.require_turns().stages
    kinds = Batch.Kind.STAGE, Batch.Kind.BATTLE, Batch.Kind.WALK_OVER
    if not (played := [batch for batch in undone if batch.kind in kinds]):
        return
    first = min(played, key=lambda batch: batch.pk)
    later = batches_in_force(campaign.pk).filter(pk__gt=first.pk).order_by("-pk")
    blocking = kinds if first.kind == Batch.Kind.STAGE else (Batch.Kind.STAGE,)
    if left := later.filter(kind__in=blocking).first():
        raise Conflict(_("First undo what came after it: “%(entry)s”.") % {"entry": left})
    turns = [batch.cycle for batch in played if batch.kind == Batch.Kind.STAGE]
    if turns and (min(turns) < campaign.cycle or not campaign.is_under_way):
        _go_back_to(viewer, min(turns))
    if not any(stage.sets_battles for stage in stages[: len(queries.Progress(campaign).done)]):
        _clear_tables(campaign, campaign.cycle)


def _go_back_to(viewer: Viewer, turn: int) -> None:
    campaign = viewer.campaign
    _clear_tables(campaign, turn + 1)
    cycle = campaign.cycle_set.get(number=turn)
    campaign.battles.filter(cycle__number__gt=turn).update(cycle=cycle)
    cycles.rewind(viewer, turn)
    lapsed = campaign.challenges.filter(cycle=turn, state=Challenge.State.LAPSED)
    lapsed.update(state=Challenge.State.ACCEPTED)


def _clear_tables(campaign: Campaign, turn: int) -> None:
    if waiting := campaign.battles.filter(stage__in=Battle.WAITING, cycle__number__gte=turn):
        raise Conflict(_("First reject this report: %(report)s.") % {"report": waiting[0]})
    campaign.challenges.filter(cycle__gte=turn).delete()
