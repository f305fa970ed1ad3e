"""Where a refereed turn has got to, what its next stage would do, and what earlier ones did."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial

from django.db.models import Q
from django.utils.translation import gettext as _

from battles.models import Battle, Challenge
from battles.queries.challenges import draw_of
from campaigns.models import Campaign
from campaigns.queries.events import campaign_resolution
from gangs.models import Batch, Entry, Gang
from gangs.queries import batches_in_force, stored_rolls
from rules.engine.changes import Changes, summarise
from rules.engine.effects import Note
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource, Thrown
from rules.errors import Conflict
from rules.formats.turns import Stage


class Progress:
    """Of the present turn. Its `awaited` battles are secret from all but their own gangs."""

    def __init__(self, campaign: Campaign) -> None:
        turns, turn = campaign.game_format.require_turns(), campaign.cycle
        self.campaign, self.turn, self.takes_orders = campaign, turn, campaign.takes_orders
        entered = batches_in_force(campaign.pk).filter(kind=Batch.Kind.STAGE, cycle=turn)
        self.done = list(zip(turns.stages, entered.order_by("pk"), strict=False))
        left = turns.stages[len(self.done) :]
        self.coming = left[0] if left and campaign.is_under_way else None
        # Battles that are still to be fought or approved.
        unsettled = Q(state__in=Challenge.OPEN) | Q(battle__stage__in=Battle.WAITING)
        self.awaited = [
            table
            for table in draw_of(campaign, turn).filter(unsettled)
            if table.battle or not any(gang.retired for gang in table.gangs)
        ]
        # The job leaves the coming stage to an arbitrator: by a setting, or after an undo.
        self.is_held = turns.waits_for_arbitrator(campaign.rules)
        if self.coming and not self.is_held:
            first_run = f"{scope_of(turn, self.coming)}#1"
            self.is_held = campaign.batches.filter(source=first_run).exists()

    @property
    def is_due(self) -> bool:
        return bool(self.coming) and not (self.takes_orders or self.awaited)

    @cached_property
    def waiting_report(self) -> Battle | None:
        """While there is one, an arbitrator can run no stage."""
        return self.campaign.battles.filter(stage__in=Battle.WAITING).first()

    def require_coming(self) -> Stage:
        if self.coming is None:
            raise Conflict(_("No turn is under way."))
        return self.coming


def scope_of(turn: int, stage: Stage) -> str:
    """The scope that a stage's dice are stored under. Its batch's source begins with it too."""
    return f"t{turn}-{stage.slug}"


def last_stage(campaign: Campaign) -> Batch | None:
    """The only one that can be undone."""
    return batches_in_force(campaign.pk).filter(kind=Batch.Kind.STAGE).order_by("pk").last()


def earlier_runs(campaign: Campaign, scope: str) -> list[Batch]:
    """The entries of a stage that were undone, the oldest first."""
    return list(campaign.batches.filter(source__startswith=f"{scope}#").order_by("pk"))


def kept_dice(campaign: Campaign, scope: str, typed: Mapping[str, str]) -> dict[str, Thrown]:
    """Here alone a typed die wins over a stored one, since that is how a roll is overruled.

    The stored roll stays as it fell, so an earlier overruling is read from the stage's entry.
    """
    stored = stored_rolls(campaign.pk, [scope])[scope] | {
        roll["key"]: Thrown(tuple(roll["faces"]), roll["origin"])
        for batch in earlier_runs(campaign, scope)
        for roll in batch.rolls
    }
    return {key: thrown for key, thrown in stored.items() if not typed.get(key, "").strip()}


def resolve(
    campaign: Campaign, stage: Stage, rulings: Mapping[str, object], dice_source: DiceSource
) -> Resolution:
    """Work out a stage's effects. Both the preview and the entry use this."""
    resolution = campaign_resolution(campaign)
    resolution.key, resolution.dice_source = scope_of(campaign.cycle, stage), dice_source
    campaign.game_format.require_turns().run(resolution, stage.slug, rulings)
    campaign.game_format.reconcile(resolution)
    return resolution


def preview(
    campaign: Campaign,
    rulings: Mapping[str, object] | None = None,
    dice: Mapping[str, str] | None = None,
) -> Resolution:
    """The coming stage, as far as its dice are rolled. For an arbitrator's eyes only."""
    stage = Progress(campaign).require_coming()
    kept = kept_dice(campaign, scope_of(campaign.cycle, stage), dice or {})
    return resolve(campaign, stage, rulings or {}, DiceSource(kept, dice or {}))


def preview_board(campaign: Campaign, square: str, answers: Mapping[str, object]) -> Resolution:
    """An edit of one square or, with none, a new board: its questions and problems."""
    resolution, turns = campaign_resolution(campaign), campaign.game_format.require_turns()
    step = partial(turns.edit, square=square) if square else turns.lay_out
    step(resolution, answers=answers)
    return resolution


@dataclass(frozen=True)
class Chapter:
    title: str
    changes: Changes
    battle: Battle | None = None


@dataclass(frozen=True)
class TurnReport:
    turn: int
    chapters: list[Chapter]
    news: list[str]


def turn_report(campaign: Campaign, gang: Gang | None, turn: int) -> TurnReport:
    """What the gang learnt in a turn. With no gang, only the news."""
    kinds = Batch.Kind.STAGE, Batch.Kind.BATTLE, Batch.Kind.CORRECTION, Batch.Kind.WALK_OVER
    batches = batches_in_force(campaign.pk).filter(cycle=turn, kind__in=kinds)
    entries = Entry.objects.filter(Q(gang=gang) | Q(gang=None), batch__in=batches)
    own: dict[Batch, list[Entry]] = {}
    news = []
    for entry in entries.select_related("batch__battle"):
        if entry.gang_id:
            own.setdefault(entry.batch, []).append(entry)
        elif isinstance(effect := entry.line.effect, Note):
            news.append(effect.reason)
    chapters = []
    for batch, found in own.items():
        summary = summarise(
            campaign.rules,
            (entry.line for entry in found),
            hide=campaign.game_format.standings.record,
        )
        # A battle or a forfeit is worth its title, even if it changed only the gang's record.
        if summary or batch.kind != Batch.Kind.STAGE:
            changes = next(iter(summary.values()), Changes())
            chapters.append(Chapter(batch.title, changes, getattr(batch, "battle", None)))
    return TurnReport(turn, chapters, news)
