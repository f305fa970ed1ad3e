"""The arbitrator's own entries: any figure, any territory, always with a reason."""

from collections.abc import Callable
from dataclasses import replace

from django.utils.translation import gettext

from campaigns.permissions import Seat
from campaigns.queries.lineage import require_still_here
from campaigns.services import phases
from campaigns.services.bookkeeping import enter, entered, once, work_out
from campaigns.services.founding import LARGEST_FIGURE
from campaigns.services.locking import writes
from gangs import text
from gangs.models import Batch, Gang, Holding
from rules.books import Books
from rules.effects import Add, Adjust, Remove
from rules.errors import Conflict, Invalid
from rules.state import TERRITORY
from rules.tables import require_on_offer

WHY = "by the arbitrator"


def _rule(
    seat: Seat,
    gangs: list[Gang],
    title: str,
    reason: str,
    token: str,
    step: Callable[[Books], None],
) -> None:
    seat.require_arbitrator()
    source, reason = once("adjust", token), text.reason(reason)
    if entered(seat, source):
        return
    fresh = list(seat.campaign.gangs.filter(pk__in=[gang.pk for gang in gangs]))
    require_still_here(seat.campaign, *fresh)

    def reconciled(books: Books) -> None:
        step(books)
        seat.campaign.play.reconcile(books)

    books, _ = work_out(seat, f"a{seat.campaign.batches.count()}", fresh, reconciled)
    if any(map(seat.plays, fresh)):
        books.flags.append("An arbitrator adjusted their own gang.")
    if books.effects:
        kind = Batch.Kind.ADJUSTMENT
        enter(seat, books, Batch(source=source, kind=kind, title=title, reason=reason))


@writes
def adjust(seat: Seat, gang: Gang, counter: str, amount: int, reason: str, token: str = "") -> None:
    def step(books: Books) -> None:
        known = [each.slug for each in books.rules.counters if not each.derived]
        if counter not in known:
            raise Invalid(
                gettext("Choose one of: %(choices)s.") % {"choices": ", ".join(known)}, "counter"
            )
        if not 0 < abs(amount) <= LARGEST_FIGURE:
            raise Invalid(gettext("Enter a change such as 50 or -2."), "amount")
        books.write(Adjust(gang.key, counter, amount, WHY, books.rules.floor(counter)))

    _rule(seat, [gang], f"{gang} adjusted", reason, token, step)


@writes
def grant_territory(seat: Seat, gang: Gang, slug: str, reason: str, token: str = "") -> None:
    def step(books: Books) -> None:
        require_on_offer(books.rules.territories, slug, "territory")
        books.add(gang.key, TERRITORY, slug, books.rules.territory[slug].name, f"granted {WHY}")

    _rule(seat, [gang], f"{gang} granted a territory", reason, token, step)


@writes
def move_territory(
    seat: Seat, place: Holding, to: Gang | None, reason: str, token: str = "", destroy: bool = False
) -> None:
    """Give a territory to a gang, make it neutral, or destroy it."""
    seat.require_arbitrator()
    if not seat.campaign.play.stakes.can_be_given:
        raise Conflict(gettext("Here a place is held by standing in it, and cannot be given."))
    if to:
        phases.reveal(seat, place.key)
    place.refresh_from_db()

    def step(books: Books) -> None:
        holding = books.world.holdings.get(place.key)
        if holding is None:
            raise Conflict(gettext("%(place)s is no longer in play.") % {"place": place})
        if holding.text("team") and not (destroy or to):
            loose = replace(
                holding, fields={k: v for k, v in holding.fields.items() if k != "team"}
            )
            books.write(Remove(holding, ""), Add(loose, f"made neutral {WHY}"))
        within = [h for h in books.world.holdings.values() if h.text("within") == place.key]
        for part in (holding, *within):
            if destroy:
                books.remove(part, f"destroyed {WHY}")
            elif to != place.gang and part.gang == holding.gang:
                books.move(part, to.key if to else None, f"moved {WHY}")

    fate = "destroyed" if destroy else f"given to {to}" if to else "made neutral"
    title = f"{place}{f' of {place.gang}' if place.gang else ''} {fate}"
    _rule(seat, [gang for gang in (place.gang, to) if gang], title, reason, token, step)
