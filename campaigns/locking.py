"""Every write locks its campaign's row, and only then reads."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.db import transaction
from django.db.models import QuerySet

from campaigns.models import Campaign
from campaigns.permissions import Viewer, member_of
from campaigns.queries import memo
from gangs.models import new_code
from rules.errors import Refusal

P = ParamSpec("P")
T = TypeVar("T")
Verb = Callable[Concatenate[Viewer, P], T]


class RefusalKeepingDice(Exception):
    """Refuse, yet commit: rolling back would let the dice be rolled again."""

    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


def revise(campaigns: QuerySet[Campaign]) -> None:
    campaigns.update(revision=new_code())


def locks(verb: Verb[P, T]) -> Verb[P, T]:
    """Run a verb in one transaction, with a seat that was read again under the lock.

    Any other row that the verb was handed may be stale, and it must read that again itself.
    Used alone, this is for a verb that changes nothing which a page may have remembered.
    """

    @wraps(verb)
    def locked(viewer: Viewer, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if viewer.locked:
            return verb(viewer, *args, **kwargs)
        with transaction.atomic(), memo.reading(None):
            campaign = Campaign.objects.select_for_update(no_key=True).get(pk=viewer.campaign.pk)
            member = member_of(campaign, viewer.user)
            try:
                fresh = replace(viewer, campaign=campaign, member=member, locked=True)
                return verb(fresh, *args, **kwargs)
            except RefusalKeepingDice as late:
                refusal = late.refusal
        raise refusal

    return locked


def writes(verb: Verb[P, T]) -> Verb[P, T]:
    """Lock, and give the campaign a new revision, which commits with the change."""

    @locks
    def revised(viewer: Viewer, /, *args: P.args, **kwargs: P.kwargs) -> T:
        row = Campaign.objects.filter(pk=viewer.campaign.pk)
        try:
            outcome = verb(viewer, *args, **kwargs)
        except RefusalKeepingDice:
            revise(row)
            raise
        revise(row)
        return outcome

    @wraps(verb)
    def write(viewer: Viewer, /, *args: P.args, **kwargs: P.kwargs) -> T:
        memo.stop_reading()
        return (verb if viewer.locked else revised)(viewer, *args, **kwargs)

    return write
