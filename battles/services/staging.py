"""Entering a refereed turn's stages in order. The caller holds the campaign's lock."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from battles.models import Battle, Challenge
from battles.queries import stages as queries
from battles.queries.battles import pairing
from battles.queries.challenges import draw_of
from battles.services import fixtures
from campaigns.models import Campaign
from campaigns.permissions import Seat
from campaigns.queries.events import whole_books
from campaigns.services import cycles, founding
from campaigns.services.bookkeeping import enter
from gangs.models import Batch
from gangs.queries import standing
from gangs.services import dice
from gangs.services.ledger import redoable
from rules.books import Books
from rules.errors import Conflict
from rules.rolls import Tray
from rules.turns import Stage


def roll(
    seat: Seat, stage: Stage, rulings: Mapping[str, object], typed: Mapping[str, str]
) -> Books:
    """Resolve the stage, storing the dice that it lacked."""
    campaign = seat.campaign
    scope = queries.scope_of(campaign.cycle, stage)

    def resolve(tray: Tray) -> tuple[Books, None]:
        tray.stored = queries.kept_dice(campaign, scope, typed)
        return queries.resolve(campaign, stage, rulings, tray), None

    return dice.roll_missing(campaign.pk, scope, resolve, typed, seat.user)[0]


def enter_stage(seat: Seat, stage: Stage, books: Books, reason: str = "") -> Batch:
    campaign, turns = seat.campaign, seat.campaign.play.require_turns()
    batch = Batch(
        source=redoable(campaign.pk, queries.scope_of(campaign.cycle, stage)),
        kind=Batch.Kind.STAGE,
        title=f"{campaign.cycle_name(campaign.cycle)}: {stage.name.lower()}",
        reason=reason,
    )
    batch = enter(seat, books, batch)
    if stage.sets_battles:
        founding.found_authority(seat, turns.authority)
        fixtures.draw(seat, campaign.cycle)
    return batch


def _unseat_the_retired(seat: Seat) -> None:
    """The rest of their table fight on. A gang that is left alone wins by forfeit."""
    campaign = seat.campaign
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
            fixtures.walk_over(seat, table, gone[0], "forfeited")


def keep_up(seat: Seat) -> bool:
    """Enter each stage that is due, and after the last end the turn. Return whether it ended."""
    campaign = seat.campaign
    while campaign.status == Campaign.Status.RUNNING and not campaign.takes_orders:
        _unseat_the_retired(seat)
        now = queries.progress(campaign)
        if now.coming is None:
            cycles.end_turn(seat, campaign.play.phase_is_over(whole_books(campaign)))
            return True
        if not now.is_due:
            break
        books = roll(seat, now.coming, {}, {})
        if now.is_held:
            break
        enter_stage(seat, now.coming, books)
    return False


def follow_undo(seat: Seat, undone: Sequence[Batch]) -> None:
    """Stages go back last first, and take their tables and the turn of the clock with them."""
    campaign, stages = seat.campaign, seat.campaign.play.require_turns().stages
    kinds = Batch.Kind.STAGE, Batch.Kind.BATTLE, Batch.Kind.WALK_OVER
    if not (played := [batch for batch in undone if batch.kind in kinds]):
        return
    first = min(played, key=lambda batch: batch.pk)
    later = standing(campaign.pk).filter(pk__gt=first.pk).order_by("-pk")
    if left := later.filter(kind__in=kinds if first.kind == kinds[0] else kinds[:1]).first():
        raise Conflict(_("First undo what came after it: “%(entry)s”.") % {"entry": left})
    turns = [batch.cycle for batch in played if batch.kind == Batch.Kind.STAGE]
    if turns and (min(turns) < campaign.cycle or not campaign.is_under_way):
        _go_back_to(seat, min(turns))
    if not any(stage.sets_battles for stage in stages[: len(queries.progress(campaign).done)]):
        _clear_tables(campaign, campaign.cycle)


def _go_back_to(seat: Seat, turn: int) -> None:
    campaign = seat.campaign
    _clear_tables(campaign, turn + 1)
    cycle = campaign.cycle_set.get(number=turn)
    campaign.battles.filter(cycle__number__gt=turn).update(cycle=cycle)
    cycles.rewind(seat, turn)
    lapsed = campaign.challenges.filter(cycle=turn, state=Challenge.State.LAPSED)
    lapsed.update(state=Challenge.State.ACCEPTED)


def _clear_tables(campaign: Campaign, turn: int) -> None:
    if waiting := campaign.battles.filter(stage__in=Battle.WAITING, cycle__number__gte=turn):
        raise Conflict(_("First reject this report: %(report)s.") % {"report": waiting[0]})
    campaign.challenges.filter(cycle__gte=turn).delete()
