"""An order as a player gives it, checked and worked out without saving anything."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from battles.models import Battle, Order, Side
from battles.queries import queue
from battles.queries.queue import Pending, Queue, Waiting
from battles.queries.stages import progress
from campaigns.models.cycle import IN_FORCE
from campaigns.permissions import Seat
from campaigns.queries.events import books_now
from campaigns.queries.lineage import require_still_here
from gangs.models import Gang
from gangs.queries import world_of
from rules.books import Books
from rules.errors import Conflict, Invalid
from rules.rolls import Tray
from rules.state import World


@dataclass(frozen=True)
class Given:
    """Questions left out get their likely answer, and dice left out are rolled."""

    verb: str
    subject: str = ""
    answers: Mapping[str, object] = field(default_factory=dict)
    dice: Mapping[str, str] = field(default_factory=dict)
    overrule: str = ""


@dataclass(frozen=True)
class Foreseen:
    order: Order
    before: World
    books: Books

    @property
    def is_routine(self) -> bool:
        """There is nothing to roll, and nothing worth stopping a player to ask."""
        return not self.books.tray.rolls and all(
            asked.question.key in self.order.answers
            or asked.question.minor
            or (asked.question.kind == "choice" and len(asked.question.options) == 1)
            for asked in self.books.asked
        )


def stands_in(seat: Seat, gang: Gang, battle: Battle | None) -> bool:
    """One player can enter a whole battle, until the other side's player speaks for themselves."""
    if battle is None or not battle.is_waiting or not any(map(seat.plays, battle.gangs)):
        return False
    return any(side.gang == gang and side.word == Side.Word.NONE for side in battle.sides.all())


def last_report(folded: Queue, gang: Gang) -> Battle | None:
    return next((pending.battle for pending in reversed(folded.of(gang))), None)


def _require_in_time(seat: Seat) -> None:
    """An arbitrator may change a late order, until the turn's first stage is entered."""
    campaign = seat.campaign
    if campaign.takes_orders:
        return
    if not campaign.is_under_way:
        raise Conflict(_("This campaign is over."))
    if not seat.arbitrates or progress(campaign).done:
        raise Conflict(_("This turn's orders have closed."))


def foresee(seat: Seat, gang: Gang, given: Given) -> Foreseen:
    campaign = seat.campaign
    if (verb := campaign.play.verbs.get(given.verb)) is None:
        seat.require_acting_for(gang)
        raise Invalid(
            _("Choose one of: %(names)s.") % {"names": ", ".join(campaign.play.verbs)}, "verb"
        )
    if verb.arbitrator_only or given.overrule:
        seat.require_arbitrator()
    folded = None if verb.at_once else queue.fold(campaign, [gang])
    battle = last_report(folded, gang) if folded else None
    if not (verb.stand_in and stands_in(seat, gang, battle)):
        seat.require_acting_for(gang)
    if gang.retired and not verb.at_once:
        raise Conflict(_("%(gang)s have retired.") % {"gang": gang})
    require_still_here(campaign, gang)
    if verb.timed:
        _require_in_time(seat)
    if folded:
        before = folded.standpoint(gang).around([gang.key])
    else:
        before = world_of(campaign.pk, campaign.gangs.all())
    rivals = campaign.gangs.filter(
        retired=False, arbitrated=False, rating__gt=before.gangs[gang.key].rating
    )
    order = Order(
        campaign=campaign,
        gang=gang,
        key=f"o{campaign.orders.count() + 1}",
        verb=given.verb,
        subject=given.subject,
        answers=given.answers,
        overrule=given.overrule,
        by=seat.user,
        cycle=campaign.cycle,
        snapshot_id=campaign.snapshot_id,
        events=[IN_FORCE.dump_python(e, mode="json") for e in books_now(campaign, before).events],
        rivals_above=rivals.exclude(pk=gang.pk).count(),
        battle=battle,
    )
    return Foreseen(order, before, queue.carry_out(order, before, Tray(typed=given.dice)))


def may_cancel(seat: Seat, waiting: Waiting) -> bool:
    """A player cannot take back their own roll, unless its order no longer works anyway."""
    order = waiting.order
    final = bool(waiting.books.tray.rolls) and not waiting.failure
    return seat.arbitrates or (
        seat.plays(order.gang) and not (final and order.by_id == order.gang.player_id)
    )


def waiting_with(pending: Pending, gang: Gang) -> list[Waiting]:
    return [each for each in pending.orders if each.order.gang == gang]
