"""Every write locks its campaign's row, and only then reads."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.db import transaction

from campaigns.models import Campaign
from campaigns.permissions import Viewer, member_of
from rules.errors import Refusal

P = ParamSpec("P")
T = TypeVar("T")
Service = Callable[Concatenate[Viewer, P], T]


class RefusalKeepingDice(Exception):
    """A refusal that still commits, since rolling back would let the dice be rolled again."""

    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


def writes(service: Service[P, T]) -> Service[P, T]:
    """Run a service in one transaction, with a viewer that was read again under the lock.

    Any other row that the service was handed may be stale, and it must read that again itself.
    """

    @wraps(service)
    def locked(viewer: Viewer, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if viewer.locked:
            return service(viewer, *args, **kwargs)
        with transaction.atomic():
            campaign = Campaign.objects.select_for_update(no_key=True).get(pk=viewer.campaign.pk)
            member = member_of(campaign, viewer.user)
            try:
                fresh = replace(viewer, campaign=campaign, member=member, locked=True)
                return service(fresh, *args, **kwargs)
            except RefusalKeepingDice as late:
                refusal = late.refusal
        raise refusal

    return locked
