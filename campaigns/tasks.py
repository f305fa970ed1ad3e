"""The jobs. The database says what is due, so each may be lost or run twice without harm."""

import logging

from battles.services.approval import settle
from campaigns.models import Campaign
from campaigns.newsletter.mailing import write_issue
from campaigns.permissions import job_seat
from campaigns.queries.calendar import due_campaigns
from campaigns.services import cycles, issues, outbox
from config.celery import app

logger = logging.getLogger(__name__)

UNSTARTED_FOR = 60
"""Seconds after which a queued task is dropped. The next sweep finds its work again."""


@app.task
def sweep() -> None:
    for pk in due_campaigns().values_list("pk", flat=True):
        advance.apply_async((pk,), expires=UNSTARTED_FOR)
    for pk in outbox.due().order_by("due_at").values_list("pk", flat=True)[:200]:
        deliver.apply_async((pk,), expires=UNSTARTED_FOR)


@app.task
def advance(campaign_id: int) -> None:
    do_what_is_due(campaign_id)


def do_what_is_due(campaign_id: int) -> bool:
    """Turn Cycles, settle the queue, then write the newsletter, so that it has the new event."""
    seat = job_seat(Campaign.objects.get(pk=campaign_id))
    try:
        cycles.catch_up(seat)
        settle(seat)
        issues.send_issue_if_due(seat, write_issue)
    except Exception as error:  # One campaign's fault must not stop the others.
        logger.exception("The job of campaign %s failed", campaign_id)
        cycles.note_job(seat, f"{type(error).__name__}: {error}")
        return False
    if seat.campaign.job_error:
        cycles.note_job(seat, "")
    return True


@app.task
def deliver(message_id: int) -> None:
    outbox.deliver(message_id)


def tick() -> list[str]:
    """Do here and now all that a sweep would hand out. Return the campaigns whose job failed."""
    failed = [str(campaign) for campaign in due_campaigns() if not do_what_is_due(campaign.pk)]
    for pk in list(outbox.due().order_by("pk").values_list("pk", flat=True)):
        outbox.deliver(pk)
    return failed
