"""The arbitrator's hand on a refereed turn and its board."""

from collections.abc import Collection, Mapping
from functools import partial

from django.utils.translation import gettext as _

from battles.models import Battle
from battles.queries import stages as queries
from battles.services import staging, voiding
from battles.services.approval import settle
from campaigns.permissions import Seat
from campaigns.services import cycles
from campaigns.services.bookkeeping import enter, entered, once, refusal_in, work_out
from campaigns.services.locking import KeepingDice, writes
from gangs import text
from gangs.models import Batch
from rules import books as resolutions
from rules.books import Books
from rules.errors import Conflict, Invalid
from rules.questions import Asked
from rules.rolls import Roll

OVERRULED = "Overruled."


@writes
def close_orders(seat: Seat, turn: int | None = None) -> None:
    """Bring the deadline forward to now."""
    if not seat.campaign.play.turns:
        raise Conflict(_("This campaign has no secret orders."))
    cycles.next_cycle(seat, turn)
    settle(seat)


@writes
def roll_stage(seat: Seat, rulings: Mapping[str, object] | None = None) -> None:
    """Roll the coming stage's dice, so that its preview is whole. They are kept for good."""
    seat.require_arbitrator()
    if (stage := queries.progress(seat.campaign).coming) is None:
        raise Conflict(_("No turn is under way."))
    staging.roll(seat, stage, rulings or {}, {})


@writes
def run_stage(
    seat: Seat,
    turn: int,
    stage: str,
    rulings: Mapping[str, object] | None = None,
    dice: Mapping[str, str] | None = None,
    reason: str = "",
    digest: str | None = None,
) -> None:
    """Enter the coming stage now. That closes the orders, and calls off any unfought battle.

    Naming the stage makes a repeat harmless. Overruling it takes a reason. With a digest, enter
    only what that preview showed.
    """
    seat.require_arbitrator()
    campaign, rulings, dice = seat.campaign, rulings or {}, dice or {}
    now = queries.progress(campaign)
    if turn < now.turn or (turn == now.turn and stage in [done[0].slug for done in now.done]):
        return
    if now.coming is None or (turn, stage) != (now.turn, now.coming.slug):
        raise Conflict(_("That is not the stage that comes next."), "stage")
    if waiting := campaign.battles.filter(stage__in=Battle.WAITING).first():
        raise Conflict(_("A report must be settled first: %(report)s.") % {"report": waiting})
    shown = queries.preview(campaign, rulings, dice)
    if refusal := refusal_in(shown):
        raise refusal
    if digest is not None and digest != resolutions.digest([shown]):
        raise Conflict(_("What this stage does has changed. Check it again."), "digest")
    reason = text.reason(reason) if reason or _is_newly_overruled(shown) else ""
    books = staging.roll(seat, now.coming, rulings, dice)
    if refusal := refusal_in(books) or _stray(books, rulings, dice):
        raise KeepingDice(refusal)
    books.flags += _overruled(books)
    cycles.close_orders(seat)
    staging.enter_stage(seat, now.coming, books, reason)
    settle(seat)


def _rulings(books: Books) -> list[Asked]:
    return [asked for asked in books.asked if asked.answer != asked.question.likely]


def _typed_rolls(books: Books) -> list[Roll]:
    return [roll for roll in books.tray.rolls if roll.thrown and roll.thrown.origin == "table"]


def _is_newly_overruled(books: Books) -> bool:
    """A die that was overruled before an undo has had its reason."""
    return bool(_rulings(books)) or any(not roll.stored for roll in _typed_rolls(books))


def _overruled(books: Books) -> list[str]:
    return [
        *(f"{OVERRULED} {asked.question.label} {asked.words}" for asked in _rulings(books)),
        *(f"{OVERRULED} {roll.label}: {roll.total}" for roll in _typed_rolls(books)),
    ]


def _stray(books: Books, rulings: Mapping[str, object], dice: Mapping[str, str]) -> Invalid | None:
    if stray := rulings.keys() - {asked.question.key for asked in books.asked}:
        return Invalid(_("This stage has no question “%(key)s”.") % {"key": min(stray)}, "rulings")
    if stray := {k for k in dice if dice[k].strip()} - {roll.key for roll in books.tray.rolls}:
        return Invalid(_("This stage has no roll “%(key)s”.") % {"key": min(stray)}, "dice")
    return None


@writes
def undo_stage(seat: Seat, batch: Batch, reason: str, also: Collection[int] = ()) -> None:
    """Undo the latest stage. Its dice stand, and it then waits for an arbitrator."""
    seat.require_arbitrator()
    if batch.kind != Batch.Kind.STAGE or batch.campaign_id != seat.campaign.pk:
        raise Invalid(_("That entry is not a stage of a turn."), "batch")
    voiding.undo_entry(seat, batch, reason, also)


@writes
def edit_board(seat: Seat, square: str, answers: Mapping[str, object], token: str = "") -> None:
    """Change one square or, with none, lay the board out afresh."""
    seat.require_arbitrator()
    campaign, turns = seat.campaign, seat.campaign.play.require_turns()
    if entered(seat, source := once("board", token)):
        return
    if not square and queries.last_stage(campaign):
        raise Conflict(_("Play has begun, so it cannot be laid out afresh."))
    edit = partial(turns.edit, square=square) if square else turns.lay_out

    def step(books: Books) -> None:
        edit(books, answers=answers)
        campaign.play.reconcile(books)

    books = work_out(seat, f"m{campaign.batches.count()}", list(campaign.gangs.all()), step)[0]
    if refusal := refusal_in(books) or _stray(books, answers, {}):
        raise refusal
    if books.effects:
        title = f"{turns.board_name} was {'changed' if square else 'laid out'}"
        enter(seat, books, Batch(source=source, kind=Batch.Kind.NOTICE, title=title))
