"""The newsletter's schedule. What an issue says is written by `campaigns.newsletter`."""

from collections.abc import Callable, Iterable
from datetime import timedelta

from campaigns.models import Campaign, Issue, Message
from campaigns.permissions import Seat
from campaigns.queries.newsletter import next_issue
from campaigns.services import outbox
from campaigns.services.cycles import NEWSLETTER_DAYS
from campaigns.services.locking import writes
from gangs import clock
from rules.errors import Conflict, Invalid

LONGEST_EDITORIAL = 4000
TOO_SOON = timedelta(days=3)
"""A weekly issue is skipped when it would follow the last this closely."""

Writer = Callable[[Issue], Iterable[Message]]
"""Fills in an issue's content, and returns its mail."""


@writes
def edit_issue(seat: Seat, editorial: str | None = None, held: bool | None = None) -> None:
    seat.require_arbitrator()
    issue = next_issue(seat.campaign)
    if editorial is not None:
        if len(editorial) > LONGEST_EDITORIAL:
            raise Invalid(f"Keep it to {LONGEST_EDITORIAL:,} characters.", "editorial")
        issue.editorial = editorial.strip()
    if held is not None:
        issue.held = held
    issue.save()


@writes
def send_issue(seat: Seat, write: Writer, number: int | None = None) -> None:
    """Send the next issue now. Naming its number makes a repeat harmless."""
    seat.require_arbitrator()
    campaign, now = seat.campaign, clock.now()
    issue = next_issue(campaign)
    if number is not None and number > issue.number:
        raise Conflict(f"The next issue is number {issue.number}.", "number")
    if number is not None and number < issue.number:
        return
    issue.sent_at, issue.held = now, False
    outbox.post(write(issue))
    issue.save()
    if campaign.status == Campaign.Status.FINISHED:
        campaign.newsletter_at = None
    while campaign.newsletter_at and campaign.newsletter_at < now + TOO_SOON:
        campaign.newsletter_at = campaign.days_after(campaign.newsletter_at, NEWSLETTER_DAYS)
    campaign.save()


@writes
def send_issue_if_due(seat: Seat, write: Writer) -> None:
    """However many weeks were missed, one issue covers them."""
    campaign = seat.campaign
    due = campaign.newsletter_at and campaign.newsletter_at <= clock.now()
    if due and campaign.status != Campaign.Status.PAUSED and not next_issue(campaign).held:
        send_issue(seat, write)
