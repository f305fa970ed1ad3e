"""An imported campaign is stored out of sight and tried there. Then it is shown, or removed.

No step holds a lock for long. The jobs finish, or clear away, what a request has left.
"""

import gc
import math
import time
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone
from django.utils.translation import gettext

from campaigns.locking import TURN, give_way
from campaigns.models import Arrival, Campaign
from campaigns.permissions import Viewer
from campaigns.queries.newsletter import next_press
from campaigns.transfer import storing
from campaigns.transfer.parsing import refuse
from campaigns.transfer.trial import trials
from gangs import clock
from rules.errors import Invalid

Status = Campaign.Status

TOO_SOON = timedelta(hours=1)
LEASE = timedelta(minutes=5)
"""After this long with no sign of life, whoever was at work on it is taken to be dead."""
ERROR_KEPT = timedelta(days=1)
JOB_SECONDS = 2


def broken_off() -> Invalid:
    return refuse(gettext("The import was broken off, and nothing was kept. Send the file again."))


class Pulse:
    """Called between steps. Now and then it renews the lease, and lets other writers in."""

    def __init__(self, arrival: Arrival) -> None:
        self.arrival, self.last = arrival, time.monotonic()

    def __call__(self) -> None:
        if time.monotonic() - self.last > TURN:
            row = Arrival.objects.filter(pk=self.arrival.pk, error=self.arrival.error)
            if not row.update(due_at=timezone.now() + LEASE):
                raise broken_off()
            give_way()
            self.last = time.monotonic()


def try_out(arrival: Arrival, seconds: float = math.inf) -> bool:
    """Go on with the trials for about that long. Return whether all are passed."""
    campaign = Campaign.objects.get(arrival=arrival)
    member, pulse, until = campaign.members.get(), Pulse(arrival), time.monotonic() + seconds
    steps = trials(Viewer(campaign, member.user, member))
    arrival.total = len(steps)
    for step in steps[arrival.done :]:
        began = time.monotonic()
        step()
        if time.monotonic() - began > TURN:
            gc.collect()  # A large campaign's page leaves 50 MB or more in reference cycles.
        arrival.done += 1
        pulse()
        if time.monotonic() >= until:
            break
    return arrival.done >= arrival.total


def leave_to_jobs(arrival: Arrival) -> None:
    arrival.is_queued, arrival.due_at = True, timezone.now()
    arrival.save(update_fields=["is_queued", "due_at", "done", "total"])


@transaction.atomic
def show(arrival: Arrival) -> Campaign:
    """The one step that makes it appear: its importer takes the stand-in arbitrator's place."""
    fresh = Arrival.objects.select_for_update().filter(pk=arrival.pk, error="").first()
    if not (fresh and fresh.campaign and fresh.user and fresh.user.is_active):
        raise broken_off()
    campaign, stand_in = fresh.campaign, User.objects.get(memberships__campaign=fresh.campaign)
    campaign.members.update(user=fresh.user)
    stand_in.delete()
    fresh.delete()
    campaign.on_clock = True
    campaign.save(update_fields=["on_clock"])
    return campaign


def discard(arrival: Arrival, error: str = "") -> None:
    """Remove it, unless it has been shown. An error stays a while, for its sender to read."""
    row = Arrival.objects.filter(pk=arrival.pk)
    arrival.error = error or broken_off().message
    if not row.update(error=arrival.error):
        return
    storing.remove(arrival, Pulse(arrival))
    if error:
        row.update(due_at=timezone.now() + ERROR_KEPT)
    else:
        row.delete()


def due() -> list[int]:
    return list(Arrival.objects.filter(due_at__lte=timezone.now()).values_list("pk", flat=True))


def carry_on(arrival_id: int) -> bool:
    """The job. Return whether there is more to do."""
    row, now = Arrival.objects.filter(pk=arrival_id), timezone.now()
    if not (row.filter(due_at__lte=now).update(due_at=now + LEASE) and (arrival := row.first())):
        return False
    if arrival.error or not arrival.is_queued:
        discard(arrival)
        return False
    try:
        if not try_out(arrival, JOB_SECONDS):
            leave_to_jobs(arrival)
            return True
        show(arrival)
    except Invalid as refusal:
        discard(arrival, refusal.message)
    return False


def set_clock(campaign: Campaign) -> None:
    """Nothing falls due on arrival. A Cycle that would close is paused as of its last entry."""
    now = clock.now()
    if campaign.turns_at and campaign.turns_at < now + TOO_SOON:
        if campaign.status == Status.RUNNING:
            last = campaign.batches.aggregate(last=Max("at"))["last"] or now
            campaign.status, campaign.paused_at = Status.PAUSED, min(last, campaign.turns_at, now)
        elif campaign.status != Status.PAUSED:
            campaign.turns_at = None
    if campaign.is_under_way:
        campaign.newsletter_at = next_press(campaign, campaign.paused_at or now)
    unentered = Q(set_going=False) | Q(wound_up=False, closed_at__isnull=False)
    campaign.unsettled = campaign.cycle_set.filter(unentered).exists()
    campaign.save()
