"""The jobs. The database says what is due, so each may be lost or run twice without harm."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count

from celery import shared_task, signals
from django.db.models import F, Q, QuerySet
from django.dispatch import Signal

from battles.queries import silence
from battles.queries.stored_queue.store import campaigns_to_rebuild
from battles.services.approval import settle
from battles.services.confirmation import confirm_by_silence
from campaigns.delivery import outbox
from campaigns.delivery.couriers import COURIERS, Courier
from campaigns.links import reading
from campaigns.locking import in_turns, writes
from campaigns.models import Campaign
from campaigns.newsletter import issues
from campaigns.newsletter.mailing import mail_the_rest
from campaigns.notices import discord, inbox, notifying
from campaigns.outages import raise_if_site_wide
from campaigns.permissions import Viewer, job_viewer
from campaigns.queries.calendar import due_campaigns, swept
from campaigns.queries.seals import ready_to_seal
from campaigns.services import cycles, job_runs
from campaigns.transfer import arrivals

logger = logging.getLogger(__name__)

UNSTARTED_FOR = 60
"""Seconds after which a queued task is dropped. The next sweep finds its work again."""

ROSTER_READER = Courier("Reading rosters", lambda recalled: reading.read_due())

sweeping = Signal()
"""Sent by each sweep, for the jobs of the whole site to queue themselves."""


def _due() -> QuerySet[Campaign]:
    queues = Q(pk__in=campaigns_to_rebuild()) | Q(pk__in=silence.due().values("battle__campaign"))
    return due_campaigns() | swept().filter(queues) | ready_to_seal(swept())


def _campaigns_to_advance() -> list[int]:
    """Overdue Cycles come first, since it is the last tasks that busy workers drop."""
    # One whose job failed is tried until it succeeds, which clears the error.
    due = _due() | swept().exclude(job_error="")
    in_order = due.order_by(F("turns_at").asc(nulls_last=True), "pk")
    wanted = [*in_order.values_list("pk", flat=True), *inbox.changed_campaigns()]
    return list(dict.fromkeys(wanted))


@shared_task
def sweep() -> None:
    for pk in _campaigns_to_advance():
        advance.apply_async((pk,), expires=UNSTARTED_FOR)
    for pk in inbox.people_to_nudge():
        nudge.apply_async((pk,), expires=UNSTARTED_FOR)
    for pk in arrivals.due():
        check_import.apply_async((pk,), expires=UNSTARTED_FOR)
    if reading.has_work():
        read_rosters.apply_async(expires=UNSTARTED_FOR)
    if outbox.due().exists():
        deliver.apply_async(expires=UNSTARTED_FOR)
    sweeping.send(sender=None)
    job_runs.record_sweep()


@shared_task
def advance(campaign_id: int) -> bool:
    """Tell people last, so that they hear of the new Cycle's event and draw."""
    is_due = _due().filter(pk=campaign_id).exists()
    campaign = swept().filter(pk=campaign_id).first()
    is_done = _job(campaign, [_run_due_steps, _notify] if is_due else [_notify])
    if campaign and is_due:
        turned = swept().filter(pk=campaign_id).exclude(cycle=campaign.cycle)
        for number in turned.values_list("cycle", flat=True):
            logger.info("Campaign %s is now in Cycle %s", campaign_id, number)
    return is_done


def run_due_work(campaign_id: int) -> bool:
    """For the simulator, which keeps its own time and tells nobody."""
    return _job(Campaign.objects.get(pk=campaign_id), [_run_due_steps])


def _job(campaign: Campaign | None, steps: Sequence[Callable[[Viewer], None]]) -> bool:
    if campaign is None:
        return True
    viewer = job_viewer(campaign)
    try:
        for step in steps:
            step(viewer)
    except Exception as error:  # One campaign's fault must not stop the others.
        raise_if_site_wide(error)
        logger.exception("The job of campaign %s failed", campaign.pk)
        cycles.record_job_result(viewer, f"{type(error).__name__}: {error}")
        return False
    if campaign.job_error:
        cycles.record_job_result(viewer, "")
    return True


def _run_due_steps(viewer: Viewer) -> None:
    """Turn Cycles, settle the queue, then write the newsletter, so that it has the new event."""
    cycles.catch_up(viewer)
    confirm_by_silence(viewer)
    for _ in in_turns(count()):
        if not _settle_some(viewer):
            break
    issues.send_issue_if_due(viewer)
    mail_the_rest(viewer)


@writes
def _settle_some(viewer: Viewer) -> bool:
    """Return whether there is more."""
    settle(viewer)
    return viewer.campaign.unsettled


@writes
def _notify(viewer: Viewer) -> None:
    """Under one lock, or an entry made between the two would count as posted."""
    discord.announce(viewer)
    notifying.refresh_notices(viewer)


@shared_task
def nudge(user_id: int) -> list[int]:
    """One mail covers all of a person's campaigns. Return those that had to be left out of it."""
    if _try_to_nudge(user_id):
        return []
    owed = inbox.unmailed_notices().filter(member__user=user_id).values("member__campaign")
    campaigns = list(Campaign.objects.filter(pk__in=owed).order_by("pk"))
    # The sweep leaves a campaign whose job has failed, and so does the second try.
    rehearse = partial(notifying.rehearse_nudge, user_id=user_id)
    damaged = [campaign.pk for campaign in campaigns if not _job(campaign, [rehearse])]
    return damaged if _try_to_nudge(user_id) else [campaign.pk for campaign in campaigns]


def _try_to_nudge(user_id: int) -> bool:
    try:
        notifying.nudge(user_id)
    except Exception as error:  # One person's mail must not stop the others'.
        raise_if_site_wide(error)
        logger.exception("The mail for account %s could not be written", user_id)
        return False
    return True


@shared_task
def check_import(arrival_id: int) -> None:
    """A little at a time, so that other jobs get their turn."""
    if arrivals.carry_on(arrival_id):
        check_import.apply_async((arrival_id,), expires=UNSTARTED_FOR)


@shared_task
def read_rosters() -> None:
    ROSTER_READER.send_out()


@shared_task
def deliver() -> None:
    for courier in COURIERS:
        courier.send_out()


@signals.worker_shutdown.connect
@signals.worker_process_shutdown.connect
def recall_couriers(**signal: object) -> None:
    for courier in COURIERS:
        courier.recall()


def tick() -> list[str]:
    """Do here and now what a sweep would hand out, but for backups. Name the failed campaigns."""
    for pk in arrivals.due():
        while arrivals.carry_on(pk):
            pass
    reading.read_due()
    failed = [pk for pk in _campaigns_to_advance() if not advance(pk)]
    for pk in list(inbox.people_to_nudge()):
        failed += nudge(pk)
    for pk in outbox.each_due():
        outbox.deliver(pk)
    job_runs.record_sweep()
    return [str(campaign) for campaign in Campaign.objects.filter(pk__in=failed).order_by("pk")]
