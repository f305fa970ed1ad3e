"""Every write locks its campaign's row, and only then reads."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.db import transaction

from campaigns.models import Campaign
from campaigns.permissions import Seat, member_of
from rules.errors import Refusal

P = ParamSpec("P")
T = TypeVar("T")


class KeepingDice(Exception):
    """Refuse, yet commit: rolling back would let the dice be rolled again."""

    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


def writes(verb: Callable[Concatenate[Seat, P], T]) -> Callable[Concatenate[Seat, P], T]:
    """Run a verb in one transaction, with a seat that was read again under the lock.

    Any other row that the verb was handed may be stale, and it must read that again itself.
    """

    @wraps(verb)
    def locked(seat: Seat, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if seat.locked:
            return verb(seat, *args, **kwargs)
        with transaction.atomic():
            campaign = Campaign.objects.select_for_update(no_key=True).get(pk=seat.campaign.pk)
            member = member_of(campaign, seat.user)
            try:
                fresh = replace(seat, campaign=campaign, member=member, locked=True)
                return verb(fresh, *args, **kwargs)
            except KeepingDice as late:
                refusal = late.refusal
        raise refusal

    return locked
