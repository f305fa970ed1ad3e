"""What the fog of war leaves of battles for one seat: its own, and its own part in them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from django.db.models import QuerySet

from battles.models import Battle, Challenge, Side
from battles.queries.preview import Preview, Told, preview
from battles.queries.queue import Pending
from campaigns.models import Campaign
from campaigns.permissions import Seat
from campaigns.queries.fog import seen

Meeting = TypeVar("Meeting", Battle, Challenge)


def known(seat: Seat, meetings: Iterable[Meeting]) -> list[Meeting]:
    return [each for each in meetings if not seat.in_fog or seat.knows_pairing(each.pairing)]


def known_battles(seat: Seat, battles: QuerySet[Battle]) -> QuerySet[Battle]:
    if not seat.in_fog:
        return battles
    return battles.filter(pk__in=Side.objects.filter(gang__in=seat.own_gangs).values("battle"))


def known_challenges(seat: Seat, rows: QuerySet[Challenge]) -> QuerySet[Challenge]:
    if not seat.in_fog:
        return rows
    pairings = seat.campaign.challenges.values_list("pairing", flat=True).distinct()
    return rows.filter(pairing__in=[each for each in pairings if seat.knows_pairing(each)])


def seen_pending(seat: Seat, pending: Pending) -> Pending:
    if not seat.in_fog:
        return pending
    own = [each for each in pending.orders if seat.knows(each.order.gang)]
    return replace(
        pending,
        books=seen(seat, pending.books),
        orders=[replace(each, books=seen(seat, each.books)) for each in own],
        behind=known(seat, pending.behind),
    )


def seen_preview(seat: Seat, told: Told, editing: Battle | None = None) -> Preview:
    """Trying out other gangs' battle would show whether they have one, and who is there."""
    if not seat.in_fog:
        return preview(seat.campaign, told, editing)
    seat.require_acting_for(*(side.gang for side in told.sides))
    shown = preview(seat.campaign, told, editing)
    return replace(shown, books=seen(seat, shown.books))


def keeping_their_dice(campaign: Campaign, battle: Battle) -> set[str]:
    """Nobody types another gang's dice in the fog, so they wait for its player's word."""
    if not campaign.is_fogged:
        return set()
    return {gang.key for gang in battle.unconfirmed if gang.player_id}
